"""Spreadsheets as people save them: the one reader, and the one writer."""

import codecs
import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any, Final, NamedTuple

from autograder.errors import UserError
from autograder.text import decode_surely, inert, squash, tidy

MAX_BYTES = 50 * 2**20
MAX_ROWS = 100_000
MAX_TITLE_ROWS = 30
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    number: int  # as a spreadsheet counts them
    cells: list[str]


@dataclass(frozen=True)
class CsvStyle:
    separator: str = ","
    encoding: str = "utf-8-sig"  # Excel takes a file for UTF-8 only if it has the mark
    quote_all: bool = False


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: list[Row]  # none is empty, and each is as wide as the header
    style: CsvStyle

    def columns(self, *headings: str) -> list[int]:
        wanted = set(map(squash, headings))
        return [index for index, cell in enumerate(self.header) if squash(cell) in wanted]

    def column(self, heading: str) -> int:
        found = self.columns(heading)
        if len(found) != 1:
            raise UserError(f"{self.path} needs one column {heading!r}, and has {len(found)}.")
        return found[0]

    def error(self, row: Row, column: int, problem: object) -> UserError:
        heading = self.header[column].strip() or column + 1
        return UserError(f"{self.path}, row {row.number}, column {heading!r}: {problem}")


def read_table(path: Path, is_header: Callable[[list[str]], bool], header_has: str) -> Table:
    """`is_header` sees squashed cells. Whatever stands above the header is a title."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB for a table.")
    for style, cells in _readings(path):
        rows = itertools.starmap(Row, enumerate(cells, 1))
        header = None
        try:
            titles = itertools.islice(rows, MAX_TITLE_ROWS)
            header = next((r.cells for r in titles if is_header([*map(squash, r.cells)])), None)
            if header:
                return Table(path, header, _body(path, header, rows), style)
        except csv.Error as error:
            if header:
                raise UserError(f"{path} has a stray quotation mark or is cut: {error}.") from error
    raise UserError(f"{path} has no header row with {header_has}.")


def _readings(path: Path) -> Iterator[tuple[CsvStyle, Iterable[list[str]]]]:
    """Each way to read the file: a workbook's sheets, or a text with each separator."""
    content = path.read_bytes()
    try:
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            yield from ((CsvStyle(), sheet) for sheet in _workbook(content))
            return
        text, encoding = decode_surely(content)
    except ValueError as error:
        advice = 'In Excel, choose Save As and the type "CSV UTF-8" or .xlsx.'
        raise UserError(f"{path} cannot be read: {error}. {advice}") from error
    # An LMS takes back only Unicode, even where Excel has saved its export in a local encoding.
    if encoding != "utf-8" or content.startswith(codecs.BOM_UTF8):
        encoding = "utf-16" if encoding.startswith("utf-16") else "utf-8-sig"
    for separator in ",;\t|":
        lines = io.StringIO(text.replace("\0", ""), newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        yield CsvStyle(separator, encoding, quote_all=text.startswith('"')), reader


def _workbook(content: bytes) -> Iterator[Iterable[list[str]]]:
    import openpyxl

    def shown(cell: Any) -> str:
        if isinstance(cell.value, int | float) and "%" in cell.number_format:
            return f"{cell.value:%}"  # or 90% would pass for 0.9 points
        return "" if cell.value is None else str(cell.value).removesuffix(" 00:00:00")

    try:
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    except Exception as error:  # a damaged workbook raises errors of many kinds
        raise ValueError("it is damaged, or a kind of workbook other than .xlsx") from error
    for sheet in book.worksheets:
        yield (list(map(shown, row)) for row in sheet.iter_rows())


def _body(path: Path, header: list[str], rows: Iterator[Row]) -> list[Row]:
    body = []
    for number, cells in rows:
        if number > MAX_ROWS:
            raise UserError(f"{path} has more rows than the limit of {MAX_ROWS:,}.")
        if any(cell.strip() for cell in cells[len(header) :]):
            raise UserError(
                f"{path}, row {number} has more cells than the header. "
                "Does a cell hold a separator without quotation marks around it?"
            )
        ruled = not any(cell.strip().strip("-=_") for cell in cells)
        if not ruled and cells != header:
            body.append(Row(number, (cells + [""] * len(header))[: len(header)]))
    return body


def parse_number(cell: str) -> float:
    text = tidy(cell).replace("\u2212", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"in {cell!r}, the comma may mark thousands or decimals. Leave it out.")
    if not re.fullmatch(r"[+-]?(\d{1,12}[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?", text):
        raise ValueError(f"{cell!r} is not a number. Write it like 7 or 7.5.")
    return float(text.replace(",", "."))


def show_number(value: float, places: int = 4) -> str:
    rounded = Decimal(f"{value:.9f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return f"{rounded.normalize() + 0:f}"


def as_text(cell: str) -> str:
    """A spreadsheet shows the result as it is, and does not run it as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(FORMULA_STARTS) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def to_csv(rows: Iterable[Sequence[str]], style: CsvStyle) -> bytes:
    text = io.StringIO()
    quoting: Final = csv.QUOTE_ALL if style.quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, csv.excel, delimiter=style.separator, quoting=quoting).writerows(rows)
    return text.getvalue().encode(style.encoding)


def spreadsheet(rows: Iterable[Sequence[str | float | None]], to_edit: bool = False) -> bytes:
    """A CSV file for people: text stays text, and None is an empty cell."""

    def shown(cell: str | float | None) -> str:
        if isinstance(cell, str):
            return as_text(inert(cell))
        return "" if cell is None else show_number(cell)

    cells = [list(map(shown, row)) for row in rows]
    # The mark only where it is needed, since it gets in the way of scripts.
    plain = not to_edit and all(cell.isascii() for row in cells for cell in row)
    return to_csv(cells, CsvStyle(encoding="utf-8") if plain else CsvStyle())
