import ast
import base64
import itertools
import json
import re
import runpy
import zipfile

import numpy as np
import pytest

from autograder.checking.values import decode
from autograder.course import bundled_course
from autograder.course.answer_key import AnswerKey
from autograder.errors import UserError
from autograder.release.folder import check_release, write_release
from autograder.release.handout import Handout
from autograder.release.leaks import find_leaks
from autograder.release.record import record

BUNDLED = [bundled_course().assignment(name) for name in bundled_course().names]
each_assignment = pytest.mark.parametrize("assignment", BUNDLED, ids=lambda a: a.name)


def test_an_instructors_small_assignment(small, autograder, copy_of, tmp_path):
    out = tmp_path / "week 1.2"
    autograder("release", "stats", "--course", small.root, "--out", out)
    with zipfile.ZipFile(tmp_path / "week 1.2.zip") as archive:
        archive.extractall(tmp_path / "unzipped")
    folder = copy_of(tmp_path / "unzipped" / "stats")
    handout = (folder.path / "handout.md").read_text(encoding="utf-8")
    assert "{{ x }} costs $5" in handout and "check.py plot" not in handout
    assert "| 1 | `stats.mean` | 7.5 |" in handout and "this time: `stats.total`" in handout
    assert "| Total | 7.5 |" in handout and "written question" not in handout
    assert "For `stats.mean`, that is `1e-09 + 0.01 * |expected|`" in handout
    assert "<title>Averages &lt;b&gt;" in (folder.path / "handout.html").read_text(encoding="utf-8")
    assert "1 to do" in folder.pytest()
    assert "has no plots" in folder.check("plot", status=2)
    assert 'Read "Averages"' in folder.check("hint", status=0)
    folder.append("stats.py", "def mean(v):\n return total(v) / len(v)")
    assert "Next: write stats.total (stats.py, line 2). It is not graded" in folder.check()
    folder.append("stats.py", "def mean(v):\n return 1.005 * v.mean()")
    assert "the code's 7.5 points" in folder.check(status=0)


def test_the_total_includes_the_labs_written_questions(small):
    (small.public / "lab.md").write_text("```written a 2\nWhy?\n```\n```written b 1.5\nHow?\n```\n")
    handout = Handout(AnswerKey(small)).markdown
    assert "| 2 written questions, marked by the staff | 3.5 |" in handout
    assert "| All functions | 7.5 |" in handout and "| Total | 11 |" in handout


def test_the_handouts_toy_tree_is_the_only_right_one():
    assignment = bundled_course().assignment("regression_tree")
    handout = (assignment.public / "handout.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| \**(?:Area|Age|Price)\** \|([\d |]+)\|$", handout, re.MULTILINE)
    houses = np.array([row.split("|") for row in rows], float).T
    reference = AnswerKey(assignment).reference

    def check(houses, levels):
        def error(left):
            return sum(reference("split_search.sse", houses[side, 2]) for side in (left, ~left))

        cuts = [
            (error(column < high), f"{name} ≤ {(low + high) / 2:g}?", column < high)
            for name, column in zip(("area", "age"), houses.T, strict=False)
            for low, high in itertools.pairwise(np.unique(column))
        ]
        (best, question, left), (second, *_), *_ = sorted(cuts, key=lambda cut: cut[0])
        assert best < second - 1
        prices = houses[:, 2]
        node = f"{len(prices)} rows, mean {prices.mean():g}, SSE {prices.var() * len(prices):g}"
        assert f"{question} {node}" in " ".join(handout.split())
        for side in (left, ~left) if levels > 1 else ():
            check(houses[side], levels - 1)

    check(houses, 2)


LOOP = "result = 0.0\nfor value in values:\n    result = result + float(value)\nreturn result\n"


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("handout.md", f"```\n{LOOP}```", "the code of total"),
        ("notes.txt", LOOP.replace("+", "-"), "the code of total"),
        ("old.py", re.sub("(?m)^", "# ", LOOP), "the code of total"),
        ("a.ipynb", json.dumps({"cells": [{"source": LOOP.splitlines(True)}]}), "code of total"),
        ("data/x.txt", "return total(values)/len(values)", "the code of mean"),
        ("x.py", "student.stats.mean.check(rng.normal(size=9) + 314.15926)", "test_mean in hidden"),
        ("data/x.csv", "seed,918273645", "secret seed"),
        ("stats.pyc", "\0", "compiled"),
        ("checks.py", "import stats", "imports stats"),
        ("handout.md", "<!-- task stats.median -->", "does not list"),
    ],
)
def test_a_secret_or_a_fault_stops_the_release(name, text, told, small, tmp_path):
    (small.public / name).parent.mkdir(exist_ok=True)
    with (small.public / name).open("a") as file:
        file.write(f"\n{text}\n")
    with pytest.raises(UserError, match=told):
        write_release(small, tmp_path / "out", tmp_path / "out.zip")
    assert not list(tmp_path.glob("out*"))


