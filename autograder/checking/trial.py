"""One question on one input: the student's answer beside the reference's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .compare import WHOLE, Comparison, Tolerance
from .failure import Blemish, Failure, Hint, NoAnswer, Raised
from .reference import Reference, arguments_for
from .values import Arguments, Raises

CHANGED_ARGUMENT = Hint(
    "mutates-input",
    "The caller still needs the old values. `b = a` and slices make no copy, and `-=`, `/=`, "
    "`a[...] =` and `.sort()` work in place. Should you start from a copy?",
)
CHANGED_DICT = Hint(
    "mutates-input",
    "The caller still needs the old one. `b = a` makes no copy of a dict, and `dict(a)` and "
    "`a.copy()` still share the dicts inside it. Should you build new ones as you go?",
)


class Answer(NamedTuple):
    value: Any
    changed: Sequence[int] = ()  # positions of the arguments that the call changed
    printed: str = ""
    work: int = 0  # in steps, if they were counted
    encoded: bytes = b""  # the value, as it crossed


class Candidate:
    """One function under test. `call` takes the arguments, and returns or raises NoAnswer."""

    def __init__(
        self,
        question: str,
        call: Callable[[Arguments], Answer],
        reference: Reference,
        tolerance: Tolerance,
    ) -> None:
        self.question, self.call = question, call
        self.reference, self.tolerance = reference, tolerance
        self.times_asked = 0  # for an outcome, whether it was known or not
        self._outcomes: dict[str, Answer | NoAnswer] = {}

    def outcome(self, args: Sequence[Any]) -> Answer | NoAnswer:
        """Several checks look at one call, so each input is run once."""
        self.times_asked += 1
        args = arguments_for(self.question, args)
        if (key := args.digest) not in self._outcomes:
            try:
                self._outcomes[key] = self.call(args)
            except NoAnswer as failure:
                self._outcomes[key] = failure
        return self._outcomes[key]

    def changed_arguments(self, args: Arguments) -> list[Blemish]:
        """Of a call that has been made."""
        outcome, names = self._outcomes[args.digest], self.reference.parameters[self.question]
        return [
            Blemish(
                f"The call changed its argument {name}.",
                CHANGED_DICT if isinstance(value, dict) else CHANGED_ARGUMENT,
            )
            for position, (name, value) in enumerate(zip(names, args, strict=False))
            if isinstance(outcome, Answer) and position in outcome.changed
        ]


class Trial(Comparison):
    """What a check receives. A check returns when it is satisfied, and else raises Failure."""

    def __init__(self, candidate: Candidate, args: Sequence[Any]) -> None:
        super().__init__(candidate.tolerance)
        args = arguments_for(candidate.question, args)
        self.candidate, self.args, self.reference = candidate, args, candidate.reference
        self.expected = self.reference.answer(candidate.question, args)
        if self.reference.evaluation(candidate.question, args).overflowed:
            self.tolerance = replace(self.tolerance, overflowed=True)
        self.outcome = candidate.outcome(args)

    @property
    def actual(self) -> Any:
        if isinstance(self.outcome, NoAnswer):
            raise self.outcome
        return self.outcome.value

    def probe(self, *args: Any) -> Any:
        """The student's answer to a changed input."""
        outcome = self.candidate.outcome(args)
        if isinstance(outcome, NoAnswer):
            raise outcome
        return outcome.value

    def repeat(self) -> Any:
        """The student's answer when the same input is given again."""
        self.candidate.times_asked += 1
        return self.candidate.call(self.args).value

    def judge(self, checks: Iterable[Callable[["Trial"], None]]) -> list[Failure]:
        """Every failure, with the blemishes last."""
        if isinstance(self.outcome, NoAnswer):
            return [] if self._raised_as_due() else [self.outcome]
        failures: list[Failure] = []
        for check in checks:
            try:
                with np.errstate(all="ignore"):
                    check(self)
            except Failure as failure:
                failures.append(failure)
        if isinstance(self.expected, Raises) and not failures:  # whatever the checks look at
            failures.append(_did_not_raise(self.expected))
        return failures + self.blemishes + self.candidate.changed_arguments(self.args)

    def compare(
        self,
        actual: Any,
        expected: Any,
        name: str = WHOLE,
        hint: Hint | None = None,
        tolerance: Tolerance | None = None,
        extra_keys: bool = False,
    ) -> None:
        if isinstance(expected, Raises):
            raise _did_not_raise(expected, hint)
        super().compare(actual, expected, name, hint, tolerance, extra_keys)

    def _raised_as_due(self) -> bool:
        return (
            isinstance(self.expected, Raises)
            and isinstance(self.outcome, Raised)
            and self.outcome.counts_as(self.expected.type_name)
        )


def _did_not_raise(due: Raises, hint: Hint | None = None) -> Failure:
    return Failure(f"The call should raise {due.type_name}, but it returned.", hint)
