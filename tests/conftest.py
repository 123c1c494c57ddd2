import contextlib
import functools
import subprocess
import sys

import pytest

from autograder.course import bundled_course
from autograder.grading.grader import open_grader


@pytest.fixture(scope="session")
def grader_for():
    """`grader_for(name)` is a warm grader of a bundled assignment, shared by all tests."""
    with contextlib.ExitStack() as graders:
        yield functools.cache(
            lambda name: graders.enter_context(open_grader(bundled_course().assignment(name)))
        )


@pytest.fixture(scope="session")
def autograder():
    """Runs the real command. It must exit with `status`."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "autograder", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
