"""Whose work a submission is, and when it came, as a download or a roster says."""

from datetime import datetime
from typing import Literal

import msgspec

from autograder.intake.times import is_before


class Person(msgspec.Struct, omit_defaults=True):
    """A student as a download or a roster knows them.

    `ids` may hold: canvas (the user id), canvas_anonymous, moodle (the participant number, or in a
    download perhaps a group's), brightspace, username, email, sid (the student number), github,
    group (its name).
    """

    name: str = ""
    ids: dict[str, str] = {}
    submitted: datetime | None = None  # without a zone where its source gives none
    due: datetime | None = None  # the LMS's deadline for them, with any extension
    remarks: list[str] = []  # what the LMS says of them that staff should know


class Handin(msgspec.Struct, omit_defaults=True):
    """What a download says about one submission."""

    student: str
    layout: str  # Canvas, Moodle, Blackboard, Brightspace, Gradescope, nbgrader, folders or single
    person: Person = msgspec.field(default_factory=Person)
    downloaded: list[str] = []  # its files or folders, under the names that the LMS gave them
    marked_late: bool = False  # Canvas says that work is late, but not by how much
    serial: int = 0  # grows with each upload, where the LMS numbers them

    @property
    def is_plain(self) -> bool:
        """Whether it is only a named folder or archive, with no word from an LMS."""
        return self.layout in ("folders", "single")


class AttemptRecord(msgspec.Struct, omit_defaults=True):
    """One version of a student's work, with all that shows its place among the others."""

    files: str  # a hash of the code and the notebooks, as they were handed in
    time: datetime | None = None
    serial: int = 0  # a number that the LMS counts up with each upload
    late: bool = False
    mended: bool = False  # by staff, so it has the time of the attempt before it
    source: str = ""  # the path of its download, from the output folder
    faulty: bool = False  # the download did not say which files are the student's
    has_notebook: bool = False
    # Its files and its time should both differ from those of the attempt before. One does not.
    doubt: Literal["", "same-time", "same-files"] = ""


def precedes(one: AttemptRecord, other: AttemptRecord) -> bool:
    """Whether the LMS's own times or numbers show that `one` came first."""
    if one.time and other.time:
        return is_before(one.time, other.time)
    if one.serial and other.serial and one.serial != other.serial:
        return one.serial < other.serial
    return other.late and not one.late and one.files != other.files
