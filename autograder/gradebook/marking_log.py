"""The marking page's record: spreadsheets of rulings, to which rows are only ever added.

Each sitting writes files of its own, so markers need no lock, and copies of an output folder are
brought together by copying those files.
"""

import codecs
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from pathlib import Path

from msgspec.structs import replace

from autograder.files import write_atomically
from autograder.gradebook.rulings import Ruling
from autograder.gradebook.tables import Row, Table, from_text, parse_number, read_table, spreadsheet
from autograder.text import squash

LOG_FOLDER, UNDO = "marks", "undo"
HEADER = ("student", "column", "number", "out of", "rubric items", "text")
HEADER_OF_ACTION = ("marker", "when", "id", "replaces", "work")
# Other markers' pages read a file again whenever it grows, which must stay quick.
ROWS_A_FILE = 500
Stamp = tuple[int, int, int]


def file_stamp(path: Path) -> Stamp:
    status = path.stat()
    return status.st_mtime_ns, status.st_size, status.st_ino


class MarkingLog:
    """Every marker's rulings. `pending` ones count as if they were saved, to try them out."""

    def __init__(self, out: Path, pending: Sequence[Ruling] = ()) -> None:
        self._folder = out / LOG_FOLDER
        self._files: dict[Path, tuple[Stamp, list[Ruling]]] = {}
        self._clear()
        self.refresh()
        self._add(pending)

    @property
    def stamps(self) -> list[Stamp]:
        return [stamp for stamp, _ in self._files.values()]

    def refresh(self) -> None:
        """Take in what has been saved since the last call, by anyone."""
        files = {}
        for path in sorted(self._folder.glob("[!.~]*")):
            if path.suffix.lower() in (".csv", ".xlsx"):
                stamp, known = file_stamp(path), self._files.get(path)
                files[path] = known if known and known[0] == stamp else (stamp, _read(path))
        before, self._files = self._files, files
        now = {path: rulings for path, (_, rulings) in files.items()}
        if any(now.get(path, [])[: len(old)] != old for path, (_, old) in before.items()):
            before = {}  # someone has edited or removed a file
            self._clear()
        for path, rulings in now.items():
            self._add(rulings[len(before[path][1]) if path in before else 0 :])

    def columns(self, student: str) -> list[str]:
        """All that were ever ruled on, even if that was undone."""
        return list(self._cells.get(student, ()))

    def history(self, student: str, column: str) -> list[Ruling]:
        return self._cells.get(student, {}).get(column, [])

    def rulings(self, student: str, column: str) -> list[Ruling]:
        """Those that were not undone. Some may have been replaced."""
        history = self.history(student, column)
        if self._undone.isdisjoint(ruling.id for ruling in history):
            return history
        undone = {ruling.id: ruling for ruling in history if ruling.id in self._undone}

        def reach(ruling: Ruling) -> tuple[str, ...]:
            """On another copy, someone may have built on a ruling before it was undone."""
            names = list(ruling.replaces)
            for name in names:  # grows as it goes
                if name in undone:
                    names += [earlier for earlier in undone[name].replaces if earlier not in names]
            return tuple(names)

        return [replace(r, replaces=reach(r)) for r in history if r.id not in undone]

    def students(self) -> Iterator[str]:
        return iter(self._cells)

    def last_action(self, marker: str) -> list[Ruling]:
        """The rulings of this marker's latest action that is not undone."""
        actions = (a for name, a in self._actions.items() if name not in self._undone)
        own = [action for action in actions if action[0].marker == marker]
        return max(reversed(own), key=lambda action: action[0].when, default=[])

    def _clear(self) -> None:
        self._cells: dict[str, dict[str, list[Ruling]]] = defaultdict(dict)
        self._actions: dict[str, list[Ruling]] = defaultdict(list)
        self._undone: set[str] = set()

    def _add(self, rulings: Sequence[Ruling]) -> None:
        for ruling in rulings:
            if ruling.column == UNDO:
                self._undone.update(ruling.replaces)
            elif ruling not in (cell := self._cells[ruling.student].setdefault(ruling.column, [])):
                cell.append(ruling)
                self._actions[ruling.id].append(ruling)


class Sitting:
    """Saves one marker's actions. A file is replaced whole, so a kill cannot tear it."""

    def __init__(self, out: Path, marker: str) -> None:
        self.marker, self._folder = marker, out / LOG_FOLDER
        self._start_file()

    def signed(self, rulings: Sequence[Ruling]) -> list[Ruling]:
        """As one action of this marker, now. Its id starts with a letter, for Excel's sake."""
        when = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        name = f"a{secrets.token_hex(6)}"
        return [replace(ruling, marker=self.marker, when=when, id=name) for ruling in rulings]

    def save(self, rulings: Sequence[Ruling]) -> None:
        untouched = self._path.is_file() and self._path.read_bytes() == self._content
        if self._rows >= ROWS_A_FILE or (self._rows and not untouched):
            self._start_file()
        rows = spreadsheet(map(_cells, rulings), to_edit=True).removeprefix(codecs.BOM_UTF8)
        write_atomically(self._path, self._content + rows)
        self._content += rows
        self._rows += len(rulings)

    def _start_file(self) -> None:
        name = f"{squash(self.marker)[:30]}-{datetime.now():%Y%m%d-%H%M}-{secrets.token_hex(3)}"
        self._path = self._folder / f"{name.encode('ascii', 'ignore').decode().lstrip('-')}.csv"
        self._content, self._rows = spreadsheet([HEADER + HEADER_OF_ACTION], to_edit=True), 0


def _cells(r: Ruling) -> list[str | float | None]:
    said: list[str | float | None] = [r.student, r.column, r.number, r.out_of, ";".join(r.items)]
    return [*said, r.text, r.marker, r.when, r.id, ";".join(r.replaces), r.work and f"w{r.work}"]


def _read(path: Path) -> list[Ruling]:
    table = read_table(path, lambda cells: "replaces" in cells, "the marking page's columns")
    columns = [table.column(heading) for heading in HEADER + HEADER_OF_ACTION]
    return [_ruling(table, row, columns) for row in table.rows]


def _ruling(table: Table, row: Row, columns: list[int]) -> Ruling:
    cells = [from_text(row.cells[column].strip()) for column in columns]
    student, column, _, _, items, text, marker, when, name, replaces, work = cells
    if not name:
        raise table.error(row, table.column("id"), "it is empty. Type new rows in the staff sheet.")

    def number(at: int) -> float | None:
        try:
            return parse_number(cells[at]) if cells[at] else None
        except ValueError as error:
            raise table.error(row, columns[at], error) from error

    said = number(2), number(3), _names(items), text.replace("\r\n", "\n")
    return Ruling(student, column, *said, marker, when, name, _names(replaces), work[1:])


def _names(cell: str) -> tuple[str, ...]:
    return tuple(cell.replace(";", " ").split())
