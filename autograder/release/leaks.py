"""Looks for secrets in a students' folder: solutions, near-solutions, hidden tests and the seed.

Code is compared as a run of words and signs, so it is found in a handout or a notebook too, and
with other spacing or a few edits. A solution that is written afresh is beyond this check.
"""

import ast
import contextlib
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.course import Assignment
from autograder.course.stubs import make_stubs
from autograder.files import ENGINE
from autograder.release.shipped_imports import read_code
from autograder.student.local.folder import CHECKER

RUN = 4  # tokens in a row that count as a match
NEARLY_ALL = 0.85
SHORT = 12  # with fewer tokens, code resembles other code by chance
GUESSABLE_SEED = 100_000  # a smaller number turns up in any table

Tokens = list[str]
Phrase = tuple[str, ...]


class Secret(NamedTuple):
    label: str
    tokens: Tokens


def find_leaks(assignment: Assignment, folder: Path) -> list[str]:
    """One sentence for each secret that the folder holds."""
    secrets = list(_secrets(assignment))
    runs = {run for secret in secrets for run in _runs(secret.tokens)}
    originals = _secret_files(assignment)
    seed = re.compile(rf"(?<![\d.]){assignment.seed}(?!\d)")
    leaks = []
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        name = path.relative_to(folder)
        if original := originals.get(path.read_bytes()):
            leaks.append(f"{name} is a copy of {original}.")
        elif path.suffix == ".pyc" or zipfile.is_zipfile(path) and _holds_code(path):
            leaks.append(f"{name} holds compiled or zipped code, which cannot be checked.")
        elif not _is_engine(name, path) and (text := _text(path)):
            if assignment.seed >= GUESSABLE_SEED and seed.search(text):
                leaks.append(f"{name} holds the course's secret seed.")
            leaks += [f"{name} holds {label}, or nearly." for label in _found(secrets, runs, text)]
    return leaks


def _secret_files(assignment: Assignment) -> dict[bytes, Path]:
    """The hidden suite's files, data included, by their content."""
    paths = (path for path in assignment.hidden.rglob("*") if path.is_file())
    return {path.read_bytes(): path for path in paths if path.read_bytes().strip()}


def _secrets(assignment: Assignment) -> Iterator[Secret]:
    stubs = make_stubs(assignment)
    for path in sorted(assignment.secret.rglob("*")):
        name = path.relative_to(assignment.secret).as_posix()
        if path.suffix == ".md":
            yield Secret(f"the text of {name}", _tokens(_text(path) or ""))
        if path.suffix != ".py":
            continue
        given = [tokens for _, tokens in _bodies(stubs.get(name, ""), path)]
        for function, tokens in _bodies(_text(path) or "", path):
            if tokens not in given and len(tokens) >= (RUN if name in stubs else SHORT):
                yield Secret(f"the code of {function} in {name}", tokens)


def _bodies(source: str, path: Path) -> Iterator[tuple[str, Tokens]]:
    """Each function's code, without its docstring."""
    lines = source.split("\n")
    for node in ast.walk(read_code(source, path)):
        if isinstance(node, ast.FunctionDef) and (
            body := node.body[bool(ast.get_docstring(node)) :]
        ):
            yield node.name, _tokens("\n".join(lines[body[0].lineno - 1 : node.end_lineno]))


def _tokens(text: str) -> Tokens:
    without_comments = re.sub(r"#.*", "", text.replace("'", '"'))
    return re.findall(r"\w+|\S", without_comments)


def _found(secrets: list[Secret], runs: set[Phrase], text: str) -> Iterator[str]:
    # A solution that is commented out is a solution still.
    for tokens in _tokens(text), _tokens(text.replace("#", " ")):
        places: dict[Phrase, list[int]] = {}
        for place, run in enumerate(_runs(tokens)):
            if run in runs:
                places.setdefault(run, []).append(place)
        if labels := [secret.label for secret in secrets if _appears(secret.tokens, places)]:
            yield from labels
            return


def _runs(tokens: Tokens) -> Iterator[Phrase]:
    return zip(*(tokens[start:] for start in range(RUN)), strict=False)


def _appears(secret: Tokens, places: dict[Phrase, list[int]]) -> bool:
    """Whether nearly all of the secret is there, in about its own order and place."""
    drift = 0 if len(secret) < SHORT else 3 + len(secret) // 10
    needed = len(secret) * (1 if len(secret) < SHORT else NEARLY_ALL)
    covered: dict[int, set[int]] = {}  # by where the secret would start in the text
    for position, run in enumerate(_runs(secret)):
        for place in places.get(run, ()):
            covered.setdefault(place - position, set()).update(range(position, position + RUN))
    if len(set().union(*covered.values())) < needed:
        return False
    return any(
        len(set().union(*(covered.get(start + step, ()) for step in range(drift + 1)))) >= needed
        for start in covered
    )


def _is_engine(name: Path, path: Path) -> bool:
    if name.parts[:2] != (CHECKER, ENGINE.name):
        return False
    original = ENGINE.joinpath(*name.parts[2:])
    return original.is_file() and original.read_bytes() == path.read_bytes()


def _holds_code(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return any(name.endswith((".py", ".pyc", ".ipynb")) for name in archive.namelist())


def _text(path: Path) -> str | None:
    """None for a picture or another binary file."""
    content = path.read_bytes()
    if b"\0" in content:
        return None
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    if path.suffix == ".ipynb":
        with contextlib.suppress(ValueError, KeyError):  # a damaged one is searched as it is
            return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return text
