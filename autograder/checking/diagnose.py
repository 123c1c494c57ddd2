"""Runs a question's examples and says what is wrong. A wrong diagnosis is worse than none."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from .compare import agree
from .evidence import Evidence, gather, without_addresses
from .exceptions import explain
from .failure import Failure, Hint, Mismatch, Moved, NoAnswer, Raised, Separate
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
PLACEHOLDER = Hint(None, "The result does not depend on the input. Is a placeholder still there?")
FIXED_ANSWER = Hint(
    "hard-coded", "The result is the same for every input. Is it computed from the arguments?"
)


@dataclass
class Diagnosis:
    kind: str  # see Failure.kind
    pitfall: str | None
    message: str
    evidence: Evidence
    trial: Trial
    reproduced: bool = False  # a known mistake or a relation gives exactly these outputs
    fingerprint: str = ""  # equal for students whose outputs agree


class Run(NamedTuple):
    example: Example
    trial: Trial
    failures: list[Failure]

    @property
    def errors(self) -> list[Failure]:
        return [failure for failure in self.failures if not failure.credit]


class Cause(NamedTuple):
    run: Run
    failure: Failure
    hint: Hint | None
    reproduced: bool = False


def diagnose(question: Question, candidate: Candidate) -> list[Diagnosis]:
    """One diagnosis for each separate fault that the examples show; none if they all pass."""
    runs = run_examples(question, candidate)
    causes = _causes(question, runs) if any(run.errors for run in runs) else []
    for run in runs:
        for blemish in run.failures:
            # A shape is a side effect of wrong values as often as a fault of its own.
            shape = blemish.hint and blemish.hint.pitfall == "wrong-shape"
            if blemish.credit and not (shape and causes and (run.errors or run.example.edge)):
                causes.append(Cause(run, blemish, blemish.hint))
    fingerprint = digest([show(outcome_of(run.trial)) for run in runs])
    found: dict[str | None, Diagnosis] = {}
    for run, failure, hint, reproduced in causes:
        pitfall = hint.pitfall if hint else None
        # A relation says which part is wrong, and how.
        said = isinstance(failure, Mismatch) and hint and hint.text.startswith(failure.part)
        message = word("" if said else without_addresses(failure.seen), hint, question)
        evidence = gather(run.trial, failure)
        found.setdefault(
            pitfall,
            Diagnosis(failure.kind, pitfall, message, evidence, run.trial, reproduced, fingerprint),
        )
    return list(found.values())


def word(seen: str, hint: Hint | None, question: Question) -> str:
    """What was seen, the likely cause, and where to read."""
    if seen and seen[-1] not in ".?!":
        seen += "."
    topic = hint.topic if hint and hint.topic else question.topic
    sentences = seen, hint.text if hint else "", f'See "{topic}" in the handout.'
    return " ".join(filter(None, sentences))


def run_examples(question: Question, candidate: Candidate) -> list[Run]:
    runs = []
    for example in question.examples:
        trial = Trial(candidate, example.args)
        runs.append(Run(example, trial, trial.judge(question.checks)))
        if any(failure.is_final for failure in runs[-1].failures):
            break
    return runs


def _causes(question: Question, runs: list[Run]) -> list[Cause]:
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
    # One fault shows in many ways, so only the smallest example that names any is believed.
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


def _named(run: Run, failed: list[Run], n_ordinary: int) -> Iterator[Cause]:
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
    """A misspelt name in the branch for a special case is no misunderstanding of that case."""
    return raised.types[0] in ("NameError", "AttributeError")


def _relation(part: str, failed: list[Run], n_ordinary: int) -> Hint | None:
    samples = [
        Sample(run.trial.args, failure.expected, failure.actual)
        for run in failed
        for failure in run.errors
        if isinstance(failure, Mismatch) and failure.part == part
    ]
    # Small tidy numbers are related by chance now and then.
    return relate(part, samples) if 2 * len(samples) >= n_ordinary else None


def outcome_of(trial: Trial) -> Any:
    return trial.outcome.value if isinstance(trial.outcome, Answer) else _as_value(trial.outcome)


def _as_value(failure: NoAnswer) -> Raises:
    return Raises(failure.types[0] if isinstance(failure, Raised) else "stop")


def _returns_none(failed: list[Run], runs: list[Run]) -> bool:
    if any(outcome_of(run.trial) is not None for run in failed):
        return False
    # Where None or an exception is sometimes the right outcome, None may be meant.
    special = any(isinstance(run.trial.expected, Raises | None) for run in runs)
    return not special or all(outcome_of(run.trial) is None for run in runs if not run.example.edge)


def _known_mistake(runs: Sequence[Run]) -> Hint | None:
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
    wrong, actual = trial.reference.answer(name, trial.args), outcome_of(trial)
    if isinstance(wrong, Raises) or isinstance(actual, Raises):
        return type(actual) is type(wrong) and actual == wrong
    return agree(actual, wrong, trial.tolerance)


def _swapped(trial: Trial) -> bool:
    expected = trial.expected
    if not isinstance(expected, tuple) or len(expected) < 2:
        return False
    orders = list(itertools.permutations(expected[:4]))[1:]
    return any(agree(outcome_of(trial), order, trial.tolerance) for order in orders)


def _constant(runs: list[Run]) -> Hint | None:
    if len(runs) < 3 or any(isinstance(run.trial.outcome, NoAnswer) for run in runs):
        return None
    outcomes = [outcome_of(run.trial) for run in runs]
    values = [as_numbers(outcome) for outcome in outcomes]
    if all(value is not None and not value.any() for value in values):
        return PLACEHOLDER
    if len(set(map(digest, outcomes))) > 1 or "nan" in show(outcomes[0]):
        return None
    # Anything can collapse to 1 or -1, but other numbers have been typed in.
    typed_in = values[0] is not None and set(values[0].flat) - {0, 1, -1, math.inf}
    return FIXED_ANSWER if typed_in else PLACEHOLDER


def _holds_none(trial: Trial) -> bool:
    value, expected = outcome_of(trial), trial.expected
    vector = isinstance(value, list) and not isinstance(expected, tuple | None)
    return vector and any(item is None for item in value)


def _keeps_state(earliest: Run, failed: Run) -> Cause | None:
    """Only when the very first call was right: a wrong first call has some other cause."""
    if earliest.errors or isinstance(earliest.trial.outcome, NoAnswer):
        return None
    if any(failure.hint and not isinstance(failure, Mismatch) for failure in failed.errors):
        return None  # the question's own check has said why
    trial = earliest.trial
    try:
        again = trial.repeat()
    except NoAnswer as failure:
        again = _as_value(failure)
    if agree(again, trial.actual, trial.tolerance):
        return None
    seen = "The first call was right. Run the same call twice to see the fault."
    return Cause(earliest, Moved(seen, expected=trial.actual, actual=again), KEEPS_STATE)
