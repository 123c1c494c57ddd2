"""The words for each way in which a call gives nothing to judge."""

from collections.abc import Collection, Iterable

from autograder.checking.failure import (
    Forbidden,
    Frame,
    Hint,
    Missing,
    NoAnswer,
    NotAttempted,
    Raised,
    Stopped,
    TimedOut,
)
from autograder.student.loader import Problem
from autograder.student.placeholders import FORBIDDEN

Frames = tuple[Frame, ...]


def timed_out(seconds: float, frames: Frames = ()) -> TimedOut:
    hint = Hint(None, "Is there a loop whose condition never becomes false, or a sleep?")
    return TimedOut(f"Your code was stopped after {seconds:g} s without an answer.", hint, frames)


def raised(types: list[str], text: str, frames: Frames, printed: str) -> NoAnswer:
    if "NotImplementedError" in types:
        return NotAttempted("This is not written yet.", frames=frames)
    failure = Raised(types, text, frames)
    failure.printed = printed
    return failure


def forbidden(library: str, frames: Frames) -> Forbidden:
    advice = (
        "That library is for checking your results. This question earns its points when "
        "it is answered with numpy and the standard library."
    )
    seen = f"This answer calls {FORBIDDEN[library]}."
    return Forbidden(seen, Hint("forbidden-import", advice), frames)


def too_large() -> Stopped:
    return Stopped("Your function returned far more data than any answer holds.")


def missing(question: str, paths: Collection[str], problems: Iterable[Problem]) -> Missing:
    module, _, function = question.partition(".")
    path = f"{module}.py"
    if path not in paths:
        return Missing(f"There is no file {path} in your submission.")
    for problem in problems:
        if problem.fatal and problem.path == path:
            seen = f"Python cannot read {path}, so none of its functions can run."
            return Missing(f"{seen} {problem.text}", frames=(Frame(path, problem.line, ""),))
    return Missing(f"{path} defines no function {function}. Is its name spelt as in the stub?")
