"""Notices answers that are in a notebook's cells and not in the modules."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from autograder.student.cells import CodeCell, code_cells
from autograder.student.local.verdicts import Checker
from autograder.student.notebook_code import NotebookCode, functions_by_module, written_in


class LeftInCells(NamedTuple):
    questions: list[str]  # of one module
    note: str
    graded: bool  # whether the grader would find them in the zip from `pack`


def left_in_notebooks(checker: Checker) -> Iterator[LeftInCells]:
    for path in sorted(checker.folder.path.glob("*.ipynb")):
        with contextlib.suppress(ValueError, OSError):  # `pack` speaks of a damaged lab
            yield from left_in_cells(checker, path.name, code_cells(path.read_bytes(), path.name))


def left_in_cells(checker: Checker, notebook: str, cells: list[CodeCell]) -> Iterator[LeftInCells]:
    functions = functions_by_module(checker.folder.tasks)
    names = [name for each in functions.values() for name in each]
    if not any(f"def {name}" in cell.text for cell in cells for name in names):
        return  # as is usual, and quicker than reading the cells
    texts = checker.runner.code.texts()
    for module, in_cells in NotebookCode(notebook, cells, functions).written.items():
        in_file = written_in(texts.get(f"{module}.py", ""), functions[module])
        if not (left := [name for name in functions[module] if name in in_cells - in_file]):
            continue
        it = "them" if left[1:] else "it"
        note = (
            f"You wrote {', '.join(left)} in the cells of {notebook}, but not in {module}.py. "
            f"This check reads {module}.py, so move {it} there."
        )
        if in_file:
            note += f" {module}.py holds other answers, so the grader will not look in the cells."
        graded = not in_file and notebook in checker.folder.recording.notebooks
        yield LeftInCells([f"{module}.{name}" for name in left], note, graded)
