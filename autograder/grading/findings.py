"""Explains the points that a question lost, without a word of any hidden input."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.checking import Failure, Hint, Question, Trial
from autograder.checking.compare import agree
from autograder.checking.diagnose import Diagnosis, diagnose, outcome_of, run_examples, word
from autograder.checking.evidence import Evidence, gather
from autograder.checking.exceptions import explain
from autograder.checking.failure import Raised, Separate
from autograder.checking.trial import Candidate
from autograder.checking.values import digest
from autograder.course.answer_key import AnswerKey
from autograder.grading.attempt import Attempt
from autograder.grading.results import Finding
from autograder.grading.suite import Outcome

MEMORISED = Hint(
    "hard-coded",
    "This function gives the right result for a public example, but not once a number in that "
    "example changes. Is the result computed from the arguments?",
)
# Naming one of these says that no real attempt is there.
NO_WORK = {"missing-return", "hard-coded", "forbidden-import"}


def explain_loss(
    key: AnswerKey, candidate: Candidate, attempt: Attempt
) -> tuple[list[Finding], bool]:
    """The findings, and whether the outputs are those of a named mistake.

    `candidate` must run in a process that has seen no hidden input.
    """
    question = key.questions[candidate.question]
    diagnoses = diagnose(question, candidate)
    reproduced = any(d.reproduced and d.pitfall not in NO_WORK for d in diagnoses)
    named = any(diagnosis.pitfall for diagnosis in diagnoses)
    if not attempt.share and not named and (memorised := _memorised(question, candidate)):
        return [memorised], False
    findings = [_shown(key, diagnosis) for diagnosis in diagnoses]
    # What only hidden cases show: a fault of its own, or the only sign of any.
    for outcome in attempt.failed:
        assert outcome.failure
        if isinstance(outcome.failure, Separate) or not findings:
            finding = _hidden(question, outcome)
            if not any(finding.pitfall == known.pitfall for known in findings):
                findings.append(finding)
    return findings, reproduced


def _shown(key: AnswerKey, diagnosis: Diagnosis) -> Finding:
    question = diagnosis.trial.candidate.question
    try:
        with np.errstate(all="ignore"):
            plots = key.pictures(diagnosis.pitfall, diagnosis.trial) if key.pictures else []
    except Failure:  # the answer has too little form to draw
        plots = []
    return Finding(
        diagnosis.pitfall,
        question,
        diagnosis.message,
        diagnosis.kind,
        diagnosis.evidence,
        diagnosis.fingerprint,
        plots,
    )


def _hidden(question: Question, outcome: Outcome) -> Finding:
    failure = outcome.failure
    assert failure
    hint = explain(failure, hidden=True) if isinstance(failure, Raised) else failure.hint
    if isinstance(outcome.case.edge, Hint) and failure.kind == "wrong" and not failure.hint:
        hint = outcome.case.edge
    title = outcome.case.title.rstrip(".")
    seen = f'Your answer does not pass the hidden case "{title}". {failure.without_data()}'
    message = word(seen.strip(), hint, question)
    evidence = Evidence(frames=list(failure.frames))
    return Finding(hint.pitfall if hint else None, question.id, message, failure.kind, evidence)


def _memorised(question: Question, candidate: Candidate) -> Finding | None:
    """A finding if public examples pass, while small changes to them are not even noticed."""
    evidence = []
    for example, _, failures in run_examples(question, candidate):
        if any(failure.is_final for failure in failures):
            return None
        if failures or example.edge:
            continue
        first, second = (Trial(candidate, _nudged(example.args, step)) for step in (1, 2))
        if agree(first.expected, second.expected, first.tolerance):
            continue
        failures = first.judge(question.checks)
        if not failures or digest(outcome_of(first)) != digest(outcome_of(second)):
            return None
        evidence.append(gather(first, failures[0]))
    if not evidence:
        return None
    message = word("", MEMORISED, question)
    return Finding(MEMORISED.pitfall, question.id, message, evidence=evidence[0])


def _nudged(args: Sequence[Any], step: int) -> list[Any]:
    nudged = list(args)
    for position, argument in enumerate(args):
        if isinstance(argument, np.ndarray) and argument.dtype.kind == "f" and argument.size:
            nudged[position] = argument.copy()
            nudged[position].flat[-1] += step * (1 + position)
    return nudged
