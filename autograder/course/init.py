"""Copies of a course: an instructor's own, and the one that a package carries."""

import secrets
import shutil
from pathlib import Path

from autograder.course import bundled_course
from autograder.course.layout import CLASSES_FOLDER, COURSE_FILE, COURSE_FOLDERS, Assignment, Course
from autograder.errors import UserError
from autograder.files import copy_folder


def copy_course(folder: Path) -> None:
    source = bundled_course().root
    if any(folder.resolve().is_relative_to(source / name) for name in COURSE_FOLDERS):
        raise UserError(f"{folder} is inside the course that would be copied.")
    # A fresh clone of an empty private repository is a good place for it.
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a new folder, so that nothing is lost.")
    # The made-up classes answer the questions as they stand, and would fail once those change.
    left_out = shutil.ignore_patterns("__pycache__", ".*", CLASSES_FOLDER)
    for name in COURSE_FOLDERS:
        shutil.copytree(
            source / name, folder / name, ignore=left_out, copy_function=shutil.copyfile
        )
    (folder / COURSE_FILE).parent.chmod(0o700)
    (folder / COURSE_FILE).write_text(
        "# Every hidden input is drawn from this seed. Keep it secret, and keep it unchanged\n"
        "# while a class is being graded.\n"
        f"seed = {2**60 + secrets.randbits(60)}\n",
        encoding="utf-8",
    )


def copy_assignment(assignment: Assignment, target: Path) -> None:
    """Make `target` a course that holds this one assignment, with its secrets."""
    others = set(Course(assignment.root).names) - {assignment.name}
    for name in COURSE_FOLDERS:
        if (folder := assignment.root / name).is_dir():
            copy_folder(folder, target / name, frozenset(folder / other for other in others))
