"""Makes plain `pytest` the local check: one test for each question, and one calm report."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from autograder.checking.blame import Verdict
from autograder.checking.failure import Raised
from autograder.student.local.cli import tolerate_any_console
from autograder.student.local.folder import CommandError, StudentFolder
from autograder.student.local.report import explanation, report
from autograder.student.local.verdicts import PASSED, Checker, failing_trial, state

TESTS = "test_public.py"


class PublicTests:
    def __init__(self, folder: Path, config: pytest.Config) -> None:
        tolerate_any_console()
        self._folder, self._config = StudentFolder(folder), config
        self._checker: Checker | None = None
        self._verdicts: dict[str, Verdict] = {}  # by test id
        config.args = [test for argument in config.args for test in self._tests_for(argument)]

    def _tests_for(self, argument: str) -> Iterator[str]:
        """Let `pytest cost.py`, `pytest cost.py::gradient` and `pytest cost.gradient` work."""
        file, _, function = argument.partition("::")
        word = f"{Path(file).stem}.{function}" if function else file
        try:
            questions = [] if Path(file).is_dir() else self._folder.select([word])
        except CommandError:
            questions = []
        tests = os.fspath(self._folder.path / TESTS)
        yield from [f"{tests}::test[{question}]" for question in questions] or [argument]

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if metafunc.definition.path.name == TESTS:
            metafunc.parametrize("question", self._folder.graded)

    @pytest.fixture
    def check(self, request: pytest.FixtureRequest) -> Callable[[str], None]:
        if self._checker is None:
            self._checker = Checker(self._folder, echo=self._config.getoption("capture") == "no")
        checker = self._checker

        def check(question: str) -> None:
            verdict = self._verdicts[request.node.nodeid] = checker.verdict(question)
            outcome = trial.outcome if (trial := failing_trial(verdict)) else None
            if self._config.getoption("usepdb") and isinstance(outcome, Raised):
                raise outcome.__cause__ or outcome  # so that pdb opens at the student's line
            if state(verdict) != PASSED:
                pytest.fail(explanation(checker, verdict), pytrace=False)

        return check

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """Outside pytest's own category of failures, a test gets no traceback."""
        verdict = self._verdicts.get(report.nodeid)
        if verdict is None or report.when != "call":
            return None
        return state(verdict), "", state(verdict)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._checker and self._verdicts:
            text = report(self._checker, list(self._verdicts.values()))
            for line in [*text.splitlines(), ""]:
                terminalreporter.write_line(line)
