"""Explains the points that a question lost, without a word of any hidden input."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.checking import Hint, Question, Trial
from autograder.checking.compare import agree
from autograder.checking.diagnose import Diagnosis, diagnose, outcome_of, run_examples
from autograder.checking.evidence import Evidence, gather
from autograder.checking.exceptions import explain
from autograder.checking.failure import Message, Raised, Separate, StaffError
from autograder.checking.trial import Candidate
from autograder.checking.values import digest
from autograder.grading.suite import CaseOutcome

MEMORISED = Hint(
    "hard-coded",
    "This function gives the right result for a public example, but not once a number in that "
    "example changes. Is the result computed from the arguments?",
)


def explain_loss(
    question: Question, candidate: Candidate, failed: list[CaseOutcome], share: Fraction
) -> list[Diagnosis]:
    """`candidate` must run in a process that has seen no hidden input."""
    found = diagnose(question, candidate)
    named = any(diagnosis.pitfall for diagnosis in found)
    if not share and not named and (memorised := _memorised(question, candidate)):
        return [memorised]
    # A hidden case is reported if it proves a fault of its own, or if no example fails.
    for outcome in failed:
        if isinstance(outcome.failure, Separate) or not found:
            diagnosis = _hidden(question, outcome)
            if not any(diagnosis.pitfall == known.pitfall for known in found):
                found.append(diagnosis)
    return found


def _hidden(question: Question, outcome: CaseOutcome) -> Diagnosis:
    failure = outcome.failure
    assert failure
    hint = explain(failure, hidden=True) if isinstance(failure, Raised) else failure.hint
    if isinstance(outcome.case.edge, Hint) and failure.kind == "wrong" and not failure.hint:
        hint = outcome.case.edge
    title = outcome.case.title.rstrip(".")
    seen = f'Your answer does not pass the hidden case "{title}". {failure.without_data()}'
    message = Message(seen.strip(), hint, question.topic)
    return Diagnosis(failure.kind, message, Evidence(frames=list(failure.frames)))


def _memorised(question: Question, candidate: Candidate) -> Diagnosis | None:
    """A finding if public examples pass, while small changes to them are not even noticed."""
    found = []
    for example, _, failures in run_examples(question, candidate):
        if any(failure.is_final for failure in failures):
            return None
        if failures or example.edge:
            continue
        try:
            first, second = (Trial(candidate, _nudged(example.args, step)) for step in (1, 2))
        except StaffError:  # the changed input is not a valid one
            continue
        if agree(first.expected, second.expected, first.tolerance):
            continue
        failures = first.judge(question.checks)
        if not failures or digest(outcome_of(first)) != digest(outcome_of(second)):
            return None
        message = Message("", MEMORISED, question.topic)
        found.append(Diagnosis("wrong", message, gather(first, failures[0]), first))
    return found[0] if found else None


def _nudged(args: Sequence[Any], step: int) -> list[Any]:
    nudged = list(args)
    for position, argument in enumerate(args):
        if isinstance(argument, np.ndarray) and argument.dtype.kind == "f" and argument.size:
            nudged[position] = argument.copy()
            nudged[position].flat[-1] += step * (1 + position)
    return nudged