def test_a_copy_of_hidden_data_stops_the_release(small):
    for folder in small.hidden, small.public:
        (folder / "table.npy").write_bytes(b"\0\1\2")
    with pytest.raises(UserError, match="table.npy is a copy of"):
        check_release(small)


def test_a_solution_outside_its_fences_stops_the_release(small):
    path = small.secret / "stats.py"
    path.write_text(
        path.read_text().replace("def mean(values):", "def mean(values):\n    return 1")
    )
    with pytest.raises(UserError, match="stubs should fail"):
        check_release(small)


@each_assignment
def test_any_secret_file_would_be_found(assignment, tmp_path):
    secrets = [*assignment.secret.glob("*.*"), *assignment.secret.glob("*/*.py")]
    secrets = [p for p in secrets if p.suffix == ".md" or "def " in p.read_text(encoding="utf-8")]
    for number, path in enumerate(secrets):
        (tmp_path / f"{number}.txt").write_bytes(path.read_bytes())
    leaking = {int(leak.partition(".")[0]) for leak in find_leaks(assignment, tmp_path)}
    assert [path.name for number, path in enumerate(secrets) if number not in leaking] == []


def test_the_recording_holds_nothing_else_that_the_key_has_answered(small):
    key = AnswerKey(small)
    key.reference("stats.mean", np.array([123456.0]))
    recorded = record(key, {}, {}).evaluations.values()
    assert sorted(decode(base64.b64decode(text))[0] for text in recorded) == [1.5, 3.0, 5.0, 15.0]


def test_only_an_untouched_release_is_replaced(small, tmp_path):
    out, archive = tmp_path / "out", tmp_path / "out.zip"
    (small.public / "old.txt").write_text("dropped later")
    write_release(small, out, archive)
    (small.public / "old.txt").unlink()
    write_release(small, out, archive)
    assert not (out / "old.txt").exists()
    archive.write_text("someone's")
    with pytest.raises(UserError, match="not an earlier release"):
        write_release(small, out, archive)
    (out / "stats.py").write_text("someone's work")
    with pytest.raises(UserError, match="stats.py is not as"):
        write_release(small, out)
    assert (out / "stats.py").read_text() == "someone's work"
    with pytest.raises(UserError, match="course's own files"):
        write_release(small, small.public / "out")


def test_a_missing_heading_is_reported(small):
    (small.public / "handout.md").write_text("# Means")
    assert '"Averages"' in check_release(small)[0]


@each_assignment
def test_the_handout_has_every_topic_task_hint_and_figure(assignment):
    handout = Handout(AnswerKey(assignment))
    assert handout.missing_topics() == []
    assert list(handout.hints) == list(assignment.questions)
    tasks = re.findall(r"\*\*Task \d+: `(\S+)`, (\d+) points", handout.markdown)
    assert tasks == [(name, f"{q.points:g}") for name, q in assignment.questions.items()]
    shown = map(
        base64.b64decode, re.findall(r'<img src="data:image/png;base64,(\S+)"', handout.page())
    )
    assert sorted(shown) == sorted(p.read_bytes() for p in assignment.public.glob("figures/*.png"))


@each_assignment
def test_topics_of_hints_made_inside_checks_are_headings_too(assignment):
    headings = Handout(AnswerKey(assignment)).headings
    for path in assignment.public.glob("checks/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "Hint":
                topics = [*node.args[2:], *(k.value for k in node.keywords if k.arg == "topic")]
                assert all(t.value in headings for t in topics if isinstance(t, ast.Constant)), path


def test_the_released_houses_are_the_generators(released):
    houses = runpy.run_path(str(bundled_course().root / "datasets" / "houses.py"))
    for name in "one_feature", "three_features":
        path = released("linear_regression") / "data" / f"{name}.csv"
        table = np.loadtxt(path, delimiter=",", skiprows=1)
        assert np.allclose(table, np.column_stack(houses[name]()), rtol=1e-7)


def test_the_handouts_comparison_with_scikit_learn_runs(solved):
    handout = (solved.path / "handout.md").read_text(encoding="utf-8")
    solved.append("compare.py", re.search(r"```python\n(import .*?)```", handout, re.DOTALL)[1])
    printed = list(map(float, solved.python("compare.py", status=0).split()))
    assert printed == pytest.approx([5.7345, 0.97148, 0], abs=1e-4)
