"""Who is in the class, from a list of students or from an LMS's own gradebook export."""

import contextlib
import re
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.tables import Row, Table, from_text, read_table
from autograder.intake.handin import Person
from autograder.intake.times import parse_time
from autograder.text import squash, tidy

ID_HEADINGS = {
    "moodle": ("Identifier",),
    "username": ("Username", "User", "SIS Login ID", "Login", "Login ID", "NetID"),
    "email": ("Email", "Email address"),
    "sid": ("SID", "SIS User ID", "Student ID", "Student number", "ID number", "OrgDefinedId"),
    "github": ("GitHub", "GitHub username"),
    "other": ("ID", "Roster identifier"),
    "group": ("Group",),
}
FULL_NAME = ("Student", "Name", "Full name", "Student name")
FIRST_NAME, LAST_NAME = ("First name", "Given name"), ("Last name", "Surname", "Family name")
NAME_HEADINGS = (*FULL_NAME, *FIRST_NAME, *LAST_NAME)
_KNOWN = {squash(h) for headings in (*ID_HEADINGS.values(), NAME_HEADINGS) for h in headings}
_NOT_STUDENTS = {"pointspossible", "manualposting", "muted", "total", "average", "mean"}


def read_roster(path: Path) -> list[Person]:
    table = read_table(
        path, lambda cells: not _KNOWN.isdisjoint(cells), "a name, username, email or student id"
    )
    people = [person for _, person in people_in(table)]
    if not people:
        raise UserError(f"{path} lists no students.")
    return people


def people_in(table: Table) -> list[tuple[Row, Person]]:
    columns = {kind: table.columns(*headings) for kind, headings in ID_HEADINGS.items()}
    if table.columns("Section") and table.columns("ID"):
        columns["canvas"], columns["other"] = table.columns("ID"), []
    first, last = table.columns(*FIRST_NAME)[:1], table.columns(*LAST_NAME)[:1]
    names = first + last if first and last else table.columns(*FULL_NAME)[:1] or first + last
    times = table.columns("Last modified (submission)")
    found, seen = [], set()
    for row in table.rows:
        cells = [from_text(tidy(cell)) for cell in row.cells]
        ids = {
            kind: _clean_id(kind, cells[indices[0]]) for kind, indices in columns.items() if indices
        }
        ids = {kind: value for kind, value in ids.items() if value}
        person = Person(" ".join(cells[index] for index in names).strip(), ids)
        labels = {squash(label) for label in (person.name, *ids.values())} - {""}
        remark = cells[0].startswith("# ") and not any(cells[1:])
        identity = (person.name, *ids.items())
        if labels <= _NOT_STUDENTS or remark or (ids and identity in seen):  # as in two sections
            continue
        seen.add(identity)
        for index in times:
            with contextlib.suppress(ValueError):  # no time is known then, and staff are told so
                person.submitted = parse_time(cells[index])
        found.append((row, person))
    return found


def _clean_id(kind: str, value: str) -> str:
    value = re.sub(r"^(\d+)\.0+$", r"\1", value.removeprefix("#").strip())
    # Moodle writes "Participant 70412", with the word in the site's language.
    participant = re.fullmatch(r"\D+ (\d+)", value) if kind == "moodle" else None
    return participant[1] if participant else value
