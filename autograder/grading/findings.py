"""Explains the points that a question lost, without a word of any hidden input."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.checking import Failure, Hint, Question, Trial
from autograder.checking.compare import agree
from autograder.checking.diagnose import Diagnosis, diagnose, word
from autograder.checking.evidence import Evidence, gather
from autograder.checking.exceptions import explain
from autograder.checking.failure import Raised
from autograder.checking.trial import Candidate
from autograder.checking.values import Raises
from autograder.grading.attempt import Attempt
from autograder.grading.key import Key
from autograder.grading.suite import Outcome
from autograder.results import Finding

MEMORISED = Hint(
    "hard-coded",
    "This function gives the right result for a public example, but not once a number in that "
    "example changes. Is the result computed from the arguments?",
)
# Naming one of these says that no real attempt is there.
NO_WORK = {"missing-return", "hard-coded", "forbidden-import"}


def explain_loss(key: Key, candidate: Candidate, attempt: Attempt) -> tuple[list[Finding], bool]:
    """The findings, and whether the outputs are those of a named mistake.

    `candidate` must run in a process that has seen no hidden input.
    """
    question = key.questions[candidate.question]
    diagnoses = diagnose(question, candidate)
    reproduced = any(d.reproduced and d.pitfall not in NO_WORK for d in diagnoses)
    if not attempt.share and not reproduced and (memorised := _memorised(question, candidate)):
        return [memorised], False
    findings = [_shown(key, diagnosis) for diagnosis in diagnoses]
    # What only hidden cases show: a fault of its own, or the only sign of any.
    for outcome in attempt.failed:
        assert outcome.failure
        if outcome.failure.standalone or not findings:
            finding = _hidden(question, outcome)
            if not any(finding.pitfall == known.pitfall for known in findings):
                findings.append(finding)
    return findings, reproduced


def _shown(key: Key, diagnosis: Diagnosis) -> Finding:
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
    seen = f"This hidden case fails: {outcome.case.title.rstrip('.')}. {failure.without_data()}"
    message = word(seen.strip(), hint, question)
    evidence = Evidence(frames=list(failure.frames))
    return Finding(hint.pitfall if hint else None, question.id, message, failure.kind, evidence)


def _memorised(question: Question, candidate: Candidate) -> Finding | None:
    """A finding if public examples pass, and none of them survives a small change."""
    twins = []
    for example in question.examples:
        trial = Trial(candidate, example.args)
        failures = trial.judge(question.checks)
        if any(failure.kind not in ("wrong", "raised") for failure in failures):
            return None
        if failures or example.edge:
            continue
        twin = Trial(candidate, _nudged(example.args))
        same = agree(twin.expected, trial.expected, trial.tolerance)
        if not same and not isinstance(twin.expected, Raises):
            twins.append((twin, twin.judge(question.checks)))
    if not twins or not all(failures for _, failures in twins):
        return None
    twin, (failure, *_) = twins[0]
    return Finding(
        MEMORISED.pitfall,
        question.id,
        word("", MEMORISED, question),
        "wrong",
        gather(twin, failure),
    )


def _nudged(args: Sequence[Any]) -> list[Any]:
    nudged = list(args)
    for position, argument in enumerate(args):
        if isinstance(argument, np.ndarray) and argument.dtype.kind == "f" and argument.size:
            nudged[position] = argument.copy()
            nudged[position].flat[-1] += 1 + position
    return nudged
