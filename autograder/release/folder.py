"""Puts the students' folder together. Nothing reaches its place until it has been checked."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from autograder.checking.failure import StaffError
from autograder.course import Assignment
from autograder.course.answer_key import AnswerKey
from autograder.course.layout import COURSE_FOLDERS
from autograder.course.stubs import make_stubs
from autograder.errors import UserError
from autograder.files import ENGINE, list_files, read_files, write_atomically, zipped
from autograder.release.handout import Handout
from autograder.release.lab_notebook import TEMPLATES, write_lab
from autograder.release.lab_source import LAB_SOURCE
from autograder.release.leaks import find_leaks
from autograder.release.record import record
from autograder.release.shipped_imports import require_imports_that_ship
from autograder.release.single_notebook import is_as_released, name_clash, single_notebook
from autograder.student.local.folder import CHECKER, HANDOUT, RECORDING
from autograder.student.local.packing import answer_cells
from autograder.student.local.plotting import PLOTS

SHIPPED = ("checking", "student")
SCAFFOLD = ("check.py", "conftest.py", "pytest.ini", "test_public.py")
MANIFEST = f"{CHECKER}/manifest.json"
_LIST_PASSES = f"""
import sys
sys.path[0] = "{CHECKER}"
from pathlib import Path
from autograder.student.local import folder, verdicts
checker = verdicts.Checker(folder.StudentFolder(Path.cwd()))
print(*(name for name in checker.folder.graded if not checker.verdict(name).attempt.failed))
"""


def write_release(
    assignment: Assignment, out: Path, archive: Path | None = None, notebook: Path | None = None
) -> list[str]:
    """Make the students' folder `out`, a zip of it, and the single notebook. Returns warnings."""
    out = out.resolve()
    _require_replaceable(assignment, out, archive)
    if notebook and notebook.exists() and not is_as_released(notebook):
        raise UserError(f"{notebook} exists, and is not as `release` wrote it. Move it away first.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "release")
        handout = _build(assignment, folder)
        _prove(assignment, folder)
        warnings = [
            f'Feedback says to read "{topic}", but handout.md has no such heading.'
            for topic in handout.missing_topics()
        ]
        if notebook and (name := name_clash(assignment)):
            warnings.append(f"There is no single notebook, because two modules define {name}.")
            notebook.unlink(missing_ok=True)
        elif notebook:
            made = Path(scratch, "single", notebook.name)
            write_atomically(made, single_notebook(assignment, handout, folder))
            _require_no_secret(assignment, made.parent)
            write_atomically(notebook, made.read_bytes())
        for name in _manifest(out):
            (out / name).unlink(missing_ok=True)
        shutil.rmtree(out / CHECKER, ignore_errors=True)
        out.mkdir(parents=True, exist_ok=True)
        shutil.copytree(folder, out, dirs_exist_ok=True)
        if archive:
            files = read_files(folder).items()
            write_atomically(archive, zipped((f"{assignment.name}/{n}", data) for n, data in files))
    return warnings


def check_release(assignment: Assignment) -> list[str]:
    """Raise UserError if a release would hold a secret or not work. Returns any warnings."""
    with tempfile.TemporaryDirectory() as scratch:
        return write_release(
            assignment, Path(scratch, "folder"), None, Path(scratch, "single.ipynb")
        )


def _build(assignment: Assignment, folder: Path) -> Handout:
    stubs, key = make_stubs(assignment), AnswerKey(assignment)
    if taken := set(stubs) & {*SCAFFOLD, PLOTS, "checks.py"}:
        raise UserError(f"{assignment.secret / min(taken)}: the release needs this name itself.")
    if faults := key.unsound_examples():
        raise UserError("Nothing was released.\n" + "\n".join(faults.values()))
    handout = Handout(key)
    checker = folder / CHECKER
    for package in SHIPPED:
        for name in list_files(ENGINE / package):
            _copy(ENGINE / package / name, checker / ENGINE.name / package / name)
    _copy(ENGINE / "__init__.py", checker / ENGINE.name / "__init__.py")
    for name in list_files(assignment.public):
        path = assignment.public / name
        if name in ("checks.py", PLOTS) or name.startswith("checks/"):
            require_imports_that_ship(path, name)
            _copy(path, checker / name)
        elif name != LAB_SOURCE and not (name.startswith("figures/") and name.endswith(".py")):
            _copy(path, folder / name)
    for name in SCAFFOLD:
        _copy(TEMPLATES / name, folder / name)
    for name, text in (stubs | {"handout.md": handout.markdown, HANDOUT: handout.page()}).items():
        (folder / name).write_text(text, encoding="utf-8")
    extras = set(folder.glob("*.ipynb"))
    write_lab(assignment, folder)
    labs = {
        lab.name: answer_cells(lab.read_bytes()) for lab in set(folder.glob("*.ipynb")) - extras
    }
    try:
        record(key, handout.hints, labs).write(folder / RECORDING)
    except StaffError as error:  # met in a probe
        raise UserError(f"Nothing was released.\n{error}") from error
    hashes = {name: _hash(folder / name) for name in list_files(folder)}
    (folder / MANIFEST).write_text(json.dumps(hashes, indent=1), encoding="utf-8")
    return handout


def _require_no_secret(assignment: Assignment, folder: Path) -> None:
    if leaks := find_leaks(assignment, folder):
        listed = "".join(f"\n  {leak}" for leak in leaks)
        raise UserError(f"Nothing was released, because students would get secrets:{listed}")


def _prove(assignment: Assignment, folder: Path) -> None:
    _require_no_secret(assignment, folder)
    trial = shutil.copytree(folder, folder.with_name("trial"))
    if (done := _run_python(trial, "-c", _LIST_PASSES)).stdout.strip() or done.returncode:
        raise UserError(
            f"Nothing was released: the stubs should fail every public test.\n{done.stdout}"
        )
    for name, source in assignment.reference_sources().items():
        (trial / name).write_bytes(source)
    if (done := _run_python(trial, "check.py")).returncode:
        raise UserError(f"Nothing was released: the reference fails a public test.\n{done.stdout}")


def _run_python(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def _require_replaceable(assignment: Assignment, out: Path, archive: Path | None) -> None:
    """Only an untouched release is replaced: anything else may be work, or a solution."""
    if any(out.is_relative_to(assignment.root / folder) for folder in COURSE_FOLDERS):
        raise UserError(f"{out} is among the course's own files. Choose another folder.")
    known = _manifest(out)
    for name in list_files(out):
        if name != MANIFEST and known.get(name) != _hash(out / name):
            raise UserError(
                f"{out / name} is not as `release` wrote it, so the folder is left alone. "
                "Choose a new or empty folder."
            )
    if archive and archive.exists() and not _is_release_zip(archive):
        raise UserError(f"{archive} exists, and is not an earlier release. Move it away first.")


def _is_release_zip(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(name.endswith(MANIFEST) for name in archive.namelist())


def _manifest(folder: Path) -> dict[str, str]:
    """The files of an earlier release that are still there, with their hashes."""
    try:
        hashes = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}
    return {name: hashes[name] for name in list_files(folder) if name in hashes}


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
