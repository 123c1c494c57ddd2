"""Recognises in a new download the students whom the output folder or the roster knows."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.gradebook.directory import Directory, best_id
from autograder.gradebook.matching import PERSON_OR_GROUP, may_be_one_person
from autograder.gradebook.register import REGISTER_FILE, load_register
from autograder.gradebook.students import Student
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
        found = _meant(directory, label)
        if len(found) == 1:
            return best_id(person := directory.people[min(found)]) or person.name
        return graded.get(_plain(label), "")

    return whose


def keep_names(uploads: list[Upload], earlier: list[Student], has_roster: bool) -> None:
    """Give each upload the name that its student's work already has in the output folder."""
    handins = {student.work: student.handin for student in earlier if student.handin}
    known = {sign: handin for handin in handins.values() for sign in _signs(handin)}
    directory = Directory([student.person for student in earlier] if has_roster else [])
    owners = Counter(student.work for student in earlier)

    def name_before(handin: Handin) -> str:
        for sign in _signs(handin):
            # In Moodle, a group and a participant may have one number.
            if (old := known.get(sign)) and (
                sign[0] != PERSON_OR_GROUP or may_be_one_person(handin.person.name, old.person.name)
            ):
                return old.student
        found = _meant(directory, handin.student) if handin.is_plain else set()
        work = earlier[min(found)].work if len(found) == 1 else ""
        return work if work in handins and owners[work] == 1 else ""

    present = {upload.handin.student for upload in uploads}
    new = [(u.handin, name_before(u.handin)) for u in uploads if u.handin.student not in handins]
    claims = Counter(name for _, name in new)
    for handin, name in new:
        if name and name not in present and claims[name] == 1:
            handin.student = name


def _meant(directory: Directory, label: str) -> set[int]:
    return directory.known_as(label) or directory.mentioned_in(label)


def _signs(handin: Handin) -> Iterator[tuple[str, str]]:
    """What shows that two hand-ins are of one student."""
    yield "name", _plain(handin.student)
    if ids := [item for item in handin.person.ids.items() if item[0] in LASTING_IDS]:
        yield from ids
        yield from (("file", name) for name in handin.downloaded)


def _plain(name: str) -> str:
    return without_ending(unicodedata.normalize("NFC", name))
