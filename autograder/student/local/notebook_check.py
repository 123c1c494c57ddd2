"""What a notebook's `check` cell prints. It runs in a process of its own."""

import json
import sys
from pathlib import Path

from autograder.student.cells import CodeCell
from autograder.student.local import report
from autograder.student.local.folder import StudentFolder
from autograder.student.local.left_in_cells import left_in_cells
from autograder.student.local.verdicts import PASSED, UNDECIDED, Checker, state
from autograder.student.notebook_code import NotebookCode, functions_by_module
from autograder.student.sources import SubmittedCode

NAME = "This notebook"


class CellsAsFolder(StudentFolder):
    """The modules that the grader would make of these cells, in place of any files."""

    handout = "this notebook"

    def __init__(self, path: Path, cells: list[CodeCell]) -> None:
        super().__init__(path)
        self._cells = NotebookCode(NAME, cells, functions_by_module(self.tasks), as_run=True)

    def code(self) -> SubmittedCode:
        return self._as_code({path: text.encode() for path, text in self._cells.sources.items()})


def main(checker_folder: str, answers_in: str, question: str) -> int:
    """The cells that the kernel has run come on standard input. Returns 1 for a failure."""
    path, cells = Path(checker_folder).parent, [CodeCell(*cell) for cell in json.load(sys.stdin)]
    folder = CellsAsFolder(path, cells) if answers_in == "cells" else StudentFolder(path)
    if question and question not in folder.tasks:
        sys.exit(f"There is no {question}. Choose from: {', '.join(folder.graded)}")
    checker = Checker(folder)
    verdicts = [checker.verdict(name) for name in ([question] if question else folder.graded)]
    failed = [v for v in verdicts if state(v) not in (PASSED, UNDECIDED)]
    if not question:
        print(report.table(checker, verdicts))
    elif state(verdicts[0]) == PASSED:
        print(f"{question} passes its public tests.")
    elif answers_in == "cells" and _absent(checker, question):
        print(f"{question}: to do\n{report.INDENT}Run the cell that defines it, then this one.")
    else:
        print(f"{question}: {state(verdicts[0])}\n{report.explanation(checker, verdicts[0])}")
    if answers_in == "files":
        for left in left_in_cells(checker, "this notebook", cells):
            if not question or question in left.questions:
                print(report.wrap(f"Note: {left.note}", "", report.INDENT))
    return int(bool(failed))


def _absent(checker: Checker, question: str) -> bool:
    found = checker.verdict(question).diagnoses
    return bool(found) and found[0].kind == "missing" and not found[0].evidence.frames
