"""Writes the zip that Gradescope builds its image from."""

import importlib.metadata
import io
import tempfile
import zipfile
from pathlib import Path

import autograder
from autograder.course import Assignment
from autograder.grading.key import Key
from autograder.grading.suite import open_suite
from autograder.platforms.files import as_json, copy_course, copy_folder
from autograder.platforms.gradescope.results_file import unfinished
from autograder.results import write_atomically

SCRIPTS = ("setup.sh", "run_autograder")
SPARE_SECONDS = 30  # Gradescope discards the results of a run that it has to stop


def write_zip(assignment: Assignment, out: Path, minutes: int) -> Path:
    with open_suite(Key(assignment)):
        pass  # a course that does not load is refused here, and not ten minutes into a build
    with tempfile.TemporaryDirectory() as temporary:
        staged, kit = Path(temporary), Path(autograder.__file__).parent
        copy_folder(kit, staged / "kit" / "autograder", frozenset({kit / "bundled"}))
        copy_course(assignment, staged / "course")
        files = {
            path.relative_to(staged).as_posix(): path.read_bytes()
            for path in sorted(staged.rglob("*"))
            if path.is_file()
        }
    for name in SCRIPTS:
        script = Path(__file__).with_name(name).read_text(encoding="utf-8")
        files[name] = script.replace("@SECONDS@", str(60 * minutes - SPARE_SECONDS)).encode()
    files["requirements.txt"] = _requirements(assignment).encode()
    files["unfinished.json"] = as_json(unfinished([]))

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the modes count
            entry.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    path = out / f"{assignment.name}-gradescope.zip"
    write_atomically(path, content.getvalue())
    return path


def _requirements(assignment: Assignment) -> str:
    ours = importlib.metadata.requires("regression-course-kit") or []
    lines = [line for line in ours if "extra ==" not in line]
    if (assignment.secret / "requirements.txt").is_file():
        lines.append(f"--requirement course/solutions/{assignment.name}/requirements.txt")
    return "".join(f"{line}\n" for line in lines)
