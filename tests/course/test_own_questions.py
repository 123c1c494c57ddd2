"""An instructor's own questions: what cannot be judged is a staff error, in every command."""

import json
import subprocess
import sys
import textwrap

import pytest

from autograder.course import Course
from autograder.course.init import copy_course
from autograder.files import write_sources
from autograder.grading.grader import open_grader
from autograder.intake.submission import Submission
from autograder.platforms.gradescope.public import public_tests

IMPORTS = "import math\nimport numpy as np\n"


def one_question(root, body, shown, hidden=None, settings="", test=None):
    """A course whose only question is task.f(x). `shown` and `hidden` are its arguments."""
    body = textwrap.indent(body, "    ")
    test = test or f"student.task.f.check({hidden or shown})"
    files = {
        "solutions/course.toml": "seed = 918273645",
        "solutions/own/assignment.toml": (
            f'title = "Own"\n[questions]\n"task.f" = {{ points = 10{settings} }}'
        ),
        "solutions/own/task.py": (
            f"{IMPORTS}def f(x):\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION\n"
        ),
        "solutions/own/hidden/test_task.py": (
            f'{IMPORTS}import pytest\n@pytest.mark.points("task.f", 1)\n'
            f"def test_f(student, reference):\n    {test}\n"
        ),
        "assignments/own/checks.py": (
            f"{IMPORTS}from autograder.checking import Example, Question\n"
            f'QUESTIONS = [Question("task.f", "Own", [Example({shown})])]'
        ),
        "assignments/own/handout.md": "# Own\n",
    }
    write_sources(root, {name: text.encode() for name, text in files.items()})
    return Course(root).assignment("own")


def answer(body):
    return {"task.py": f"{IMPORTS}def f(x):\n{textwrap.indent(body, '    ')}\n".encode()}


def scores(assignment, *bodies):
    with open_grader(assignment) as grader:
        graded = [grader.grade(Submission("made-up", answer(body))) for body in bodies]
    assert [trace for result, trace in graded if result.status != "graded"] == []
    return [result.score for result, _ in graded]


@pytest.mark.parametrize(
    ("body", "shown", "hidden", "said"),
    [
        ("return np.maen(x)", "[1, 2]", None, "AttributeError"),
        ("return 1 / x", "2", "0", "ZeroDivisionError"),
        ("assert x < 5\nreturn x + 1", "2", "7", "AssertionError"),
        ("return object()", "2", None, "type object"),
        ("return [x] if x < 5 else [map(abs, [x])]", "2", "7", "type map"),
        ("return x(2)", "abs", None, "type builtin_function_or_method"),
        ("return sum(x)", "[1, 2]", "(n for n in [1, 2])", "type generator"),
        ("return x.sum()", "np.ones(2)", "np.ones(2 * 10**6)", "more than 8 MB"),
        ("return np.ones(x)", "2", "2 * 10**6", "more than 8 MB"),
        ("return x + 1", "2, raises=ValueError", None, "does not raise the declared"),
        ("x.sort()", "[2, 1]", None, "changes an argument and returns None"),
    ],
)
def test_what_cannot_be_judged(tmp_path, autograder, body, shown, hidden, said):
    one_question(tmp_path, body, shown, hidden)
    write_sources(tmp_path / "class" / "ada", answer("return x.crash"))
    autograder("stubs", cwd=tmp_path)
    for command in "verify", "release own --out week", "grade own class --out out":
        done = autograder(*command.split(), cwd=tmp_path, status=1)
        seen = done.stdout + done.stderr
        assert "task.f: " in seen and said in seen and "Traceback" not in seen
    result = json.loads((tmp_path / "out/results/ada.json").read_text())
    assert (result["status"], result["score"]) == ("staff-error", 0)
    assert not (tmp_path / "week").exists()


@pytest.mark.parametrize(
    ("right", "shown", "wrong"),
    [
        ("return set(x)", "[1, 2, 2]", "return {9, 8}"),
        ("return math.factorial(x)", "25", "return math.factorial(x) + 1"),
        ("return x[1] + x[2, 3]", "{1: 2, (2, 3): 4}", "return x['1']"),
        ("return x + (3,)", "(1, 2)", "return x + [3]"),
        ("return {'n': len(x)}", "'ab'", "return {'n': len(x), 'm': 0}"),
        ("return x * math.inf", "2", "return -x * math.inf"),
        ("return np.char.upper(x)", "np.array(['a', 'bc'])", "return np.char.lower(x)"),
        ("return x.dtype.name + 'x'", "np.ones(2, np.uint8)", "return 'int64x'"),
        ("return 1 / x", "0, raises=ZeroDivisionError", "return x.crash"),
    ],
)
def test_values_are_judged_alike_in_the_sandbox_and_on_a_laptop(
    tmp_path, autograder, right, shown, wrong
):
    assert scores(one_question(tmp_path, right, shown), right, wrong) == [10, 0]
    autograder("release", "own", "--out", "week", cwd=tmp_path)
    for body, status in (right, 0), (wrong, 1):
        write_sources(tmp_path / "week", answer(body))
        done = subprocess.run([sys.executable, "check.py"], cwd=tmp_path / "week")
        assert done.returncode == status


