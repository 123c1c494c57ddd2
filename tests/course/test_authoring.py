"""An instructor's own course: init, settings, verify, and the guide's third assignment."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.course import Course, bundled_course
from autograder.course.init import copy_course
from autograder.course.stubs import make_stubs
from autograder.errors import UserError
from autograder.files import write_sources
from autograder.grading.grader import open_grader
from autograder.intake.submission import Submission

GUIDE = Path(__file__).parents[2] / "instructor_guide.md"
QUESTION = "averages.weighted_mean"
PLAIN_MEAN = {"averages.py": b"def weighted_mean(values, weights): return values.mean()"}


def guide_files():
    section = GUIDE.read_text(encoding="utf-8").split("## Add an assignment")[1].split("\n## ")[0]
    return dict(re.findall(r"`(\w+/averages/\S+)`[^\n]*\n+```\w+\n(.*?)```", section, re.S))


@pytest.fixture
def course(tmp_path):
    copy_course(tmp_path / "course")
    write_sources(tmp_path / "course", {k: v.encode() for k, v in guide_files().items()})
    return tmp_path / "course"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_guides_third_assignment(course, autograder):
    assert sum(len(text.splitlines()) for text in guide_files().values()) < 60
    autograder("stubs", cwd=course)
    assert "FAIL" not in autograder("verify", "averages", cwd=course).stdout
    write_sources(course / "class" / "ada", PLAIN_MEAN)
    write_sources(course / "class" / "bao", {"averages.py": b"def weighted_mean(v, w): pass"})
    autograder("grade", "averages", "class", "--out", "out", cwd=course)
    ada, bao = (json.loads((course / f"out/results/{n}.json").read_text()) for n in ("ada", "bao"))
    assert (ada["score"], ada["max_score"]) == (0, 10)
    assert "The weights play no part" in ada["findings"][0]["message"]
    assert bao["findings"][0]["pitfall"] == "missing-return"


def test_init_draws_a_seed_and_overwrites_nothing(course, autograder, tmp_path):
    autograder("init", tmp_path / "other")
    roots = course, tmp_path / "other", bundled_course().root
    assert len({Course(root).assignment("regression_tree").seed for root in roots}) == 3
    assert "is not empty" in autograder("init", course, status=1).stderr


@pytest.mark.parametrize("name", bundled_course().names)
def test_the_bundled_assignments_are_sound(autograder, name):
    assert autograder("verify", name, "--seeds", 3).stdout.count("  ok ") == 16


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("averages.py", "Return the sum", "Give the sum", "is out of date"),
        ("mistakes.py", "values.mean()", "values @ weights / weights.sum()", "keeps full marks"),
        ("mistakes.py", "values.mean()", "values.mena()", "it is named [None]"),
        ("hidden/test_averages.py", "approx(right)", "approx(right + 1)", "is broken"),
        ("hidden/test_averages.py", "assert student", "assert True or student", "The stub of"),
    ],
)
def test_verify_finds(course, autograder, file, old, new, said):
    autograder("stubs", cwd=course)
    edit(course / "solutions/averages" / file, old, new)
    assert said in autograder("verify", "averages", cwd=course, status=1).stdout


def test_verify_finds_data_that_breaks_a_rule(course, autograder):
    edit(
        course / "solutions/linear_regression/hidden/test_preprocessing.py", "= 2.5, 0", "= 0.1, 0"
    )
    seen = autograder("verify", "linear_regression", cwd=course, status=1).stdout
    assert "0.1 is not exactly representable" in seen


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("points = 10", "pionts = 10", "pionts"),
        ("points = 10", 'points = "ten"', "points"),
        ("points = 10", "points = -1", "points"),
        ("points = 10", "points = nan", "points"),
        ("points = 10", 'points = 10, may_call = ["a.b"]', "may_call"),
        ("points = 10", "points = 10, enabled = false", "switched on"),
        ('"averages.weighted_mean"', "averages.weighted_mean", "with the quotes"),
        ("[questions]", "[limits]\nseconds = 0\n[questions]", "limits.seconds"),
        ("[questions]", "[tolerance]\nrtol = 0.1\n[questions]", "rtol"),
        ("[questions]", "[questions", "line 3"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(course, old, new, said):
    edit(course / "solutions/averages/assignment.toml", old, new)
    with pytest.raises(UserError, match="assignment.toml") as refusal:
        Course(course).assignment("averages")
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("### END SOLUTION", ""),
        ("### BEGIN SOLUTION", "### BEGIN SOLUTON"),
        ("### BEGIN SOLUTION", "# begin solution"),
        ("### BEGIN SOLUTION", "### BEGIN SOLUTION\n    ### BEGIN SOLUTION"),
        (" SOLUTION", ""),
    ],
)
def test_bad_fences_are_refused(course, old, new):
    edit(course / "solutions/averages/averages.py", old, new)
    with pytest.raises(UserError, match="averages.py"):
        make_stubs(Course(course).assignment("averages"))


def graded(course, name, sources=None):
    assignment = Course(course).assignment(name)
    with open_grader(assignment) as grader:
        return grader.grade(Submission("ada", assignment.reference_sources() | (sources or {})))


def test_settings_take_effect(course):
    settings = course / "solutions/linear_regression/assignment.toml"
    edit(settings, '.mse" = { points = 3', '.mse" = { points = 3, enabled = false')
    edit(settings, '.mae" = { points = 2', '.mae" = { points = 7, tolerance = { relative = 0.02 }')
    metrics = (course / "solutions/linear_regression/metrics.py").read_bytes()
    metrics += b"def mse(a, b): raise NotImplementedError\n"
    metrics += b"def mae(a, b): return 1.01 * np.abs(a - b).mean()"
    result, _ = graded(course, "linear_regression", {"metrics.py": metrics})
    assert (result.score, result.max_score, len(result.questions)) == (102, 102, 17)
    assert not result.findings


def add_tests(course, code):
    with (course / "solutions/averages/hidden/test_averages.py").open("a") as file:
        file.write(code.replace("POINTS(", f"@pytest.mark.points({QUESTION!r}, "))


def test_tenths_add_up_exactly_and_a_case_may_be_worth_nothing(course):
    add_tests(
        course, "POINTS(0.1)\n@pytest.mark.parametrize('n', range(10))\ndef test_a(n): pass\n"
    )
    add_tests(course, "POINTS(0)\ndef test_b(): pass\n")
    assert graded(course, "averages").result.score == 10


@pytest.mark.parametrize("weight", ["-1", "float('nan')", "'many'", "False"])
def test_a_weight_that_is_no_number_of_points_is_refused(course, weight):
    add_tests(course, f"POINTS({weight})\ndef test_a(): pass\n")
    with pytest.raises(UserError, match="test_a"):
        graded(course, "averages")


@pytest.mark.parametrize(
    "test",
    [
        "@pytest.fixture\ndef table(): raise OSError('gone')\nPOINTS(1)\ndef test_a(table): pass\n",
        "POINTS(1)\ndef test_a(): undefined\n",
        "POINTS(1)\ndef test_a(): pytest.skip()\n",
    ],
)
def test_a_broken_test_is_a_staff_error_and_costs_nothing(course, test):
    add_tests(course, test)
    result, trace = graded(course, "averages")
    assert (result.status, result.score, result.max_score) == ("staff-error", 10, 10)
    assert [case.outcome for case in result.questions[0].cases] == ["passed", "staff-error"]
    assert "STAFF ERROR" in trace


def test_hidden_source_values_and_parameters_reach_only_staff(course):
    add_tests(
        course,
        "import numpy as np\nPOINTS(1)\n@pytest.mark.parametrize('tag', ['CANARY'])\n"
        "def test_canary(student, tag):\n"
        "    assert student.averages.weighted_mean(np.full(9, 4242.0), np.ones(9)) == 4242, tag\n",
    )
    source = b"def weighted_mean(v, w): print(v); return v @ w / w.sum() + (len(v) == 9)"
    result, trace = graded(course, "averages", {"averages.py": source})
    assert result.score == 5
    assert not re.search("canary|424", repr(result.findings) + repr(result.questions), re.I)
    assert "CANARY" in trace


def test_a_test_that_trips_over_a_students_value_is_no_staff_error(course):
    add_tests(
        course,
        "POINTS(1)\ndef test_a(student, rng):\n"
        "    assert student.averages.weighted_mean(rng.random(3), rng.random(3)) + 1 > 0\n"
        "POINTS(1)\ndef test_b(student, rng):\n"
        "    with pytest.raises(ValueError):\n"
        "        student.averages.weighted_mean(rng.random(3), rng.random(4))\n",
    )
    result, _ = graded(course, "averages", {"averages.py": b"def weighted_mean(v, w): v @ w"})
    assert result.status == "graded"
    assert [case.outcome for case in result.questions[0].cases] == ["failed", "failed", "passed"]


@pytest.mark.parametrize("name", bundled_course().names)
def test_hidden_suites_run_under_plain_pytest(course, name):
    submission = shutil.copytree(course / "solutions" / name, course / "ada")
    (submission / "conftest.py").write_text("raise SystemExit")

    def run():
        command = [sys.executable, "-m", "pytest", "-q", f"solutions/{name}"]
        environment = os.environ | {"SUBMISSION": "ada"}
        return subprocess.run(command, cwd=course, env=environment, capture_output=True, text=True)

    assert (done := run()).returncode == 0, done.stdout
    shutil.copy(course / "assignments" / name / "experiment.py", submission)
    assert re.search(r"\b5 failed, \d+ passed", run().stdout)
