"""What a student is shown of a failure."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from .failure import Failure, Frame, Mismatch, NoAnswer
from .trial import Answer, Trial
from .values import as_code, show

# A module that is made of a notebook's cells starts with the first of these comments, and has the
# second above each run of lines. So its text alone says where any line came from.
NOTEBOOK_MARK, CELL_MARK = "# %% notebook: {}", "# %% from: {}, line {}"
_CELL_MARKS = re.compile("(?m)^" + CELL_MARK.format("(.*)", r"(\d{1,9})") + "\n")


def notebook_of(source: str) -> str:
    """The notebook that a module was made of. Empty for a student's own file."""
    start = NOTEBOOK_MARK.format("")
    return source.partition("\n")[0].removeprefix(start) if source.startswith(start) else ""


def without_cell_marks(source: str) -> str:
    return "\n".join(filter(str.strip, _CELL_MARKS.sub("", source).split("\n")[1:]))


def cell_lines(source: str) -> dict[int, tuple[str, int]]:
    """The cell, and the line in it, of each line that a module has from a notebook."""
    found: dict[int, tuple[str, int]] = {}
    cell, shift = "", 0
    lines = source.split("\n") if notebook_of(source) else []
    for number, text in enumerate(lines, 1):
        if mark := _CELL_MARKS.match(f"{text}\n"):
            cell, shift = mark[1], int(mark[2]) - number - 1
            if not lines[number - 2]:  # the empty line above a mark is ours too
                found.pop(number - 1, None)
        elif cell:
            found[number] = cell, number + shift
    return found


def place_of(file: str, source: str, line: int) -> str:
    """Where its student finds a line: in their file, or in a cell of their notebook."""
    return "{}, line {}".format(*cell_lines(source).get(line, (file, line)))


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

    def given(self) -> list[str]:
        return [f"{name} = {value}" for name, value in self.inputs.items()]

    def compared(self, aligned: bool = False) -> list[str]:
        width = max(len(self.expected_label), len(self.actual_label)) * aligned
        pairs = (self.expected_label, self.expected), (self.actual_label, self.actual)
        return [f"{label:<{width}} {value}" for label, value in pairs if value]

    def lines(self, sources: Mapping[str, str]) -> list[str]:
        """The input, the two results and the student's own lines, as plain text."""
        lines = [*self.given(), *self.compared(aligned=True)]
        for file, number, function in self.frames:
            # Not splitlines(), which also breaks at characters that Python's line numbers ignore.
            code = "".join(sources.get(file, "").split("\n")[number - 1 : number]).strip()[:200]
            place = place_of(file, sources.get(file, ""), number)
            lines += [f"{place}{f', in {function}' if function else ''}:", f"    {code}"]
        return lines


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
    if failure.kind == "missing":  # nothing ran, so an input would say nothing
        return Evidence(frames=evidence.frames)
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
