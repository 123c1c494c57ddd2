"""Runs the unpacked zip in a folder laid out as Gradescope's specification says."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from autograder.intake.submission import Submission

WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for number in 444, 445, 446:  # the three Landlock calls, on every architecture
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), number)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
as_root = pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() != 0, reason="the fallback needs root"
)
both_ways = pytest.mark.parametrize("method", ["landlock", pytest.param("chroot", marks=as_root)])


@pytest.fixture(scope="module")
def archive(autograder, tmp_path_factory):
    out = tmp_path_factory.mktemp("zip")
    autograder("package", "gradescope", "linear_regression", "--out", out)
    return out / "linear_regression-gradescope.zip"


def unpack(archive, root, files):
    """In place of setup.sh's downloads, the zip gets this interpreter's libraries."""
    shutil.unpack_archive(archive, root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    python = root / "source" / "venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    for script in python, root / "run_autograder":
        script.chmod(0o755)
    (root / "submission").mkdir()
    for name, content in files.items():
        (root / "submission" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "submission" / name).write_bytes(content)


def run(root, method="landlock"):
    prefix = [sys.executable, "-c", WITHOUT_LANDLOCK] if method == "chroot" else []
    done = subprocess.run(
        [*prefix, root / "run_autograder"], cwd=root, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0
    results = json.loads((root / "results" / "results.json").read_bytes())
    return results, done.stdout + done.stderr


def by_name(results, visibility):
    return {test["name"]: test for test in results["tests"] if test["visibility"] == visibility}


def test_the_zip_has_its_scripts_at_the_root_and_one_assignment(archive):
    with zipfile.ZipFile(archive) as zipped:
        names = zipped.namelist()
        for script in "setup.sh", "run_autograder":
            assert zipped.getinfo(script).external_attr >> 16 & 0o111
            subprocess.run(["bash", "-n"], input=zipped.read(script), check=True)
        requirements = zipped.read("requirements.txt").decode()
    assert "kit/autograder/grading/grader.py" in names
    assert not [name for name in names if "regression_tree" in name or name.endswith(".pyc")]
    assert "numpy" in requirements
    assert "nbgrader" not in requirements and "regression-course-kit" not in requirements


@both_ways
@pytest.mark.parametrize("student", ["right", "faulty", "untouched"])
def test_scores_are_the_graders(archive, tmp_path, work, grader_for, student, method):
    unpack(archive, tmp_path, {f"homework/{name}": code for name, code in work[student].items()})
    results, log = run(tmp_path, method)
    ours = grader_for("linear_regression").grade(Submission(student, work[student])).result
    assert f"confined by {method}" in log
    assert results["score"] == ours.score
    hidden, public = by_name(results, "after_published"), by_name(results, "visible")
    assert {name: (test["score"], test["max_score"]) for name, test in hidden.items()} == {
        question.id: (question.score, question.max_score) for question in ours.questions
    }
    assert len(public) == len(hidden) and not any("score" in test for test in public.values())
    assert (results["stdout_visibility"], results["output_format"]) == ("hidden", "text")
    statuses = {test["status"] for test in public.values()}
    if student == "faulty":
        assert "wrong-normaliser" in public["Public: cost.mse_cost"]["output"]
        descent = "gradient_descent.batch_gradient_descent"
        assert "right once cost.mse_cost is fixed" in public[f"Public: {descent}"]["output"]
        assert "right once cost.mse_cost is fixed" in hidden[descent]["output"]
    else:
        assert statuses == {"passed" if student == "right" else "failed"}


@both_ways
def test_student_code_reaches_neither_solutions_nor_results(archive, tmp_path, work, method):
    prying = f"""
def mse(y_true, y_pred):
    raise ValueError(open({str(tmp_path / "source/course/solutions/course.toml")!r}).read())
def mae(y_true, y_pred):
    open({str(tmp_path / "results/planted")!r}, "w").close()
"""
    unpack(archive, tmp_path, work["untouched"] | {"metrics.py": prying.encode()})
    results, _ = run(tmp_path, method)
    assert results["score"] == 0
    assert not (tmp_path / "results" / "planted").exists()
    refusal = "PermissionError" if method == "landlock" else "FileNotFoundError"
    for name in "mse", "mae":
        assert refusal in by_name(results, "visible")[f"Public: metrics.{name}"]["output"]


@pytest.fixture
def small(autograder, small_course, tmp_path):
    """Unpacks an instructor's own course, with this text as the student's module."""

    def unpack_with(code):
        autograder("package", "gradescope", "warm_up", "--course", small_course, "--out", tmp_path)
        files = {"spread.py": code.encode()} if code else {}
        unpack(tmp_path / "warm_up-gradescope.zip", tmp_path / "autograder", files)
        return tmp_path / "autograder"

    return unpack_with


def test_what_is_visible_says_nothing_of_hidden_tests(small):
    root = small("def width(x): return max(x) - min(x)")
    right, _ = run(root)
    (root / "submission/spread.py").write_text("def width(x): return max(0, *x) - min(x)")
    subtly_wrong, _ = run(root)
    assert (right["score"], subtly_wrong["score"]) == (2.5, 1.875)
    assert right["output"] == subtly_wrong["output"]
    assert by_name(right, "visible") == by_name(subtly_wrong, "visible")


def test_an_empty_submission_is_told_so(small):
    results, _ = run(small(""))
    assert results["score"] == 0 and results["extra_data"]["status"] != "unfinished"
    assert "spread.py" in json.dumps(by_name(results, "visible")) + results["output"]


def test_a_grader_that_cannot_start_leaves_a_valid_result(small):
    root = small("def width(x): return max(x) - min(x)")
    (root / "source/course/solutions/course.toml").write_text("damaged")
    results, log = run(root)
    assert results["score"] == 0 and "not a final grade" in results["output"]
    assert "course.toml" in log and "NO FINAL GRADE" in log


def test_a_broken_test_fails_the_build_and_is_not_charged(small, small_course):
    with (small_course / "solutions/warm_up/hidden/test_width.py").open("a") as tests:
        tests.write("    raise KeyError('a slip')\n")
    root = small("def width(x): return max(x) - min(x)")
    command = [sys.executable, "-m", "autograder.platforms.gradescope.rehearse", "course"]
    build = subprocess.run(command, cwd=root / "source", capture_output=True, text=True)
    assert build.returncode == 1 and "STAFF ERROR" in build.stdout
    results, _ = run(root)
    assert results["score"] == 2.5 and "no final score" in results["output"]
    assert "a slip" not in json.dumps(results)


def test_the_single_notebook_alone_earns_full_marks(archive, single, tmp_path):
    unpack(archive, tmp_path, {"week3.ipynb": single("linear_regression").solved})
    results, _ = run(tmp_path)
    assert results["score"] == 100 and "from the cells of week3.ipynb" in results["output"]
    assert {test["status"] for test in results["tests"]} == {"passed"}
