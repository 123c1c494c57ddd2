"""What a student sees, through the real commands in a released folder."""

import json
import shutil

import pytest

from autograder.course import bundled_course
from autograder.intake.submission import Submission

RATE = "choose_learning_rate(X_train, y_train, [0.3, 0.1, 0.03], 30)"


@pytest.mark.parametrize("name", bundled_course().names)
def test_stubs_get_a_calm_list_and_the_reference_passes(name, released, copy_of):
    assignment, folder = bundled_course().assignment(name), copy_of(released(name))
    output = folder.pytest()
    assert all(f"to do {question}" in output for question in assignment.graded)
    assert f"Next: write {next(iter(assignment.graded))}" in output
    assert "Error" not in output and "FAILED" not in output
    output = folder.solve(assignment).pytest(status=0)
    assert f"{len(assignment.graded)} passed" in output and "Hidden tests remain" in output


def test_a_probe_shows_before_and_after(solved):
    solved.edit("experiment.py", "fit_scaler(X[train_idx])", "fit_scaler(X)")
    output = solved.check("experiment")
    assert " before [" in output and " after [" in output and " expected " not in output


def test_a_wrong_answer_is_shown_and_its_callers_wait(solved):
    solved.append(
        "cost.py", "def mse_cost(X, y, t):\n print('θ', t)\n return np.mean((X @ t - y) ** 2)"
    )
    output = solved.pytest()
    assert "X = [[1, 2], [1, 3]] y = [1, 2] theta = [0, 1] expected 0.5 got 1" in output
    assert r"Your code printed: \u03b8 [0. 1.]" in output
    assert "to fix cost.mse_cost [wrong-normaliser]" in output
    assert "waiting experiment.run_experiment for cost.mse_cost" in output
    assert output.count("[wrong-normaliser]") == 2  # in the list, and in its one explanation
    alone = solved.pytest("experiment.py")
    assert "expected 0.5 got 1" in alone and "Next: fix cost.mse_cost" in alone


@pytest.mark.parametrize(
    ("pitfall", "edits"),
    [
        ("unscaled-features", [("mean, std))", "0 * mean, 1 + 0 * std))"), (RATE, "0.1")]),
        ("unscaled-features", [("mean, std))", "mean, 1 + 0 * std))"), (RATE, "1e-7")]),
        ("data-leakage", [("fit_scaler(X[train_idx])", "fit_scaler(X)")]),
        ("data-leakage", [("X[test_idx], mean, std", "X[test_idx], *fit_scaler(X[test_idx])")]),
        (
            "data-leakage",
            [("    mean, std =", "    train_idx = np.arange(len(y))\n    mean, std =")],
        ),
        ("exploding-learning-rate", [(RATE, "2.5")]),
    ],
)
def test_the_three_pitfalls_are_named_as_by_the_grader(pitfall, edits, solved, grader_for):
    for old, new in edits:
        solved.edit("experiment.py", old, new)
    grader = grader_for("linear_regression")
    sources = {n: (solved.path / n).read_bytes() for n in grader.assignment.reference_sources()}
    findings = grader.grade(Submission("made-up", sources)).result.findings
    message = next(finding.message for finding in findings if finding.pitfall == pitfall)
    assert f"[{pitfall}] {message}" in solved.check("experiment")


def test_what_the_grader_forgives_passes_here(solved):
    solved.append("my_tools.py", "def mean(a):\n return sum(a) / len(a)")
    solved.append(
        "metrics.py",
        """
import absent_library, my_tools
import matplotlib.pyplot as plt
from sklearn.metrics import mean_absolute_error
from tqdm import tqdm
def mae(a: absent_library.Series, b):
    print("Δ" * 5000)
    np.seterr(all="raise")
    return my_tools.mean([abs(error) for error in tqdm(a - b)])
print(mean_absolute_error([1], [2]))
plt.plot([1]); plt.show()
name = input("Name? ")
breakpoint()
open("no such file")
raise SystemExit
while True:
    pass
""",
    )
    path = solved.path / "cost.py"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    for name, encoding in ("normal_eq.py", "gbk"), ("experiment.py", "utf-16"):
        text = (solved.path / name).read_text(encoding="utf-8")
        (solved.path / name).write_text(f'{text}\nNOTE = "作业"\n', encoding=encoding)
    output = solved.pytest(status=0)
    assert "18 passed" in output and "was skipped (it hangs or ends the program)" in output


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("import sklearn.metrics as m; return m.mae(a, b)", "[forbidden-import] This answer calls"),
        ("import pytest; return pytest.approx(a)", "No module named 'pytest'"),
        ("return np.abs(a - c)", "in mae: return np.abs(a - c) Your code raised NameError"),
        ("a -= b; return np.abs(a).mean()", "[mutates-input] The call changed"),
        ("import os; os._exit(0)", "Remove the call to exit()"),
        ("breakpoint()", "Remove the input() or breakpoint() call"),
        ("return mae(a, b)", "RecursionError"),
        ("return (", "Python cannot read metrics.py"),
    ],
)
def test_what_the_grader_refuses_fails_here(body, told, solved):
    solved.append("metrics.py", f"def mae(a, b):\n    {body}")
    assert solved.check("metrics").count(told) == 1


