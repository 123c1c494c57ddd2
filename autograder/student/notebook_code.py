"""Makes answer modules of a notebook's cells, so that both are checked and graded in one way.

A module gets its questions' functions and whatever they need from other cells. Experiments and
scratch work are therefore never run. Comments say which cell each part came from.
"""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from autograder.checking.evidence import CELL_MARK, NOTEBOOK_MARK
from autograder.student.cell_statements import CellStatement, Soundness, cell_statements
from autograder.student.cells import CodeCell, WrittenFile, as_python, written_file
from autograder.student.rewriting import Import

EXPERIMENT = "skip_if_unwritten"  # what a lab's experiments stand under
Functions = Mapping[str, Sequence[str]]  # the questions' names, by module


def functions_by_module(questions: Iterable[str]) -> dict[str, list[str]]:
    functions: dict[str, list[str]] = {}
    for question in questions:
        module, _, function = question.partition(".")
        functions.setdefault(module, []).append(function)
    return functions


def written_in(source: str, names: Sequence[str]) -> set[str]:
    """Which of these functions a module has, other than as stubs."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the student's code, and not for our terminal
        found = cell_statements(0, source)
    last = {name: s.soundness for s in found for name in s.defines | s.assigns}
    unnamed = Soundness.SOUND if "*" in last else Soundness.UNFINISHED
    return {name for name in names if last.get(name, unnamed) > Soundness.UNFINISHED}


class NotebookCode:
    """`as_run` says that the cells are a kernel's history, where a cell's edits are cells too.

    There a syntax error must count: the version before it is no longer in the notebook.
    """

    def __init__(
        self, name: str, cells: Sequence[CodeCell], functions: Functions, as_run: bool = False
    ) -> None:
        self._name, self._cells, self._functions, self._as_run = name, cells, functions, as_run
        self._homes = {name: module for module, names in functions.items() for name in names}
        self._saved: dict[str, str] = {}  # the text of each file that %%writefile saves
        self._saved_at: dict[str, int] = {}
        self._lines: list[list[str]] = []
        self._setting: dict[str, list[CellStatement]] = defaultdict(list)  # in order, by name
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for number, cell in enumerate(cells):
                self._lines.append((text := as_python(cell)).split("\n"))
                for statement in cell_statements(number, text):
                    self._add(statement)
                if (file := written_file(cell)) and file.path.suffix == ".py":
                    self._save(number, file)
        self.written: dict[str, set[str]] = {}  # the functions that are no stubs, by module
        self.sources = dict(self._saved)
        for module in functions:
            self._build(module)
        header = NOTEBOOK_MARK.format(name)
        self.sources = {path: f"{header}\n{text}" for path, text in self.sources.items()}

    def rivals(self) -> dict[str, CodeCell]:
        """The cell that counts, for each question that is written in several cells."""
        counting = {}
        for name in self._homes:
            begun = (s for s in self._setting[name] if s.soundness > Soundness.UNFINISHED)
            if len({s.cell for s in begun if name in s.defines}) > 1:
                counting[name] = self._cells[self._statements_for(name)[0].cell]
        return counting

    def _add(self, statement: CellStatement) -> None:
        node = statement.node
        if EXPERIMENT in statement.needs:
            return
        if isinstance(node, ast.ImportFrom) and node.module in self._functions:
            # Importing an answer does not replace it, or what the cells have defined.
            name = node.names[0].asname or node.names[0].name
            if name in self._homes or (name != "*" and self._definition(name)):
                return
        if isinstance(node, ast.Assign) and self._definition(getattr(node.value, "id", "")):
            statement.defines, statement.assigns = statement.assigns, set()  # a second name
        if self._as_run and statement.soundness > Soundness.UNFINISHED:
            statement.soundness = Soundness.SOUND
        for name in statement.defines | statement.assigns | statement.changes:
            self._setting[name].append(statement)

    def _save(self, number: int, file: WrittenFile) -> None:
        beside = file.path.stem in self._functions or file.path.anchor or ".." in file.path.parts
        path = file.path.name if beside else file.path.as_posix()
        before = self._saved.get(path, "") if file.append else ""
        mark = CELL_MARK.format(self._cells[number].label, file.first_line)
        self._saved[path], self._saved_at[path] = f"{before}{mark}\n{file.text}\n", number

    def _build(self, module: str) -> None:
        path, names = f"{module}.py", self._functions[module]
        in_file = written_in(self._saved.get(path, ""), names)
        self.written[module], wanted = set(in_file), []
        for name in names:
            if not (found := self._statements_for(name)):
                continue
            begun = found[0].soundness > Soundness.UNFINISHED
            if name not in in_file or (begun and found[0].cell > self._saved_at[path]):
                wanted.append(name)
                self.written[module] |= {name} if begun else set()
        if wanted:
            self.sources[path] = self._saved.get(path, "") + "".join(self._gather(module, wanted))

    def _definition(self, name: str, before: CellStatement | None = None) -> CellStatement | None:
        found = (s for s in self._setting.get(name, ()) if name in s.defines)
        earlier = [s for s in found if before is None or s.position < before.position]
        return max(reversed(earlier), key=lambda s: s.soundness, default=None)

    def _statements_for(self, name: str) -> list[CellStatement]:
        """Those that give a name its value. Scratch work such as `mse = mse(a, b)` does not."""
        setting, definition = self._setting.get(name, []), self._definition(name)
        if name in self._homes and not (definition and definition.soundness > Soundness.UNFINISHED):
            made = [s for s in setting if _may_make_function(s, name)]
            return made or ([definition] if definition else [])
        if definition is None:
            return setting if any(name in s.assigns for s in setting) else []
        later = (s for s in setting if s.cell == definition.cell and s is not definition)
        imported = isinstance(definition.node, Import)
        return [definition, *(s for s in later if not imported and _adds_to(s, name))]

    def _gather(self, module: str, wanted: list[str]) -> Iterator[str]:
        own, links = self._functions[module], {}
        stars = self._setting["*"]
        taken = [statement for name in wanted for statement in self._statements_for(name)]
        seen, asked = {*taken, *stars}, set(own)
        for statement in taken:  # grows as it goes
            for name in sorted(statement.needs):
                if name in self._homes and name not in own:
                    links[name] = f"from {self._homes[name]} import {name}\n"
                    continue
                found = [] if name in asked else self._statements_for(name)
                if statement.node is None:  # any of its words may be a local name
                    found = [s for s in found if name in s.defines]
                else:
                    asked.add(name)
                if name in statement.needs_at_once and (above := self._definition(name, statement)):
                    found = [*found, above]
                taken += [s for s in dict.fromkeys(found) if s not in seen]
                seen.update(found)
        # First, so that numpy's `gradient`, say, cannot take the place of the student's.
        yield from self._quote(stars)
        yield from sorted(links.values())
        yield from self._quote(taken)

    def _quote(self, chosen: list[CellStatement]) -> Iterator[str]:
        following = None
        for cell, line in sorted({(s.cell, line) for s in chosen for line in s.lines}):
            if (cell, line) != following:
                yield f"\n{CELL_MARK.format(self._cells[cell].label, line + 1)}\n"
            yield self._lines[cell][line] + "\n"
            following = cell, line + 1


def _may_make_function(statement: CellStatement, name: str) -> bool:
    """As `mse = metric(2)` may, and `mse = 3` and `mse = mse(a, b)` do not."""
    value = getattr(statement.node, "value", None)
    made = isinstance(value, ast.Call | ast.Name | ast.Attribute | ast.Subscript | ast.Tuple)
    return made and name in statement.assigns and name not in statement.needs


def _adds_to(statement: CellStatement, function: str) -> bool:
    """As `f.cache = {}` and `f = np.vectorize(f)` do."""
    arguments = getattr(getattr(statement.node, "value", None), "args", None)
    wraps = isinstance(arguments, list) and any(getattr(a, "id", "") == function for a in arguments)
    return wraps or function in statement.changes
