"""A submission's files: their text, what they import, and what loading them has shown."""

import codecs
import importlib.util
import itertools
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from autograder.checking.evidence import notebook_of, place_of
from autograder.checking.failure import Frame
from autograder.student.placeholders import PLACEHOLDERS

# Never taken from a student, whoever imports them.
RESERVED = frozenset(
    {"numpy", "scipy", "sklearn", "pytest", "_pytest", "conftest", "autograder"}
    | {"sitecustomize", "usercustomize"}
)
_IMPORT = re.compile(
    r"\b(?:from[ \t]*([\w.]+)[ \t\\\r\n]+)?import\b[ \t]*(\([^()]{0,2000}\)|(?:\\\r?\n|[^\n#;])*)"
)
_CODE_BELOW_STUB = re.compile(
    r"(?m)^([ \t]+)raise NotImplementedError.*\n(?:[ \t]*(?:#.*)?\n)*\1[^\s#]"
)


@dataclass
class Signature:
    """The reference's parameters for one question."""

    names: list[str]
    required: int
    in_place: bool = False  # it may change its arguments


@dataclass
class Problem:
    """A top-level statement that was skipped, or a function that Python cannot read."""

    path: str
    line: int
    text: str
    function: str = ""

    @property
    def note(self) -> str:
        return self.note_at(f"{self.path}, line {self.line}")

    def note_at(self, where: str) -> str:
        if self.function:
            return f"Python cannot read {where}, so {self.function} cannot run. {self.text}"
        return f"{where} is outside any function and was skipped ({self.text})."


@dataclass
class SubmittedCode:
    sources: dict[str, bytes]  # by the path that Python is to know them by
    questions: dict[str, Signature]
    memory_mb: int = 0
    origins: dict[str, str] = field(default_factory=dict)  # each source's path as handed in
    skipped: list[tuple[str, int]] = field(default_factory=list)  # statements that hang or crash
    problems: list[Problem] = field(default_factory=list)
    unloadable: bool = False  # too many statements hang or crash

    def texts(self) -> dict[str, str]:
        return {path: source_text(source) for path, source in self.sources.items()}

    def notes(self) -> list[str]:
        stopped = [Problem(*place, "it hangs or ends the program") for place in self.skipped]
        # A question that cannot be read has a finding of its own.
        rest = (p for p in self.problems if p.path[:-2] + p.function not in self.questions)
        notes = [p.note_at(self.place(p.path, p.line)) for p in (*stopped, *rest)]
        return notes + self.unreached_notes()

    def unreached_notes(self) -> list[str]:
        return [note for path in self.sources for note in self.unreached(path).values()]

    def place(self, path: str, line: int) -> str:
        return place_of(path, source_text(self.sources.get(path, b"")), line)

    def unreached(self, path: str) -> dict[int, str]:
        """What to say of each `raise NotImplementedError` that has code below it, by its line."""
        if b"NotImplementedError" not in self.sources[path]:
            return {}
        text = source_text(self.sources[path])
        found = itertools.islice(_CODE_BELOW_STUB.finditer(text), len(self.questions))
        return {
            line: f"The code below `raise NotImplementedError` ({self.place(path, line)}) never "
            "runs. Delete that line once your code is written."
            for line in (text.count("\n", 0, each.start()) + 1 for each in found)
        }

    def cell_to_open(self, question: str, frames: Sequence[Frame]) -> str:
        """For an answer from a notebook, a sentence on where it stopped, or else where it is."""
        module, _, function = question.partition(".")
        path = frames[-1].file if frames else f"{module}.py"
        if not notebook_of(text := source_text(self.sources.get(path, b""))):
            return ""
        if frames:
            return f"Look at {self.place(path, frames[-1].line)}."
        header = re.compile(rf"(?:def +)?{function}\b")
        lines = [n for n, line in enumerate(text.split("\n"), 1) if header.match(line)]
        return f"The function starts at {self.place(path, lines[-1])}." if lines else ""


def _as_windows_text(content: bytes) -> str:
    """Students' computers have no library that can tell encodings apart."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if wide else "cp1252", errors="replace")


def readable(source: bytes, to_text: Callable[[bytes], str] = _as_windows_text) -> bytes:
    """As it is if Python can decode it, else in UTF-8: an editor's encoding costs no marks."""
    try:
        importlib.util.decode_source(source)
    except (SyntaxError, ValueError, LookupError):
        # A declared encoding was wrong, and would be wrong for the UTF-8 too.
        return re.sub(r"(?m)^([ \t\f]*#.*coding.*)", "#", to_text(source), count=2).encode()
    return source


def source_text(source: bytes) -> str:
    return importlib.util.decode_source(readable(source))


def is_provided(top_level_name: str) -> bool:
    """Whether answers may use this library."""
    return top_level_name == "numpy" or top_level_name in sys.stdlib_module_names


def imported_names(source: bytes, is_module: Callable[[str], bool]) -> set[str]:
    """Every name in an import that could be a file or a folder of the student's.

    It reads text, since a file with a syntax error has imports too, and errs towards too many.
    """
    text, names = source.decode(errors="replace"), set()
    dotted = [
        f"{package}.{module}" if package else module
        for package, modules in _IMPORT.findall(text)
        for module in re.findall(r"(?:^|[,(])[\s\\]*([\w.]+)", modules) or [""]
    ]
    if "import_module" in text or "__import__" in text:
        dotted += re.findall(r"""['"]([\w.]+)['"]""", text)
    for name in dotted:
        for part in name.split("."):
            names.add(part)
            if is_module(part) or is_provided(part) or part in PLACEHOLDERS:
                break  # what follows is inside that module
    return names - {""}
