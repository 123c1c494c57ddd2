"""Grades real students' programs, and compares our verdict with their course's.

python -m benchmarks.real_students data.zip 1 2 3

data.zip is in the GitHub repository githubhuyang/refactory (Hu, Ahmed, Mechtaev, Leong and
Roychoudhury, ASE 2019). Each task becomes an assignment with that course's reference and inputs.
"""

import json
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import click

from autograder.files import write_sources

CHECKS = """
from autograder.checking import Example, Question

{given}
CALLS = {calls}
QUESTIONS = [
    Question(f"task.{{name}}", "The task", [Example(*args) for args in inputs[:4]])
    for name, inputs in CALLS.items()
]
"""
TESTS = """
import pytest

from checks import CALLS

CASES = [
    pytest.param(name, args, marks=pytest.mark.points(f"task.{name}", 1))
    for name, inputs in CALLS.items()
    for args in inputs
]


@pytest.mark.parametrize(("name", "args"), CASES)
def test_case(student, name, args):
    getattr(student.task, name).check(*args)
"""


def texts(folder: zipfile.Path, prefix: str = "") -> dict[str, str]:
    files = (file for file in folder.iterdir() if file.is_file() and file.name.startswith(prefix))
    return {file.name: file.read_text(encoding="utf-8") for file in files}


def assignment_files(task: zipfile.Path, given: str) -> dict[str, str]:
    inputs: dict[str, list[str]] = {}
    for _, text in sorted(texts(task / "ans", "input").items()):
        name, _, arguments = text.strip().partition("(")
        inputs.setdefault(name, []).append(f"[{arguments.removesuffix(')')}]")
    calls = ", ".join(f"{name!r}: [{', '.join(each)}]" for name, each in inputs.items())
    (reference,) = texts(task / "code" / "reference").values()
    settings = "{ points = 1, may_change_arguments = true }"
    questions = "".join(f'"task.{name}" = {settings}\n' for name in inputs)
    return {
        "solutions/course.toml": "seed = 1",
        "solutions/nus/assignment.toml": f'title = "{task.name}"\n[questions]\n{questions}',
        "solutions/nus/task.py": f"{given}\n{reference}",
        "solutions/nus/hidden/test_task.py": TESTS,
        "assignments/nus/checks.py": CHECKS.format(given=given, calls=f"{{{calls}}}"),
    }


def grade_task(task: zipfile.Path, root: Path, jobs: int) -> dict[str, bool]:
    """Whether each program earns full marks, by a name that starts with its course's verdict."""
    # Their grader ran this code before each program.
    given = texts(task / "code").get("global.py", "")
    files = assignment_files(task, given)
    for verdict in "correct", "wrong":
        for name, program in texts(task / "code" / verdict, verdict).items():
            files[f"class/{name.removesuffix('.py')}/task.py"] = f"{given}\n{program}"
    write_sources(root, {name: text.encode() for name, text in files.items()})
    command = ["grade", "nus", "class", "--out", "out", "--jobs", str(jobs)]
    subprocess.run([sys.executable, "-m", "autograder", *command], cwd=root, capture_output=True)
    results = [json.loads(path.read_bytes()) for path in sorted(root.glob("out/results/*.json"))]
    if not results or any(result["status"] != "graded" for result in results):
        raise click.ClickException(f"{task.name} met a staff error. Look with --keep.")
    return {result["student"]: result["score"] == result["max_score"] for result in results}


@click.command()
@click.argument("data", type=click.Path(exists=True, dir_okay=False))
@click.argument("tasks", nargs=-1, required=True)
@click.option("--jobs", default=2)
@click.option("--keep", type=click.Path(path_type=Path), help="Where to leave the graded classes.")
def main(data: str, tasks: tuple[str, ...], jobs: int, keep: Path | None) -> None:
    for number in tasks:
        started, task = time.perf_counter(), zipfile.Path(data, f"data/question_{number}/")
        with tempfile.TemporaryDirectory() as scratch:
            passed = grade_task(task, (keep or Path(scratch)) / number, jobs)
        differing = [name for name, ours in passed.items() if ours != name.startswith("correct")]
        agreed, seconds = len(passed) - len(differing), time.perf_counter() - started
        print(f"task {number}: {agreed} of {len(passed)} agree, in {seconds:.0f} s", *differing)


if __name__ == "__main__":
    main()
