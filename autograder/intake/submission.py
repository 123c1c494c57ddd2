"""What intake hands on: the code to grade, and whose it is."""

from dataclasses import dataclass
from datetime import datetime

import msgspec

from autograder.files import content_hash


@dataclass(frozen=True)
class Submission:
    student: str  # unique in the class, and usable as a file name
    sources: dict[str, bytes]  # answer modules and their helpers, by relative POSIX path
    notes: tuple[str, ...] = ()  # for the student, about how their files were read

    @property
    def source_hash(self) -> str:
        return content_hash(*sorted(self.sources.items()))

    @property
    def intake_hash(self) -> str:
        """Covers all that a result takes from the submission."""
        return content_hash(self.source_hash, self.notes)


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
