"""Runs a question's examples and says what is wrong. A wrong diagnosis is worse than none."""

import hashlib
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from .compare import WHOLE, agree
from .evidence import Evidence, gather, without_addresses
from .exceptions import explain
from .failure import (
    Failure,
    Hint,
    Message,
    Mismatch,
    Moved,
    NoAnswer,
    Raised,
    Separate,
    exception_name,
)
from .question import Example, Question
from .rearranged import right_if_rearranged
from .relations import Sample, relate
from .trial import Answer, Candidate, Trial
from .values import Raises, as_numbers, digest, show

RETURNS_NONE = Hint(
    "missing-return",
    "A function that ends without `return` gives None, and printing is not returning. Does "
    "every path through yours end in a return?",
)
HOLDS_NONE = Hint(
    "missing-return",
    "A call gives None when it ends without `return`. Does every helper return its result, also "
    "when it calls itself?",
)
SWAPPED_PARTS = Hint(
    "swapped-arguments", "The parts of the tuple are right, but exchanged. Which comes first?"
)
KEEPS_STATE = Hint(
    "keeps-state",
    "The same call gave another result the second time. Does a global variable or a default "
    "argument such as `=[]` carry values over, or is a random generator left unseeded?",
)
PLACEHOLDER = Hint(
    None, "The result does not depend on the input. Is a placeholder still there?", part=WHOLE
)
FIXED_ANSWER = Hint(
    "hard-coded",
    "The result is the same for every input. Is it computed from the arguments?",
    part=WHOLE,
)


@dataclass
class Diagnosis:
    kind: str  # see Failure.kind
    message: Message
    evidence: Evidence
    trial: Trial | None = None  # None where no example shows the fault
    credit: float = 0.0  # see Failure.credit
    reproduced: bool = False  # a known mistake or a relation gives exactly these outputs
    fingerprint: str = ""  # equal for students whose outputs agree

    @property
    def pitfall(self) -> str | None:
        return self.message.hint.pitfall if self.message.hint else None


class ExampleRun(NamedTuple):
    example: Example
    trial: Trial
    failures: list[Failure]

    @property
    def errors(self) -> list[Failure]:
        return [failure for failure in self.failures if not failure.credit]


class Cause(NamedTuple):
    run: ExampleRun
    failure: Failure
    hint: Hint | None
    reproduced: bool = False


def diagnose(question: Question, candidate: Candidate) -> list[Diagnosis]:
    """One diagnosis for each separate fault that the examples show; none if they all pass."""
    runs = run_examples(question, candidate)
    causes = _causes(question, runs) if any(run.errors for run in runs) else []
    for run in runs:
        for blemish in run.failures:
            # Wrong values often bring a wrong shape with them, so it is not reported beside them.
            shape = blemish.hint and blemish.hint.pitfall == "wrong-shape"
            if blemish.credit and not (shape and causes and (run.errors or run.example.edge)):
                causes.append(Cause(run, blemish, blemish.hint))
    found: dict[str | None, Diagnosis] = {}
    fingerprint = _fingerprint(runs) if causes else ""
    for run, failure, hint, reproduced in causes:
        said = isinstance(failure, Mismatch) and hint and hint.part == failure.part
        seen = "" if said else without_addresses(failure.seen)
        message, evidence = Message(seen, hint, question.topic), gather(run.trial, failure)
        diagnosis = Diagnosis(
            failure.kind, message, evidence, run.trial, failure.credit, reproduced, fingerprint
        )
        found.setdefault(diagnosis.pitfall, diagnosis)
    return list(found.values())


def _fingerprint(runs: list[ExampleRun]) -> str:
    """Staff sheets name groups of students by this, so its recipe must not change."""
    outputs = "".join(f"{show(outcome_of(run.trial))!r}," for run in runs)
    return hashlib.blake2b(f"[{outputs}]".encode(), digest_size=12).hexdigest()


def run_examples(question: Question, candidate: Candidate) -> list[ExampleRun]:
    runs = []
    for example in question.examples:
        trial = Trial(candidate, example.args)
        runs.append(ExampleRun(example, trial, trial.judge(question.checks)))
        if any(failure.is_final for failure in runs[-1].failures):
            break
    return runs


def _causes(question: Question, runs: list[ExampleRun]) -> list[Cause]:
    ordinary = [run for run in runs if not run.example.edge]
    # While ordinary inputs fail, the special cases say nothing more.
    failed = [run for run in ordinary if run.errors] or [run for run in runs if run.errors]
    first = failed[0]
    failure = first.errors[0]
    if failure.is_final:
        return [Cause(first, failure, failure.hint)]
    if _returns_none(failed, runs):
        return [Cause(first, Failure("Your function returned None."), RETURNS_NONE)]
    if not question.many_answers:
        hint = _known_mistake(runs) or (None if first.example.edge else _known_mistake(ordinary))
        if hint:
            return [Cause(first, failure, hint, reproduced=True)]
    if all(_swapped(run.trial) for run in failed):
        return [Cause(first, failure, SWAPPED_PARTS, reproduced=True)]
    if all(_holds_none(run.trial) for run in failed):
        return [Cause(first, Failure("Your result holds None."), HOLDS_NONE)]
    if not (first.example.edge or isinstance(failure, Separate)) and (
        constant := _constant(ordinary)
    ):
        return [Cause(first, failure, constant)]
    if stateful := _keeps_state(runs[0], first):
        return [stateful]
    # One fault can look like several, so we report only the first example that gives a name.
    for run in failed:
        if named := list(_named(run, failed, len(ordinary))):
            return named
    if not (question.many_answers or first.example.edge) and (
        hint := right_if_rearranged([run.trial for run in ordinary])
    ):
        return [Cause(first, failure, hint, reproduced=True)]
    # An exception comes with a line and a meaning, and so says more than a wrong number.
    for run in failed:
        if isinstance(raised := run.errors[0], Raised):
            return [Cause(run, raised, explain(raised) or run.example.edge)]
    return [Cause(first, failure, failure.hint or first.example.edge)]


