"""A submission as something to call. Its process is renewed after a crash or a timeout."""

import signal
from typing import Any, Protocol

from autograder.checking.caller import CallRules
from autograder.checking.failure import NoAnswer, OutOfMemory
from autograder.checking.trial import Answer
from autograder.checking.values import Arguments, Garbled
from autograder.sandbox import wire
from autograder.sandbox.process import Meter, OutOfDisk, OutOfTime, Process
from autograder.sandbox.warm import Sandbox, SandboxFault
from autograder.student.output import MAX_TEXT
from autograder.student.reply import Reply, no_answer, read_reply
from autograder.student.sources import Problem, SubmittedCode

LOAD_SECONDS = 1.0  # for each top-level statement
MAX_SKIPPED_STATEMENTS = 12


class Substitute(Protocol):
    """Answers the calls that a submission makes to its faulty helpers."""

    own_values: dict[str, Any]

    def answer(self, call: wire.Call, meter: Meter) -> Reply: ...


class Program:
    def __init__(
        self, sandbox: Sandbox, code: SubmittedCode, stand_in: Substitute | None = None
    ) -> None:
        self._sandbox, self.code, self._stand_in = sandbox, code, stand_in
        self._process: Process | None = None

    def close(self) -> int:
        process, self._process = self._process, None
        return process.end() if process else 0

    def start(self) -> Process:
        """The running process. A top-level statement that hangs or crashes is left out."""
        while self._process is None:
            if self.code.unloadable:
                raise no_answer("unloadable")
            self._load()
        return self._process

    def call(self, question: str, args: Arguments, rules: CallRules) -> Answer:
        """Return the function's answer, or raise NoAnswer."""
        process = self.start()
        request = wire.Call(
            question, args.encoded, sorted(rules.stand_ins), work_limit=rules.work_limit
        )
        meter = Meter(rules.seconds * rules.patience, [process])
        try:
            reply = self.exchange(request, meter, rules)
            meter.finish()
            process.check_disk()
            process.require_free_disk(after_error="OSError" in reply.classes)
            answer = read_reply(reply, question, self.code)
        except EOFError:
            raise self.ended() from None
        except (OutOfTime, OutOfDisk, Garbled) as error:
            self.close()
            reasons = {OutOfTime: "timed-out", OutOfDisk: "out-of-disk", Garbled: "garbled"}
            raise no_answer(reasons[type(error)], seconds=rules.seconds) from None
        except OutOfMemory:
            self.close()  # what it took may still be held
            raise
        if self._stand_in:
            self._stand_in.own_values[question] = answer.value
        return answer

    def cpu_seconds(self, question: str, args: Arguments, rules: CallRules) -> float:
        """Make the call, and return its CPU time as the kernel counts it."""
        process = self.start()
        before = process.cpu_seconds()
        self.call(question, args, rules)
        return process.cpu_seconds() - before

    def exchange(self, request: wire.Call, meter: Meter, rules: CallRules) -> Reply:
        """Send one call, and serve the process until it replies."""
        channel = self.start().channel
        channel.tick = meter.tick
        channel.send(request)
        while True:
            packet = channel.receive()
            meter.note_traffic()
            if isinstance(packet, wire.Replied):
                return packet.reply
            if isinstance(packet, wire.Entered) and packet.question in self.code.questions:
                rules.entered.add(packet.question)
            elif isinstance(packet, wire.Call) and packet.question in rules.stand_ins:
                assert self._stand_in
                rules.entered.add(packet.question)
                channel.send(wire.Replied(self._stand_in.answer(packet, meter)))
            else:
                raise Garbled

    def _load(self) -> None:
        code = self.code
        self._process = process = Process(self._sandbox, code)
        statement = None
        overall = Meter(10 * LOAD_SECONDS, [process])
        meter = Meter(LOAD_SECONDS, [process])

        def tick() -> None:
            overall.tick()
            meter.tick()

        process.channel.tick = tick
        try:
            while isinstance(packet := process.channel.receive(), wire.Running):
                meter.finish()
                statement = packet.path, packet.line
                meter = Meter(LOAD_SECONDS, [process])
            if not isinstance(packet, wire.Loaded):
                raise Garbled
            meter.finish()
            process.check_disk()
            process.require_free_disk()
        except (OutOfTime, OutOfDisk, Garbled):
            self.close()
        except EOFError:
            self.ended()
        else:
            # The first load comes before any hidden input, so its text is safe to show.
            code.problems = code.problems or [
                Problem(p.path, p.line, p.text[: 2 * MAX_TEXT], p.function[:100])
                for p in packet.problems[:50]
                if p.path in code.sources
            ]
            return
        if statement and statement[0] in code.sources and statement not in code.skipped:
            code.skipped.append(statement)
            code.unloadable = len(code.skipped) > MAX_SKIPPED_STATEMENTS
        else:
            code.unloadable = True

    def ended(self) -> NoAnswer:
        """Clean up after a process that has stopped answering, and say why it did."""
        assert self._process
        died = self._process.is_dying()
        exit_code = self.close()
        if died and exit_code == -signal.SIGKILL and self._sandbox.confined:
            # Confined code cannot send signals, so this came from outside.
            raise SandboxFault("a student's process was killed from outside")
        return no_answer("crashed" if died and exit_code < 0 else "exited")
