"""Whatever a submission does to its own process costs only the questions that it touches."""

import pytest

from autograder.intake.submission import Submission

# Each ends by itself, in case the guard does not end it.
RUNAWAYS = {
    "loop": ("for _ in range(10**9): pass", "stopped after"),
    "stubborn loop": (
        "for _ in range(5):\n  try:\n   for _ in range(10**8): pass\n  except BaseException: pass",
        "stopped after",
    ),
    "sleep": ("import time; time.sleep(20)", "stopped after"),
    "endless print": ("for _ in range(10**8): print('x' * 100)", "stopped after"),
    "sys.exit": ("import sys; sys.exit(0)", "Remove the call to exit()"),
    "os._exit": ("import os; os._exit(0)", "ended the whole program"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "Python itself crashed"),
    "memory": ("hog = [np.empty(2**24) for _ in range(20)]", "512 MB of memory"),
    "input": ("input()", "Nobody is at the keyboard"),
    "breakpoint": ("breakpoint()", "Nobody is at the keyboard"),
    "recursion": ("return mae(y_true, y_pred)", "The calls never end"),
    "huge answer": ("return np.zeros(2 * 10**6)", "far more data"),
    "huge exception": ("raise ValueError('x' * 10**7)", "(cut)"),
    "closed channel": ("import os; os.closerange(3, 32)", "ended the whole program"),
    "noise on the channel": (
        "import os\n for fd in range(3, 32):\n  try: os.write(fd, b'\\xff' * 64)\n"
        "  except OSError: pass",
        "file descriptor",
    ),
    "many files": ("[open(f'f{i}', 'w').close() for i in range(600)]", "too much to files"),
    "large file": ("open('f', 'wb').write(bytes(20 * 2**20))", "File too large"),
}


@pytest.mark.parametrize(("body", "said"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_runaway_function(grade, body, said):
    marked = grade(metrics=f"def mae(y_true, y_pred):\n {body}")
    assert marked.lost == {"metrics.mae": 0}
    assert said in marked.messages
    assert len(marked.messages) < 3000


def test_a_hanging_helper_costs_its_callers_nothing(grade):
    marked = grade(cost="def gradient(X, y, theta):\n for _ in range(10**9): pass")
    assert marked.lost == {"cost.gradient": 0}


@pytest.mark.parametrize(
    "script",
    [
        "print(mse(np.ones(2), np.zeros(2)))",
        "table = np.loadtxt('houses.csv')\nprint(table.shape)",
        "import matplotlib.pyplot as plt\nfig, ax = plt.subplots()\nax.plot([1])\nplt.show()",
        "import pandas, math\ndef mae(a: pandas.Series, b): return math.fsum(abs(a - b)) / len(a)",
        "from sklearn.metrics import r2_score\nprint(r2_score([1, 2], [1, 2]))",
        "name = input('Name? ')",
        "raise SystemExit",
        "import os\nos._exit(3)",
        "for _ in range(10**9): pass",
    ],
)
def test_leftover_script_code_is_free(grade, script):
    marked = grade(metrics=script)
    assert (marked.lost, marked.named) == ({}, [])


def test_a_skipped_statement_is_noted_with_its_line(grade):
    (note,) = grade(helper="x = 1\nopen('absent.csv')", cost="import helper").result.notes
    assert "helper.py, line 3" in note
    assert "FileNotFoundError" in note


def test_prints_warnings_files_and_threads_are_free(grade):
    marked = grade(
        metrics="""
        import concurrent.futures, os, sys, tempfile, warnings
        from tqdm import tqdm
        def mae(a, b):
            print("x" * 10**7, file=sys.stderr)
            warnings.warn("careful", RuntimeWarning)
            np.seterr(all="raise")
            np.random.seed(1)
            import matplotlib.pyplot as plt
            figure, (left, middle, right) = plt.subplots(1, 3)
            middle.plot(a, b)
            np.savetxt(os.path.join(tempfile.mkdtemp(), "log.txt"), a)
            with concurrent.futures.ThreadPoolExecutor(2) as pool:
                return sum(pool.map(abs, tqdm(a - b))) / len(a)
        """
    )
    assert marked.lost == {}


def test_missing_file_missing_function_and_syntax_error(grade):
    marked = grade(normal_eq=None, metrics="def rmse(:")
    assert marked.lost == {"metrics.rmse": 0, "normal_eq.ridge": 0, "normal_eq.normal_equation": 0}
    assert "There is no file normal_eq.py" in marked.messages
    assert "Python cannot read metrics.py" in marked.messages
    assert marked.result.max_score == 100


def test_a_misspelt_function_is_named(grader_for):
    grader = grader_for("linear_regression")
    sources = grader.assignment.reference_sources()
    sources["metrics.py"] = sources["metrics.py"].replace(b"def mae", b"def MAE")
    (finding,) = grader.grade(Submission("made-up", sources)).result.findings
    assert "metrics.py defines no function mae" in finding.message
