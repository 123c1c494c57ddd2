"""What an assignment says in public about a question: how it is judged, and inputs to show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .failure import Hint
from .trial import Trial
from .values import Arguments, Array

Check = Callable[[Trial], None]


def floats(values: Any) -> Array:
    return np.array(values, dtype=float)


class Example:
    """An input small enough to check by hand.

    `edge` marks a special case. Its hint is given to a student who fails it while passing every
    ordinary example. `raises` declares the exception that is the right outcome.
    """

    def __init__(
        self, *args: Any, edge: Hint | None = None, raises: type[Exception] | None = None
    ) -> None:
        self.args, self.edge = Arguments(args), edge
        self.args.raises = raises.__name__ if raises else ""


def matches_reference(trial: Trial) -> None:
    trial.compare(trial.actual, trial.expected)


@dataclass(frozen=True)
class Question:
    id: str
    topic: str  # the heading of the handout that teaches it
    examples: Sequence[Example]  # smallest first
    checks: Sequence[Check] = (matches_reference,)
    # With many right answers, equal outputs prove nothing, and the checks name mistakes alone.
    many_answers: bool = False
