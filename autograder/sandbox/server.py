"""Serves calls inside a student's process.

Nothing here is trusted: a submission can rewrite all of it, and gains only the right to return
values.
"""

import builtins
import contextlib
import functools
import inspect
import random
import threading
from typing import Any, NoReturn

import numpy as np

from autograder.checking.values import decode, encode
from autograder.sandbox import wire
from autograder.sandbox.work_count import COUNTER, WorkCounter, counting
from autograder.student.reply import Reply
from autograder.student.runner import Function, Runner
from autograder.student.sources import Signature, SubmittedCode


class Server(Runner):
    def __init__(self, channel: wire.Channel, code: SubmittedCode) -> None:
        super().__init__(code)
        self._channel, self._talking = channel, threading.Lock()
        self._stand_ins: list[str] = []
        self._entered: set[str] = set()

    def serve(self) -> NoReturn:
        _fix_randomness()
        self.load()
        self._channel.send(wire.Loaded(self.code.problems))
        while True:
            call = self._channel.receive()
            assert isinstance(call, wire.Call)
            # Nobody needs to hear which questions a stand-in enters.
            self._entered = set(self.code.questions) if call.keywords else {call.question}
            self._stand_ins = call.stand_ins
            self._channel.send(wire.Replied(self._reply(call)))

    def _reply(self, call: wire.Call) -> Reply:
        if not call.work_limit:
            return self.answer(call.question, call.arguments, call.keywords)
        counter = WorkCounter(call.work_limit, lambda: self._end_call("too-much-work"))
        self._builtins[COUNTER] = counter
        with counting(self._statements):
            reply = self.answer(call.question, call.arguments)
        if reply.reason in ("", "too-much-work"):
            return Reply(encode(None), work=counter.total)
        return reply

    def _timed(self, path: str, line: int) -> contextlib.nullcontext[None]:
        self._channel.send(wire.Running(path, line))
        return contextlib.nullcontext()

    def _entering(self, question: str) -> Function | None:
        if self._question is None:
            return None
        if question not in self._entered:
            self._entered.add(question)
            with self._talking:
                self._channel.send(wire.Entered(question))
        if question in self._stand_ins:
            return functools.partial(self._ask_stand_in, question)
        self._unwatched.add(question)
        return None

    def _ask_stand_in(self, question: str, /, *args: Any, **keywords: Any) -> Any:
        wanted = self.code.questions[question]
        if question in self._functions and (keywords or len(args) != len(wanted.names)):
            args, keywords = _rebind(self._functions[question], wanted, args, keywords)
        if counter := self._builtins.get(COUNTER):  # the reference reads what it is given
            for argument in (*args, *keywords.values()):
                counter.read(argument)
        call = wire.Call(question, encode(args, opaque=True), [], encode(keywords, opaque=True))
        with self._talking:
            self._channel.send(call)
            packet = self._channel.receive()
        assert isinstance(packet, wire.Replied)
        if (reply := packet.reply).reason:
            raise vars(builtins)[reply.classes[0]](reply.text)
        if reply.arguments:
            for own, after in zip(
                [*args, *keywords.values()], decode(reply.arguments), strict=True
            ):
                _overwrite(own, after)
        value = decode(reply.value)
        return tuple(map(_as_numpy, value)) if isinstance(value, tuple) else _as_numpy(value)


def _fix_randomness() -> None:
    """Unseeded generators then differ from call to call, but not from one grading to the next."""
    entropy, seed = random.Random(0).getrandbits, random.Random.seed

    def reseed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, entropy(64) if a is None else a, version)

    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = entropy
    random.Random.seed = reseed  # type: ignore[method-assign]


def _overwrite(own: Any, after: Any) -> None:
    """The caller may count on a helper that works in place."""
    if isinstance(own, list | np.ndarray):
        own[:] = after
    elif isinstance(own, dict | set):
        own.clear()
        own.update(after)


def _as_numpy(value: Any) -> Any:
    """numpy's float is also Python's, so it suits a caller who expects either."""
    return np.float64(value) if isinstance(value, float) else value


def _rebind(
    function: Function, wanted: Signature, args: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Restate a call to the student's function in the reference's parameter names."""
    signature = inspect.signature(function)
    given = signature.bind(*args, **keywords).arguments
    restated = {}
    pairs = zip(wanted.names, signature.parameters.values(), strict=False)
    for position, (name, parameter) in enumerate(pairs):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            return args, keywords
        if parameter.name in given:
            restated[name] = given[parameter.name]
        elif position < wanted.required:
            restated[name] = parameter.default
    return (), restated
