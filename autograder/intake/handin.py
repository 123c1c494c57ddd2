"""Whose work a submission is, and when it came, as a download or a roster says."""

from datetime import datetime

import msgspec


class Person(msgspec.Struct, omit_defaults=True):
    """A student as a download or a roster knows them.

    `ids` may hold: canvas (the user id), canvas_anonymous, moodle (the participant number),
    brightspace, username, email, sid (the student number), github, group.
    """

    name: str = ""
    ids: dict[str, str] = {}
    submitted: datetime | None = None  # without a zone where its source gives none


class Handin(msgspec.Struct, omit_defaults=True):
    """What a download says about one submission."""

    student: str
    layout: str  # Canvas, Moodle, Blackboard, Brightspace, Gradescope, nbgrader, folders or single
    person: Person = msgspec.field(default_factory=Person)
    downloaded: list[str] = []  # its files or folders, under the names that the LMS gave them
    marked_late: bool = False  # Canvas says that work is late, but not by how much
