"""Runs each lab top to bottom in a real kernel, and reads lab.md as an instructor may write it."""

import json
import re
import shutil

import pytest

from autograder.course import Course, bundled_course
from autograder.errors import UserError
from autograder.files import write_sources
from autograder.gradebook.course_texts import read_guide
from autograder.release.folder import write_release
from autograder.release.lab_notebook import write_lab
from autograder.release.lab_source import (
    CheckBlock,
    CodeBlock,
    Prose,
    WrittenQuestion,
    read_lab,
    written_questions,
)

OFFLINE = """
import os, socket, datasets
assert datasets.__file__.startswith(os.getcwd()), "the folder must hold its own datasets"
os.environ["SCIKIT_LEARN_DATA"] = os.path.abspath("no-cache")
def no_network(*args, **options):
    raise socket.gaierror("offline")
socket.getaddrinfo = no_network
"""
FIGURES = {"linear_regression": 7, "regression_tree": 6}


@pytest.fixture(scope="module", params=FIGURES)
def released(request, tmp_path_factory):
    assignment = bundled_course().assignment(request.param)
    folder = tmp_path_factory.mktemp("lab") / "my 实验"
    write_release(assignment, folder)
    return assignment, folder


def run_lab(folder):
    """Each code cell's source and printed text, and the number of figures. An error fails."""
    nbclient = pytest.importorskip("nbclient", reason="Jupyter comes with nbgrader, on 3.11+")
    nbformat = pytest.importorskip("nbformat")
    lab = nbformat.read(folder / "lab.ipynb", as_version=4)
    nbformat.validate(lab)
    lab.cells.insert(0, nbformat.v4.new_code_cell(OFFLINE))
    nbclient.NotebookClient(lab, timeout=300, resources={"metadata": {"path": folder}}).execute()
    cells = [cell for cell in lab.cells if cell.cell_type == "code"]
    printed = {c.source: "".join(output.get("text", "") for output in c.outputs) for c in cells}
    return printed, sum("image/png" in o.get("data", {}) for c in cells for o in c.outputs)


def test_the_lab_runs_offline_with_the_reference(released, tmp_path):
    assignment, folder = released
    folder = shutil.copytree(folder, tmp_path / folder.name)
    for name, source in assignment.reference_sources().items():
        (folder / name).write_bytes(source)
    printed, figures = run_lab(folder)
    text = "".join(printed.values())
    assert figures == FIGURES[assignment.name]
    assert "Not yet" not in text
    assert all("passes" in printed[f'check("{question}")'] for question in assignment.graded)
    if assignment.name == "linear_regression":
        assert text.count("[11.8418  0.7847]") == 2  # the student's, and scikit-learn's
        assert re.search(r"RMSE +5\.7345 +5\.7345", text)
        assert "stable below 0.00012" in text
    else:
        assert "SIMULATED" in text and "0 of 4128 predictions changed" in text
        yours, theirs = map(float, re.findall(r"tree +test R² (\S+)", text))
        assert yours == pytest.approx(theirs, abs=0.005)


def test_on_stubs_the_lab_says_what_is_missing(released, tmp_path):
    assignment, folder = released
    printed, figures = run_lab(shutil.copytree(folder, tmp_path / folder.name))
    assert figures == 0
    assert all("not written yet" in printed[f'check("{name}")'] for name in assignment.graded)
    for source, text in printed.items():
        if "with skip_if_unwritten" in source:
            function, module = re.search(r"Not yet: write (\w+) in (\w+)\.py", text).groups()
            assert f"{module}.{function}" in assignment.questions


def test_each_written_question_has_a_secret_guide(released):
    assignment, folder = released
    guide = read_guide(assignment)
    assert set(guide) - {""} == {question.id for question in written_questions(assignment)}
    assert not list(folder.rglob("marking_guide*"))
    assert "1 point:" not in (folder / "lab.ipynb").read_text(encoding="utf-8")


def with_lab(course, content):
    (course / "assignments/warm_up/lab.md").write_bytes(content)
    return Course(course).assignment("warm_up")


