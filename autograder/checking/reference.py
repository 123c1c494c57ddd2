"""The right answers and the known mistakes, as values.

The grader computes them. A student's laptop holds only a recording, so nothing else in this
package may depend on how they come about.
"""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from .failure import Hint
from .values import digest

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mistake:
    name: str  # what to ask the Reference for
    question: str
    hint: Hint


class Reference:
    """Answers `reference("cost.predict", X, theta)`, once for each distinct input."""

    def __init__(
        self,
        evaluate: Callable[[str, Sequence[Any]], Any],
        parameters: Mapping[str, Sequence[str]],
        mistakes: Sequence[Mistake],
    ) -> None:
        self._evaluate = evaluate
        self.parameters = parameters
        self.mistakes = mistakes
        self.answers: dict[str, Any] = {}

    def __call__(self, name: str, *args: Any) -> Any:
        return self.answer(name, args)

    def answer(self, name: str, args: Sequence[Any]) -> Any:
        key = f"{name}:{digest(args)}"
        if key not in self.answers:
            self.answers[key] = self._evaluate(name, args)
        return self.answers[key]


def mistake(
    question: str, pitfall: str, message: str, **variants: Iterable[Any]
) -> Callable[[Function], Function]:
    """Mark a function as a known wrong answer to `question`.

    Each keyword lists values for a keyword argument of the function, and every combination
    counts as a form of the mistake.
    """

    def mark(function: Function) -> Function:
        forms = [
            dict(zip(variants, values, strict=True))
            for values in itertools.product(*variants.values())
        ]
        marks = function.__dict__.setdefault("mistakes", [])
        marks += [(question, Hint(pitfall, message), form) for form in forms]
        return function

    return mark
