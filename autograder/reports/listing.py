"""The part of a student's code that a finding is about, highlighted."""

import ast
import functools
import itertools
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from autograder.checking.evidence import cell_lines
from autograder.checking.failure import Frame
from autograder.grading.results import Result
from autograder.student.syntax import top_level

MAX_FUNCTIONS = 4
MAX_LINES = 70
MAX_LINES_OF_A_FILE = 1000
MAX_COLUMNS = 200
MAX_PARSED_CHARACTERS = 200_000
CONTEXT = 3

_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)


class Line(NamedTuple):
    number: int
    html: Markup
    blamed: bool  # the call stopped here
    after_gap: bool


class Listing(NamedTuple):
    file: str  # or a notebook's cell
    lines: list[Line]
    cut: int  # how many more lines there are


class Definition(NamedTuple):
    numbers: list[int]  # of its lines, without the docstring, which is mostly ours
    names: list[str]  # that it mentions


def listings(result: Result, question: str, frames: Sequence[Frame]) -> list[Listing]:
    """The question's function, the private helpers that it uses, and the lines in `frames`."""
    wanted: dict[str, set[int]] = {}
    for file, function in _owned(result, question):
        wanted.setdefault(file, set()).update(_functions(result.sources[file])[function].numbers)
    for file, line, function in frames[-MAX_FUNCTIONS:]:
        if file in result.sources and line not in wanted.setdefault(file, set()):
            known = _functions(result.sources[file]).get(function)
            nearby = range(line - CONTEXT, line + CONTEXT + 1)
            wanted[file].update(known.numbers if known and line in known.numbers else nearby)
    blamed = frames[-1] if frames else Frame("", 0, "")
    return [
        listing
        for file, numbers in wanted.items()
        for listing in _listed(
            file, result.sources[file], numbers, blamed.line * (blamed.file == file)
        )
    ]


def whole_listing(file: str, source: str) -> list[Listing]:
    return _listed(file, source, set(range(source.count("\n") + 2)), 0, MAX_LINES_OF_A_FILE)


def _owned(result: Result, question: str) -> list[tuple[str, str]]:
    """The file and name of the question's function, and of each helper that is no question."""
    questions = {q.id: (f"{q.id.split('.')[0]}.py", q.id.split(".")[1]) for q in result.questions}
    helper_files = sorted(result.sources.keys() - {file for file, _ in questions.values()})

    def defined(file: str, name: str) -> bool:
        return name in _functions(result.sources.get(file, ""))

    owned = [questions[question]] if defined(*questions[question]) else []
    for file, function in owned:  # grows as it goes
        for name in _functions(result.sources[file])[function].names:
            homes = (file, *helper_files[:MAX_FUNCTIONS])
            place = next(((home, name) for home in homes if defined(home, name)), None)
            if place and place not in (*owned, *questions.values()) and len(owned) < MAX_FUNCTIONS:
                owned.append(place)
    return owned


@functools.lru_cache(maxsize=32)
def _functions(source: str) -> dict[str, Definition]:
    if len(source) > MAX_PARSED_CHARACTERS:
        return {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the student's code, and not for our terminal
        body = list(top_level(source))
    functions = {}
    for node in body:
        if isinstance(node, ast.FunctionDef):
            name, first = node.name, min([node.lineno, *(d.lineno for d in node.decorator_list)])
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            name, first = node.targets[0].id, node.lineno
        else:
            continue
        numbers = _span(first, node)
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and len(node.body) > 1:
            docstring = _span(node.body[0].lineno, node.body[0])
            numbers -= docstring - {node.lineno, node.body[1].lineno}
        names = [part.id for part in ast.walk(node) if isinstance(part, ast.Name)]
        names += [part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)]
        functions[name] = Definition(sorted(numbers), names)
    return functions


def _span(first: int, node: ast.stmt) -> set[int]:
    return set(range(first, (node.end_lineno or first) + 1))


def _listed(
    file: str, source: str, wanted: set[int], blamed: int, most: int = MAX_LINES
) -> list[Listing]:
    """One listing for a file. For a module made of a notebook, one for each cell."""
    text = source.rstrip().split("\n")
    places = cell_lines(source) or {n: (file, n) for n in range(1, len(text) + 1)}
    numbers = sorted(number for number in wanted & places.keys() if number <= len(text))
    shown = sorted({*numbers[:most], *(n for n in numbers if abs(n - blamed) <= CONTEXT)})
    code = "".join(f"{shortened(text[number - 1])}\n" for number in shown)
    # Pygments escapes the code, and closes its tags at the end of each line.
    coloured = highlight(code, _LEXER, _FORMATTER).split("\n")
    found = []
    pairs = zip(shown, coloured, strict=False)
    for place, group in itertools.groupby(pairs, key=lambda pair: places[pair[0]][0]):
        lines: list[Line] = []
        for number, html in group:
            own = places[number][1]
            after_gap = bool(lines) and lines[-1].number != own - 1
            lines.append(Line(own, Markup(html), number == blamed, after_gap))
        found.append(Listing(place, lines, 0))
    return found[:-1] + [last._replace(cut=len(numbers) - len(shown)) for last in found[-1:]]


def shortened(line: str) -> str:
    return line if len(line) <= MAX_COLUMNS else line[:MAX_COLUMNS] + " …"
