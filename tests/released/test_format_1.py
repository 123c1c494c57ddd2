"""What users stored with the first release still opens, whole."""

import csv
import html
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RELEASE = "38b0944"
STORED = Path(__file__).with_name("format_1")


@pytest.fixture(scope="module")
def old_kit(tmp_path_factory):
    """The kit as it was released. `old_kit(...)` runs its command."""
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=STORED.parents[2], capture_output=True
    )
    if archive.returncode:
        pytest.skip("needs the project's git history")
    kit = tmp_path_factory.mktemp("old-kit")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=kit, check=True)

    def run(*arguments):
        command = [sys.executable, "-m", "autograder", *map(str, arguments)]
        subprocess.run(command, cwd=kit, env=os.environ | {"PYTHONPATH": str(kit)}, check=True)

    return run


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED, tmp_path / "stored")


def test_an_output_folder_gives_the_same_exports_and_pages(stored, autograder):
    out = stored / "out"
    for export, name in ("csv", "final-grades.csv"), ("comments", "comments.csv"):
        autograder("export", export, out, "--out", stored / name)
        assert (stored / name).read_text("utf-8") == (out / "exports" / name).read_text("utf-8")
    autograder("report", out)
    for path in (out / "results").iterdir():
        page = html.unescape((out / "feedback" / f"{path.stem}.html").read_text("utf-8"))
        for finding in json.loads(path.read_bytes())["findings"]:
            assert finding["question"].partition(".")[2] in page
            assert finding["message"] in page or finding["kind"] in ("missing", "not-attempted")


def test_an_output_folder_is_graded_again_with_staffs_decisions_kept(stored, autograder):
    out = stored / "out"

    def exported(name):
        with (out / "exports" / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    before = exported("final-grades.csv")
    autograder("grade", "linear_regression", stored / "class", "--out", out)
    autograder("export", "csv", out)
    autograder("export", "comments", out)
    assert exported("final-grades.csv") == before
    comments = {row["student"]: row["comment"] for row in exported("comments.csv")}
    assert "Why seven?" in comments["bao"]
    assert "Mind the half." in comments["ada"]


@pytest.mark.parametrize("name", ["linear_regression", "regression_tree"])
def test_a_course_made_by_init_is_sound(old_kit, autograder, tmp_path, name):
    old_kit("init", tmp_path / "course")
    (tmp_path / "course/solutions/course.toml").write_text("seed = 1152921504606846977")
    assert "FAIL" not in autograder("verify", name, cwd=tmp_path / "course").stdout
    command = [sys.executable, "-m", "pytest", "-q", f"solutions/{name}"]
    subprocess.run(command, cwd=tmp_path / "course", check=True)


def test_an_nbgrader_course_grades(old_kit, stored, tmp_path):
    api = pytest.importorskip("nbgrader.api")
    course, name = tmp_path / "course", "linear_regression"
    old_kit("package", "nbgrader", name, "--out", course)

    def nbgrader(*arguments):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        command = [sys.executable, "-m", "nbgrader", *arguments]
        subprocess.run(command, cwd=course, env=os.environ | {"PATH": path}, check=True)

    nbgrader("generate_assignment", name)
    work = shutil.copytree(course / "release" / name, course / "submitted" / "ada" / name)
    shutil.copytree(stored / "class" / "ada", work, dirs_exist_ok=True)
    nbgrader("autograde", name)
    with api.Gradebook(f"sqlite:///{course / 'gradebook.db'}") as gradebook:
        stored_score = json.loads((stored / "out/results/ada.json").read_bytes())["score"]
        assert gradebook.find_submission(name, "ada").score == stored_score
