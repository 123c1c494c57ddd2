"""What an assignment asks for, and the names under which students hand it in."""

import contextlib
import functools
import re
from collections.abc import Callable
from dataclasses import dataclass

from autograder.course import Assignment
from autograder.intake.archives import Node, Refused, walk
from autograder.student.notebook_code import functions_by_module
from autograder.text import squash

# What browsers, file managers and Canvas add to a name that is already taken.
_COPY = r"(?:-\d+| ?\(\d+\)| \d+|(?: -)? copy)"
_MODULE_FILE = re.compile(
    rf"(?:copy of )?(.+?){_COPY}*(?:\.py{_COPY}*)+(?:\.txt)?", flags=re.IGNORECASE
)


@functools.lru_cache(maxsize=4096)
def module_key(file_name: str) -> str:
    """Equal for `Normal-Eq (1).py.txt` and `normal_eq.py`; empty if it is no Python file."""
    found = _MODULE_FILE.fullmatch(file_name) if len(file_name) < 256 else None
    return squash(found[1]) or found[1] if found else ""


def plain_source(source: bytes) -> bytes:
    """For telling whether two files say the same."""
    return source.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").strip()


@dataclass(frozen=True)
class Wanted:
    assignment: str
    functions: dict[str, list[str]]  # by answer module
    stubs: dict[str, bytes]

    @classmethod
    def of(cls, assignment: Assignment) -> "Wanted":
        functions = functions_by_module(assignment.questions)
        paths = {module: assignment.public / f"{module}.py" for module in functions}
        stubs = {m: plain_source(path.read_bytes()) for m, path in paths.items() if path.is_file()}
        return cls(assignment.name, functions, stubs)

    @functools.cached_property
    def _modules(self) -> dict[str, str]:
        return {squash(module): module for module in self.functions}

    def module(self, node: Node) -> str | None:
        """The answer module that a file is named for."""
        return self._modules.get(module_key(node.name)) if node.kind != "folder" else None

    def defined(self, module: str, source: bytes) -> int:
        """How many of a module's functions `source` defines."""
        names = {name.decode() for name in re.findall(rb"(?m)^(?:\xef\xbb\xbf)?def +(\w+)", source)}
        return len(names.intersection(self.functions[module]))

    @functools.cached_property
    def _definition(self) -> re.Pattern[bytes]:
        names = "|".join(name for names in self.functions.values() for name in names)
        return re.compile(rf"def +(?:{names})\b".encode())

    def in_notebook(self, node: Node) -> bool:
        """Whether this is a notebook that seems to define a question. It is quick, and no proof."""
        return node.is_notebook and bool(self._definition.search(node.read()))

    def within(self, node: Node) -> bool:
        """Whether a folder or archive holds an answer module anywhere."""
        return _any_within(node, self.module)

    def answered_within(self, node: Node) -> bool:
        """As `within`, but a notebook with answers will do too."""
        return self.within(node) or _any_within(node, self.in_notebook)


def _any_within(node: Node, fits: Callable[[Node], object]) -> bool:
    with contextlib.suppress(Refused):
        if node.kind == "folder" or node.is_archive:
            return any(fits(file) for _, file in walk([node]))
    return False
