"""A hidden suite: collected by pytest once, then run for one student after another."""

import contextlib
import inspect
import os
import queue
import threading
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any
from unittest import mock

import pytest

from autograder.checking import Failure, Hint
from autograder.checking.failure import Raised, StaffError
from autograder.checking.values import show
from autograder.course.answer_key import AnswerKey, course_imports
from autograder.errors import UserError
from autograder.grading import plugin
from autograder.grading.fixtures import CheckCall, HiddenCaller
from autograder.sandbox.warm import SandboxFault

# Each of these costs time in every test, and none bears on an outcome.
_UNUSED_PLUGINS = """
    cacheprovider capture doctest faulthandler junitxml legacypath logging pastebin setuponly
    setupplan stepwise terminal terminalprogress threadexception unittest unraisableexception
    warnings debugging subtests
"""


@dataclass(frozen=True, eq=False)
class Case:
    item: pytest.Item
    title: str
    weight: Fraction
    edge: bool | Hint  # a hint is for those who fail only here, and on no example


@dataclass(frozen=True)
class CaseOutcome:
    """A pass has neither a failure nor a staff error."""

    case: Case
    failure: Failure | None = None
    staff_error: str = ""
    unjudgeable: bool = False  # the error lies in an input or in the reference's answer to it
    last_call: CheckCall | None = None  # before the failure

    @property
    def credit(self) -> float:
        return 0 if self.staff_error else self.failure.credit if self.failure else 1

    def trace(self) -> str:
        if self.failure is None:
            return f"{self.case.item.nodeid}: STAFF ERROR\n{self.staff_error}"
        failure = self.failure
        lines = [f"{self.case.item.nodeid}: {failure.seen}"]
        if call := self.last_call:
            lines.append(f"  last call {call.question}({', '.join(map(show, call.args))})")
        lines += [f"  at {frame.file}:{frame.line}" for frame in failure.frames]
        if failure.compared:
            lines += [f"  expected {show(failure.expected)}", f"  got      {show(failure.actual)}"]
        return "\n".join(lines)


class Suite:
    def __init__(self, key: AnswerKey) -> None:
        self.key = key
        self.cases: dict[str, list[Case]] = {name: [] for name in key.assignment.questions}
        self._passes: dict[Case, list[CheckCall]] = {}
        self._collection_errors: list[str] = []
        self.collected: queue.SimpleQueue[list[pytest.Item] | None] = queue.SimpleQueue()
        self.finished = threading.Event()
        self._phases: dict[str, BaseException | None] = {}

    def run(self, case: Case, caller: HiddenCaller) -> CaseOutcome:
        # A test that only makes checks learns nothing from them while they pass. So a caller
        # who passes those of an earlier pass has passed the test, and pytest need not run it.
        try:
            if (steps := self._passes.get(case)) and not any(map(caller.judge, steps)):
                return CaseOutcome(case)
        except SandboxFault:
            raise
        except Exception:
            pass  # the test itself will meet this again, and report it
        caller.start_test()
        outcome = self._run_test(case, caller)
        if outcome.credit == 1 and not (caller.unchecked or caller.measured):
            self._passes[case] = caller.checked
        return outcome

    def _run_test(self, case: Case, caller: HiddenCaller) -> CaseOutcome:
        item = case.item
        item.stash[plugin.CALLER] = caller
        self._phases = {}
        # Naming the session as next keeps its fixtures alive for the next student.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
        del item.stash[plugin.CALLER]
        errors = {phase: error for phase, error in self._phases.items() if error is not None}
        if "call" in self._phases and not errors:
            return CaseOutcome(case)
        phase, error = next(iter(errors.items()), ("setup", RuntimeError("the test did not run")))
        if isinstance(error, SandboxFault):
            raise error
        if phase == "call" and (failure := self._students_fault(error, caller)):
            return CaseOutcome(case, failure, last_call=caller.latest)
        if isinstance(error, StaffError):
            return CaseOutcome(case, staff_error=str(error), unjudgeable=True)
        return CaseOutcome(case, staff_error="".join(traceback.format_exception(error, limit=-4)))

    def _students_fault(self, error: BaseException, caller: HiddenCaller) -> Failure | None:
        if isinstance(error, Failure):
            return error.with_traceback(None)
        if isinstance(error, AssertionError | pytest.fail.Exception):
            return Failure(f"{type(error).__name__}: {str(error)[:2000]}")
        # A test may trip over a value of the wrong form, as when it unpacks None.
        for call in caller.unchecked:
            with contextlib.suppress(StaffError):  # the test expects an exception there
                for failure in caller.judge(call):
                    if not isinstance(failure, Raised):
                        return failure
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        # pytest's own report renders a traceback, which takes longer than most tests.
        self._phases[call.when] = call.excinfo.value if call.excinfo else None
        outcome: Any = "failed" if call.excinfo else "passed"
        assert call.when != "collect"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, call.when)

    def pytest_configure(self, config: pytest.Config) -> None:
        config.option.verbose, config.option.tbstyle = 0, "short"  # the terminal plugin's options
        config.stash[plugin.KEY] = self.key

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Hand the tests over, and keep pytest's session open until grading is done."""
        self.collected.put(session.items)
        self.finished.wait()
        return True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._collection_errors.append(report.longreprtext)

    def take(self, items: list[pytest.Item] | None) -> None:
        if items is None or self._collection_errors:
            raise UserError("The hidden tests do not load.\n" + "\n".join(self._collection_errors))
        for item in items:
            marker = item.get_closest_marker("points")
            try:
                question, case = _case(item, *marker.args, **marker.kwargs)  # type: ignore[union-attr]
                self.cases[question].append(case)
            except (AttributeError, TypeError, ValueError, KeyError) as error:
                raise UserError(
                    f"{item.path}, {item.name}: it needs @pytest.mark.points(question, weight), "
                    "with a question of assignment.toml and a finite weight of 0 or more."
                ) from error
        for question, cases in self.cases.items():
            cases.sort(key=lambda case: bool(case.edge))
            if not any(case.weight and not case.edge for case in cases):
                raise UserError(
                    f"{self.key.assignment.hidden} has no ordinary case for {question}."
                )


def _case(item: Any, question: str, weight: Any = 1, edge: bool | Hint = False) -> tuple[str, Case]:
    share = Fraction(str(weight))
    if share < 0:
        raise ValueError(weight)
    # Students see the title, so it is the docstring: a test's name and parameters stay hidden.
    title = (inspect.getdoc(item.function) or "A hidden case.").split("\n\n")[0]
    return question, Case(item, " ".join(title.split()), share, edge)


@contextlib.contextmanager
def open_suite(key: AnswerKey) -> Iterator[Suite]:
    hidden = key.assignment.hidden
    if not hidden.is_dir():
        raise UserError(f"{hidden} is missing. It holds the hidden tests.")
    suite = Suite(key)
    arguments = [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    arguments += ["--assert=plain", "-c", os.devnull, f"--rootdir={hidden}"]
    arguments += [f"--confcutdir={hidden}", str(hidden)]
    # What is installed or set on the instructor's machine must not change a grade.
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}

    def run_pytest() -> None:
        try:
            pytest.main(arguments, [plugin, suite])
        finally:
            suite.collected.put(None)  # in case it ended before it had collected

    # The thread only holds the session open. Tests run in whichever thread calls `Suite.run`.
    thread = threading.Thread(target=run_pytest, daemon=True)
    try:
        with course_imports(key.assignment), mock.patch.dict(os.environ, settings):
            thread.start()
            suite.take(suite.collected.get())
        yield suite
    finally:
        suite.finished.set()
        thread.join()
