"""The staff sheet: overrides, bonuses, marks for written answers, extensions and comments."""

import contextlib
import difflib
import re
import unicodedata
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.files import content_hash
from autograder.gradebook.tables import (
    Row,
    Table,
    from_text,
    parse_number,
    read_table,
    show_number,
    spreadsheet,
)
from autograder.text import inert, squash, tidy

SHEET_FILE = "staff.csv"
OVERRIDE, BONUS, COMMENT = "override", "bonus", "comment"
EXTENSION, DAYS_LATE, ROSTER_ID, USE_FILES = "extension", "days late", "roster id", "use files"
TEXTS = (COMMENT, EXTENSION, ROSTER_ID, USE_FILES)
MAX_DAYS = 366
_WRITTEN = re.compile(r"(.+?)[ _-]*\(? ?out[ _-]?of[ _-]?([\d.,]+) ?\)?", re.IGNORECASE)


def split_list(cell: str) -> list[str]:
    """A Chinese keyboard types a semicolon of its own."""
    return list(filter(None, map(str.strip, re.split("[;\uff1b\n]", cell))))


def pitfall_key(pitfall: str) -> str:
    return f"pitfall:{pitfall}"


def group_key(question: str, fingerprint: str) -> str:
    """Names the students whose unexplained wrong answers to `question` agree."""
    return f"group:{question}:{fingerprint}"


@dataclass
class Decision:
    """What the sheet says about one student, by column."""

    numbers: dict[str, float] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    who: str = ""  # as typed
    where: str = ""

    @property
    def preferred_files(self) -> list[str]:
        return split_list(self.texts.get(USE_FILES, ""))

    def stamps(self) -> dict[str, str]:
        """A name for each mark that rests on the work. Editing it or the comment renews it."""
        comment = tidy(self.texts.get(COMMENT, ""))
        marks = {column: value for column, value in self.numbers.items() if column != DAYS_LATE}
        return {
            content_hash(column, value, comment)[:16]: column for column, value in marks.items()
        }

    def absorb(self, other: "Decision") -> None:
        """Take in another row about the same student."""
        mine = self.numbers | self.texts
        for column, value in (other.numbers | other.texts).items():
            if mine.get(column, value) != value:
                raise UserError(
                    f"{other.where} and {self.where} give {other.who} two different values for "
                    f"{column!r}. Keep one."
                )
        self.numbers |= other.numbers
        self.texts |= other.texts
        self.who, self.where = other.who, other.where


@dataclass
class Sheet:
    decisions: list[Decision] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)  # by pitfall_key or group_key, squashed
    written: dict[str, float] = field(default_factory=dict)  # points, of columns that have a mark
    unmarked: dict[str, float] = field(default_factory=dict)  # points, of those that have none
    unread: list[str] = field(default_factory=list)  # headings of columns that mean nothing to us


def find_sheet(out: Path) -> Path | None:
    """A TA may have saved the sheet as a workbook."""
    names = (SHEET_FILE, "staff.xlsx", "staff.xls", "staff.ods")
    found = sorted(path for path in out.glob("*.*") if path.name.lower() in names)
    if len(found) > 1:
        both = " and ".join(path.name for path in found)
        raise UserError(f"{out} has {both}. Move away the one that does not count.")
    return found[0] if found else None


def read_sheet(out: Path, questions: Mapping[str, float]) -> Sheet:
    sheet, path = Sheet(), find_sheet(out)
    if path is None:
        return sheet
    table = read_table(path, _is_header, "a column 'student' and others beside it")
    student = table.column("student")
    columns = _columns(table, questions, sheet.unread)
    sheet.unmarked = _unmarked(table, columns)
    for row in table.rows:
        who = _text(row.cells[student])
        decision = Decision(who=who, where=f"{path}, row {row.number}")
        for index, (column, low, high) in columns.items():
            if not tidy(cell := row.cells[index]):
                continue
            if column in TEXTS:
                decision.texts[column] = _text(cell)
                continue
            decision.numbers[column] = _number(table, row, index, low, high)
            if column not in (OVERRIDE, BONUS, DAYS_LATE, *questions):
                sheet.written[column] = high
        if not (decision.numbers or decision.texts):
            continue
        if not who:
            raise table.error(row, student, "it is empty. Whom is this row about?")
        if re.match(r"(pitfall|group) ?:", tidy(who), re.IGNORECASE):
            _add_shared_comment(sheet, decision)
        else:
            sheet.decisions.append(decision)
    order = [column for column, _, _ in columns.values()]
    sheet.written = {column: sheet.written[column] for column in order if column in sheet.written}
    return sheet


