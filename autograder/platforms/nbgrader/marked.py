"""The notebook that TAs and students see after grading: our marks, and the student's answers."""

import copy
import html
import textwrap
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbgrader.coursedir import CourseDirectory

from autograder.errors import UserError
from autograder.grading.results import Result
from autograder.intake.archives import open_tree
from autograder.intake.folders import read_single
from autograder.intake.opening import open_upload
from autograder.intake.submission import Submission
from autograder.intake.wanted import Wanted
from autograder.intake.written_answers import WrittenAnswer, read_answers
from autograder.release.lab_notebook import NOTEBOOK, Cell, check_id, new_cell, role
from autograder.reports.rich_text import answer_html, outputs_html
from autograder.reports.text import question_text


def submitted_folder(directories: CourseDirectory, student: str, assignment: str) -> Path:
    return Path(directories.format_path(directories.submitted_directory, student, assignment))


def read_work(
    folder: Path, wanted: Wanted, released: list[Cell], preferred: Sequence[str] = ()
) -> tuple[Submission, dict[str, WrittenAnswer]]:
    """A student's modules, read as `autograder grade` reads them, and their written answers."""
    with open_tree(folder) as root:
        opened = open_upload(read_single(root).uploads[0], wanted, preferred)
        notebooks = {name: node.read() for name, node in opened.notebooks.items()}
    return opened.submission, read_answers(released, notebooks or unreadable_notebooks(folder))


def unreadable_notebooks(folder: Path) -> dict[str, bytes]:
    """One that is too large to take counts as unreadable, so that it waits for a person."""
    return {path.name: b"" for path in folder.glob("*.ipynb")}


def released_notebook(directories: CourseDirectory, assignment: str) -> nbformat.NotebookNode:
    """The instructor's copy, from which nbgrader has stripped whatever was secret."""
    path = Path(directories.format_path(directories.release_directory, ".", assignment), NOTEBOOK)
    if not path.is_file():
        raise UserError(f"{path} is missing. Run `nbgrader generate_assignment {assignment}`.")
    return nbformat.read(path, as_version=4)


def marked_cells(
    released: list[Cell], result: Result, answers: dict[str, WrittenAnswer]
) -> list[Cell]:
    """The graded cells and their prompts. The experiments were not run, so they are left out."""
    questions = {check_id(question.id): question for question in result.questions}
    tests = {
        role(cell)["grade_id"]: role(cell)["points"]
        for cell in released
        if role(cell).get("grade") and not role(cell)["solution"]
    }
    if tests != {name: question.max_score for name, question in questions.items()}:
        raise UserError(
            f"The test cells in nbgrader's release of {result.assignment} are not the questions "
            "and points that were graded. Package the assignment again, and run "
            f"`nbgrader generate_assignment {result.assignment} --force`."
        )
    cells = [{"id": "notes"} | new_cell("markdown", _as_text("\n".join(result.notes)))]
    cells = cells if result.notes else []
    for cell in copy.deepcopy(released):
        name = role(cell).get("grade_id")
        if name in questions:
            question = questions[name]
            # nbgrader gives full marks for anything but a plain number from 0 to the points.
            mark = {"text/plain": repr(min(float(question.score), question.max_score))}
            cell["outputs"] = [
                {
                    "output_type": "stream",
                    "name": "stdout",
                    "text": _wrapped(question_text(result, question)),
                },
                {"output_type": "execute_result", "execution_count": None}
                | {"data": mark, "metadata": {}},
            ]
        elif answer := answers.get(name or ""):
            is_code = cell["cell_type"] == "code"
            cell["source"] = answer.typed if is_code else _as_in_jupyter(answer)
        if name in questions or name in answers or (name and cell["cell_type"] == "markdown"):
            cells.append(cell)
    return cells


def _wrapped(text: str) -> str:
    """nbgrader's pages do not wrap a cell's output."""
    return "\n".join(textwrap.fill(line, 76, subsequent_indent="  ") for line in text.split("\n"))


def _as_in_jupyter(answer: WrittenAnswer) -> str:
    """As Markdown, it could run a script in the browser of a TA who is signed in to the grades."""
    plots = f"<details><summary>Plots</summary>{outputs_html(answer.plots)}</details>"
    return _untouched(f"{answer_html(answer)}{plots if answer.plots else ''}")


def _as_text(text: str) -> str:
    style = "white-space: pre-wrap; word-break: normal"
    return _untouched(f'<pre style="{style}">{html.escape(text)}</pre>')


def _untouched(safe_html: str) -> str:
    """One line that neither Markdown nor MathJax reads again."""
    line = "&#10;".join(safe_html.replace("$", "&#36;").replace("\\", "&#92;").splitlines())
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow: auto">{line}</div>'
