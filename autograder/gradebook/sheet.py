"""The staff sheet: overrides, bonuses, marks for written answers, extensions and comments."""

import contextlib
import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.files import content_hash
from autograder.gradebook.rulings import Ruling, dispute, standing, typed_id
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


def pitfall_key(pitfall: str, question: str = "") -> str:
    """Names the students who have this pitfall in `question`, or in any question."""
    return f"pitfall:{pitfall}:{question}".removesuffix(":")


def is_shared_key(who: str) -> bool:
    return bool(re.match(r"(pitfall|group) ?:", tidy(who), re.IGNORECASE))


def group_key(question: str, fingerprint: str) -> str:
    """Names the students whose unexplained wrong answers to `question` agree."""
    return f"group:{question}:{fingerprint}"


@dataclass
class Decision:
    """What staff say about one student, by column. A column in dispute has no value."""

    numbers: dict[str, float] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    who: str = ""  # as typed
    where: str = ""
    rulings: dict[str, list[Ruling]] = field(default_factory=dict)  # replaced ones too
    disputes: dict[str, str] = field(default_factory=dict)
    from_page: bool = False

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

    def standing(self, column: str) -> list[Ruling]:
        return standing(self.rulings.get(column, []))

    def add(self, column: str, rulings: list[Ruling]) -> None:
        known = self.rulings.get(column, [])
        self.rulings[column] = known + [ruling for ruling in rulings if ruling not in known]
        for values in self.numbers, self.texts, self.disputes:
            values.pop(column, None)
        current = self.standing(column)
        if why := dispute(current):
            self.disputes[column] = why
        elif current and isinstance(value := current[0].value, str):
            self.texts[column] = value
        elif current and current[0].number is not None:
            self.numbers[column] = current[0].number

    def absorb(self, other: "Decision") -> None:
        """Take in another row about the same student."""
        for column, rulings in other.rulings.items():
            known = self.rulings.get(column, [])
            if known and len({r.value for r in known + rulings if r.is_typed}) > 1:
                raise UserError(
                    f"{other.where} and {self.where} give {other.who} two different values for "
                    f"{column!r}. Keep one."
                )
            self.add(column, rulings)
        self.who, self.where = other.who, other.where


@dataclass
class Sheet:
    decisions: list[Decision] = field(default_factory=list)
    shared: dict[str, Decision] = field(default_factory=dict)  # by pitfall or group key, squashed
    written: dict[str, float] = field(default_factory=dict)  # points, of columns that have a mark
    unmarked: dict[str, float] = field(default_factory=dict)  # points, of those that have none
    headings: list[str] = field(default_factory=list)  # both kinds, in the sheet's order
    waived: set[str] = field(default_factory=set)  # those whose heading starts with #, squashed
    rows: set[str] = field(default_factory=set)  # whom it has a row for, squashed
    unread: list[str] = field(default_factory=list)  # headings of columns that mean nothing to us
    idle: list[str] = field(default_factory=list)  # says which rulings have no effect

    def add(self, row: Decision) -> None:
        if not is_shared_key(row.who):
            self.decisions.append(row)
        elif set(row.rulings) != {COMMENT}:
            raise UserError(f"{row.where}: a row for a pitfall or a group takes only a comment.")
        else:
            self.shared.setdefault(squash(row.who), Decision()).absorb(row)

    def comment(self, key: str) -> str:
        return self.shared.get(squash(key), Decision()).texts.get(COMMENT, "")


def number_ranges(questions: Mapping[str, float]) -> dict[str, tuple[float, float]]:
    total = sum(questions.values())
    ranges = {OVERRIDE: (0.0, total), BONUS: (-total, total), DAYS_LATE: (0.0, MAX_DAYS)}
    return ranges | {question: (0.0, top) for question, top in questions.items()}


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
    _read_written_headings(table, columns, sheet)
    for row in table.rows:
        who = clean_text(row.cells[student])
        sheet.rows.add(squash(who))
        decision = Decision(who=who, where=f"{path}, row {row.number}")
        for index, (column, low, high) in columns.items():
            if not tidy(cell := row.cells[index]):
                continue
            number = None if column in TEXTS else _number(table, row, index, low, high)
            text = clean_text(cell) if number is None else ""
            said = number, sheet.written.get(column), (), text
            name = typed_id(text if number is None else number)
            decision.add(column, [Ruling(who, column, *said, marker=path.name, id=name)])
        if not decision.rulings:
            continue
        if not who:
            raise table.error(row, student, "it is empty. Whom is this row about?")
        sheet.add(decision)
    return sheet


def blank_sheet(rows: Iterable[tuple[str, str]], written: Mapping[str, float]) -> bytes:
    """`rows` are pairs of a student, pitfall or group and a name for people to go by."""
    marks = [f"{name} (out of {show_number(points)})" for name, points in written.items()]
    header = ["student", "name", OVERRIDE, BONUS, *marks, COMMENT]
    header += [EXTENSION, DAYS_LATE, ROSTER_ID, USE_FILES]
    return spreadsheet([header, *([*row, *[""] * (len(header) - 2)] for row in rows)], to_edit=True)


def clean_text(cell: str) -> str:
    """With accents joined to their letters, as they are in the names of students and files."""
    return inert(unicodedata.normalize("NFC", from_text(cell.strip())).replace("\r\n", "\n"))


def _is_header(cells: list[str]) -> bool:
    return "student" in cells and len(cells) > 1


def _columns(
    table: Table, questions: Mapping[str, float], unread: list[str]
) -> dict[int, tuple[str, float, float]]:
    """The meaning of each column that has one, with the range of its numbers."""
    ranges = number_ranges(questions) | dict.fromkeys(TEXTS, (0.0, 0.0))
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
            usual = [column for column in ranges if column not in questions]
            raise table.error(
                filled,
                index,
                f"no such column is known. Use {', '.join(usual)}, a question's id, "
                "or a heading like 'essay (out of 5)'. Start your own headings with #.",
            )
        if sum(squash(other[0]) == squash(columns[index][0]) for other in columns.values()) > 1:
            raise table.error(filled, index, "there are two columns of this name. Keep one.")
    return columns


def _read_written_headings(
    table: Table, filled: Mapping[int, tuple[str, float, float]], sheet: Sheet
) -> None:
    for index, heading in enumerate(map(tidy, table.header)):
        if not (written := _WRITTEN.fullmatch(heading)):
            continue
        sheet.headings.append(name := written[1])
        if heading.startswith("#"):
            sheet.waived.add(squash(name))
        elif index in filled:
            column, _, top = filled[index]
            sheet.written |= {name: top} if column == name else {}  # or it is a question's id
        else:
            with contextlib.suppress(ValueError):  # it is refused once it holds a mark
                sheet.unmarked[name] = parse_number(written[2])
    sheet.waived -= set(map(squash, sheet.written | sheet.unmarked))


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
