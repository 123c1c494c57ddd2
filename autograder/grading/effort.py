"""How much a student has written for a question. It tells a try that fails from no try at all.

It reads text, since the function may have a syntax error.
"""

import functools
import re
from collections.abc import Collection, Mapping

from autograder.student.sources import source_text

# A function and its faulty helper must together be this share of the reference's length.
ENOUGH = 1 / 3
_STARTS = re.compile(r"(?im)^ ?(?:(?:def|class) +(\w+)|(\w+) *= *lambda\b)")

_DOCSTRING = r"(?P<quotes>\"{3}|'{3})[\s\S]*?(?P=quotes)"
_NO_WORK = re.compile(rf"(?m){_DOCSTRING}|#.*|^[ \t]*(?:raise|print|pass|assert|import|from)\b.*")


class WrittenCode:
    def __init__(self, sources: Mapping[str, bytes], questions: Collection[str]) -> None:
        self._sources, self._questions = sources, questions

    def length(self, question: str) -> int:
        """In words and signs, with its private helpers."""
        return sum(len(_tokens(body)) for _, body in self._owned(question))

    def tries(self, question: str) -> bool:
        """Whether it does anything with an argument, other than handing it back."""
        header, body = next(iter(self._owned(question)), ("", ""))
        parameters = re.findall(r"[(,，（*]\s*(\w+)", header)
        body = re.sub(r"(?m)^[ \t]*return +\w+[ \t]*$", "", body)
        return not set(parameters).isdisjoint(_tokens(body))

    def _owned(self, question: str) -> list[tuple[str, str]]:
        names = [question] if question in self._functions else []
        unreached = dict(self._helpers)
        for name in names:  # grows as it goes
            for word in _tokens(self._functions[name][1]):
                names += unreached.pop(word, ())
        return [self._functions[name] for name in names]

    @functools.cached_property
    def _functions(self) -> dict[str, tuple[str, str]]:
        """The first line and the body of each top-level function, by `module.function`."""
        functions = {}
        for path, source in self._sources.items():
            text = source_text(source)
            starts = list(_STARTS.finditer(text))
            for start, end in zip(starts, [*starts[1:], None], strict=False):
                code = text[start.end() : end.start() if end else len(text)]
                code = code.partition("\nif __name__")[0]
                # The parameters end at the first colon outside brackets, or else with the line.
                header = re.match(r"\s*\((?:[^()]|\([^()]*\))*\)[^:\n]*:?|[^:\n]*", code)
                cut = header.end() if header else 0
                name = f"{path.removesuffix('.py')}.{start[1] or start[2]}"
                functions[name] = "(" + code[:cut], _NO_WORK.sub("", code[cut:])
        return functions

    @functools.cached_property
    def _helpers(self) -> dict[str, list[str]]:
        helpers: dict[str, list[str]] = {}
        for name in self._functions.keys() - set(self._questions):
            helpers.setdefault(name.rpartition(".")[2], []).append(name)
        return helpers


def tried_together(own: WrittenCode, reference: WrittenCode, question: str, helper: str) -> bool:
    """A line that crashes, under a wrapper, must not earn the points of a long function."""
    written = own.length(question) + own.length(helper)
    return own.tries(helper) and written >= ENOUGH * reference.length(question)


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+|\S", text)
