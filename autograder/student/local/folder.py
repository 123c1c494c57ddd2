"""A released folder: the student's modules at the top, and the checker in a folder below."""

import ast
import codecs
import importlib.util
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.checking import Question
from autograder.student.local.recording import Recording

CHECKER = "_checker"
RECORDING = Path(CHECKER, "recording.json")
HANDOUT = "handout.html"


class CommandError(Exception):
    """A command cannot go on. The message is for the student."""


class StudentFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.recording = Recording.read(path / RECORDING)
        self.tasks = self.recording.tasks
        self.graded = [name for name, task in self.tasks.items() if task.points is not None]
        self.modules = list(dict.fromkeys(name.partition(".")[0] for name in self.tasks))
        self.questions: dict[str, Question] = {
            question.id: self.tasks[question.id].pin(question)
            for question in importlib.import_module("checks").QUESTIONS
            if question.id in self.tasks
        }

    def select(self, words: Sequence[str]) -> list[str]:
        """The questions that these words name, each by its id, function, module or file."""
        chosen: set[str] = set()
        for word in words:
            name = (Path(word).stem if word.lower().endswith(".py") else word).lower()
            named = {q for q in self.tasks if name in (q.lower(), *q.lower().split("."))}
            if not named:
                known = "\n  ".join(self.graded)
                raise CommandError(
                    f"There is no question or module {word!r}. These exist:\n  {known}"
                )
            chosen |= named.intersection(self.graded) or named
        return [name for name in self.tasks if name in chosen] if words else self.graded

    def sources(self) -> dict[str, bytes]:
        """The answer modules and the helpers that they import, by relative path."""
        found: dict[str, bytes] = {}
        waiting = [f"{module}.py" for module in self.modules]
        for path in waiting:
            if path not in found and (self.path / path).is_file():
                found[path] = _readable((self.path / path).read_bytes())
                waiting += _helper_paths(path, found[path])
        return found


def parse(source: str | bytes, path: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source, path)


def imported_names(tree: ast.AST, package: Sequence[str] = ()) -> Iterator[list[str]]:
    """The dotted name of everything that the code imports, in parts."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = list(package[: len(package) + 1 - node.level]) if node.level else []
            start += node.module.split(".") if node.module else []
            yield from (start + [alias.name] * (alias.name != "*") for alias in node.names)


def is_provided(top_level_name: str) -> bool:
    """Whether the grader has this module."""
    return top_level_name == "numpy" or top_level_name in sys.stdlib_module_names


def _helper_paths(path: str, source: bytes) -> Iterator[str]:
    try:
        tree = parse(source, path)
    except (SyntaxError, ValueError):
        return
    names = list(imported_names(tree, path.split("/")[:-1]))
    if b"import_module" in source or b"__import__" in source:
        names += [
            name.decode().split(".") for name in re.findall(rb"""['"](\w[\w.]*)['"]""", source)
        ]
    for parts in names:
        if parts and parts[0] != "numpy":
            for end in range(1, len(parts) + 1):
                stem = "/".join(parts[:end])
                yield from (f"{stem}.py", f"{stem}/__init__.py")


def _readable(source: bytes) -> bytes:
    """The grader forgives an editor's encoding, which Python itself would not."""
    try:
        importlib.util.decode_source(source)
    except (SyntaxError, ValueError):
        wide = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return source.decode("utf-16" if wide else "utf-8", errors="replace").encode()
    return source