def _named(run: ExampleRun, failed: list[ExampleRun], n_ordinary: int) -> Iterator[Cause]:
    """Causes that a relation, a check or a special case puts a name to."""
    for failure in run.errors:
        if isinstance(failure, Mismatch) and not run.example.edge:
            related = _relation(failure.part, failed, n_ordinary)
            if related:
                yield Cause(run, failure, related, reproduced=True)
                continue
        hints = [failure.hint, run.example.edge]
        if isinstance(failure, Raised):
            hints = [explain(failure), None if _is_slip(failure) else run.example.edge]
        if hint := next((hint for hint in hints if hint and hint.pitfall), None):
            yield Cause(run, failure, _with_meaning(failure, hint))


def _with_meaning(failure: Failure, hint: Hint) -> Hint:
    meaning = explain(failure) if isinstance(failure, Raised) else None
    if meaning is None or meaning == hint:
        return hint
    return replace(hint, text=f"{meaning.text} {hint.text}")


def _is_slip(raised: Raised) -> bool:
    """A misspelt name is a typo, so a special case's hint would mislead."""
    return raised.types[0] in ("NameError", "AttributeError")


def _relation(part: str, failed: list[ExampleRun], n_ordinary: int) -> Hint | None:
    samples = [
        Sample(run.trial.args, failure.expected, failure.actual)
        for run in failed
        for failure in run.errors
        if isinstance(failure, Mismatch) and failure.part == part
    ]
    # A relation can hold by chance on one or two examples, so it must hold on at least half.
    return relate(part, samples) if 2 * len(samples) >= n_ordinary else None


def outcome_of(trial: Trial) -> Any:
    return trial.outcome.value if isinstance(trial.outcome, Answer) else _as_value(trial.outcome)


def _as_value(failure: NoAnswer) -> Raises:
    return Raises(exception_name(failure.classes) if isinstance(failure, Raised) else "stop")


def _returns_none(failed: list[ExampleRun], runs: list[ExampleRun]) -> bool:
    if any(outcome_of(run.trial) is not None for run in failed):
        return False
    # Where None or an exception is sometimes the right outcome, None may be meant.
    special = any(isinstance(run.trial.expected, Raises | None) for run in runs)
    return not special or all(outcome_of(run.trial) is None for run in runs if not run.example.edge)


def _known_mistake(runs: Sequence[ExampleRun]) -> Hint | None:
    """The mistake that reproduces every output, unless a rival does too."""
    candidate = runs[0].trial.candidate
    by_failure_first = sorted(runs, key=lambda run: not run.errors)
    hints = [
        mistake.hint
        for mistake in candidate.reference.mistakes
        if mistake.question == candidate.question
        and all(_reproduces(mistake.name, run.trial) for run in by_failure_first)
    ]
    if all(isinstance(run.trial.outcome, NoAnswer) for run in runs):
        return None  # any slip can raise the same exception
    return hints[0] if len({hint.pitfall for hint in hints}) == 1 else None


def _reproduces(name: str, trial: Trial) -> bool:
    wrong, actual = trial.reference.evaluation(name, trial.args), outcome_of(trial)
    if isinstance(actual, Raises):
        return bool(wrong.raised) and actual == Raises(exception_name(wrong.raised))
    tolerance = replace(trial.tolerance, overflowed=True)
    return not wrong.raised and agree(actual, wrong.value, tolerance)


def _swapped(trial: Trial) -> bool:
    expected = trial.expected
    if not isinstance(expected, tuple) or len(expected) < 2:
        return False
    orders = list(itertools.permutations(expected[:4]))[1:]
    return any(agree(outcome_of(trial), order, trial.tolerance) for order in orders)


def _constant(runs: list[ExampleRun]) -> Hint | None:
    if len(runs) < 3 or any(isinstance(run.trial.outcome, NoAnswer) for run in runs):
        return None
    outcomes = [outcome_of(run.trial) for run in runs]
    values = [as_numbers(outcome) for outcome in outcomes]
    if all(value is not None and not value.any() for value in values):
        return PLACEHOLDER
    if len(set(map(digest, outcomes))) > 1 or "nan" in show(outcomes[0]):
        return None
    # A wrong formula can come out as 0, 1 or -1 every time. Any other constant was typed in.
    typed_in = values[0] is not None and set(values[0].flat) - {0, 1, -1, math.inf}
    return FIXED_ANSWER if typed_in else PLACEHOLDER


def _holds_none(trial: Trial) -> bool:
    value, expected = outcome_of(trial), trial.expected
    vector = isinstance(value, list) and not isinstance(expected, tuple | None)
    return vector and any(item is None for item in value)


def _keeps_state(earliest: ExampleRun, failed: ExampleRun) -> Cause | None:
    """State is blamed only if the very first call was right, since it had none to start from."""
    if earliest.errors or isinstance(earliest.trial.outcome, NoAnswer):
        return None
    if any(failure.hint and not isinstance(failure, Mismatch) for failure in failed.errors):
        return None  # the question's own check has said why
    trial = earliest.trial
    try:
        again = trial.repeat()
    except NoAnswer as failure:
        again = _as_value(failure)
    if not isinstance(again, Raises) and agree(again, trial.actual, trial.tolerance):
        return None
    seen = "The first call was right. Run the same call twice to see the fault."
    return Cause(earliest, Moved(seen, expected=trial.actual, actual=again), KEEPS_STATE)
