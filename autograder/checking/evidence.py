"""What a student is shown of a failure."""

import re
from dataclasses import dataclass, field

from .failure import Failure, Frame, Mismatch, NoAnswer
from .trial import Answer, Trial
from .values import as_code, show


@dataclass
class Evidence:
    inputs: dict[str, str] = field(default_factory=dict)
    expected: str = ""
    actual: str = ""
    expected_label: str = Failure.labels[0]
    actual_label: str = Failure.labels[1]
    reproduce: str = ""  # one line of Python
    frames: list[Frame] = field(default_factory=list)  # the student's own lines, outermost first
    printed: str = ""


def gather(trial: Trial, failure: Failure) -> Evidence:
    question = trial.candidate.question
    names = trial.reference.parameters[question]
    arguments = ", ".join(map(as_code, trial.args))
    module = question.partition(".")[0]
    evidence = Evidence(
        inputs={name: show(value) for name, value in zip(names, trial.args, strict=False)},
        reproduce=f"import numpy as np, {module}; print({question}({arguments}))",
        frames=list(failure.frames),
        printed=without_addresses(trial.outcome.printed),
    )
    evidence.expected_label, evidence.actual_label = failure.labels
    if failure.compared:
        expected, actual = failure.expected, failure.actual
        evidence.expected, evidence.actual = show(expected), show(actual)
        if isinstance(failure, Mismatch) and evidence.expected == evidence.actual:
            evidence.expected, evidence.actual = str(expected.tolist()), str(actual.tolist())
    elif not failure.credit:
        evidence.expected = show(trial.expected)
        if isinstance(trial.outcome, Answer) and not isinstance(failure, NoAnswer):
            evidence.actual = show(trial.outcome.value)
    return evidence


def without_addresses(text: str) -> str:
    """Memory addresses differ from run to run, and results must not."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)
