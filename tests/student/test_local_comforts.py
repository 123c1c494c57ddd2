import json
import os
import subprocess
import sys
import threading
import zipfile

import pytest

from autograder.course import bundled_course


def test_hint_gives_the_handouts_advice_for_the_next_question(stubs):
    assert "one 1 for each row" in stubs.check("hint", status=0)
    output = stubs.check("hint", "gradient", status=0)
    assert "Follow the shapes" in output and 'Read "The gradient"' in output
    assert "These exist: cost.add_intercept" in stubs.check("hint", "gradeint", status=2)


def test_debug_starts_in_the_function_on_its_failing_input(solved):
    solved.append("metrics.py", "def r2(a, b):\n return 1 - mse(a, b) / np.var(a)")
    output = solved.check("debug", "r2", status=0, keys="p a.tolist()\nc\n")
    assert "-> return 1 - mse(a, b) / np.var(a)" in output and "[2.0, 2.0, 2.0]" in output


def test_pytest_pdb_opens_at_the_line_that_raised(solved):
    solved.append("metrics.py", "def mae(a, b):\n mine = 6 * 7\n return a[9]")
    assert "(Pdb) 42" in solved.pytest("metrics.mae", "--pdb", keys="p mine\nc\n")


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize("stop", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_breakpoint_stops_at_a_terminal(stop, solved):
    solved.append("metrics.py", f"def mae(a, b):\n mine = 6 * 7\n {stop}\n return 4")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"p mine\nc\n")
    command = [sys.executable, "-m", "pytest", "metrics.py"]
    done = subprocess.run(
        command, cwd=solved.path, stdin=terminal, capture_output=True, text=True, timeout=60
    )
    os.close(keyboard)
    os.close(terminal)
    assert "(Pdb) 42" in done.stdout and "There is a breakpoint" in done.stdout
    assert "3 passed, 1 to fix" in done.stdout


def test_watch_checks_again_after_a_save(stubs):
    command = [sys.executable, "check.py", "watch", "cost"]
    with subprocess.Popen(command, cwd=stubs.path, stdout=subprocess.PIPE, text=True) as watcher:
        deadline = threading.Timer(60, watcher.kill)
        deadline.start()
        try:
            scores = (line for line in watcher.stdout if line.startswith("Public tests passed"))
            assert "0 of 4" in next(scores)
            solution = bundled_course().assignment("linear_regression").secret / "cost.py"
            (stubs.path / "saving").write_bytes(solution.read_bytes())
            (stubs.path / "saving").replace(stubs.path / "cost.py")
            assert "4 of 4" in next(scores)
        finally:
            deadline.cancel()
            watcher.kill()


def test_pack_takes_the_answers_their_helpers_and_the_lab(solved):
    (solved.path / "tools").mkdir()
    solved.append("tools/a.py", "from . import b")
    solved.append("tools/b.py", "import importlib\nimportlib.import_module('checks')")
    solved.append("checks.py", "")
    solved.append("scratch.py", "")
    solved.append("cost.py", "from tools.a import *")
    assert "Note:" not in solved.check(status=0)
    assert "18 of 18" in solved.check("pack", status=0)
    modules = bundled_course().assignment("linear_regression").reference_sources()
    with zipfile.ZipFile(solved.path / "submission.zip") as archive:
        assert set(archive.namelist()) == {
            *modules,
            "tools/a.py",
            "tools/b.py",
            "checks.py",
            "lab.ipynb",
        }
        assert archive.read("cost.py") == (solved.path / "cost.py").read_bytes()


def test_pack_mentions_unanswered_written_questions(stubs):
    lab = stubs.path / "lab.ipynb"
    released = lab.read_bytes()
    assert "5 of its 5 written questions" in stubs.check("pack", status=0)
    some = released.replace(b"YOUR ANSWER HERE", b" ", 1)
    lab.write_bytes(some.replace(b"YOUR ANSWER HERE", "Because of θ.".encode(), 3))
    assert "(counting from the top: 1, 5)" in stubs.check("pack", status=0)
    lab.write_bytes(released.replace(b"YOUR ANSWER HERE", b"YOUR ANSWER HERE Because."))
    assert "Note:" not in stubs.check("pack", status=0)
    lab.write_bytes(released[:100])
    assert "lab.ipynb cannot be read" in stubs.check("pack", status=0)


def test_pack_refuses_slips_but_not_unfinished_work(stubs):
    stubs.check("pack", status=0)
    (stubs.path / "submission.zip").unlink()
    (stubs.path / "metrics.py").rename(stubs.path / "metrics (1).py")
    stubs.edit("cost.py", "def predict", "def predcit")
    output = stubs.check("pack")
    assert "no file metrics.py" in output and "defines no function predict" in output
    assert not (stubs.path / "submission.zip").exists()
    stubs.check("pack", "--force", status=0)
    assert (stubs.path / "submission.zip").exists()


@pytest.mark.parametrize("name", bundled_course().names)
def test_plots_say_what_they_need_and_then_are_drawn(name, released, copy_of):
    folder = copy_of(released(name))
    waiting = folder.check("plot").count("not drawn yet: it needs")
    folder.solve(bundled_course().assignment(name))
    folder.append("experiment.py", "import matplotlib.pyplot as plt\nplt.show()")
    folder.check("plot", status=0)
    pictures = list((folder.path / "plots").iterdir())
    assert len(pictures) == waiting >= 3
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in pictures)


def test_a_descent_that_overflows_is_drawn(solved):
    solved.edit("experiment.py", "start, alpha, 1000", "start, 50.0, 1000")
    assert "see plots/experiment.png" in solved.check("plot", "experiment", status=0)


def add_cell(folder, source, notebook="lab.ipynb"):
    lab = json.loads((folder.path / "lab.ipynb").read_bytes())
    lab["cells"].append({"cell_type": "code", "source": source})
    (folder.path / notebook).write_text(json.dumps(lab))


def test_answers_left_in_cells_are_noticed(stubs):
    add_cell(stubs, "def mae(a, b):\n    return abs(a - b).mean()")
    said = "You wrote mae in the cells of lab.ipynb, but not in metrics.py"
    assert said in stubs.check() and said in stubs.check("pack", status=0)
    stubs.append("metrics.py", "def mse(a, b):\n    return ((a - b) ** 2).mean()")
    output = stubs.check("pack")
    assert "will not look in the cells" in output and "Nothing was packed" in output
    stubs.append("metrics.py", "def mae(a, b):\n    return 1")
    assert "You wrote" not in stubs.check("pack", status=0)
    add_cell(stubs, "def predict(X, theta):\n    return X @ theta", "Untitled.ipynb")
    assert "predict in the cells of Untitled.ipynb" in stubs.check("pack")


def test_code_below_the_stubs_raise_is_pointed_out(stubs):
    assert "never runs" not in stubs.check()
    stubs.append("cost.py", "    # mine\n    return X.T @ (X @ theta - y) / len(y)")
    line = len((stubs.path / "cost.py").read_text().split("\n")) - 4
    said = f"The code below `raise NotImplementedError` (cost.py, line {line}) never runs"
    for command in (), ("hint", "gradient"), ("pack",):
        assert said in stubs.check(*command, status=0 if command else 1)
