"""Who is in the class, from a list of students or from an LMS's own gradebook export."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.tables import Row, Table, from_text, read_table
from autograder.intake.handin import Person
from autograder.text import inert, squash, tidy

ID_HEADINGS = {
    "moodle": ("Identifier",),
    "canvas": ("Canvas user ID",),
    "username": ("Username", "User", "SIS Login ID", "Login", "Login ID", "NetID", "用户名"),
    "email": ("Email", "Email address", "邮箱", "电子邮箱", "电子邮件"),
    "sid": (
        *("SID", "SIS User ID", "Student ID", "Student number", "ID number", "OrgDefinedId"),
        *("学号", "學號"),
    ),
    "github": ("GitHub", "GitHub username"),
    "other": ("ID", "Roster identifier"),
    "group": ("Group", "Group name", "Team", "小组"),
}
FULL_NAME = ("Full name", "Student name", "姓名", "学生姓名", "Name", "Student")  # surest first
FIRST_NAME, LAST_NAME = ("First name", "Given name"), ("Last name", "Surname", "Family name")
NAME_HEADINGS = (*FULL_NAME, *FIRST_NAME, *LAST_NAME)
_KNOWN = {squash(h) for headings in (*ID_HEADINGS.values(), NAME_HEADINGS) for h in headings}
_NOT_STUDENTS = {"pointspossible", "manualposting", "muted", "total", "average", "mean"}
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)  # as Excel saves a long number

# Adds to each person what one LMS's export says in columns of its own.
ColumnReader = Callable[[Table, list[tuple[Row, Person]]], None]


def read_roster(path: Path, readers: Sequence[ColumnReader] = ()) -> list[Person]:
    table = read_table(
        path, lambda cells: not _KNOWN.isdisjoint(cells), "a name, username, email or student id"
    )
    people = [person for _, person in people_in(table, readers)]
    if not people:
        raise UserError(f"{path} lists no students.")
    return people


def people_in(table: Table, readers: Sequence[ColumnReader] = ()) -> list[tuple[Row, Person]]:
    columns = {kind: table.columns(*headings) for kind, headings in ID_HEADINGS.items()}
    if table.columns("Section") and table.columns("ID"):
        columns["canvas"], columns["other"] = table.columns("ID"), []
    names = _name_columns(table)
    # A column such as `Student` that does not hold the names holds some id.
    columns["other"] += [c for c in table.columns("Student", "Name") if c not in names]
    found, seen = [], set()
    for row in table.rows:
        cells = [from_text(inert(tidy(cell))) for cell in row.cells]
        ids = {
            kind: _clean_id(kind, cells[indices[0]]) for kind, indices in columns.items() if indices
        }
        if "moodle" in ids and ids["moodle"] == cells[columns["moodle"][0]]:
            ids.setdefault("other", ids["moodle"])  # no "Participant", so it may be any id
        rounded = [kind for kind, value in ids.items() if _ROUNDED.fullmatch(value)]
        ids = {kind: value for kind, value in ids.items() if value and kind not in rounded}
        if rounded and not ids.keys() - {"group"}:
            problem = (
                "a spreadsheet has rounded this id. Format the column as text, and type it again."
            )
            raise table.error(row, columns[rounded[0]][0], problem)
        person = Person(" ".join(cells[index] for index in names).strip(), ids)
        labels = {squash(label) for label in (person.name, *ids.values())} - {""}
        remark = cells[0].startswith("# ") and not any(cells[1:])
        identity = (person.name, *ids.items())
        if labels <= _NOT_STUDENTS or remark or (ids and identity in seen):  # as in two sections
            continue
        seen.add(identity)
        found.append((row, person))
    for read in readers:
        read(table, found)
    return found


def _name_columns(table: Table) -> list[int]:
    """Of the columns that are headed like names, the one whose cells look most like names."""

    def likeness(column: int) -> int:
        cells = (tidy(row.cells[column]) for row in table.rows)
        names = [cell for cell in cells if cell and not re.search(r"[\d@]", cell)]
        return len(names) + sum(" " in name or not name.isascii() for name in names)

    first, last = table.columns(*FIRST_NAME)[:1], table.columns(*LAST_NAME)[:1]
    if first and last:
        return first + last
    headed = [column for heading in FULL_NAME for column in table.columns(heading)]
    if not headed:
        return first + last
    best = max(headed, key=likeness)
    return [best] if likeness(best) or best not in table.columns("Student") else first + last


def _clean_id(kind: str, value: str) -> str:
    value = re.sub(r"^(\d+)\.0+$", r"\1", value.removeprefix("#").strip())
    if re.fullmatch(r"\d{1,3}([ ,.])\d{3}(\1\d{3})+", value):  # with thousands separators
        return re.sub(r"\D", "", value)
    # Moodle writes "Participant 70412", with the word in the site's language.
    participant = re.fullmatch(r"\D+ (\d+)", value) if kind == "moodle" else None
    return participant[1] if participant else value
