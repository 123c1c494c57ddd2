"""Fills in one column of an instructor's own gradebook export."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.exports.systems import Item, System
from autograder.staff import SHEET_FILE, ClassBook, Student
from autograder.staff.book import chosen_ids
from autograder.staff.matching import WHOSE, describe, match
from autograder.staff.roster import NAME_HEADINGS, people_in
from autograder.tables import (
    Table,
    as_text,
    parse_number,
    read_table,
    show_number,
    squash,
    tidy,
    to_csv,
)

_EXCUSED = {"ex", "excused", "exempt"}
_OUR_COMMENT = re.compile(r"Score: [\d.]+ ")


@dataclass
class Upload:
    item: Item
    points: float
    content: bytes = b""
    suffix: str = ".csv"
    written: int = 0
    unmatched: dict[str, str] = field(default_factory=dict)  # by student, why
    replaced: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    untouched: list[str] = field(default_factory=list)


def fill_gradebook(
    book: ClassBook,
    system: System,
    path: Path,
    column: str | None = None,
    points: float | None = None,
    comment: Callable[[Student], str] | None = None,
) -> Upload:
    """Rows without a new grade are left out, since a blank would erase the grade in the LMS."""
    headings = ", ".join(" or ".join(group) for group in system.needs)
    table = read_table(path, system.recognises, f"{headings}, as {system.name}'s {system.file} has")
    item = _choose_item(table, system, book, column)
    upload = Upload(item, points or _points(table, item))
    if points is None:
        _refuse_scaling_over_unmarked(book, upload)
    listed = people_in(table)
    rows, people = [row.cells for row, _ in listed], [person for _, person in listed]
    known = {s.id: s for s in book.students if s.entry or s.final is not None}
    matches = match({n: s.person for n, s in known.items()}, people, chosen_ids(book.students))
    if not matches.lines:
        raise UserError(
            f"Nobody in {path} matches a submission. Is it for this course and assignment, and "
            f"does it have the students' names and ids? {WHOSE}"
        )
    upload.unmatched = {student: f"{why} {WHOSE}" for student, why in matches.problems.items()}
    owners = {line: known[student] for student, lines in matches.lines.items() for line in lines}
    cells_used = (item.points, *(row[item.column] for row in rows))
    decimal = "," if any(re.fullmatch(r"\d+,\d\d?", tidy(cell)) for cell in cells_used) else "."
    names, filled = table.columns(*NAME_HEADINGS), []
    for line, cells in enumerate(rows):
        who, student, before = describe(people[line]), owners.get(line), tidy(cells[item.column])
        if student is None or student.final is None:
            upload.untouched.append(who)
            continue
        if squash(before) in _EXCUSED:
            upload.remarks.append(f"{who} is excused, and stays so.")
            continue
        grade = student.final * upload.points / (book.max_score or 1)
        if grade > upload.points + 1e-9 and not system.takes_excess:
            upload.remarks.append(
                f"{who}: {grade:.4g} is cut to the most that {system.name} takes."
            )
            grade = upload.points
        cells[item.column] = after = show_number(grade, 2).replace(".", decimal)
        if any(map(str.isdigit, before)) and not _same_number(before, after):
            upload.replaced.append(f"{who}: {before} -> {after}")
        if comment and not _add_comment(table, cells, comment(student)):
            upload.remarks.append(f"{who} keeps the comment that is already there.")
        filled.append([as_text(cell) if c in names else cell for c, cell in enumerate(cells)])
    kept = sorted({*system.carried(table), item.column})
    lines = [table.header, *(row.cells for row in system.preamble(table)), *filled]
    upload.content = to_csv(([cells[c] for c in kept] for cells in lines), table.style)
    upload.written = len(filled)
    if table.style.separator == "\t":  # Blackboard knows this form by its ending, .xls
        upload.suffix = path.suffix
    return upload


def _choose_item(table: Table, system: System, book: ClassBook, column: str | None) -> Item:
    """A near match could be another assignment's column, so none is taken unasked."""
    items = system.items(table)
    if not items:
        raise UserError(
            f"{table.path} has no column for an assignment's points. Create the assignment in "
            f"{system.name}, then download the {system.file} again."
        )
    wanted = {squash(column)} if column else {squash(book.title), squash(book.assignment)}
    fitting = [i for i in items if wanted & {squash(i.title), squash(table.header[i.column])}]
    fitting = fitting or ([] if column else items)
    if len(fitting) != 1:
        choices = "".join(f"\n  {table.header[item.column].strip()}" for item in fitting or items)
        raise UserError(f"Say with --column which column of {table.path} to fill in:{choices}")
    return fitting[0]


def _points(table: Table, item: Item) -> float:
    advice = f"Say with --points what {item.title!r} is out of."
    if not item.points.strip():
        raise UserError(f"{table.path} does not give one maximum for the grades. {advice}")
    try:
        points = parse_number(item.points)
    except ValueError as error:
        raise UserError(f"{table.path}: {error} {advice}") from error
    if points <= 0:
        raise UserError(f"{table.path} gives the assignment {points:g} points. {advice}")
    return points


def _refuse_scaling_over_unmarked(book: ClassBook, upload: Upload) -> None:
    """A column that is out of exactly the full total is waiting for the written marks."""
    unmarked = book.sheet.unmarked
    if any(unmarked.values()) and math.isclose(
        upload.points, book.max_score + sum(unmarked.values())
    ):
        raise UserError(
            f"{upload.item.title!r} is out of {upload.points:g}, which includes written answers "
            f"that nobody has a mark for: {', '.join(unmarked)}. Mark them in {SHEET_FILE}, or "
            f"pass --points {upload.points:g} to scale up the other {book.max_score:g} points."
        )


def _same_number(one: str, other: str) -> bool:
    try:
        return parse_number(one) == parse_number(other)
    except ValueError:
        return False


def _add_comment(table: Table, cells: list[str], text: str) -> bool:
    """Moodle shows this column as HTML. What a person wrote there is not replaced."""
    column = table.column("Feedback comments")
    if cells[column].strip() and not _OUR_COMMENT.match(cells[column]):
        return False
    cells[column] = as_text(html.escape(text).replace("\n", "<br>"))
    return True
