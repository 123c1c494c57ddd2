"""Writing the files that a package carries."""

import shutil
from pathlib import Path
from typing import Any

import msgspec

from autograder.course import COURSE_FOLDERS, Assignment, Course


def as_json(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"


def copy_folder(source: Path, target: Path, without: frozenset[Path] = frozenset()) -> None:
    """Copy a folder, less caches, dot files and the paths in `without`."""

    def ignored(folder: str, names: list[str]) -> list[str]:
        return [
            name
            for name in names
            if name.startswith(".") or name == "__pycache__" or Path(folder, name) in without
        ]

    shutil.copytree(source, target, ignore=ignored, copy_function=shutil.copy, dirs_exist_ok=True)


def copy_course(assignment: Assignment, target: Path) -> None:
    """Make `target` a course that holds this one assignment, with its secrets."""
    others = set(Course(assignment.root).names) - {assignment.name}
    for name in COURSE_FOLDERS:
        if (folder := assignment.root / name).is_dir():
            copy_folder(folder, target / name, frozenset(folder / other for other in others))
