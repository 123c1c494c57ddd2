"""Picks a student's answer modules and their helpers out of all that they handed in."""

import functools
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.checking.evidence import notebook_of
from autograder.intake.archives import Node, Refused
from autograder.intake.wanted import Wanted, module_key, plain_source
from autograder.student.sources import RESERVED, imported_names, readable, source_text
from autograder.text import decode, squash

MAX_MODULES = 200
MAX_MODULE_BYTES = 2**20
MAX_SOURCE_BYTES = 4 * 2**20


class Ambiguous(Refused):
    """Several files could be the one that was meant."""


@dataclass(eq=False)
class File:
    path: str
    node: Node

    @property
    def folder(self) -> str:
        """Empty, or with a closing slash."""
        return self.path.removesuffix(self.node.name)

    @functools.cached_property
    def source(self) -> bytes:
        if self.node.size > MAX_MODULE_BYTES:
            raise Refused(f"{self.path} is larger than the limit of {MAX_MODULE_BYTES >> 20} MB.")
        try:
            return readable(source := self.node.read(), lambda content: decode(content)[0])
        except ValueError:  # it is in no known encoding, which costs no marks either
            return readable(source)


class Selection:
    def __init__(self, files: list[File], wanted: Wanted, preferred: Sequence[str]) -> None:
        self._wanted, self._preferred = wanted, preferred
        self._python = [file for file in files if module_key(file.node.name)]
        self._packages = {f.folder for f in self._python if f.node.name == "__init__.py"}
        self.chosen: dict[str, File] = {}  # by the path that Python will know it by
        self._choose_answers()
        self._choose_helpers()

    def add(self, answers: dict[str, File], helpers: list[File]) -> None:
        """Put in files that a notebook's cells make. Helpers that were handed in come first."""
        handed_in = {file.path for file in self._python if not self._is_from_cells(file)}
        made = [file for file in helpers if file.path not in handed_in]
        stale = {file.node.name for file in made}
        self._python = [
            f for f in self._python if not (f.node.name in stale and self._is_from_cells(f))
        ]
        self._python += [*answers.values(), *made]
        for path, file in answers.items():
            self._take(path, [file])
        self._choose_helpers()

    def _is_from_cells(self, file: File) -> bool:
        return file.node.size <= MAX_MODULE_BYTES and bool(notebook_of(source_text(file.source)))

    def _choose_answers(self) -> None:
        named: dict[str, list[File]] = {module: [] for module in self._wanted.functions}
        for file in self._python:
            if module := self._wanted.module(file.node):
                named[module].append(file)
        fullness = Counter(f for files in named.values() for f in {file.folder for file in files})
        for module, files in named.items():
            files = [file for file in files if self._could_answer(module, file, fullness)]
            if all(self.is_stub(module, file) for file in files):
                files += self._by_content(module)
            if files:
                likeliest = self._likeliest(module, self.staff_choice(files), fullness)
                self._take(f"{module}.py", likeliest)

    def _could_answer(self, module: str, file: File, fullness: Counter[str]) -> bool:
        """A file of the right name inside a package counts only if it defines a question."""
        inner = any(file.folder != folder and file.folder.startswith(folder) for folder in fullness)
        if not (inner and file.folder in self._packages):
            return True
        return bool(self._wanted.defined(module, file.source))

    def is_stub(self, module: str, file: File) -> bool:
        return plain_source(file.source) == self._wanted.stubs.get(module)

    def _by_content(self, module: str) -> list[File]:
        """Files of any other name that define most of a module's functions."""
        half = len(self._wanted.functions[module]) / 2
        return [
            file
            for file in self._python
            if not self._wanted.module(file.node)
            and file.node.size <= MAX_MODULE_BYTES
            and self._wanted.defined(module, file.source) > half
        ]

    def _likeliest(self, module: str, files: list[File], fullness: Counter[str]) -> list[File]:
        if len(files) == 1:
            return files
        worked = [file for file in files if not self.is_stub(module, file)]
        if any(self._wanted.defined(module, file.source) for file in worked):
            files = worked

        def outranks(one: File, other: File) -> bool:
            """The working folder comes before a part copy or a package inside it."""
            inside = other.folder != one.folder and other.folder.startswith(one.folder)
            lesser = fullness[other.folder] < fullness[one.folder]
            return inside and (lesser or other.folder in self._packages)

        shallowest = min(files, key=lambda file: len(file.folder))
        return [file for file in files if not outranks(shallowest, file)]

    def _choose_helpers(self) -> None:
        """Take what the answers import, and so leave out tests, scripts and a `conftest.py`."""
        if len(self._python) == len(set(self.chosen.values())):
            return
        homes = {file.folder for file in self.chosen.values()}
        modules, packages = defaultdict(list), defaultdict(list)
        for file in self._python:
            modules[module_key(file.node.name)].append(file)
            for path in (file.path.removeprefix(h) for h in homes if file.path.startswith(h)):
                if "/" in path and path.endswith(".py"):
                    packages[path.partition("/")[0]].append((path, file))
        # An answer that we renamed is still imported under its old name, and is no helper.
        renamed = (file.node.name.removesuffix(".py") for file in self.chosen.values())
        seen = {*RESERVED, *self._wanted.functions, *renamed}
        waiting = list(self.chosen.values())
        while waiting:
            imported = imported_names(
                waiting.pop().source, lambda name: bool(modules[squash(name)])
            )
            for name in sorted(imported - seen):
                seen.add(name)
                alike = modules[squash(name) or name]
                for path, files in self._helper(name, homes, alike, packages[name]).items():
                    self._take(path, self.staff_choice(files))
                    waiting.append(self.chosen[path])

    def _helper(
        self, name: str, homes: set[str], alike: list[File], package: list[tuple[str, File]]
    ) -> dict[str, list[File]]:
        """The files of the module or package `name`, by the path to give them."""
        found: dict[str, list[File]] = {}
        for path, file in package:
            found.setdefault(path, []).append(file)
        exact = [file for file in alike if file.node.name == f"{name}.py"]
        if name in sys.stdlib_module_names:  # hidden only where Python itself would hide it
            alike = [file for file in exact if file.folder in homes]
        # Beside utils.py, `utils-2.py` is a rival copy, but `utils_2.py` is another module.
        alike = [f for f in alike if f in exact or not (exact and f.node.name[:-3].isidentifier())]
        beside = [file for file in alike if file.folder in homes]
        elsewhere = [] if found else [f for f in alike if f.folder not in self._packages]
        if beside or elsewhere:
            found[f"{name}.py"] = beside or elsewhere
        return found

    def staff_choice(self, files: list[File]) -> list[File]:
        for from_top in (True, False):
            meant = [f for f in files if any(covers(p, f.path, from_top) for p in self._preferred)]
            if meant:
                return meant
        return files

    def _take(self, path: str, files: list[File]) -> None:
        if any(plain_source(file.source) != plain_source(files[0].source) for file in files[1:]):
            rivals = listed([file.path for file in files])
            raise Ambiguous(f"Several files could be {path}, and they differ: {rivals}.")
        self.chosen[path] = min(files, key=lambda file: (len(file.path), file.path))
        if len(self.chosen) > MAX_MODULES:
            raise Refused(f"The code is in more than {MAX_MODULES} files.")
        if sum(file.node.size for file in self.chosen.values()) > MAX_SOURCE_BYTES:
            raise Refused(f"The code is larger than the limit of {MAX_SOURCE_BYTES >> 20} MB.")


def covers(choice: str, path: str, from_top: bool = False) -> bool:
    """Whether staff mean `path` by `choice`, which names a file or a folder; `.` is the top."""
    choice = choice.replace("\\", "/").strip("/")
    if choice == ".":
        return "/" not in path
    position = f"/{path}/".find(f"/{choice}/")
    return position == 0 if from_top else position >= 0


def listed(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