def blank_sheet(rows: Iterable[tuple[str, str]], written: Mapping[str, float]) -> bytes:
    """`rows` are pairs of a student, pitfall or group and a name for people to go by."""
    marks = [f"{name} (out of {show_number(points)})" for name, points in written.items()]
    header = ["student", "name", OVERRIDE, BONUS, *marks, COMMENT]
    header += [EXTENSION, DAYS_LATE, ROSTER_ID, USE_FILES]
    return spreadsheet([header, *([*row, *[""] * (len(header) - 2)] for row in rows)], to_edit=True)


def _text(cell: str) -> str:
    """With accents joined to their letters, as they are in the names of students and files."""
    return inert(unicodedata.normalize("NFC", from_text(cell.strip())).replace("\r\n", "\n"))


def _is_header(cells: list[str]) -> bool:
    return "student" in cells and len(cells) > 1


def _columns(
    table: Table, questions: Mapping[str, float], unread: list[str]
) -> dict[int, tuple[str, float, float]]:
    """The meaning of each column that has one, with the range of its numbers."""
    total = sum(questions.values())
    ranges = {OVERRIDE: (0.0, total), BONUS: (-total, total), DAYS_LATE: (0.0, MAX_DAYS)}
    ranges |= dict.fromkeys(TEXTS, (0.0, 0.0)) | {q: (0.0, top) for q, top in questions.items()}
    known = {squash(column): (column, *limits) for column, limits in ranges.items()}
    columns = {}
    for index, heading in enumerate(map(tidy, table.header)):
        filled = next((row for row in table.rows if tidy(row.cells[index])), None)
        if not filled or heading.startswith("#") or squash(heading) in ("student", "name"):
            continue
        if squash(heading) in known:
            columns[index] = known[squash(heading)]
        elif (written := _WRITTEN.fullmatch(heading)) and squash(written[1]) not in known:
            try:
                columns[index] = (written[1], 0.0, parse_number(written[2]))
            except ValueError as error:
                raise table.error(filled, index, error) from error
        elif not _may_be_marks(table, index, known):
            unread.append(heading or f"number {index + 1}")
            continue
        else:
            raise table.error(
                filled,
                index,
                f"no such column is known. Use {', '.join(list(ranges)[:7])}, a question's id, "
                "or a heading like 'essay (out of 5)'. Start your own headings with #.",
            )
        if sum(squash(other[0]) == squash(columns[index][0]) for other in columns.values()) > 1:
            raise table.error(filled, index, "there are two columns of this name. Keep one.")
    return columns


def _unmarked(table: Table, filled: Container[int]) -> dict[str, float]:
    points = {}
    for index, heading in enumerate(map(tidy, table.header)):
        written = _WRITTEN.fullmatch(heading)
        if written and index not in filled and not heading.startswith("#"):
            with contextlib.suppress(ValueError):  # it is refused once it holds a mark
                points[written[1]] = parse_number(written[2])
    return points


def _may_be_marks(table: Table, column: int, known: Iterable[str]) -> bool:
    misspelt = difflib.get_close_matches(squash(table.header[column]), known, cutoff=0.75)
    numbers = (re.match(r"[\s+\u2212-]*[.,]?\d", row.cells[column]) for row in table.rows)
    return bool(misspelt) or any(numbers)


def _number(table: Table, row: Row, column: int, low: float, high: float) -> float:
    try:
        value = parse_number(row.cells[column])
    except ValueError as error:
        raise table.error(row, column, error) from error
    if not low <= value <= high + 1e-9:
        raise table.error(row, column, f"{value:g} is not between {low:g} and {high:g}.")
    return value


def _add_shared_comment(sheet: Sheet, row: Decision) -> None:
    if row.numbers or set(row.texts) != {COMMENT}:
        raise UserError(f"{row.where}: a row for a pitfall or a group takes only a comment.")
    if sheet.comments.setdefault(squash(row.who), row.texts[COMMENT]) != row.texts[COMMENT]:
        raise UserError(f"{row.where}: {row.who} has another comment further up. Keep one.")
