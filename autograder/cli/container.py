"""Runs `grade` in a Linux container, for machines that cannot confine student code themselves."""

import csv
import io
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePath, PurePosixPath

from autograder.course import Assignment, bundled_course
from autograder.course.layout import COURSE_FOLDERS
from autograder.errors import UserError
from autograder.files import ENGINE, copy_folder, own_requirements
from autograder.gradebook.output_folder import refuse_overlap

IMAGE = "regression-course-kit"
RECIPE = Path(__file__).with_name("Dockerfile")


def grade_in_container(
    assignment: Assignment, source: Path, out: Path, roster: Path | None, options: Sequence[str]
) -> int:
    """Return the exit status. The engine caches the build, so only the first takes long."""
    engine = shutil.which("docker") or shutil.which("podman")
    if engine is None:
        raise UserError("--container needs Docker or Podman. Install one, start it, and try again.")
    refuse_overlap(assignment, source, out)
    with tempfile.TemporaryDirectory() as context:
        stage_image(assignment, Path(context))
        if subprocess.run([engine, "build", "--tag", IMAGE, context]).returncode:
            raise UserError(f"The image could not be built. Is {Path(engine).stem} running?")
    out.mkdir(parents=True, exist_ok=True)
    out, source = out.resolve(), source.resolve()
    arguments = ["grade", assignment.name, inside(source), "--out", inside(out), *options]
    mounts = {out: "", source: "readonly"}
    if roster:
        arguments += ["--roster", inside(roster.resolve())]
        mounts[roster.resolve()] = "readonly"
    if not assignment.is_bundled:
        arguments += ["--course", inside(assignment.root)]
        folders = (assignment.root / name for name in COURSE_FOLDERS)
        mounts |= {folder: "readonly" for folder in folders if folder.is_dir()}
    command = [engine, "run", "--rm", "--init", "--pull=never", "--network=none"]
    command += ["--cap-add=SYS_CHROOT", f"--env=OUT={inside(out)}"]
    command += [_mount(path, access) for path, access in mounts.items()]
    return subprocess.run([*command, IMAGE, *arguments]).returncode


def stage_image(assignment: Assignment, context: Path) -> None:
    """Fill `context` with the recipe and all that it copies. No secret of your own is in it."""
    shutil.copyfile(RECIPE, context / RECIPE.name)
    kit = context / "kit" / "autograder"
    copy_folder(ENGINE, kit, frozenset({ENGINE / "bundled"}))
    for name in COURSE_FOLDERS:
        copy_folder(bundled_course().root / name, kit / "bundled" / name)
    own = assignment.secret / "requirements.txt"
    (context / "requirements.txt").write_bytes(
        own_requirements().encode() + (own.read_bytes() if own.is_file() else b"")
    )


def inside(path: PurePath) -> str:
    """A path keeps its name in the container, so that messages make sense outside it."""
    drive = path.drive.replace(":", "").replace("\\", "/").strip("/")
    return str(PurePosixPath("/", drive, *path.parts[1:]))


def _mount(path: Path, access: str) -> str:
    fields = ["type=bind", f"source={path}", f"target={inside(path)}", *filter(None, [access])]
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(fields)  # a path may hold a comma
    return f"--mount={line.getvalue()}"
