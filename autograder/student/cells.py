"""A notebook's code cells as plain Python, with every line where it was."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import NamedTuple

from autograder.student.syntax import UNREADABLE

MAX_CHARACTERS, MAX_LINES = 2**20, 10_000  # of code, so that reading it is never slow
MAX_MAGICS = 30  # in one cell, since each means parsing it again
_CELL_MAGIC = re.compile(r"\A(\s*)%%(\w+)(.*)")
_RUN_THEIR_BODY = ("time", "capture", "prun")
_WRITE_THEIR_BODY = ("writefile", "file")
_TIMED = re.compile(r"^(\s*)%time +")
_ONLY_FOR_IPYTHON = re.compile(
    r"^(\s*)(?=\S)(?:[%!?]|[\w, ]+= *[%!]|[\w.]+\?+\s*$|(?:pip|conda|cd|ls|cat|run|matplotlib) ).*"
)


class CodeCell(NamedTuple):
    label: str  # how its student finds it, such as "lab.ipynb, cell 7"
    text: str


class WrittenFile(NamedTuple):
    """What a `%%writefile` cell saves. The text starts on line `first_line` of the cell."""

    path: PureWindowsPath  # which takes either slash
    append: bool
    first_line: int
    text: str


def code_cells(notebook: bytes, name: str) -> list[CodeCell]:
    """Numbered from the top, text cells included, as Jupyter does. Raises ValueError."""
    try:
        cells = [
            CodeCell(f"{name}, cell {number}", "".join(cell.get("source") or ""))
            for number, cell in enumerate(json.loads(notebook)["cells"], 1)
            if cell.get("cell_type") == "code"
        ]
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("it has no list of cells") from error
    code = "\n".join(cell.text for cell in cells)
    if len(code) > MAX_CHARACTERS or sum(map(code.count, "\r\n;")) > MAX_LINES:
        raise ValueError(
            f"its code is over the limit of {MAX_CHARACTERS >> 20} MB or {MAX_LINES:,} lines"
        )
    return cells


def written_file(cell: CodeCell) -> WrittenFile | None:
    text = _plain(cell.text)
    magic = _CELL_MAGIC.match(text)
    if not magic or magic[2] not in _WRITE_THEIR_BODY:
        return None
    words = magic[3].split()
    names = [word for word in words if word not in ("-a", "--append")]
    path = PureWindowsPath(" ".join(names).strip("'\""))
    return WrittenFile(path, names != words, magic[1].count("\n") + 2, text[magic.end() + 1 :])


def as_python(cell: CodeCell) -> str:
    """Magics and shell lines become `pass`. A cell in another language becomes empty."""
    text = _plain(cell.text)
    if magic := _CELL_MAGIC.match(text):
        if magic[2] not in _RUN_THEIR_BODY:
            return ""
        text = "\n" * magic[1].count("\n") + text[magic.end() :]
    lines = list(_dedented(text.split("\n")))
    # Only a line that Python stumbles on is a magic: in brackets or a string, `%` may start one.
    for _ in range(MAX_MAGICS):
        at = _first_error(lines)
        if at is None or not _ONLY_FOR_IPYTHON.match(lines[at]):
            break
        timed = _TIMED.sub(r"\1", lines[at])
        lines[at] = timed if timed != lines[at] else _ONLY_FOR_IPYTHON.sub(r"\1pass", timed)
    return "\n".join(lines)


def _plain(text: str) -> str:
    """JSON can hold half of a character, which no file can."""
    return re.sub(r"\r\n?", "\n", text).encode(errors="replace").decode()


def _dedented(lines: list[str]) -> Iterator[str]:
    """IPython takes the first line's indentation off all lines."""
    first = next((line for line in lines if line.strip()[:1] not in ("", "#")), "")
    return (line.removeprefix(first[: len(first) - len(first.lstrip())]) for line in lines)


def _first_error(lines: list[str]) -> int | None:
    try:
        ast.parse("\n".join(lines))
    except UNREADABLE as error:
        return min(getattr(error, "lineno", None) or 1, len(lines)) - 1
    return None
