"""Recognises in a new download the students whom the output folder or the roster knows."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from autograder.gradebook.directory import Directory, best_id
from autograder.gradebook.register import REGISTER_FILE, load_register
from autograder.intake.archives import without_ending
from autograder.intake.handin import Handin, Person
from autograder.intake.upload import Recogniser, Upload

# An LMS's own number for a student, which outlasts a change of name.
LASTING_IDS = ("canvas", "moodle", "brightspace")


def recogniser(out: Path, roster: list[Person] | None) -> Recogniser:
    earlier = load_register(out) if (out / REGISTER_FILE).exists() else None
    directory = Directory(roster or (earlier.roster if earlier else []))
    graded = (
        {_plain(e.handin.student): e.handin.student for e in earlier.entries} if earlier else {}
    )

    def whose(label: str) -> str:
        found = directory.known_as(label) or directory.mentioned_in(label)
        if len(found) == 1:
            return best_id(person := directory.people[min(found)]) or person.name
        return graded.get(_plain(label), "")

    return whose


def keep_names(uploads: list[Upload], earlier: list[Handin]) -> None:
    """Give each upload the name that its student already has in the output folder."""
    known = {sign: handin.student for handin in earlier for sign in _signs(handin)}
    names = {handin.student for handin in earlier}
    present = {upload.handin.student for upload in uploads}
    for handin in (upload.handin for upload in uploads if upload.handin.student not in names):
        before = next((known[sign] for sign in _signs(handin) if sign in known), None)
        if before and before not in present:
            handin.student = before
            present.add(before)


def _signs(handin: Handin) -> Iterator[tuple[str, str]]:
    """What shows that two hand-ins are of one student."""
    yield "name", _plain(handin.student)
    if ids := [item for item in handin.person.ids.items() if item[0] in LASTING_IDS]:
        yield from ids
        yield from (("file", name) for name in handin.downloaded)


def _plain(name: str) -> str:
    return without_ending(unicodedata.normalize("NFC", name))
