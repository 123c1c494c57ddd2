import copy
import json

import pytest

from autograder.intake.written_answers import MAX_ANSWER_CHARACTERS, read_answers
from autograder.release.lab_notebook import answer_id, lab_cells, new_cell, notebook, role

SCALING = answer_id("scaling")


@pytest.fixture
def cells(linear):
    return lab_cells(linear)


def position(cells):
    return next(at for at, cell in enumerate(cells) if role(cell).get("grade_id") == SCALING)


def saved(cells):
    """As Jupyter saves it: each source is a list of lines."""
    cells = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in cells]
    return json.dumps(notebook(cells)).encode()


def typed(cells, at):
    cells[at]["source"] = "A valley."


def typed_after_the_placeholder(cells, at):
    cells[at]["source"] += "\n\nA valley."


def typed_in_a_new_cell(cells, at):
    cells.insert(at + 1, new_cell("markdown", "A valley."))


def replaced_by_a_code_cell(cells, at):
    cells[at] = new_cell("code", "A valley.")


def typed_under_the_prompt(cells, at):
    cells[at - 1]["source"] += "\nA valley."


def duplicated_with_a_blank_copy_last(cells, at):
    cells.insert(at + 1, copy.deepcopy(cells[at]))
    typed(cells, at)


def moved_to_the_top(cells, at):
    typed(cells, at)
    cells.insert(0, cells.pop(at))


def renamed(cells, at):
    typed(cells, at)
    cells[at]["id"] = role(cells[at])["grade_id"] = "mine"


def stripped_of_ids_and_metadata(cells, at):
    typed(cells, at)
    cells[:] = [new_cell(cell["cell_type"], cell["source"]) for cell in cells]


@pytest.mark.parametrize(
    "edit",
    [
        typed,
        typed_after_the_placeholder,
        typed_in_a_new_cell,
        replaced_by_a_code_cell,
        typed_under_the_prompt,
        duplicated_with_a_blank_copy_last,
        moved_to_the_top,
        renamed,
        stripped_of_ids_and_metadata,
    ],
)
def test_an_answer_is_found_however_it_was_entered(cells, edit):
    edited = copy.deepcopy(cells)
    edit(edited, position(cells))
    answers = read_answers(cells, {"Lab (1).ipynb": saved(edited)})
    assert {name: a.typed for name, a in answers.items() if a} == {SCALING: "A valley."}


def test_rival_answers_are_all_kept_and_a_long_one_is_cut(cells):
    notebooks = {}
    for name, text in ("a", "First."), ("b", "First."), ("c", "x" * 2 * MAX_ANSWER_CHARACTERS):
        edited = copy.deepcopy(cells)
        edited[position(cells)]["source"] = text
        notebooks[name] = saved(edited)
    answer = read_answers(cells, notebooks)[SCALING].text
    assert answer.startswith("First.\n\nxxx") and "[Cut here." in answer
    assert len(answer) < MAX_ANSWER_CHARACTERS + 100


@pytest.mark.parametrize("content", [b"", b'{"cells": 3}', b"\xff\xfe", b'{"a":' + b"[" * 10**5])
def test_an_unreadable_notebook_is_not_taken_for_a_blank_one(cells, content):
    answers = read_answers(cells, {"lab.ipynb": content})
    assert answers and all("lab.ipynb cannot be read" in a.text for a in answers.values())


def test_the_page_gathers_answers_by_question_as_text(autograder, cells, work, tmp_path):
    for student, text in ("ada", "<script>x()</script>"), ("ben", ""), ("cy", None):
        folder = tmp_path / "class" / student
        folder.mkdir(parents=True)
        (folder / "cost.py").write_bytes(work["untouched"]["cost.py"])
        if text is not None:
            cells[position(cells)]["source"] = text
            (folder / "lab.ipynb").write_bytes(saved(cells))
    autograder("grade", "linear_regression", tmp_path / "class", "--out", tmp_path / "out", "-j1")
    autograder("export", "answers", tmp_path / "out")
    page = (tmp_path / "out/staff/answers.html").read_text(encoding="utf-8")
    section = page.split('<h2 id="scaling">')[1].split("<h2")[0]
    assert "<dt>ada</dt>" in section and "&lt;script&gt;" in section and "<script" not in page
    assert "narrow valley" in section
    assert "No answer from:</strong> ben" in section and "No notebook from:</strong> cy" in page
