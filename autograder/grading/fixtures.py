"""What a hidden test sees of a submission: `student.module.function`."""

import builtins
import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

from autograder.checking import Failure, Trial
from autograder.checking.caller import Callee, Caller, CallRules, MarkScheme
from autograder.checking.failure import NoAnswer, Raised, TimedOut
from autograder.checking.question import Check
from autograder.checking.reference import arguments_for
from autograder.checking.trial import Answer
from autograder.checking.values import Arguments, decode, in_the_form_of
from autograder.sandbox.process import GRACE
from autograder.sandbox.program import Program

MOST_BYTES_KEPT = 2**15  # about, of passing values for one call
COUNTING_SLOWDOWN = 20  # a call that is counted gets this many times its usual time


@dataclass
class CheckCall:
    """One call that a hidden test made, and the checks that judge it."""

    question: str
    args: Arguments
    checks: Sequence[Check]
    passed: set[bytes] = field(default_factory=set)  # encoded values that passed with no probe


class HiddenCaller(Caller):
    """Also keeps a record of the running test."""

    def __init__(self, scheme: MarkScheme, callee: Callee, rules: CallRules) -> None:
        super().__init__(scheme, callee, rules)
        self.start_test()

    def start_test(self) -> None:
        self.blemishes: list[Failure] = []
        self.checked: list[CheckCall] = []
        self.unchecked: list[CheckCall] = []  # calls whose values the test judges itself
        self.measured = False
        self.latest: CheckCall | None = None

    def judge(self, call: CheckCall) -> list[Failure]:
        """Right answers often agree to the last bit, and those are judged once for the class."""
        candidate = self.candidate(call.question)
        answer = candidate.outcome(call.args)
        encoded = answer.encoded if isinstance(answer, Answer) and not answer.changed else b""
        if encoded in call.passed:
            return []
        trial = Trial(candidate, call.args)
        asked = candidate.times_asked
        failures = trial.judge(call.checks)
        alone = candidate.times_asked == asked
        if alone and not failures and encoded and len(encoded) * len(call.passed) < MOST_BYTES_KEPT:
            call.passed.add(encoded)
        return failures


class StudentFunction:
    def __init__(self, caller: HiddenCaller, question: str) -> None:
        self._caller, self._question = caller, question
        self._checks = caller.scheme.questions[question].checks

    def check(
        self, *args: Any, only: str | Sequence[str] = (), raises: type[Exception] | None = None
    ) -> None:
        """Call it and apply the question's checks, or those named in `only`."""
        by_name = {check.__name__: check for check in self._checks} if only else {}
        chosen = [by_name[name] for name in ([only] if isinstance(only, str) else only)]
        call = CheckCall(self._question, self._copy(args), chosen or self._checks)
        call.args.raises = raises.__name__ if raises else ""
        self._caller.checked.append(call)
        self._caller.latest = call
        for failure in self._caller.judge(call):
            if not failure.credit:
                raise failure
            self._caller.blemishes.append(failure)

    def __call__(self, *args: Any) -> Any:
        """Call it and return its value, with lists and arrays where the reference has them."""
        candidate, arguments = self._caller.candidate(self._question), self._copy(args)
        right = candidate.reference.evaluation(self._question, arguments)
        self._caller.latest = CheckCall(self._question, arguments, self._checks)
        self._caller.unchecked.append(self._caller.latest)
        if isinstance(outcome := candidate.outcome(arguments), NoAnswer):
            raise _catchable(outcome) if isinstance(outcome, Raised) else outcome
        self._caller.blemishes += candidate.changed_arguments(arguments)
        return in_the_form_of(right.value, outcome.value)

    def work(self, *args: Any, limit: float = math.inf) -> float:
        """The steps that one call takes, on any machine; infinite past `limit`."""
        self._caller.measured, self._caller.latest = True, None
        rules = replace(self._caller.rules, patience=COUNTING_SLOWDOWN, work_limit=limit)
        steps = self._caller.callee.call(self._question, self._copy(args), rules).work
        return math.inf if steps > limit else steps

    def cpu_seconds(self, *args: Any, limit: float) -> float:
        """The CPU time of one call, to about 0.01 s; infinite when it is stopped at `limit`."""
        self._caller.measured, self._caller.latest = True, None
        program = self._caller.callee
        if not isinstance(program, Program):  # a known mistake, which has values but no speed
            return 0.0
        rules = replace(self._caller.rules, seconds=limit, patience=1 / GRACE)
        try:
            return program.cpu_seconds(self._question, arguments_for(self._question, args), rules)
        except TimedOut:
            return math.inf

    def _copy(self, args: Sequence[Any]) -> Arguments:
        """The test may go on to change its own arrays."""
        return Arguments(decode(arguments_for(self._question, args).encoded))


def _catchable(raised: Raised) -> Raised:
    """The failure as an instance of the student's exception type too, for `pytest.raises`."""
    kind = getattr(builtins, raised.types[0])
    if issubclass(kind, Exception):
        with contextlib.suppress(TypeError):  # some built-in exceptions do not mix
            both = type("Raised", (Raised, kind), {})
            return both(raised.classes, raised.text, raised.frames, raised.on_purpose)
    return raised


def namespace(names: Sequence[str], make: Callable[[str], Any]) -> SimpleNamespace:
    """An object on which `.module.function` is `make("module.function")`."""
    modules = SimpleNamespace()
    for name in names:
        module, _, function = name.partition(".")
        setattr(vars(modules).setdefault(module, SimpleNamespace()), function, make(name))
    return modules
