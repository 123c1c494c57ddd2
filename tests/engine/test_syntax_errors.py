"""A syntax error costs only the function that holds it, and nothing outside a function."""

import ast
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course import bundled_course
from autograder.intake.submission import Submission
from autograder.student.loader import Statement, statements

HEADER = "def mse(y_true, y_pred):\n"
BROKEN = {
    "curly quotes": (HEADER + "    name = “mse”\n    return 1", 2, "curly quote “"),
    "full-width comma": (HEADER + "    return f(y_true，y_pred)", 2, "full-width comma"),
    "invisible space": (HEADER + "    return\u00a0y_true", 2, "invisible character"),
    "colon": (HEADER + "    if len(y_true)\n        return 1", 2, "A colon is missing"),
    "colon of the def": (HEADER[:-2] + "\n    return 1", 1, "A colon is missing"),
    "open bracket": (HEADER + "    a = np.mean((y_true\n    return a", 2, "never closed"),
    "extra bracket": (HEADER + "    return np.mean(y_true))", 2, "closes nothing"),
    "tab": (HEADER + "    a = 1\n\treturn a", 3, "with a tab"),
    "indent": (HEADER + "    a = 1\n      return a", 3, "indented further"),
    "dedent": (HEADER + "    a = 1\n  return a", 3, "matches no line above"),
    "return at the margin": (HEADER + "    a = 1\nreturn a", 3, "so mse ends above it"),
    "line at the margin": (HEADER + "    a = 1\nb = 2\n    return a", 3, "so mse ends above it"),
    "no body": (HEADER, 2, "must be indented"),
    "docstring": (HEADER + '    """The mean.\n    return 1', 2, "never ends"),
    "Python 2": (HEADER + "    print 'a'\n    return 1", 2, "print needs brackets"),
    "indented def": (" " + HEADER + "    return 1", 1, "indented further"),
    "capital Def": ("D" + HEADER[1:] + "    return 1", 1, "Python 3."),
    "no def": (HEADER[4:] + "    return 1", 1, "Python 3."),
    "break": (HEADER + "    break", 2, "outside loop"),
}


def graded(grader, metrics):
    sources = grader.assignment.reference_sources() | {"metrics.py": metrics.encode()}
    return grader.grade(Submission("made-up", sources)).result


@pytest.fixture(scope="module")
def parts():
    """The reference's metrics.py, above and below its first function."""
    text = (bundled_course().assignment("linear_regression").secret / "metrics.py").read_text()
    return text[: text.index("def mse")], text[text.index("def rmse") :]


@pytest.mark.parametrize(("code", "line", "said"), BROKEN.values(), ids=BROKEN)
def test_it_costs_one_function_and_is_explained(grader_for, parts, code, line, said):
    above, below = parts
    result = graded(grader_for("linear_regression"), f"{above}{code}\n\n\n{below}")
    (finding,) = result.findings
    assert (result.score, finding.question, result.notes) == (97, "metrics.mse", [])
    assert said in finding.message
    marked = finding.evidence.frames[-1].line - above.count("\n")
    assert marked == line or code == HEADER


@pytest.mark.parametrize(
    "leftover",
    [
        "%matplotlib inline\n!pip install numpy",
        "Sure! Here's the code (with a fix):\n```python",
        "```\nThis returns the mean.\n  1. It squares the errors",
        "print 'done'\nfor i in xrange(3):\n    print i",
        '"""\ndef mae(a, b):\n    return 0\n"""\n%time 1',
        "TABLE = [\n1,\n2,\n]\n%time 1\nassert TABLE",
        "return 3",
        "mae(y_true, y_pred):",
        "<<<<<<< HEAD\n=======\n>>>>>>> main",
        "  hope this helps",
        "def unused(:\n    pass",
        "x = (" * 300,
    ],
    ids=lambda text: text[:20],
)
def test_outside_a_question_it_costs_nothing(grade, leftover):
    marked = grade(metrics=f"#\n{leftover}")
    assert marked.lost == {}
    assert marked.result.notes and not any("NameError" in note for note in marked.result.notes)


@pytest.mark.parametrize(
    "line",
    [
        " import numpy as np",
        "import numpy as np；",
        ">>> import numpy as np",
        "try:\n    !pip install numpy\n    import numpy as np\nexcept:\n    pass",
    ],
)
def test_an_import_in_a_broken_line_still_counts(grader_for, parts, line):
    right = HEADER + "    return np.mean((y_true - y_pred) ** 2)\n"
    assert graded(grader_for("linear_regression"), f"{line}\n{right}{parts[1]}").score == 100


def test_in_a_private_helper_it_costs_the_questions_that_call_it(grade):
    marked = grade(
        tools="def size(a):\n    return “a”\ndef same(a):\n    return a",
        metrics="import tools\ndef mae(a, b): return abs(a - b).sum() / tools.size(a)",
        cost="import tools\ndef predict(X, theta): return tools.same(X @ theta)",
    )
    assert marked.lost == {"metrics.mae": 0}
    assert "tools.py, line 3, so size cannot run" in marked.messages


def test_a_newer_pythons_f_strings_are_read(grade):
    code = r"""
    def mae(a, b):
        r = {"a": abs(a - b).mean()}
        print(f"{{{"\n".join(["x"])}}} {r["a"]:.2f}")
        return float(f"{r["a"]}")
    """
    assert grade(metrics=textwrap.dedent(code)).lost == {}


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6), st.sampled_from(['"""', *"“([)'\t，:"]))
def test_a_stray_character_in_one_function_leaves_the_others(place, stray):
    text = (bundled_course().assignment("regression_tree").secret / "tree.py").read_text()
    functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    lines = text.split("\n")
    damaged = functions[place % len(functions)]
    number = damaged.lineno - 1 + place % (damaged.end_lineno - damaged.lineno + 1)
    column = place % (len(lines[number]) + 1)
    lines[number] = lines[number][:column] + stray + lines[number][column:]
    pieces = statements("\n".join(lines), "tree.py")
    read = {piece.node.lineno for piece in pieces if isinstance(piece, Statement)}
    blamed = {piece.function for piece in pieces if not isinstance(piece, Statement)}
    others = [function for function in functions if function is not damaged]
    assert all(function.lineno in read and function.name not in blamed for function in others)
