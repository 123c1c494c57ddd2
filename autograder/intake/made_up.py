"""Made-up classes, for the demo, the benchmarks and the tests.

A class is one TOML file in solutions/ASSIGNMENT/classes/. It holds correct submissions in several
styles, and labelled faults that are edits to them.
"""

from pathlib import Path

import msgspec

from autograder.course import Assignment
from autograder.course.layout import CLASSES_FOLDER
from autograder.course.settings import read_settings
from autograder.errors import UserError
from autograder.intake.submission import Submission


class Edit(msgspec.Struct):
    file: str
    old: str
    new: str


class Label(msgspec.Struct):
    name: str
    base: str  # the style that it starts from
    broken: list[str] = []  # the questions whose own code is wrong
    pitfalls: list[str] = []  # naming any one of them counts, or with all_pitfalls every one
    all_pitfalls: bool = False
    tolerated: list[str] = []
    demo: bool = False
    edit: list[Edit] = []


class _ClassFile(msgspec.Struct):
    style: dict[str, dict[str, str]]
    fault: list[Label]


def class_files(assignment: Assignment) -> list[Path]:
    return sorted((assignment.secret / CLASSES_FOLDER).glob("*.toml"))


def read_made_up(path: Path) -> list[tuple[Label, Submission]]:
    made_up = read_settings(path, _ClassFile)
    members = []
    for label in [Label(style, style) for style in made_up.style] + made_up.fault:
        files = dict(made_up.style[label.base])
        for edit in label.edit:
            if files[edit.file].count(edit.old) != 1:
                raise UserError(f"{path}: an edit of {label.name} does not apply exactly once.")
            files[edit.file] = files[edit.file].replace(edit.old, edit.new)
        sources = {name: text.encode() for name, text in files.items()}
        members.append((label, Submission(label.name, sources)))
    return members
