"""Parses as much as it can of a file, so that a syntax error does not hide the rest."""

import ast
import re
import warnings

MAX_MENDS = 5  # of one definition, each of which parses it again


def parse_leniently(source: str) -> tuple[list[ast.stmt], bool]:
    """The top-level statements, and whether some definition had to be left out."""
    whole = _parse(source, mends=0)
    if whole is not None:
        return whole.body, False
    statements, lost, lines_before = [], False, 0
    for part in re.split(r"(?m)^(?=def |class )", source):
        if tree := _parse(part, MAX_MENDS):
            statements += ast.increment_lineno(tree, lines_before).body
        lost |= tree is None
        lines_before += part.count("\n")
    return statements, lost


def _parse(source: str, mends: int) -> ast.Module | None:
    lines = source.split("\n")
    for _ in range(mends + 1):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about the student's code, not for our terminal
                return ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            lines[at] = _stand_in(lines, at)
        except (ValueError, RecursionError, MemoryError):  # a null byte, or nested too deeply
            break
    return None


def _stand_in(lines: list[str], at: int) -> str:
    """What to try in place of a faulty line: one that says nothing, and failing that none."""
    following = next((line for line in lines[at + 1 :] if line.strip()), "")
    indent = _indent(lines[at])
    opener = "if _:" if indent else "def _():"
    stand_in = indent + (opener if len(_indent(following)) > len(indent) else "pass")
    return "" if stand_in == lines[at] else stand_in


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
