"""Serves calls inside a student's process.

Nothing here is trusted: a submission can rewrite all of it, and gains only the right to return
values.
"""

import builtins
import functools
import importlib
import inspect
import random
import sys
import threading
import warnings
from typing import Any, NoReturn

import numpy as np

from autograder.checking.values import TooLarge, plain
from autograder.sandbox import wire
from autograder.student.host import RECURSION_LIMIT, Function, Host, Refusal, no_keyboard
from autograder.student.loader import describe
from autograder.student.placeholders import PlaceholderFinder


class Runtime(Host):
    def __init__(self, channel: wire.Channel, load: wire.Load) -> None:
        super().__init__(load.sources, load.questions, load.skipped)
        self._channel, self._load = channel, load
        self._talking = threading.Lock()
        self._call: wire.Call | None = None
        self._entered: set[str] = set()
        self._refusal: wire.Refused | None = None

    def serve(self) -> NoReturn:
        self._prepare_interpreter()
        sys.meta_path[:0] = [self.loader, PlaceholderFinder(self._forbidden_call)]
        for question in self._load.questions:
            importlib.import_module(question.partition(".")[0])
        self._channel.send(wire.Loaded(self.loader.problems))
        while True:
            call = self._channel.receive()
            assert isinstance(call, wire.Call)
            try:
                self._channel.send(self._answer(call))
            except TooLarge:
                self._channel.send(wire.Refused("too-large"))

    def running(self, path: str, line: int) -> None:
        if self._call is None:
            self._channel.send(wire.Running(path, line))

    def _prepare_interpreter(self) -> None:
        sys.stdout = sys.stderr = self._output
        vars(builtins).update(print=self._output.print, input=no_keyboard, breakpoint=no_keyboard)
        sys.setrecursionlimit(RECURSION_LIMIT)
        # Unseeded generators differ from call to call, but not from one grading to the next.
        random.seed(0)
        np.random.seed(0)
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits

    def _answer(self, call: wire.Call) -> wire.Message:
        self._call, self._refusal = call, None
        self._entered = {call.question} if call.watched else set(self._load.questions)
        self._unwatched.clear()
        self._output.take()
        watched = call.args if call.watched else []
        before = [wire.encode(argument) for argument in watched]
        reply: wire.Message
        try:
            # One answer's settings must not reach the next.
            with np.errstate(**np.geterr()), warnings.catch_warnings():
                value = plain(self._wrappers[call.question](*call.args, **call.keywords))
            after = [wire.encode(plain(argument)) for argument in watched]
            changed = [i for i, old in enumerate(before) if after[i] != old]
            reply = wire.Returned(value, isinstance(value, tuple), changed, self._output.take())
        except TooLarge:
            reply = wire.Refused("too-large")
        except BaseException as error:
            frames = self._frames_of(error)
            types = [kind.__name__ for kind in type(error).__mro__]
            reply = wire.Threw(types, describe(error), frames, self._output.take())
        return self._refusal or reply

    def _entering(self, question: str) -> Function | None:
        if (call := self._call) is None:
            return None
        if question not in self._entered:
            self._entered.add(question)
            with self._talking:
                self._channel.send(wire.Entered(question))
        if question in call.stand_ins:
            return functools.partial(self._ask_stand_in, question)
        self._unwatched.add(question)
        return None

    def _ask_stand_in(self, question: str, /, *args: Any, **keywords: Any) -> Any:
        wanted = self._load.questions[question]
        if question in self._functions and (keywords or len(args) != len(wanted.names)):
            args, keywords = _rebind(self._functions[question], wanted, args, keywords)
        with self._talking:
            self._channel.send(wire.Call(question, plain(list(args)), plain(keywords), []))
            reply = self._channel.receive()
        if isinstance(reply, wire.Threw):
            raise vars(builtins)[reply.types[0]](reply.text)
        assert isinstance(reply, wire.Returned)
        if reply.is_tuple:
            return tuple(map(_as_numpy, reply.value))
        return _as_numpy(reply.value)

    def _forbidden_call(self, library: str) -> None:
        if self._call is not None:  # at the top level it is a student checking their work
            self._refuse("forbidden", library)

    def _refuse(self, why: str, subject: str) -> NoReturn:
        self._refusal = self._refusal or wire.Refused(why, subject, self._frames_here())
        raise Refusal(f"{subject} is {why}")


def _as_numpy(value: Any) -> Any:
    """numpy's float is also Python's, so it suits a caller who expects either."""
    return np.float64(value) if isinstance(value, float) else value


def _rebind(
    function: Function, wanted: wire.Signature, args: tuple[Any, ...], keywords: dict[str, Any]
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
