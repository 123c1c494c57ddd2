"""Finds the written answers in notebooks that students have edited, split, copied or renamed."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from autograder.release.lab_notebook import NO_ANSWER, Cell, role

MAX_ANSWER_CHARACTERS = 20_000


class _Metadata(msgspec.Struct):
    nbgrader: Any = None


class _Cell(msgspec.Struct):
    cell_type: Any = None
    id: Any = None
    source: str | list[str] = ""
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_answers(released: list[Cell], notebooks: Mapping[str, bytes]) -> dict[str, str]:
    """The text for each answer cell of the released notebook, by grade id; empty if none.

    Where cells or notebooks give different answers, all are kept for a person to read.
    """
    found: dict[str, list[str]] = {
        role(cell)["grade_id"]: [] for cell in released if role(cell).get("solution")
    }
    for file, content in sorted(notebooks.items()):
        try:
            pieces = answer_pieces(released, content)
        except ValueError as error:
            pieces = [(name, f"[{file} cannot be read as a notebook: {error}]") for name in found]
        for name, text in pieces:
            found[name].append(text)
    return {name: _cut("\n\n".join(dict.fromkeys(texts))) for name, texts in found.items()}


def answer_pieces(released: list[Cell], notebook: bytes) -> list[tuple[str, str]]:
    """Each piece of an answer in one notebook, with its grade id. Raises ValueError."""
    try:
        cells = msgspec.json.decode(notebook.decode("utf-8-sig"), type=_Notebook).cells
    except (RecursionError, msgspec.MsgspecError) as error:
        raise ValueError(error) from error
    return list(_pieces(released, cells))


def _pieces(released: list[Cell], cells: list[_Cell]) -> Iterator[tuple[str, str]]:
    """An answer is its own cell, and any that the student added after it or after its prompt."""
    answer_of: dict[int, str] = {}
    for position, original in enumerate(released):
        if role(original).get("solution"):
            answer_of.setdefault(position - 1, role(original)["grade_id"])
            answer_of[position] = role(original)["grade_id"]
    originals = ["".join(original["source"]).strip() for original in released]
    by_grade_id = {role(c)["grade_id"]: at for at, c in enumerate(released) if role(c)}
    by_id = {c["id"]: at for at, c in enumerate(released) if "id" in c}
    by_text = {text: at for at, text in enumerate(originals) if originals.count(text) == 1}
    current = None
    for cell in cells:
        text, nbgrader = "".join(cell.source).strip(), cell.metadata.nbgrader
        grade_id = nbgrader.get("grade_id") if isinstance(nbgrader, dict) else None
        known = by_grade_id.get(str(grade_id), by_id.get(str(cell.id), by_text.get(text)))
        if known is not None:
            current = answer_of.get(known)
            text = text.replace(originals[known], "")  # some type their answer under the prompt
        if current and (text := text.replace(NO_ANSWER, "").strip()):
            yield current, text


def _cut(text: str) -> str:
    if len(text) <= MAX_ANSWER_CHARACTERS:
        return text
    return f"{text[:MAX_ANSWER_CHARACTERS]}\n[Cut here. The rest is in the student's notebook.]"
