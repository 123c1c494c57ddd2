"""Writes the zip that Gradescope builds its image from."""

import tempfile
from pathlib import Path

from autograder.course import Assignment
from autograder.course.answer_key import AnswerKey
from autograder.course.init import copy_assignment
from autograder.files import (
    ENGINE,
    as_json,
    copy_folder,
    own_requirements,
    read_files,
    write_atomically,
    zipped,
)
from autograder.grading.suite import open_suite
from autograder.platforms.gradescope.results_file import unfinished

SCRIPTS = ("setup.sh", "run_autograder")
SPARE_SECONDS = 30  # Gradescope discards the results of a run that it has to stop


def write_zip(assignment: Assignment, out: Path, minutes: int) -> Path:
    with open_suite(AnswerKey(assignment)):
        pass  # a course that does not load is refused here, and not ten minutes into a build
    with tempfile.TemporaryDirectory() as temporary:
        staged = Path(temporary)
        copy_folder(ENGINE, staged / "kit" / "autograder", frozenset({ENGINE / "bundled"}))
        copy_assignment(assignment, staged / "course")
        files = read_files(staged)
    for name in SCRIPTS:
        script = Path(__file__).with_name(name).read_text(encoding="utf-8")
        files[name] = script.replace("@SECONDS@", str(60 * minutes - SPARE_SECONDS)).encode()
    files["requirements.txt"] = _requirements(assignment).encode()
    files["unfinished.json"] = as_json(unfinished([]))

    path = out / f"{assignment.name}-gradescope.zip"
    write_atomically(path, zipped(files.items(), executable=SCRIPTS))
    return path


def _requirements(assignment: Assignment) -> str:
    theirs = f"--requirement course/solutions/{assignment.name}/requirements.txt\n"
    return own_requirements() + theirs * (assignment.secret / "requirements.txt").is_file()
