"""Fills in one column of the grade file that an instructor downloaded from their LMS."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.attention import Attention
from autograder.gradebook.book import Gradebook, load_gradebook
from autograder.gradebook.deadlines import remember_deadlines
from autograder.gradebook.directory import best_id, describe
from autograder.gradebook.matching import WHOSE, match
from autograder.gradebook.roster import NAME_HEADINGS, ColumnReader, people_in
from autograder.gradebook.sheet import DAYS_LATE, OVERRIDE, SHEET_FILE
from autograder.gradebook.students import Student, chosen_ids
from autograder.gradebook.tables import (
    Row,
    Table,
    as_text,
    parse_number,
    read_table,
    show_number,
    to_csv,
)
from autograder.intake.handin import Person
from autograder.intake.times import is_before
from autograder.reports.summary import summary
from autograder.text import inert, squash, tidy

_EXCUSED = {"ex", "excused", "exempt"}
_OUR_COMMENT = re.compile(r"Score: [\d.]+ ")


@dataclass(frozen=True)
class GradeColumn:
    """A column that takes grades."""

    column: int
    title: str
    points: str  # as written; empty where the file does not say


@dataclass(frozen=True)
class GradeFormat:
    name: str
    file: str  # what the instructor has to download
    needs: tuple[tuple[str, ...], ...]  # one heading of each group
    items: Callable[[Table], list[GradeColumn]]
    # The upload holds no other assignment's column, so it cannot undo grades entered since.
    carried: Callable[[Table], list[int]]
    preamble: Callable[[Table], list[Row]] = lambda table: []
    takes_excess: bool = True
    comment_column: str = ""  # where the file has one, it takes HTML
    readers: tuple[ColumnReader, ...] = ()
    advice: str = ""  # on uploading it

    def recognises(self, squashed_header: list[str]) -> bool:
        return all(set(map(squash, group)) & set(squashed_header) for group in self.needs)


def headed_columns(table: Table, pattern: str) -> list[tuple[int, re.Match[str]]]:
    tried = enumerate(re.fullmatch(pattern, tidy(cell), re.IGNORECASE) for cell in table.header)
    return [(column, found) for column, found in tried if found]


@dataclass
class GradeFile:
    book: Gradebook  # with any extension that the file gave
    item: GradeColumn
    points: float
    content: bytes = b""
    suffix: str = ".csv"
    written: int = 0
    unmatched: dict[str, str] = field(default_factory=dict)  # by student, why
    replaced: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    untouched: list[str] = field(default_factory=list)
    attention: list[Attention] = field(default_factory=list)  # from reading the file
    outdated: list[str] = field(default_factory=list)  # who has handed in again since


def fill_grade_file(
    book: Gradebook,
    form: GradeFormat,
    path: Path,
    column: str | None = None,
    points: float | None = None,
    comments: bool = False,
) -> GradeFile:
    """Rows without a new grade are left out, since a blank would erase the grade in the LMS."""
    headings = ", ".join(" or ".join(group) for group in form.needs)
    table = read_table(path, form.recognises, f"{headings}, as {form.name}'s {form.file} has")
    item = _choose_item(table, form, book, column)
    upload = GradeFile(book, item, points or _points(table, item))
    if points is None:
        _refuse_scaling_over_unmarked(book, upload)
    listed = people_in(table, form.readers)
    rows, people = [row.cells for row, _ in listed], [person for _, person in listed]
    known = {s.id: s for s in book.students if s.entry or s.final is not None}
    matches = match({n: s.person for n, s in known.items()}, people, chosen_ids(book.students))
    if not matches.lines:
        raise UserError(
            f"Nobody in {path} matches a submission. Is it for this course and assignment, and "
            f"does it have the students' names and ids? {WHOSE}"
        )
    upload.unmatched = {student: f"{why} {WHOSE}" for student, why in matches.problems.items()}
    names_of = {line: student for student, lines in matches.lines.items() for line in lines}
    deadlines = {s: people[lines[0]].due for s, lines in matches.lines.items() if len(lines) == 1}
    if remember_deadlines(book.out, deadlines):
        book = upload.book = load_gradebook(book.out)
    by_id = {student.id: student for student in book.students}
    owners = {line: by_id[student] for line, student in names_of.items()}
    upload.attention = [Attention("check", *doubt) for doubt in matches.doubts.items()]
    upload.attention += [
        Attention("lms", names_of.get(line) or best_id(person), remark)
        for line, person in enumerate(people)
        for remark in person.remarks
    ]
    cells_used = (item.points, *(row[item.column] for row in rows))
    decimal = "," if any(re.fullmatch(r"\d+,\d\d?", tidy(cell)) for cell in cells_used) else "."
    names, filled = table.columns(*NAME_HEADINGS), []
    for line, cells in enumerate(rows):
        who, student, before = describe(people[line]), owners.get(line), tidy(cells[item.column])
        if student is None or student.final is None:
            upload.untouched.append(who)
            continue
        if _handed_in_since(book, student, people[line]):
            upload.outdated.append(who)
            continue
        if squash(before) in _EXCUSED:
            upload.remarks.append(f"{who} is excused, and stays so.")
            continue
        grade = student.final * upload.points / (book.max_score or 1)
        if grade > upload.points + 1e-9 and not form.takes_excess:
            upload.remarks.append(f"{who}: {grade:.4g} is cut to the most that {form.name} takes.")
            grade = upload.points
        cells[item.column] = after = show_number(grade, 2).replace(".", decimal)
        if any(map(str.isdigit, before)) and not _same_number(before, after):
            upload.replaced.append(f"{who}: {before} -> {after}")
        if comments and not _add_comment(
            cells, table.column(form.comment_column), summary(book, student)
        ):
            upload.remarks.append(f"{who} keeps the comment that is already there.")
        filled.append([as_text(cell) if c in names else cell for c, cell in enumerate(cells)])
    kept = sorted({*form.carried(table), item.column})
    lines = [table.header, *(row.cells for row in form.preamble(table)), *filled]
    upload.content = to_csv(([cells[c] for c in kept] for cells in lines), table.style)
    upload.written = len(filled)
    if table.style.separator == "\t":  # Blackboard knows this form by its ending, .xls
        upload.suffix = path.suffix
    return upload


def _handed_in_since(book: Gradebook, student: Student, listed: Person) -> bool:
    """Whether the file dates their work later than the time that their grade rests on."""
    charged_up_to = student.entry.came_after if student.entry and book.policy else None
    graded = student.person.submitted or charged_up_to
    if not (graded and listed.submitted) or student.decision.numbers.keys() & {OVERRIDE, DAYS_LATE}:
        return False
    return graded.tzinfo is None and is_before(graded, listed.submitted)


def _choose_item(
    table: Table, form: GradeFormat, book: Gradebook, column: str | None
) -> GradeColumn:
    """A near match could be another assignment's column, so none is taken unasked."""
    items = form.items(table)
    if not items:
        raise UserError(
            f"{table.path} has no column for an assignment's points. Create the assignment in "
            f"{form.name}, then download the {form.file} again."
        )
    wanted = {squash(column)} if column else {squash(book.title), squash(book.assignment)}
    fitting = [i for i in items if wanted & {squash(i.title), squash(table.header[i.column])}]
    fitting = fitting or ([] if column else items)
    if len(fitting) != 1:
        choices = "".join(f"\n  {inert(table.header[i.column].strip())}" for i in fitting or items)
        raise UserError(f"Say with --column which column of {table.path} to fill in:{choices}")
    return fitting[0]


def _points(table: Table, item: GradeColumn) -> float:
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


def _refuse_scaling_over_unmarked(book: Gradebook, upload: GradeFile) -> None:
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


def _add_comment(cells: list[str], column: int, text: str) -> bool:
    """What a person wrote there is not replaced."""
    if cells[column].strip() and not _OUR_COMMENT.match(cells[column]):
        return False
    cells[column] = as_text(html.escape(text).replace("\n", "<br>"))
    return True
