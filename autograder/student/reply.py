"""What came of one call: as data that can cross from a sandbox, and then in words."""

import dis
import re
from collections.abc import Container
from dataclasses import dataclass, field

from autograder.checking.evidence import notebook_of
from autograder.checking.failure import (
    BadSyntax,
    Forbidden,
    Frame,
    Hint,
    Missing,
    NoAnswer,
    NotAttempted,
    OutOfMemory,
    Raised,
    Stopped,
    TimedOut,
)
from autograder.checking.trial import Answer
from autograder.checking.values import decode
from autograder.student.output import MAX_TEXT
from autograder.student.placeholders import FORBIDDEN
from autograder.student.sources import SubmittedCode, source_text

MAX_FRAMES = 6
# Each way in which a call gives nothing to judge: its failure, what was seen, and advice.
_NO_ANSWERS: dict[str, tuple[type[NoAnswer], str, Hint | None]] = {
    "not-written": (NotAttempted, "This is not written yet.", None),
    "no-file": (Missing, "There is no file {path} in your submission.", None),
    "no-function": (
        Missing,
        "{path} defines no function {function}. Is its name spelt as in the stub?",
        None,
    ),
    "unloadable": (
        Missing,
        "Your files could not be loaded: the code outside your functions hangs or crashes. Move it "
        'under `if __name__ == "__main__":`.',
        None,
    ),
    "forbidden": (
        Forbidden,
        "This answer calls {library}.",
        Hint(
            "forbidden-import",
            "That library is for checking your results. This question earns its points when it is "
            "answered with numpy and the standard library.",
        ),
    ),
    "timed-out": (
        TimedOut,
        "Your code was stopped after {seconds:g} s without an answer.",
        Hint(None, "Is there a loop whose condition never becomes false, or a sleep?"),
    ),
    "out-of-memory": (
        OutOfMemory,
        "Your code asked for more than {megabytes} MB of memory.",
        Hint(None, "Does a list or an array grow without end?"),
    ),
    "out-of-disk": (Stopped, "Your code was stopped because it wrote too much to files.", None),
    "too-large": (Stopped, "Your function returned far more data than any answer holds.", None),
    "garbled": (Stopped, "Your code wrote to a file descriptor that is not its own.", None),
    "crashed": (
        Stopped,
        "Python itself crashed while running your code. Is there a call into ctypes, or a "
        "recursion with no end?",
        None,
    ),
    "exited": (
        Stopped,
        "Your code ended the whole program instead of returning. Remove any call to os._exit() or "
        "the like.",
        None,
    ),
    "breakpoint": (
        Stopped,
        "There is a breakpoint in your code.",
        Hint(None, "The grader has no keyboard, so remove it before you hand in."),
    ),
    "left-debugger": (Stopped, "You left the debugger before the function returned.", None),
}


@dataclass
class Reply:
    """A student's process writes this, so none of it is trusted."""

    value: bytes = b""
    changed: list[int] = field(default_factory=list)  # positions of the arguments that changed
    arguments: bytes = b""  # as a stand-in that works in place has left them
    printed: str = ""
    work: int = 0  # in steps, if they were counted
    reason: str = ""  # why there is no value; empty when there is one
    subject: str = ""  # the question that is missing, or the library that is forbidden
    classes: list[str] = field(default_factory=list)  # of an exception, nearest first
    text: str = ""
    on_purpose: bool = False
    frames: list[Frame] = field(default_factory=list)


def no_answer(reason: str, frames: tuple[Frame, ...] = (), **values: object) -> NoAnswer:
    kind, seen, hint = _NO_ANSWERS[reason]
    return kind(seen.format_map(values), hint, frames)


def read_reply(reply: Reply, question: str, code: SubmittedCode) -> Answer:
    """Raises NoAnswer, or Garbled."""
    printed = reply.printed[: 2 * MAX_TEXT]
    if not reply.reason:
        return Answer(decode(reply.value), reply.changed, printed, reply.work, reply.value)
    frames = _confirmed(reply.frames, code)
    if reply.reason == "missing":
        raise _missing(reply.subject if reply.subject in code.questions else question, code)
    if reply.reason == "unreadable":
        text = reply.text[:MAX_TEXT]
        for path, line, _ in frames[-1:]:  # its student may know that line by its cell
            text = text.replace(f"{path}, line {line}", code.place(path, line), 1)
        raise BadSyntax(text, frames=frames)
    if reply.reason == "forbidden" and reply.subject in FORBIDDEN:
        raise no_answer("forbidden", frames, library=FORBIDDEN[reply.subject])
    if reply.reason != "raised":
        raise no_answer("too-large")
    if "NotImplementedError" in reply.classes:
        if frames and (unreached := code.unreached(frames[-1].file).get(frames[-1].line)):
            raise NotAttempted(unreached, frames=frames)
        raise no_answer("not-written", frames)
    if "MemoryError" in reply.classes and code.memory_mb:
        raise no_answer("out-of-memory", megabytes=code.memory_mb)
    classes = [name[:100] for name in reply.classes[:20]]
    failure = Raised(classes, reply.text[: 2 * MAX_TEXT], frames, reply.on_purpose)
    failure.printed = printed
    raise failure


def describe_error(error: BaseException) -> str:
    try:
        text = str(error)[: MAX_TEXT + 1]
    except BaseException:
        text = ""
    if isinstance(error, ImportError):  # it ends with a path of this machine
        text = re.sub(r" \([^()]*(\.py|unknown location)\)$", "", text)
    text = text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + " ... (cut)"
    return f"{type(error).__name__}: {text}".removesuffix(": ").encode(errors="replace").decode()


def raised_on_purpose(error: BaseException, filenames: Container[str]) -> bool:
    """Whether a `raise` statement in one of these files made it. An `assert` does not count."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last or isinstance(error, AssertionError | NotImplementedError):
        return False
    code = last.tb_frame.f_code
    raising = dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    return raising and code.co_filename in filenames


def _missing(question: str, code: SubmittedCode) -> NoAnswer:
    module, _, function = question.partition(".")
    if (path := f"{module}.py") not in code.sources:
        return no_answer("no-file", path=path)
    path = notebook_of(source_text(code.sources[path])) or path
    return no_answer("no-function", path=path, function=function)


def _confirmed(frames: list[Frame], code: SubmittedCode) -> tuple[Frame, ...]:
    """Keep only what the submission's own text bears out, so that frames can carry no data."""
    return tuple(
        Frame(path, line, name if f"def {name}(".encode() in code.sources[path] else "")
        for path, line, name in frames[-MAX_FRAMES:]
        if path in code.sources and 0 < line <= len(code.sources[path].splitlines())
    )
