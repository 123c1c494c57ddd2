"""The students' folder with Windows Python under Wine. `make windows` sets that up."""

import json
import os
import zipfile

import pytest

from autograder.course import bundled_course
from autograder.release.folder import write_release

PYTHON = os.environ.get("WINDOWS_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="`make windows` runs these")

# IPython runs the cells. A kernel would add only its sockets.
RUN_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
assert sys.platform == "win32"
sys.stdout.reconfigure(encoding="utf-8")
shell = InteractiveShell.instance()
for cell in json.load(open("cells.json")):
    shell.run_cell(cell, store_history=True).raise_error()
"""


def on_windows(folder):
    folder.interpreter = ["wine", PYTHON]
    folder.environment = {"PYTHONIOENCODING": "cp1252", "COLUMNS": "100", "PYTEST_ADDOPTS": ""}
    return folder


def run_cells(folder, cells):
    (folder.path / "cells.json").write_text(json.dumps(cells))
    return folder.python("-c", RUN_CELLS, status=0)


@pytest.mark.parametrize("name", bundled_course().names)
def test_from_stubs_to_a_zip(name, released, copy_of):
    assignment, folder = bundled_course().assignment(name), on_windows(copy_of(released(name)))
    count = len(assignment.graded)
    assert f"{count} to do" in folder.pytest()
    assert "points" in folder.check("hint", status=0)
    for file, source in assignment.reference_sources().items():  # as Notepad may save them
        (folder.path / file).write_bytes(b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n"))
    assert f"{count} passed" in folder.pytest(status=0)
    assert "not drawn" not in folder.check("plot", status=0)
    assert f"{count} of {count}" in folder.check("pack", status=0)
    with zipfile.ZipFile(folder.path / "submission.zip") as packed:
        assert set(packed.namelist()) == {*assignment.reference_sources(), "lab.ipynb"}


def test_faults_are_named_and_an_endless_loop_is_stopped(solved):
    on_windows(solved).edit("cost.py", "(2 * len(y))", "len(y)")
    solved.append("metrics.py", "def mae(a, b):\n    while True: pass")
    solved.append("normal_eq.py", "def ridge(X, y, lam):\n    return (X，y)")
    output = solved.check()
    assert "[wrong-normaliser]" in output and "stopped after 1 s" in output
    assert "full-width comma" in output
    assert "(Pdb)" in solved.check("debug", "cost.mse_cost", status=0, keys="c\n")


def test_the_lab_sees_a_saved_file(solved):
    lab = json.loads((solved.path / "lab.ipynb").read_bytes())["cells"]
    save = "open('metrics.py', 'a').write('def mse(a, b): return -1')"
    cells = [lab[1]["source"], "from metrics import mse", 'check("metrics.mse")', save]
    output = run_cells(on_windows(solved), [*cells, "print('now', mse(0, 0))", cells[2]])
    assert "metrics.mse passes" in output and "now -1" in output and "mse: to fix" in output


def test_the_single_notebook_checks_its_cells(copy_of, tmp_path):
    assignment, empty = bundled_course().assignment("regression_tree"), tmp_path / "empty"
    write_release(assignment, tmp_path / "folder", notebook=tmp_path / "one.ipynb")
    cells = json.loads((tmp_path / "one.ipynb").read_bytes())["cells"]
    set_up = next(cell["source"] for cell in cells if cell["cell_type"] == "code")
    answers = [assignment.reference_sources()[f"{m}.py"].decode() for m in assignment.modules]
    empty.mkdir()
    output = run_cells(on_windows(copy_of(empty)), [set_up, *answers, "check()"])
    assert output.count("passed") == len(assignment.graded)
