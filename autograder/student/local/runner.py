"""The student's modules, run in their own process, with a watchdog and a debugger."""

import bdb
import contextlib
import io
import os
import pdb
import sys
from collections.abc import Iterator
from typing import Any

from autograder.checking.caller import CallRules
from autograder.checking.failure import NoAnswer, Stopped
from autograder.checking.trial import Answer
from autograder.checking.values import Arguments, decode
from autograder.student.local.folder import StudentFolder
from autograder.student.local.watchdog import Interruption, Watchdog, debugger_attached
from autograder.student.reply import Reply, no_answer, read_reply
from autograder.student.runner import Function, Runner, no_keyboard

SPARE_SECONDS = 1.0  # a laptop may be slower than the grader's machine
LOAD_SECONDS = 1.0 + SPARE_SECONDS


class LocalRunner(Runner):
    """With `echo`, prints go to the screen. Else they are kept, and shown beside a failure."""

    def __init__(self, folder: StudentFolder, echo: bool = False) -> None:
        super().__init__(folder.code(), str(folder.path))
        self._stuck: dict[str, Stopped] = {}  # questions that are not worth a second wait
        self._rules, self._echo, self._statement = CallRules(0), False, ""
        self._stop: NoAnswer | None = None
        self._error: BaseException | None = None
        self._watchdog = Watchdog(self._last_words)
        self._builtins["breakpoint"] = self._breakpoint
        self.load()
        self._echo = echo

    def call(self, question: str, args: Arguments, rules: CallRules) -> Answer:
        self._rules, self._stop, self._error = rules, None, None
        reply = self.answer(question, args.encoded)
        try:
            if self._stop:
                raise self._stop
            return read_reply(reply, question, self.code)
        except NoAnswer as failure:
            if isinstance(failure, Stopped):
                self._stuck[question] = failure
            raise failure from self._error

    def step_through(self, question: str, args: Arguments) -> Any:
        """Call it under pdb, from the first line of the student's function."""
        self._question = question
        self._stuck.clear()
        with self._conditions():
            function = self._functions.get(question) or self._wrappers[question]
            return self._debugger().runcall(function, *decode(args.encoded))

    def line_of(self, question: str) -> int | None:
        code = getattr(self._functions.get(question), "__code__", None)
        return code.co_firstlineno if code and code.co_filename in self._paths else None

    @contextlib.contextmanager
    def _timed(self, path: str, line: int) -> Iterator[None]:
        self._statement = f"{path}, line {line}"
        self._watchdog.start(LOAD_SECONDS)
        try:
            yield
        except Interruption:
            self.code.skipped.append((path, line))
        finally:
            self._watchdog.stop()

    def _entering(self, question: str) -> Function | None:
        if self._question is not None:
            self._rules.entered.add(question)
            if question in self._stuck:
                self._stop = self._stop or self._stuck[question]
                self._end_call("stuck")
        return None

    def _reply_to(self, error: BaseException) -> Reply:
        if isinstance(error, KeyboardInterrupt):
            raise error
        self._error, reply = error, super()._reply_to(error)
        if isinstance(error, Interruption):
            stop = no_answer("timed-out", tuple(reply.frames), seconds=self._rules.seconds)
            self._stop = self._stop or stop
        elif isinstance(error, bdb.BdbQuit):
            self._stop = self._stop or no_answer("left-debugger")
        return reply

    def _last_words(self) -> str:
        return (
            f"{self._question or self._statement} does not finish, so the check ends here. "
            "Is there a sleep, or an endless loop with a bare `except:` in it?"
        )

    def _breakpoint(self, *args: Any, **keywords: Any) -> None:
        attended = debugger_attached() or (sys.__stdin__ and sys.__stdin__.isatty())
        if self._question is None or not attended:
            no_keyboard()
        self._stop = self._stop or no_answer("breakpoint", tuple(self._stack()))
        if not debugger_attached():
            self._debugger().set_trace(sys._getframe(1))

    def _debugger(self) -> pdb.Pdb:
        self._watchdog.stop()
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        return pdb.Pdb(skip=["autograder.*", "numpy*"])

    @contextlib.contextmanager
    def _conditions(self) -> Iterator[None]:
        """Everything is put back afterwards, since pytest and matplotlib share this process."""
        saved, tracer = (sys.stdin, os._exit, pdb.set_trace), sys.gettrace()
        vars(os)["_exit"], vars(pdb)["set_trace"] = sys.exit, self._breakpoint
        sys.stdin, screen = io.StringIO(), (sys.stdout, sys.stderr)
        with super()._conditions():
            if self._echo:
                sys.stdout, sys.stderr = screen
            if self._question is not None:
                self._watchdog.start(self._rules.seconds + SPARE_SECONDS)
            try:
                yield
            finally:
                self._watchdog.stop()
                if tracer is None and sys.gettrace():  # a breakpoint's debugger ends with the call
                    sys.settrace(None)
                sys.stdin, vars(os)["_exit"], vars(pdb)["set_trace"] = saved
