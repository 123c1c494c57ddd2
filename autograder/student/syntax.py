"""Reads a file that has syntax errors, so that each costs only the function that holds it."""

import ast
import codeop
import contextlib
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from autograder.student.syntax_hints import STRAIGHT, explain_syntax

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# A string or a bracket can run on over lines that look like new statements. Following it means
# parsing again at each of them, so a file may spend only this many characters on that.
MAX_REPARSED = 3_000_000
_DEF = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)", re.IGNORECASE)
_LIKE_A_DEF = re.compile(r"\s*(?:\w+ +)?(\w+) *[(（].*[:：]\s*$")
_CONTINUES = re.compile(r"\s*(?:(?:else|elif|except|finally)\b|[)\]}])")
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_FIELD = rf"""\{{(?!\{{)(?:{_STRING}|[^{{}}"'\n]|\{{[^{{}}\n]*\}}){{,200}}\}}"""
_F_STRING = re.compile(rf"""\b(?:[fF]|rf|fr)(["'])(?:\\.|\{{\{{|{_FIELD}|(?!\1)[^{{\\\n])*\1""")


class Unreadable(NamedTuple):
    """A top-level statement that Python cannot read."""

    line: int  # of the error
    first_line: int
    last_line: int
    text: str  # what is wrong, in plain words
    function: str = ""  # the one that it defines
    certain: bool = True  # False where it only resembles that function's first line


def top_level(text: str) -> Iterator[ast.stmt | Unreadable]:
    try:
        yield from ast.parse(text).body
    except UNREADABLE:
        yield from _Salvage(text).statements()


def unreadable(error: Exception, lines: list[str], first: int, last: int) -> Unreadable:
    """Describes the statement on lines `first` to `last`, counted from 1."""
    line = min(max(getattr(error, "lineno", None) or first, first), last)
    header = next((each for each in lines[first - 1 : last] if not each.startswith("@")), "")
    text = explain_syntax(error, lines[first - 1 : last], line - first)
    if found := _DEF.match(header) or _LIKE_A_DEF.match(header):
        return Unreadable(line, first, last, text, found[1], certain=found.re is _DEF)
    return Unreadable(line, first, last, text)


class _Salvage:
    """Parses one top-level statement at a time, and finds where each ends by its indentation."""

    def __init__(self, text: str) -> None:
        self._lines, self._budget = text.split("\n"), MAX_REPARSED

    def statements(self) -> Iterator[ast.stmt | Unreadable]:
        start = next((n for n, line in enumerate(self._lines) if _is_code(line)), 0)
        while start < len(self._lines):
            end = self._next_start(start)
            try:
                body, end = self._read(start, end)
            except UNREADABLE as error:
                broken = unreadable(error, self._lines, start + 1, end)
                if not (broken.function and broken.certain):
                    yield from self._plain_lines(start, end)
                yield broken
            else:
                yield from body
            start = end

    def _read(self, start: int, end: int) -> tuple[list[ast.stmt], int]:
        """The statement that begins at `start`, and where it turns out to end."""
        try:
            return self._parse(start, end), end
        except UNREADABLE as error:
            for other_end in self._other_ends(start, end):
                with contextlib.suppress(*UNREADABLE):
                    return self._parse(start, other_end), other_end
            raise error

    def _other_ends(self, start: int, end: int) -> Iterator[int]:
        lines = self._lines
        # A line is no part of a function if two of these hold: it is indented less than the body,
        # it stands below the last return, and it is a def.
        inside = [n for n in range(start + 1, end) if _is_code(lines[n])]
        if inside and _DEF.match(lines[inside[0]]):  # a def that is indented by mistake
            yield inside[0]
        for above, below in zip(inside, inside[1:], strict=False):
            depth = _indent(lines[inside[0]])
            returned = lines[above].split()[0] in ("return", "raise")
            ended = returned and _indent(lines[above]) == depth
            outdented, is_def = _indent(lines[below]) < depth, bool(_DEF.match(lines[below]))
            if outdented + ended + is_def >= 2 and self._budget > 0:
                yield below
        while end < len(lines) and self._budget > 0 and self._is_unfinished(start, end):
            end = self._next_start(end, _indent(lines[start]))
            yield end

    def _next_start(self, start: int, depth: int | None = None) -> int:
        lines = self._lines
        depth = _indent(lines[start]) if depth is None else depth
        above = lines[start]
        for number in range(start + 1, len(lines)):
            if _is_code(line := lines[number]):
                joined = above.startswith("@") or _CONTINUES.match(line)
                if _indent(line) <= depth and not joined:
                    return number
                above = line
        return len(lines)

    def _parse(self, start: int, end: int) -> list[ast.stmt]:
        source = "\n".join(self._lines[start:end]) + "\n"
        self._budget -= len(source)
        try:
            return ast.increment_lineno(_parse_any_version(source), start).body
        except SyntaxError as error:
            error.lineno = (error.lineno or 1) + start
            raise

    def _is_unfinished(self, start: int, end: int) -> bool:
        try:
            return codeop.compile_command("\n".join(self._lines[start:end]), symbol="exec") is None
        except UNREADABLE:
            return False

    def _plain_lines(self, start: int, end: int) -> Iterator[ast.stmt]:
        """The imports and constants in a broken piece of script, which the functions may need."""
        for number in range(start, end):
            line = unicodedata.normalize("NFKC", self._lines[number]).translate(STRAIGHT)
            with contextlib.suppress(*UNREADABLE):
                for node in ast.parse(re.sub(r"^\s*(>>>|In ?\[\d*\]:)?\s*", "", line)).body:
                    constant = isinstance(node, ast.Assign) and number == start
                    if constant or isinstance(node, ast.Import | ast.ImportFrom):
                        yield ast.increment_lineno(node, number)


def _parse_any_version(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        if (older := _F_STRING.sub(_without_inner_quotes, source)) == source:
            raise
        return ast.parse(older)


def _without_inner_quotes(f_string: re.Match[str]) -> str:
    """Python 3.12 allows any string in an f-string's braces. This spells it for older ones."""

    def spelt(string: re.Match[str]) -> str:
        return f"bytes({list(ast.literal_eval(string[0]).encode())}).decode()"

    def field(found: re.Match[str]) -> str:
        return re.sub(rf"(?<!\w)(?:{_STRING})", spelt, found[0])

    return re.sub(rf"\{{\{{|{_FIELD}", field, f_string[0])


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
