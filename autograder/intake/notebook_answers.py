"""Takes answer modules from a student's notebooks, where their files hold no work."""

from dataclasses import dataclass, field

from autograder.checking.evidence import notebook_of, without_cell_marks
from autograder.intake.archives import Node, Refused
from autograder.intake.selection import Ambiguous, File, Selection, listed
from autograder.intake.wanted import Wanted
from autograder.student.cells import code_cells
from autograder.student.notebook_code import NotebookCode, written_in
from autograder.student.sources import source_text

MAX_NOTEBOOKS_WITH_CODE = 10


@dataclass
class NotebookAnswers:
    """What was taken from the cells, and what must be said of that."""

    selection: Selection
    wanted: Wanted
    used: set[str] = field(default_factory=set)  # the paths of the notebooks that were graded
    modules: set[str] = field(default_factory=set)  # and of the files made of them
    unwritten: list[str] = field(default_factory=list)  # those files that hold only stubs
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # for staff

    def take_from(self, files: list[File]) -> None:
        """Add to the selection. Raises Refused where a score could be unfairly low."""
        notebooks = [file for file in files if self.wanted.in_notebook(file.node)]
        if not notebooks:
            return
        in_files = {module: self._written_in_file(module) for module in self.wanted.functions}
        open_modules = [module for module, written in in_files.items() if not written]
        codes = self._read(self.selection.staff_choice(notebooks), needed=bool(open_modules))
        fullest = _fullest(codes)
        chosen = {m: file for m in open_modules if (file := self._notebook_for(m, fullest))}
        for file in dict.fromkeys(chosen.values()):
            self._take(file, codes[file], [m for m in chosen if chosen[m] is file])
        for file, code in codes.items():
            self._say_what_was_left(file, code, in_files)

    def _written_in_file(self, module: str) -> set[str]:
        file = self.selection.chosen.get(f"{module}.py")
        if file is None or self.selection.is_stub(module, file):
            return set()
        text = source_text(file.source)
        # One that was made of an earlier attempt's notebook gives way to a later notebook.
        return set() if notebook_of(text) else written_in(text, self.wanted.functions[module])

    def _read(self, notebooks: list[File], needed: bool) -> dict[File, NotebookCode]:
        codes = {}
        for count, file in enumerate(notebooks):
            try:
                if count == MAX_NOTEBOOKS_WITH_CODE:
                    raise ValueError(f"there are more than {count} notebooks with answers")
                cells = code_cells(file.node.read(), file.path)
            except ValueError as error:
                if needed:
                    raise Refused(
                        f"{file.path} seems to hold answers, but cannot be read as a notebook "
                        f"({error}). Hand in one that Jupyter or Colab has saved, or .py files."
                    ) from error
                break
            codes[file] = NotebookCode(file.path, cells, self.wanted.functions)
        return codes

    def _notebook_for(self, module: str, codes: dict[File, NotebookCode]) -> File | None:
        path = f"{module}.py"
        having = [file for file, code in codes.items() if path in code.sources]
        worked = [file for file in having if codes[file].written[module]]
        if len({without_cell_marks(codes[file].sources[path]) for file in worked}) > 1:
            rivals = listed([file.path for file in worked])
            raise Ambiguous(
                f"Several notebooks hold {module}'s answers, and they differ: {rivals}."
            )
        found = worked or ([] if path in self.selection.chosen else having)
        return min(found, key=lambda file: (len(file.path), file.path), default=None)

    def _take(self, notebook: File, code: NotebookCode, modules: list[str]) -> None:
        made = {path: _as_file(notebook, path, text) for path, text in code.sources.items()}
        answers = {f"{module}.py": made[f"{module}.py"] for module in modules}
        helpers = [file for path, file in made.items() if path[:-3] not in self.wanted.functions]
        self.selection.add(answers, helpers)
        self.used.add(notebook.path)
        self.modules |= {path for path, f in self.selection.chosen.items() if f in made.values()}
        self.unwritten += [f"{module}.py" for module in modules if not code.written[module]]
        whole = len(modules) == len(self.wanted.functions)
        what = "Your answers" if whole else f"The answers for {', '.join(answers)}"
        self.notes.append(
            f"{what} were graded from the cells of {notebook.path}. Cells are counted from the "
            "top, text cells included."
        )
        self.notes += [
            f"{name} is defined in several cells. The one in {cell.label} was graded."
            for name, cell in code.rivals().items()
            if any(name in self.wanted.functions[module] for module in modules)
        ]

    def _say_what_was_left(
        self, file: File, code: NotebookCode, in_files: dict[str, set[str]]
    ) -> None:
        if beaten := [f"{m}.py" for m, written in code.written.items() if written and in_files[m]]:
            self.notes.append(
                f"What you wrote in {', '.join(beaten)} was graded, and not the same functions in "
                f"the cells of {file.path}."
            )
        if lost := sorted(n for m, has in in_files.items() if has for n in code.written[m] - has):
            self.warnings.append(
                f"{file.path} has {listed(lost)}, which the graded .py files leave unwritten."
            )
        unused = any(written and not in_files[m] for m, written in code.written.items())
        if unused and file.path not in self.used:
            self.notes.append(f"The code in {file.path} was not graded.")
            self.warnings.append(f"{file.path} holds answers too, but another was graded.")


def _fullest(codes: dict[File, NotebookCode]) -> dict[File, NotebookCode]:
    """Without drafts and scratch notebooks: those that answer only a part of what another does."""
    answered = {
        file: {(module, name) for module, names in code.written.items() for name in names}
        for file, code in codes.items()
    }
    return {f: codes[f] for f in codes if not any(answered[f] < o for o in answered.values())}


def _as_file(notebook: File, path: str, text: str) -> File:
    content = text.encode()
    node = Node(path.rpartition("/")[2], "file", len(content), lambda: content)
    return File(notebook.folder + path, node)
