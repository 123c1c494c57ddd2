"""Finds answers that would be right if their input were laid out another way."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from .compare import agree
from .failure import Hint
from .trial import Answer, Trial

Rearrangement = Callable[[Sequence[Any]], list[Any]]


def right_if_rearranged(trials: Sequence[Trial]) -> Hint | None:
    for rearrange, hint in _rearrangements(trials[0]):
        outcomes = ((trial, trial.candidate.outcome(rearrange(trial.args))) for trial in trials)
        if all(
            isinstance(outcome, Answer) and agree(outcome.value, trial.expected, trial.tolerance)
            for trial, outcome in outcomes
        ):
            return hint
    return None


def _rearrangements(trial: Trial) -> Iterator[tuple[Rearrangement, Hint]]:
    names = trial.reference.parameters[trial.candidate.question]
    arrays = [i for i, value in enumerate(trial.args) if isinstance(value, np.ndarray | dict)]
    for i in arrays:
        if np.ndim(trial.args[i]) == 2:
            text = (
                f"Your function would be right if the rows and the columns of {names[i]} were "
                f"exchanged. Do you take {names[i]}[j] for a column, or loop over the rows?"
            )
            yield _transposing(i), Hint("wrong-axis", text)
    for i, j in itertools.combinations(arrays, 2):
        text = (
            f"Your function would be right if {names[i]} and {names[j]} were exchanged. Are the "
            "parameters in the stub's order, and is each used for its own purpose?"
        )
        yield _swapping(i, j), Hint("swapped-arguments", text)


def _transposing(position: int) -> Rearrangement:
    return lambda args: [value.T if i == position else value for i, value in enumerate(args)]


def _swapping(first: int, second: int) -> Rearrangement:
    return lambda args: [args[{first: second, second: first}.get(i, i)] for i in range(len(args))]