def test_questions_that_call_each_other_do_not_both_wait(solved):
    solved.append("metrics.py", "def mse(a, b):\n return rmse(a, b) ** 2")
    solved.append("metrics.py", "def rmse(a, b):\n return mse(a, b) ** 0.5")
    assert "RecursionError" in solved.check("metrics")


def test_an_endless_loop_is_named_and_the_rest_is_checked(solved):
    solved.append("cost.py", "def gradient(X, y, theta):\n while True:\n  print(X)")
    output = solved.pytest()
    assert output.count("stopped after") == 1 and "in gradient" in output
    assert "13 passed" in output and "4 waiting" in output


def test_a_sleep_that_cannot_be_interrupted_is_named(solved):
    path = solved.path / "_checker" / "recording.json"
    recording = json.loads(path.read_text())
    recording["tasks"]["metrics.mae"]["terms"][
        "seconds"
    ] = -0.9  # with the spare second, a short wait
    path.write_text(json.dumps(recording))
    solved.append("metrics.py", "import time\ndef mae(a, b):\n time.sleep(30)")
    assert "metrics.mae does not finish" in solved.pytest("metrics.mae")


def test_a_value_that_was_not_recorded_is_neither_a_pass_nor_a_fault(solved):
    solved.edit("_checker/recording.json", "oracle.final_costs", "gone")
    output = solved.check("choose_learning_rate")
    assert "only the grader can judge it" in output and "to fix" not in output


@pytest.mark.parametrize(
    ("arguments", "count"),
    [(["cost.py"], 4), (["cost.py::gradient"], 1), (["metrics.mse"], 1), (["-k", "scaler"], 2)],
)
def test_a_part_can_be_checked(arguments, count, stubs):
    assert f"passed: 0 of {count}. Not checked this time: {18 - count}" in stubs.pytest(*arguments)


def test_a_missing_file_fails(solved):
    (solved.path / "normal_eq.py").unlink()
    assert "There is no file normal_eq.py" in solved.pytest()


def test_a_students_own_tests_keep_their_tracebacks(solved):
    solved.append("test_mine.py", "import cost\ndef test_it():\n assert cost.predict is None")
    output = solved.pytest("test_mine.py", "cost.py")
    assert "assert cost.predict is None" in output and "1 failed, 4 passed" in output


def test_pytest_above_two_assignments_says_to_go_into_one(stubs, released):
    stubs.path = stubs.path.parent
    shutil.copytree(released("regression_tree"), stubs.path / "trees")
    output = stubs.pytest(status=2)
    assert "Go into one" in output and "pluggy/" not in output


def test_a_syntax_error_costs_one_function_and_is_the_next_thing_to_fix(solved):
    solved.edit("cost.py", "import numpy as np", "%matplotlib inline\nimport numpy as np")
    solved.append("metrics.py", "def mae(a, b):\n    return a[“b”]")
    line = len((solved.path / "metrics.py").read_text(encoding="utf-8").splitlines())
    output = solved.pytest()
    assert "17 passed, 1 to fix" in output and "curly quote" in output
    assert f"Next: fix metrics.mae (metrics.py, line {line})" in output
    assert "Nothing was packed" in solved.check("pack")


def test_imports_mean_the_same_as_in_the_grader(solved):
    solved.append("statistics.py", "def gaps(a, b):\n import pandas\n return abs(a - b)")
    solved.append(
        "metrics.py", "import statistics\ndef mae(a, b): return statistics.gaps(a, b).mean()"
    )
    solved.edit("gradient_descent.py", "from cost import", "from .cost import")
    assert "18 passed" in solved.pytest(status=0)
