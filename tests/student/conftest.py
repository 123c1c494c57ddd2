import functools
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from autograder.course import Course, bundled_course
from autograder.release.folder import write_release


@dataclass
class Folder:
    """A student's copy of a release, on a console that can show only ASCII."""

    path: Path
    environment = {"PYTHONIOENCODING": "ascii", "COLUMNS": "100", "PYTEST_ADDOPTS": ""}
    interpreter = [sys.executable]

    def solve(self, assignment):
        for name, source in assignment.reference_sources().items():
            (self.path / name).write_bytes(source)
        return self

    def edit(self, name, old, new):
        text = (self.path / name).read_text(encoding="utf-8")
        assert old in text
        (self.path / name).write_text(text.replace(old, new), encoding="utf-8")

    def append(self, name, text):
        with (self.path / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{text}\n")

    def python(self, *arguments, status, keys=""):
        """The output, with its line breaks and padding made single spaces."""
        done = subprocess.run(
            [*self.interpreter, *arguments],
            cwd=self.path,
            env=os.environ | self.environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            input=keys,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )
        output = done.stdout + done.stderr
        assert done.returncode == status, output
        return " ".join(output.split())

    def check(self, *arguments, status=1, keys=""):
        return self.python("check.py", *arguments, status=status, keys=keys)

    def pytest(self, *arguments, status=1, keys=""):
        return self.python("-m", "pytest", *arguments, status=status, keys=keys)


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """`released(name)` is a bundled assignment's release. Do not change it."""

    @functools.cache
    def release(name):
        out = tmp_path_factory.mktemp(name)
        assert write_release(bundled_course().assignment(name), out) == []
        return out

    return release


@pytest.fixture
def copy_of(tmp_path):
    return lambda release: Folder(shutil.copytree(release, tmp_path / "我的 作业 1"))


@pytest.fixture
def stubs(copy_of, released):
    return copy_of(released("linear_regression"))


@pytest.fixture
def solved(stubs):
    return stubs.solve(bundled_course().assignment("linear_regression"))


SMALL_COURSE = {
    "solutions/course.toml": "seed = 918273645",
    "solutions/stats/assignment.toml": """
title = "Averages <b>"
[questions]
"stats.total" = { points = 2, enabled = false }
"stats.mean" = { points = 7.5, tolerance = { relative = 0.01 } }
""",
    "solutions/stats/stats.py": '''
def total(values):
    """Add them up."""
    ### BEGIN SOLUTION
    result = 0.0
    for value in values:
        result = result + float(value)
    return result
    ### END SOLUTION


def mean(values):
    ### BEGIN SOLUTION
    return total(values) / len(values)
    ### END SOLUTION
''',
    "solutions/stats/hidden/test_stats.py": """
import pytest


@pytest.mark.points("stats.mean", 1)
def test_mean(student, rng):
    student.stats.mean.check(rng.normal(size=9) + 314.15926)
""",
    "assignments/stats/checks.py": """
from autograder.checking import Example, Question, floats

EXAMPLES = [Example(floats([1, 2])), Example(floats([3, 4, 8]))]
QUESTIONS = [Question(f"stats.{name}", "Averages", EXAMPLES) for name in ("total", "mean")]
""",
    "assignments/stats/handout.md": "# Averages\n\nAdd up, then divide: {{ x }} costs $5.\n",
}


@pytest.fixture
def small(tmp_path):
    """An instructor's own assignment, with no mistakes, lab or plots."""
    for name, text in SMALL_COURSE.items():
        path = tmp_path / "course" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return Course(tmp_path / "course").assignment("stats")
