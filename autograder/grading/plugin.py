"""The pytest plugin behind hidden suites: the `points` marker and the fixtures.

Under plain pytest it tests the folder that the environment variable SUBMISSION names, or else
the reference.
"""

import contextlib
import copy
import functools
import os
import sys
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest

from autograder.checking.caller import CallRules
from autograder.course import Assignment, Course
from autograder.course.answer_key import AnswerKey, import_folders
from autograder.course.layout import COURSE_FILE
from autograder.grading.fixtures import HiddenCaller, StudentFunction, namespace
from autograder.intake.opening import read_submission
from autograder.intake.submission import Submission
from autograder.sandbox.program import Program
from autograder.sandbox.warm import open_sandbox

KEY = pytest.StashKey[AnswerKey]()
CALLER = pytest.StashKey[HiddenCaller]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "points(question, weight, edge=False): this case's share of a question. An edge case "
        "counts only once an ordinary case has earned something.",
    )


def pytest_collect_file(file_path: Path) -> None:
    """Let tests under plain pytest import what they can under the grader."""
    for folder in _assignment_folders(file_path):
        for path in map(str, import_folders(_assignment(folder))):
            if path not in sys.path:
                sys.path.append(path)


@pytest.fixture(scope="session")
def seed(request: pytest.FixtureRequest) -> int:
    """The course's secret seed."""
    return _key(request.session).assignment.seed


@pytest.fixture
def rng(request: pytest.FixtureRequest, seed: int) -> np.random.Generator:
    """A generator of this test's own, the same for every student and on every run."""
    return np.random.default_rng([seed, zlib.crc32(request.node.name.encode())])


@pytest.fixture
def student(request: pytest.FixtureRequest) -> SimpleNamespace:
    if CALLER not in request.node.stash:
        request.node.stash[CALLER] = _stand_alone(request)
    current = request.node.stash[CALLER]
    return namespace(list(current.scheme.terms), functools.partial(StudentFunction, current))


@pytest.fixture(scope="session")
def reference(request: pytest.FixtureRequest) -> SimpleNamespace:
    key = _key(request.session)

    def answer(name: str, *args: Any) -> Any:
        return copy.deepcopy(key.reference(name, *args))

    names = [name for name in key.functions if not name.startswith("mistakes.")]
    return namespace(names, lambda name: functools.partial(answer, name))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    yield
    if CALLER in item.stash and item.stash[CALLER].blemishes:
        raise item.stash[CALLER].blemishes[0]


def _key(session: pytest.Session) -> AnswerKey:
    if KEY not in session.config.stash:
        folders = {folder for item in session.items for folder in _assignment_folders(item.path)}
        if len(folders) != 1:
            pytest.exit("Run the hidden tests of one assignment at a time.", returncode=4)
        session.config.stash[KEY] = AnswerKey(_assignment(folders.pop()))
    return session.config.stash[KEY]


def _assignment_folders(test_file: Path) -> list[Path]:
    """The nearest folder that is an assignment of a course, if there is one."""
    folders = (folder for folder in test_file.parents if (folder / "assignment.toml").is_file())
    return [folder for folder in folders if (folder.parent.parent / COURSE_FILE).is_file()][:1]


def _assignment(folder: Path) -> Assignment:
    return Course(folder.parent.parent).assignment(folder.name)


def _stand_alone(request: pytest.FixtureRequest) -> HiddenCaller:
    key = _key(request.session)
    seconds = key.assignment.seconds(request.node.get_closest_marker("points").args[0])
    return HiddenCaller(key.scheme, request.getfixturevalue("_program"), CallRules(seconds))


@pytest.fixture(scope="session")
def _program(request: pytest.FixtureRequest) -> Iterator[Program]:
    key = _key(request.session)
    work = Submission("reference", key.assignment.reference_sources())
    if folder := os.environ.get("SUBMISSION"):
        if not Path(folder).is_dir():
            pytest.exit(f"SUBMISSION={folder} is not a folder.", returncode=4)
        work = read_submission(Path(folder), key.assignment)
    with (
        open_sandbox() as sandbox,
        contextlib.closing(Program(sandbox, key.code(work.sources, work.origins))) as program,
    ):
        yield program
