"""The ways in which an answer fails. A failure is data, and is rendered elsewhere."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from .values import Opaque

# The share of a case that right values keep when their shape is off or an argument was changed.
BLEMISH_CREDIT = 0.75
UNSAID = Opaque("unsaid")


@dataclass(frozen=True)
class Hint:
    """Advice written in advance. It holds no test data, so a student may always see it."""

    pitfall: str | None
    text: str
    topic: str | None = None  # a heading of the handout, where the question's own is not the best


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
    """`types` are the exception's built-in classes, nearest first; `text` is the student's."""

    kind = "raised"

    def __init__(self, types: list[str], text: str, frames: tuple[Frame, ...]) -> None:
        super().__init__(f"Your code raised {text}", frames=frames)
        self.types, self.text = types, text

    def without_data(self) -> str:
        return f"Your code raised {self.types[0]}."
