"""The marks do not depend on load, jobs, the kind of sandbox or a full disk."""

import json
import os
import textwrap

import pytest
from test_confinement import needs_root, without_landlock

from autograder.course import bundled_course
from autograder.files import write_sources
from autograder.grading.classroom import grade_class
from autograder.grading.grader import open_grader
from autograder.intake.submission import Submission

LINEAR = bundled_course().assignment("linear_regression")
SWEEP = """
def best_threshold(x, y, min_samples_leaf=1, right=best_threshold):
    order = np.argsort(x)
    xs, ys, seen, total = x[order], y[order], [], 0.0
    table = {{"ys": ys, "listed": list(ys)}}
    for k in range(1, len(ys)):
        seen.append(ys[k - 1])
        {}
    return right(x, y, min_samples_leaf)
"""


@pytest.mark.parametrize(
    "step",
    [
        "total = ys[:k].sum()",
        "total = np.dot(ys[k:], ys[k:])",
        "total = ys[k:] @ ys[k:]",
        "total = sum(seen)",
        "left = y[x <= xs[k]]",
        "left = table['listed'][:k]",
        "total = sse(ys[:k])",
        "seen.sort()",
        "known = xs[k] in seen",
        "for value in seen: total += value",
    ],
)
@pytest.mark.parametrize("helper", ["", "def sse(y): return y.var()"])
def test_a_quadratic_search_is_found_by_counting(grade, step, helper):
    marked = grade("regression_tree", split_search=helper + SWEEP.format(step))
    assert marked.lost["split_search.best_threshold"] == 18
    assert ("split_search.best_threshold", "quadratic-search") in marked.named


@pytest.mark.parametrize(
    "step",
    [
        "total += table['ys'][k] + table['listed'][k]",
        "total += len(ys[:k]) + np.searchsorted(xs, xs[k]) + np.asarray(ys).size",
        "print(ys[:k], ys[:k].mean(), sse(ys[k:]), f'{ys[k:]}')",
        "total = max(total, ys[k : k + 2].sum())",
    ],
)
def test_a_linear_sweep_passes_whatever_it_prints(grade, step):
    assert grade("regression_tree", split_search=SWEEP.format(step)).lost == {}


def with_mae(name, body):
    sources = LINEAR.reference_sources()
    body = textwrap.indent(f"{body}\nreturn np.abs(a - b).mean()", "    ")
    sources["metrics.py"] += f"import os, time\ndef mae(a, b):\n{body}".encode()
    return Submission(name, sources)


def test_the_time_limit_gives_the_same_marks_with_any_number_of_jobs():
    work = "end = time.process_time() + {} * (len(a) == 150)\nwhile time.process_time() < end: pass"
    submissions = [with_mae(str(seconds), work.format(seconds)) for seconds in (1.0, 1.8, 9)]
    with open_grader(LINEAR) as grader:
        results = {result.student: result for result, _ in grade_class(grader, submissions, 3)}
    assert results["1.0"].score == 100
    assert results["1.8"].score == results["9"].score < 100
    assert "stopped after 1 s" in results["1.8"].findings[0].message


def test_a_timeout_states_the_handouts_limit(grade):
    assert "after 1 s" in grade(metrics="def mae(a, b):\n for _ in range(10**9): pass").messages


def test_an_unseeded_generator_of_pythons_own_is_the_same_every_time(grade):
    code = "import random\ndef mae(a, b): return random.Random().random()"
    assert grade(metrics=code).result == grade(metrics=code).result


def test_a_full_disk_is_a_staff_error(monkeypatch):
    with open_grader(LINEAR) as grader:
        full = list(os.statvfs(grader.sandbox.home))
        full[3:5] = 0, 0
        with monkeypatch.context() as patch:
            patch.setattr(os, "statvfs", lambda path: os.statvfs_result(full))
            result, trace = grader.grade(with_mae("ada", ""))
        assert (result.status, result.findings) == ("staff-error", [])
        assert "is full" in trace
        assert grader.grade(with_mae("ada", "")).result.score == 100


@needs_root
@pytest.mark.parametrize("denied", ["", "mknod mknodat"])
def test_the_chroot_gives_the_same_marks(tmp_path, denied):
    body = "print(a, file=open(os.devnull, 'w'))\nos.close(os.open('/dev/null', os.O_WRONLY))"
    write_sources(tmp_path / "ada", with_mae("ada", body).sources)
    command = "-m", "autograder", "grade", "linear_regression", tmp_path / "ada", "--out"
    without_landlock(*command, tmp_path / "out", also=denied)
    assert json.loads((tmp_path / "out/results/ada.json").read_text())["score"] == 100


@needs_root
def test_a_kernel_with_an_unusual_name_gets_the_chroot(tmp_path):
    code = "import platform; platform.release = lambda: '6.1.123+'\n"
    code += "import os, sys; os.chdir(sys.argv[1])\n"
    code += "from autograder.sandbox.confine import Confinement; print(Confinement().method)"
    (tmp_path / "root" / "scratch").mkdir(parents=True)
    done = without_landlock("-c", code, tmp_path / "root" / "scratch")
    assert done.stdout == "chroot\n", done.stderr
