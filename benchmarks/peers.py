"""Sets up nbgrader, otter-grader and bare pytest on a conventional suite: three checks a question.

Each `prepare_*` does the untimed set-up, and returns the commands that grade the class, as
(folder, arguments), with a function that counts the questions passed afterwards.
"""

import json
import os
import pickle
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from autograder.checking.values import Raises
from autograder.course.answer_key import AnswerKey
from autograder.files import write_sources
from autograder.intake.submission import Submission

BIN = Path(sys.executable).parent
PATH = f"{BIN}{os.pathsep}{os.environ['PATH']}"  # nbgrader calls other programs by name
PRELUDE = """
import contextlib, importlib, io, pickle, signal
import numpy as np

def numbers(value):
    if isinstance(value, dict):
        return numbers([value[key] for key in sorted(value)])
    if isinstance(value, (list, tuple)):
        return [number for part in value for number in numbers(part)]
    return np.ravel(np.asarray(value, dtype=float)).tolist()

def too_slow(*details):
    raise TimeoutError

def check(question, cases):
    module, name = question.split(".")
    signal.signal(signal.SIGALRM, too_slow)
    signal.alarm(5)
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            function = getattr(importlib.import_module(module), name)
            for args, *expected in pickle.loads(cases):
                actual = function(*args)
                for value in expected:
                    np.testing.assert_allclose(numbers(actual), numbers(value), 1e-6, 1e-8)
    finally:
        signal.alarm(0)
"""


class Job(NamedTuple):
    commands: list[tuple[Path, list[Any]]]
    passed: Callable[[], int]


def conventional_checks(key: AnswerKey) -> dict[str, str]:
    """One line for each question. Where many answers are right, it only makes the calls."""
    checks = {}
    for name in key.assignment.graded:
        question, cases = key.questions[name], []
        for example in question.examples[:3]:
            expected = key.reference(name, *example.args)
            unique = not question.many_answers and not isinstance(expected, Raises)
            cases.append((tuple(example.args), *([expected] if unique else [])))
        checks[name.replace(".", "_")] = f"check({name!r}, {pickle.dumps(cases)!r})"
    return checks


def prepare_pytest(root: Path, key: AnswerKey, students: list[Submission], jobs: int) -> Job:
    tests = [f"def test_{name}():\n    {line}" for name, line in conventional_checks(key).items()]
    write_sources(root, {"test_hidden.py": "\n".join([PRELUDE, *tests]).encode()})
    commands: list[tuple[Path, list[Any]]] = []
    for student in students:
        folder = root / student.student
        write_sources(folder, student.sources)
        options = ["-q", "--tb=short", "-p", "no:cacheprovider", "--junitxml=result.xml"]
        commands.append((folder, [BIN / "python", "-m", "pytest", *options, "../test_hidden.py"]))

    def passed() -> int:
        reports = ((folder / "result.xml").read_text() for folder, _ in commands)
        return sum(len(re.findall(r"<testcase [^>]*/>", report)) for report in reports)

    return Job(commands, passed)


def prepare_otter(root: Path, key: AnswerKey, students: list[Submission], jobs: int) -> Job:
    for name, line in conventional_checks(key).items():
        test = f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
        test += f"{PRELUDE}\n@test_case(points=1)\ndef test():\n    {line}\n"
        write_sources(root, {f"tests/{name}.py": test.encode()})
    _run(root, "otter", "generate", "--tests-dir", "tests", "--output-path", "autograder.zip")
    commands: list[tuple[Path, list[Any]]] = []
    for student in students:
        (folder := root / student.student).mkdir()
        with zipfile.ZipFile(folder / "work.zip", "w") as archive:
            # otter takes several modules only beside one notebook.
            for name, content in {**student.sources, "work.ipynb": _notebook([("", {})])}.items():
                archive.writestr(name, content)
        commands.append((folder, [BIN / "otter", "run", "-a", "../autograder.zip", "work.zip"]))

    def passed() -> int:
        results = (json.loads(path.read_text()) for path in root.glob("*/results.json"))
        return int(sum(test.get("score", 0) for result in results for test in result["tests"]))

    return Job(commands, passed)


def prepare_nbgrader(root: Path, key: AnswerKey, students: list[Submission], jobs: int) -> Job:
    """nbgrader has no parallel mode, so the class is dealt out to `jobs` copies of the course."""
    cell = {"schema_version": 3, "locked": True, "solution": False, "task": False}
    cells = [(PRELUDE, {"nbgrader": {**cell, "grade": False, "grade_id": "prelude"}})]
    for name, line in conventional_checks(key).items():
        cells.append((line, {"nbgrader": {**cell, "grade": True, "grade_id": name, "points": 1}}))
    template = root / "template"
    write_sources(template, {"source/hw/checks.ipynb": _notebook(cells)})
    write_sources(template, {"nbgrader_config.py": b"c.CourseDirectory.course_id = 'bench'"})
    _run(template, "nbgrader", "generate_assignment", "hw")
    released = {"checks.ipynb": (template / "release/hw/checks.ipynb").read_bytes()}
    courses = [shutil.copytree(template, root / f"course{number}") for number in range(jobs)]
    for number, student in enumerate(students):
        folder = courses[number % jobs] / "submitted" / student.student / "hw"
        write_sources(folder, student.sources | released)

    def passed() -> int:
        total = 0
        for course in courses:
            with closing(sqlite3.connect(course / "gradebook.db")) as book:
                total += int(book.execute("SELECT total(auto_score) FROM grade").fetchone()[0])
        return total

    return Job([(course, [BIN / "nbgrader", "autograde", "hw"]) for course in courses], passed)


def _notebook(cells: list[tuple[str, dict[str, Any]]]) -> bytes:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    made = [nbformat.v4.new_code_cell(source, metadata=metadata) for source, metadata in cells]
    notebook = nbformat.v4.new_notebook(cells=made, metadata={"kernelspec": kernel})
    return nbformat.writes(notebook).encode()


def _run(folder: Path, tool: str, *arguments: str) -> None:
    environment = os.environ | {"PATH": PATH}
    subprocess.run(
        [BIN / tool, *arguments], cwd=folder, env=environment, check=True, capture_output=True
    )
