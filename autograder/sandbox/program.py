"""A submission as something to call. Its process is renewed after a crash or a timeout."""

import builtins
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.checking.failure import (
    Frame,
    Hint,
    Missing,
    NoAnswer,
    OutOfMemory,
    Stopped,
)
from autograder.checking.trial import Answer
from autograder.checking.values import TooLarge, plain
from autograder.sandbox import wire
from autograder.sandbox.process import Meter, OutOfDisk, OutOfTime, Process
from autograder.sandbox.warm import Sandbox, SandboxFault
from autograder.student import no_answer
from autograder.student.loader import MAX_TEXT, Problem
from autograder.student.placeholders import FORBIDDEN

LOAD_SECONDS = 1.0  # for each top-level statement
MAX_SKIPPED_STATEMENTS = 12
_EXCEPTIONS = {
    name
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, BaseException)
}


@dataclass
class Code:
    """A submission's modules, and what loading them has shown so far."""

    sources: Mapping[str, bytes]
    questions: dict[str, wire.Signature]
    memory_mb: int
    skipped: list[tuple[str, int]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unloadable: bool = False


@dataclass
class Terms:
    """How a call is to run. `entered` collects the other questions that it reaches."""

    seconds: float
    stand_ins: frozenset[str] = frozenset()
    stand_in: Callable[[wire.Call, Meter], wire.Message] | None = None
    entered: set[str] = field(default_factory=set)


class Program:
    def __init__(self, sandbox: Sandbox, code: Code) -> None:
        self._sandbox, self.code = sandbox, code
        self._process: Process | None = None

    def close(self) -> int:
        process, self._process = self._process, None
        return process.end() if process else 0

    def start(self) -> Process:
        """The running process. A top-level statement that hangs or crashes is left out."""
        while self._process is None:
            if self.code.unloadable:
                raise Missing(
                    "Your files could not be loaded: the code outside your functions hangs or "
                    'crashes. Move it under `if __name__ == "__main__":`.'
                )
            self._load()
        return self._process

    def call(self, question: str, args: Sequence[Any], terms: Terms) -> Answer:
        """Return the function's answer, or raise NoAnswer."""
        process = self.start()
        meter = Meter(terms.seconds, [process])
        request = wire.Call(question, list(args), {}, sorted(terms.stand_ins))
        try:
            reply = self.exchange(request, meter, terms)
            process.check_disk()
            if isinstance(reply, wire.Returned):
                value = plain(reply.value)
                value = tuple(value) if reply.is_tuple and isinstance(value, list) else value
                return Answer(value, reply.changed, reply.printed[: 2 * MAX_TEXT])
        except OutOfTime:
            self.close()
            raise no_answer.timed_out(terms.seconds) from None
        except OutOfDisk:
            self.close()
            raise Stopped("Your code was stopped because it wrote too much to files.") from None
        except EOFError:
            raise self.ended() from None
        except wire.Garbled:
            self.close()
            raise Stopped("Your code wrote to a file descriptor that is not its own.") from None
        except TooLarge:
            reply = wire.Refused("too-large")
        raise self._no_answer(question, reply)

    def cpu_seconds(self, question: str, args: Sequence[Any], terms: Terms) -> float:
        """Make the call, and return its CPU time as the kernel counts it."""
        process = self.start()
        before = process.cpu_seconds()
        self.call(question, args, terms)
        return process.cpu_seconds() - before

    def exchange(self, request: wire.Call, meter: Meter, terms: Terms) -> wire.Message:
        """Send one call, and serve the process until it replies."""
        channel = self.start().channel
        channel.tick = meter.tick
        channel.send(request)
        while True:
            message = channel.receive()
            meter.note_traffic()
            if isinstance(message, wire.Entered) and message.question in self.code.questions:
                terms.entered.add(message.question)
            elif isinstance(message, wire.Call) and message.question in terms.stand_ins:
                assert terms.stand_in
                terms.entered.add(message.question)
                channel.send(terms.stand_in(message, meter))
            elif isinstance(message, wire.Returned | wire.Threw | wire.Refused):
                return message
            else:
                raise wire.Garbled

    def _load(self) -> None:
        code = self.code
        load = wire.Load("", code.memory_mb, dict(code.sources), code.questions, code.skipped)
        self._process = process = Process(self._sandbox, load)
        statement = None
        overall = Meter(10 * LOAD_SECONDS, [process])
        meter = Meter(LOAD_SECONDS, [process])

        def tick() -> None:
            overall.tick()
            meter.tick()

        process.channel.tick = tick
        try:
            while isinstance(message := process.channel.receive(), wire.Running):
                statement = message.path, message.line
                meter = Meter(LOAD_SECONDS, [process])
            if not isinstance(message, wire.Loaded):
                raise wire.Garbled
            process.check_disk()
        except (OutOfTime, OutOfDisk, wire.Garbled):
            self.close()
        except EOFError:
            self.ended()
        else:
            # The first load comes before any hidden input, so its text is safe to show.
            code.problems = code.problems or [
                Problem(p.path, p.line, p.text[: 2 * MAX_TEXT], p.fatal)
                for p in message.problems[:50]
                if p.path in code.sources
            ]
            return
        if statement and statement[0] in code.sources and statement not in code.skipped:
            code.skipped.append(statement)
            code.unloadable = len(code.skipped) > MAX_SKIPPED_STATEMENTS
        else:
            code.unloadable = True

    def ended(self) -> Stopped:
        """Clean up after a process that has stopped answering, and say why it did."""
        assert self._process
        died = self._process.is_dying()
        exit_code = self.close()
        if died and exit_code == -signal.SIGKILL and self._sandbox.confined:
            # Confined code cannot send signals, so this came from outside.
            raise SandboxFault("a student's process was killed from outside")
        if died and exit_code < 0:
            return Stopped(
                "Python itself crashed while running your code. Is there a call into ctypes, or "
                "a recursion with no end?"
            )
        return Stopped(
            "Your code ended the whole program instead of returning. Remove any call to "
            "os._exit() or the like."
        )

    def _no_answer(self, question: str, reply: wire.Message) -> NoAnswer:
        assert isinstance(reply, wire.Threw | wire.Refused)
        frames = self._checked(reply.frames)
        if isinstance(reply, wire.Threw):
            types = builtin_types(reply)
            if "MemoryError" in types:
                self.close()  # what it took may still be held
                seen = f"Your code asked for more than {self.code.memory_mb} MB of memory."
                return OutOfMemory(seen, Hint(None, "Does a list or an array grow without end?"))
            text, printed = reply.text[: 2 * MAX_TEXT], reply.printed[: 2 * MAX_TEXT]
            return no_answer.raised(types, text, frames, printed)
        if reply.why == "forbidden" and reply.subject in FORBIDDEN:
            return no_answer.forbidden(reply.subject, frames)
        if reply.why == "missing":
            subject = reply.subject if reply.subject in self.code.questions else question
            return no_answer.missing(subject, self.code.sources, self.code.problems)
        return no_answer.too_large()

    def _checked(self, frames: list[Frame]) -> tuple[Frame, ...]:
        """Keep only what the submission's own text bears out, so that frames can carry no data."""
        sources = self.code.sources
        return tuple(
            Frame(path, line, name if f"def {name}(".encode() in sources[path] else "")
            for path, line, name in frames[-6:]
            if path in sources and 0 < line <= len(sources[path].splitlines())
        )


def builtin_types(threw: wire.Threw) -> list[str]:
    """A class of the student's own making could carry hidden data in its name."""
    return [name for name in threw.types[:20] if name in _EXCEPTIONS] or ["Exception"]