@pytest.mark.parametrize(
    ("raised", "right", "wrong"),
    [
        ("ValueError('no')", "return min([])", "return x.crash"),
        ("Exception('no')", "raise ValueError", "return x.crash"),
        ("type('Odd', (Exception,), {})", "raise type('Odd', (Exception,), {})", "raise KeyError"),
    ],
)
def test_the_references_own_raise_declares_an_exception(tmp_path, raised, right, wrong):
    assignment = one_question(tmp_path, f"if x:\n    raise {raised}\nreturn 1", "0", "1")
    assert scores(assignment, right, wrong, "return 1") == [10, 0, 0]


def test_only_an_overflow_in_the_reference_lets_nan_stand_for_inf(tmp_path):
    overflowing = one_question(tmp_path / "a", "return np.exp(x)", "np.array([1.0, 999])")
    infinite = one_question(tmp_path / "b", "return np.exp(x)", "np.array([1.0, np.inf])")
    assert scores(overflowing, "return [math.e, math.nan]") == [10]
    assert scores(infinite, "return [math.e, math.nan]") == [0]


def test_a_tests_own_assert_gets_a_list_where_the_reference_gives_one(tmp_path):
    test = "assert student.task.f([3, 1]) == reference.task.f([3, 1])"
    assignment = one_question(tmp_path, "return sorted(x)", "[2, 1]", test=test)
    assert scores(assignment, "return np.sort(x)", "return x") == [10, 0]


@pytest.mark.parametrize(("settings", "score"), [("", 7.5), (", may_change_arguments = true", 10)])
def test_working_in_place(tmp_path, settings, score):
    assignment = one_question(tmp_path, "return sorted(x)", "[2, 1]", settings=settings)
    assert scores(assignment, "x.sort()\nreturn x") == [score]


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_a_stand_in_works_in_place_too(tmp_path):
    one_question(tmp_path, "x.sort()\nreturn x", "[2, 1]", settings=", may_change_arguments = true")
    append(tmp_path / "solutions/own/assignment.toml", '\n"task.least" = { points = 5 }')
    least = "def least(x):\n    x = x + []\n    f(x)\n    return x[0]\n"
    append(tmp_path / "solutions/own/task.py", least)
    append(
        tmp_path / "assignments/own/checks.py",
        '\nQUESTIONS += [Question("task.least", "Own", [Example([2, 1])])]',
    )
    append(
        tmp_path / "solutions/own/hidden/test_task.py",
        '@pytest.mark.points("task.least", 1)\n'
        "def test_least(student): student.task.least.check([5, 3, 4])",
    )
    with open_grader(Course(tmp_path).assignment("own")) as grader:
        work = Submission("made-up", {"task.py": f"def f(x): return x\n{least}".encode()})
        assert [question.score for question in grader.grade(work).result.questions] == [0, 5]


def test_a_stray_settings_file_above_the_course(tmp_path):
    (tmp_path / "assignment.toml").write_text("stray")
    assert scores(one_question(tmp_path / "course", "return x + 1", "1"), "return 1 + x") == [10]


def test_a_new_question_in_a_bundled_module(tmp_path, autograder):
    copy_course(course := tmp_path / "course")
    secret = course / "solutions/linear_regression"
    append(secret / "assignment.toml", '"normal_eq.twice" = { points = 1 }')
    body = "    ### BEGIN SOLUTION\n    return 2 * n + 11\n    ### END SOLUTION\n"
    append(secret / "normal_eq.py", f"\n\ndef twice(n):\n{body}")
    append(
        secret / "hidden/test_normal_eq.py",
        '@points("normal_eq.twice", 1)\ndef test_twice(student): student.normal_eq.twice.check(4)',
    )
    append(
        course / "assignments/linear_regression/checks/normal_eq.py",
        'QUESTIONS += [Question("normal_eq.twice", "The normal equation", [Example(3)])]',
    )
    autograder("stubs", cwd=course)
    autograder("verify", "linear_regression", cwd=course)
    append(secret / "hidden/rules.py", "def violations(question, args): return args[0].T[:0]")
    done = autograder("verify", "linear_regression", cwd=course, status=1)
    assert "rules.py cannot take the inputs of normal_eq.twice" in done.stdout
    assert "Traceback" not in done.stdout + done.stderr


def test_gradescopes_public_tests_give_the_graders_verdict(tmp_path):
    copy_course(tmp_path / "course")
    settings = tmp_path / "course/solutions/linear_regression/assignment.toml"
    off = '"cost.predict" = { enabled = false,'
    settings.write_text(settings.read_text().replace('"cost.predict" = {', off))
    assignment = Course(tmp_path / "course").assignment("linear_regression")
    sources = assignment.reference_sources()
    sources["cost.py"] += b"def predict(X, theta): return X @ theta + 1"
    with open_grader(assignment) as grader:
        result = grader.grade(Submission("made-up", sources)).result
        public = public_tests(grader, Submission("made-up", sources))
    assert (result.score, result.max_score) == (97, 97)
    assert {test["status"] for test in public} == {"passed"}
    assert public[1]["output"] == "This is right once cost.predict is fixed."
