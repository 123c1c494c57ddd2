"""A released folder: the student's modules at the top, and the checker in a folder below."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from autograder.student.local.recording import Recording
from autograder.student.sources import RESERVED, Signature, SubmittedCode, imported_names, readable

CHECKER = "_checker"
RECORDING = Path(CHECKER, "recording.json")
HANDOUT = "handout.html"


class CommandError(Exception):
    """A command cannot go on. The message is for the student."""


class StudentFolder:
    handout = HANDOUT  # where to read about a task

    def __init__(self, path: Path) -> None:
        self.path = path
        self.recording = Recording.read(path / RECORDING)
        self.tasks = self.recording.tasks
        self.graded = [name for name, task in self.tasks.items() if task.points is not None]
        self.modules = list(dict.fromkeys(name.partition(".")[0] for name in self.tasks))
        self.scheme = self.recording.scheme(importlib.import_module("checks").QUESTIONS)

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

    def code(self) -> SubmittedCode:
        """The answer modules, and the helper modules and packages that they import."""
        sources: dict[str, bytes] = {}
        names = list(self.modules)
        for name in names:  # grows as it goes
            for file in [self.path / f"{name}.py", *sorted((self.path / name).rglob("*.py"))]:
                if file.is_file():
                    source = readable(file.read_bytes())
                    sources[file.relative_to(self.path).as_posix()] = source
                    names += sorted(
                        imported_names(source, self._has_module) - RESERVED - set(names)
                    )
        return self._as_code(sources)

    def _as_code(self, sources: dict[str, bytes]) -> SubmittedCode:
        signatures = {name: Signature(task.parameters, 0) for name, task in self.tasks.items()}
        return SubmittedCode(sources, signatures)

    def _has_module(self, name: str) -> bool:
        return (self.path / f"{name}.py").is_file()
