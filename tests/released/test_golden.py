"""What the real commands say of the made-up classes. To accept a change: UPDATE_GOLDEN=1 pytest."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

GOLDEN = Path(__file__).with_name("golden")
ASSIGNMENTS = ["linear_regression", "regression_tree"]


def require_golden(name, text):
    if os.environ.get("UPDATE_GOLDEN"):
        (GOLDEN / name).write_text(text, encoding="utf-8")
    assert text.splitlines() == (GOLDEN / name).read_text(encoding="utf-8").splitlines()


def result_lines(result):
    yield f"{result['student']}: {result['status']}, {result['score']:g}"
    yield from (f"  note: {note}" for note in result["notes"])
    for question in result["questions"]:
        if question["score"] < question["max_score"] or question["follow_through"]:
            cases = " ".join(case["outcome"] for case in question["cases"])
            yield f"  {question['id']} {question['score']:g} {question['follow_through']} {cases}"
    for finding in result["findings"]:
        yield f"  {finding['question']}: {finding['kind']}, {finding['pitfall']}"
        if finding["kind"] != "raised":  # an exception's text changes with Python and numpy
            yield f"    {finding['message']}"
        if finding["fingerprint"] and not finding["pitfall"]:  # staff sheets name these
            yield f"    {finding['fingerprint']}"


@pytest.fixture(scope="module")
def demo(tmp_path_factory, autograder):
    out = tmp_path_factory.mktemp("demo")
    autograder("demo", "--out", out)
    return out


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_results(demo, name):
    paths = sorted((demo / name / "results").iterdir())
    lines = [line for path in paths for line in result_lines(json.loads(path.read_bytes()))]
    require_golden(f"{name}.results.txt", "\n".join(lines) + "\n")


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_local_check(demo, name, autograder, tmp_path):
    autograder("release", name, "--out", tmp_path / "folder")
    lines = []
    for student in sorted((demo / "made-up-submissions" / name).iterdir())[::3]:
        shutil.copytree(student, tmp_path / "folder", dirs_exist_ok=True)
        done = subprocess.run(
            [sys.executable, "check.py"], cwd=tmp_path / "folder", capture_output=True, text=True
        )
        states = ("  to ", "  waiting", "  undecided", "Public tests passed", "Next")
        lines += [student.name, *(x for x in done.stdout.splitlines() if x.startswith(states))]
    require_golden(f"{name}.local.txt", "\n".join(lines) + "\n")
