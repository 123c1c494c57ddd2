"""Builds the lab notebook. It carries nbgrader's metadata, so one notebook serves all routes."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.course import Assignment
from autograder.files import as_json, copy_folder
from autograder.release.lab_source import CheckBlock, CodeBlock, Part, Prose, has_lab, read_lab

TEMPLATES = Path(__file__).with_name("templates")
NOTEBOOK = "lab.ipynb"
NO_ANSWER = "YOUR ANSWER HERE"  # what nbgrader puts in an answer cell
SET_UP = """\
# Run this cell first. From then on, edits to your .py files take effect when you save them.
# To hand in: save this notebook, run `python check.py pack` in a terminal, and upload its zip.
from labkit import check, skip_if_unwritten, start

start(get_ipython())"""
SET_UP_ID = "set-up"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_IMPORTS_DATASETS = re.compile(r"^\s*(from|import) datasets\b", re.MULTILINE)

Cell = dict[str, Any]


def write_lab(assignment: Assignment, folder: Path, even_if_none: bool = False) -> None:
    """Add the notebook and what it imports to a students' folder, if the assignment has a lab."""
    if not (even_if_none or has_lab(assignment)):
        return
    cells = lab_cells(assignment)
    (folder / NOTEBOOK).write_bytes(as_json(notebook(cells)))
    shutil.copyfile(TEMPLATES / "labkit.py", folder / "labkit.py")
    datasets = assignment.root / "datasets"
    if datasets.is_dir() and any(_IMPORTS_DATASETS.search(cell["source"]) for cell in cells):
        copy_folder(datasets, folder / "datasets")


def notebook(cells: list[Cell]) -> dict[str, Any]:
    return {"cells": cells, "metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 5}


def lab_cells(assignment: Assignment) -> list[Cell]:
    parts = read_lab(assignment)
    cells = [cell for part in parts for cell in _cells(part, assignment)]
    cells.insert(isinstance(parts[0], Prose), new_cell("code", SET_UP, SET_UP_ID))
    return [{"id": f"lab-{number}"} | cell for number, cell in enumerate(cells)]


def check_id(question: str) -> str:
    return f"check-{question.replace('.', '-')}"


def prompt_id(written: str) -> str:
    return f"prompt-{written}"


def answer_id(written: str) -> str:
    return f"answer-{written}"


def role(cell: Cell) -> dict[str, Any]:
    """What a cell is to nbgrader. Empty for an ordinary cell."""
    return cell["metadata"].get("nbgrader", {})


def new_cell(kind: str, source: str, grade_id: str = "", **options: Any) -> Cell:
    cell: Cell = {"cell_type": kind, "metadata": {}, "source": source}
    if kind == "code":
        cell |= {"execution_count": None, "outputs": []}
    if grade_id:
        locked = not options.get("solution")
        read_only = {"grade": False, "solution": False, "task": False, "locked": locked}
        nbgrader = {"schema_version": 3, "grade_id": grade_id} | read_only | options
        cell["metadata"] = {"deletable": False, "editable": not locked, "nbgrader": nbgrader}
    return cell


def _cells(part: Part, assignment: Assignment) -> Iterator[Cell]:
    if isinstance(part, Prose):
        yield new_cell("markdown", part.text)
    elif isinstance(part, CodeBlock):
        yield new_cell("code", part.text)
    elif isinstance(part, CheckBlock):
        name, points = part.question, assignment.graded[part.question].points
        yield new_cell("code", f'check("{name}")', check_id(name), grade=True, points=points)
    else:
        worth = f"{part.points:g} point{'' if part.points == 1 else 's'}"
        prompt = f"**Written question ({worth}).** {part.prompt}"
        yield new_cell("markdown", prompt, prompt_id(part.id))
        yield new_cell(
            "markdown", NO_ANSWER, answer_id(part.id), grade=True, solution=True, points=part.points
        )