def test_blocks_become_cells_and_a_forgotten_check_is_added(small_course):
    text = "\ufeff# T\n```text\nkept\n```\n```python\n1\n```\n\n```written why 1.5\nWhy?\n```\n"
    assert read_lab(with_lab(small_course, text.replace("\n", "\r\n").encode())) == [
        Prose("# T\n```text\nkept\n```"),
        CodeBlock("1"),
        WrittenQuestion("why", 1.5, "Why?"),
        CheckBlock("spread.width"),
    ]


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"```python\n1\n\n```python\n2\n```\n", "line 1 is never closed"),
        (b"```python\n1\n", "never closed"),
        (b"\n```written why\nWhy?\n```\n", "line 2 needs an id"),
        (b"```check\nspread.wdith\n```\n", "spread.wdith"),
        (b"```written a 1\nx\n```\n```written a 1\ny\n```\n", "a appears twice"),
        (b"caf\xe9", "utf-8"),
    ],
)
def test_a_faulty_lab_is_refused_with_the_cause(small_course, content, cause):
    with pytest.raises(UserError, match=f"lab.md.*{cause}"):
        read_lab(with_lab(small_course, content))


def test_an_assignment_without_a_lab_gets_no_notebook(small_course, tmp_path):
    write_lab(Course(small_course).assignment("warm_up"), tmp_path)
    assert not list(tmp_path.glob("lab*"))


def test_a_question_that_is_switched_off_has_no_check(small_course, tmp_path):
    with (small_course / "solutions/warm_up/assignment.toml").open("a") as settings:
        settings.write('"spread.middle" = { points = 1, enabled = false }\n')
    write_lab(with_lab(small_course, b"```check\nspread.middle spread.width\n```\n"), tmp_path)
    cells = json.loads((tmp_path / "lab.ipynb").read_bytes())["cells"]
    assert [cell["source"] for cell in cells[1:]] == ['check("spread.width")']


@pytest.mark.parametrize("released", ["linear_regression"], indirect=True)
def test_a_running_kernel_follows_every_saved_edit(released, kernel_in, tmp_path):
    assignment, folder = released
    folder = shutil.copytree(folder, tmp_path / folder.name)
    write_sources(folder, assignment.reference_sources())
    kernel, cells = kernel_in(folder), json.loads((folder / "lab.ipynb").read_bytes())["cells"]
    kernel.run(cells[1]["source"] + "\n" + cells[2]["source"])
    kernel.run("import metrics as theirs\nfrom metrics import mae as size\nr2 = 'mine'")

    def after_saving(source, module="metrics"):
        reference = assignment.reference_sources()[f"{module}.py"].decode()
        (folder / f"{module}.py").write_text(f"{reference}\n{source}\n")
        return kernel.run(
            "with skip_if_unwritten(): print(mae(1, 2), size(1, 2), theirs.mae(1, 2))"
        )

    guard = "\nprint('loaded')\nif __name__ == '__main__':\n    mae(0, 0)"
    for value in 3, 4:  # of one size, and most likely within one second
        assert f"{value} {value} {value}" in after_saving(f"def mae(a, b): return {value}{guard}")
    helper = "def down(n): return n and 1 + down(n - 1)\ndef mae(a, b): return down(5)"
    assert "5 5 5" in after_saving(helper)
    assert re.search(r"-> \d+ +return 1 / 0", after_saving("\n\ndef mae(a, b):\n    return 1 / 0"))
    for broken in "def mae(a, b)\n    return 6", "def mae(a, b)\n    return 77":
        assert re.match(r"Not yet: Python stops at metrics.py, line \d+ .Syn", after_saving(broken))
    assert "no longer defines mae" in after_saving("del mae")
    assert "8 8 8" in after_saving("def mae(a, b): return 8")
    assert kernel.run("print(r2)") == "mine\n"

    # A module that only imports the edited one follows too.
    after_saving("def mse_cost(X, y, theta): return float(theta[0])", "cost")
    rates = next(cell["source"] for cell in cells if "falls steadily" in cell["source"])
    assert "the cost does not fall steadily" in kernel.run(rates).splitlines()[-1]

    shutil.copy(assignment.public / "cost.py", folder)
    kernel.run("def predict(X, theta): return X @ theta")
    assert "You wrote predict in the cells" in kernel.run('check("cost.predict")')
