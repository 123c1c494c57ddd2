"""Reads lab.md: Markdown in which three kinds of fenced block become special cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.course import Assignment
from autograder.errors import UserError

LAB_SOURCE = "lab.md"
_BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```[ \t]*$", re.MULTILINE | re.DOTALL)
_ID_AND_POINTS = re.compile(r"\s+([a-z][a-z0-9-]{0,39})\s+(\d+(?:\.\d+)?)\s*")


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class CodeBlock:
    text: str


@dataclass(frozen=True)
class CheckBlock:
    question: str


@dataclass(frozen=True)
class WrittenQuestion:
    id: str
    points: float
    prompt: str


Part = Prose | CodeBlock | CheckBlock | WrittenQuestion


def has_lab(assignment: Assignment) -> bool:
    return (assignment.public / LAB_SOURCE).is_file()


def written_questions(assignment: Assignment) -> list[WrittenQuestion]:
    return [part for part in read_lab(assignment) if isinstance(part, WrittenQuestion)]


def read_lab(assignment: Assignment) -> list[Part]:
    """The lab's parts in order, with exactly one check for each graded question."""
    path = assignment.public / LAB_SOURCE
    text = f"# {assignment.settings.title}\n"
    try:
        parts = list(_parts(path.read_text(encoding="utf-8-sig") if path.is_file() else text))
        _refuse_bad_ids(parts, assignment)
    except ValueError as error:
        raise UserError(f"{path}: {error}") from error
    parts = [p for p in parts if not isinstance(p, CheckBlock) or p.question in assignment.graded]
    return parts + [CheckBlock(name) for name in assignment.graded if CheckBlock(name) not in parts]


def _parts(text: str) -> Iterator[Part]:
    position = 0
    for block in _BLOCK.finditer(text):
        kind, options, body = block[1].lower(), block[2], block[3].strip("\n")
        line = text.count("\n", 0, block.start()) + 1
        if re.search(r"^```", body, re.MULTILINE):
            raise ValueError(f"the block at line {line} is never closed.")
        if kind not in ("python", "check", "written"):
            continue
        yield from _prose(text[position : block.start()])
        position = block.end()
        if kind == "python":
            yield CodeBlock(body)
        elif kind == "check":
            yield from map(CheckBlock, f"{options} {body}".split())
        elif found := _ID_AND_POINTS.fullmatch(options):
            yield WrittenQuestion(found[1], float(found[2]), body)
        else:
            raise ValueError(
                f"line {line} needs an id (lower-case letters, digits and hyphens) and points, "
                "as in ```written my-question 2"
            )
    if re.search(r"^```", _BLOCK.sub("", text[position:]), re.MULTILINE):
        raise ValueError("the last block is never closed.")
    yield from _prose(text[position:])


def _prose(text: str) -> list[Prose]:
    return [Prose(text.strip())] if text.strip() else []


def _refuse_bad_ids(parts: list[Part], assignment: Assignment) -> None:
    checked = [part.question for part in parts if isinstance(part, CheckBlock)]
    if unknown := [name for name in checked if name not in assignment.questions]:
        raise ValueError(f"it checks {unknown[0]}, which assignment.toml does not list.")
    ids = checked + [part.id for part in parts if isinstance(part, WrittenQuestion)]
    if repeated := [name for name in ids if ids.count(name) > 1]:
        raise ValueError(f"{repeated[0]} appears twice.")
