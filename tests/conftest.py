import contextlib
import functools
import subprocess
import sys
import textwrap

import pytest

from autograder.course import bundled_course
from autograder.grading.grader import open_grader
from autograder.intake.submission import Submission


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


@pytest.fixture(scope="session")
def grade(grader_for):
    """Grades the reference with changes: `grade(cost="...")` appends that code to cost.py.

    A function defined again replaces the reference's. None removes the file.
    """

    def run(assignment="linear_regression", /, **changes):
        grader = grader_for(assignment)
        sources = grader.assignment.reference_sources()
        for module, code in changes.items():
            before = sources.pop(f"{module}.py", b"")
            if code is not None:
                sources[f"{module}.py"] = before + b"\n" + textwrap.dedent(code).encode()
        result, trace = grader.grade(Submission("made-up", sources))
        assert result.status == "graded", trace
        return Marked(result)

    return run


class Marked:
    def __init__(self, result):
        self.result = result
        self.questions = {question.id: question for question in result.questions}
        self.lost = {q.id: q.score for q in result.questions if q.score < q.max_score}
        self.named = [(finding.question, finding.pitfall) for finding in result.findings]
        self.messages = " ".join(finding.message for finding in result.findings)
