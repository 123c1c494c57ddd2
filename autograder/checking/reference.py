"""The right answers and the known mistakes, as values.

The grader computes them. A student's laptop holds only a recording, so nothing else in this
package may depend on how they come about.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from .failure import Hint, StaffError, exception_name
from .values import Arguments, OutsideContract, Raises

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Mistake:
    name: str  # what to ask the Reference for
    question: str
    hint: Hint


class Evaluation(NamedTuple):
    """What one of the course's own functions did on one input."""

    value: Any = None
    raised: Sequence[str] = ()  # the classes of its exception, nearest first
    overflowed: bool = False
    crash: str = ""  # describes an exception that no `raise` statement of its own made


class Reference:
    """Answers `reference("cost.predict", X, theta)`, once for each distinct input."""

    def __init__(
        self,
        evaluate: Callable[[str, Arguments], Evaluation],
        parameters: Mapping[str, Sequence[str]],
        mistakes: Sequence[Mistake],
    ) -> None:
        self._evaluate = evaluate
        self.parameters = parameters
        self.mistakes = mistakes
        self.evaluations: dict[str, Evaluation] = {}

    def __call__(self, name: str, *args: Any) -> Any:
        return self.answer(name, args)

    def answer(self, name: str, args: Sequence[Any]) -> Any:
        """The value, or Raises. An exception that nobody meant is a StaffError."""
        args = arguments_for(name, args)
        value, raised, _, crash = self.evaluation(name, args)
        if args.raises in raised:
            return Raises(args.raises)
        if crash:
            raise StaffError(
                f"{name}: the reference raised {crash}. If students' code must raise it too, "
                "declare that with `raises=` on the example or the check."
            )
        if args.raises:
            raise StaffError(f"{name}: the reference does not raise the declared {args.raises}.")
        return Raises(exception_name(raised)) if raised else value

    def evaluation(self, name: str, args: Arguments) -> Evaluation:
        key = f"{name}:{args.digest}"
        if key not in self.evaluations:
            self.evaluations[key] = self._evaluate(name, args)
        return self.evaluations[key]


def arguments_for(question: str, args: Sequence[Any]) -> Arguments:
    """`args`, once they are known to keep the value contract."""
    arguments = args if isinstance(args, Arguments) else Arguments(args)
    try:
        _ = arguments.encoded
    except OutsideContract as error:
        raise StaffError.outside_contract(question, "an input", error) from None
    return arguments


def mistake(
    question: str, pitfall: str, message: str, **variants: Iterable[Any]
) -> Callable[[Function], Function]:
    """Mark a function as a known wrong answer to `question`.

    Each keyword lists values for a keyword argument of the function, and every combination
    counts as a form of the mistake. A message that opens with a part of the result, such as
    `theta`, is shown without the plain sentence that says that this part is wrong.
    """
    hint = Hint(pitfall, message, part=re.split(r"\W", message)[0])

    def mark(function: Function) -> Function:
        forms = [
            dict(zip(variants, values, strict=True))
            for values in itertools.product(*variants.values())
        ]
        marks = function.__dict__.setdefault("mistakes", [])
        marks += [(question, hint, form) for form in forms]
        return function

    return mark
