"""The copy of the course that a package carries."""

from pathlib import Path

from autograder.course import COURSE_FOLDERS, Assignment, Course
from autograder.files import copy_folder


def copy_course(assignment: Assignment, target: Path) -> None:
    """Make `target` a course that holds this one assignment, with its secrets."""
    others = set(Course(assignment.root).names) - {assignment.name}
    for name in COURSE_FOLDERS:
        if (folder := assignment.root / name).is_dir():
            copy_folder(folder, target / name, frozenset(folder / other for other in others))
