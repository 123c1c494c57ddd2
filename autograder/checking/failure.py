"""The ways in which an answer fails. A failure is data, and is rendered elsewhere."""

import builtins
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .values import Opaque

# The share of a case that right values keep when their shape is off or an argument was changed.
BLEMISH_CREDIT = 0.75
UNSAID = Opaque("unsaid")
BUILT_IN_EXCEPTIONS = {
    name
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, BaseException)
}


class StaffError(Exception):
    """The assignment asks for something that cannot be judged. No student is to blame."""

    @classmethod
    def outside_contract(cls, question: str, where: str, error: Exception) -> "StaffError":
        return cls(
            f"{question}: {where} holds {error}, which cannot be graded. Use numbers, text, lists, "
            "tuples, sets, dicts and numpy arrays, within the limits on size."
        )


@dataclass(frozen=True)
class Hint:
    """Advice written in advance. It holds no test data, so a student may always see it."""

    pitfall: str | None
    text: str
    topic: str | None = None  # a heading of the handout, where the question's own is not the best
    part: str = ""  # the part of the result that it describes, so that no other sentence needs to


@dataclass(frozen=True)
class Message:
    """What a finding says, in parts: what was seen, the likely cause, and where to read."""

    seen: str
    hint: Hint | None = None
    topic: str = ""

    @property
    def diagnosis(self) -> str:
        seen = self.seen if self.seen[-1:] in ".?!" else f"{self.seen}."
        return f"{seen} {self.hint.text if self.hint else ''}".strip()

    def __str__(self) -> str:
        topic = self.hint.topic if self.hint and self.hint.topic else self.topic
        return f'{self.diagnosis} See "{topic}" in the handout.' if topic else self.diagnosis


class Frame(NamedTuple):
    file: str
    line: int
    function: str


class Failure(AssertionError):
    """An answer is wrong. `seen` may quote inputs, so students see it only for shown examples."""

    kind = "wrong"
    credit = 0.0
    labels = "expected", "got"
    frames: tuple[Frame, ...] = ()
    printed = ""

    def __init__(
        self, seen: str, hint: Hint | None = None, *, expected: Any = UNSAID, actual: Any = UNSAID
    ) -> None:
        super().__init__(seen)
        self.seen, self.hint, self.expected, self.actual = seen, hint, expected, actual

    @property
    def is_final(self) -> bool:
        """Whether other inputs would only wait, or say the same."""
        return self.kind not in ("wrong", "raised")

    @property
    def compared(self) -> bool:
        return self.expected is not UNSAID

    def without_data(self) -> str:
        """What may be said of this failure when the input is hidden."""
        return ""


class Mismatch(Failure):
    """Numbers that differ from the one right answer; `part` says which part of the result."""

    def __init__(self, seen: str, hint: Hint | None, part: str, expected: Any, actual: Any) -> None:
        super().__init__(seen, hint, expected=expected, actual=actual)
        self.part = part


class Moved(Failure):
    """Two of the student's own results differ, and neither need be the right one."""

    labels = "before", "after"


class Separate(Failure):
    """A fault proved by a probe of its own, and so reported whatever else is wrong."""


class Blemish(Failure):
    """A fault that leaves the values right."""

    credit = BLEMISH_CREDIT


class NoAnswer(Failure):
    """The call gave nothing to judge. `seen` is the grader's own wording, free of test data."""

    def __init__(self, seen: str, hint: Hint | None = None, frames: tuple[Frame, ...] = ()) -> None:
        super().__init__(seen, hint)
        self.frames = frames

    def without_data(self) -> str:
        return self.seen


class Missing(NoAnswer):
    kind = "missing"


class BadSyntax(Missing):
    """The call reached a function that Python cannot read. The student's process words `seen`."""

    def without_data(self) -> str:
        return "It reaches a function that has a syntax error."


class NotAttempted(NoAnswer):
    kind = "not-attempted"


class Forbidden(NoAnswer):
    kind = "forbidden"


class Stopped(NoAnswer):
    """The process ended, or was ended at a limit."""

    kind = "crashed"
    slow = False  # whether finding out takes long


class OutOfMemory(Stopped):
    slow = True


class TimedOut(Stopped):
    kind = "timed-out"
    slow = True


class Raised(NoAnswer):
    """`classes` are the exception's, nearest first. They and `text` are the student's words."""

    kind = "raised"

    def __init__(
        self, classes: Sequence[str], text: str, frames: tuple[Frame, ...], on_purpose: bool = True
    ) -> None:
        super().__init__(f"Your code raised {text}", frames=frames)
        self.classes, self.text, self.on_purpose = classes, text, on_purpose
        # The name of a student's own class could spell out hidden data, so only these are shown.
        self.types = [name for name in classes if name in BUILT_IN_EXCEPTIONS] or ["Exception"]

    def counts_as(self, type_name: str) -> bool:
        """Every crash is an Exception, so where that is due it must be raised on purpose."""
        return type_name in self.classes and (self.on_purpose or type_name != "Exception")

    def without_data(self) -> str:
        return f"Your code raised {self.types[0]}."


def exception_name(classes: Sequence[str]) -> str:
    """The nearest built-in class, or the exception's own where that would be just Exception."""
    nearest = next((name for name in classes if name in BUILT_IN_EXCEPTIONS), "Exception")
    return classes[0] if nearest == "Exception" and classes else nearest
