"""Serves calls inside a student's process.

Nothing here is trusted: a submission can rewrite all of it, and gains only the right to return
values.
"""

import builtins
import functools
import importlib
import inspect
import io
import random
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterable
from types import FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

from autograder.checking.failure import Frame
from autograder.checking.values import TooLarge, plain
from autograder.sandbox import wire
from autograder.sandbox.loader import SubmissionLoader, describe
from autograder.sandbox.placeholders import PlaceholderFinder

Function = Callable[..., Any]
MAX_FRAMES = 6


class Refusal(BaseException):
    """Ends a call. It is no Exception, so that the student's handlers let it through."""


class CappedOutput(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.buffer = io.FileIO(1, "w", closefd=False)

    @property
    def full(self) -> bool:
        return len(self.text) > wire.MAX_TEXT

    def write(self, text: str) -> int:
        if not self.full:
            self.text += text[: wire.MAX_TEXT + 1]
        return len(text)

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **settings: Any) -> None:
        pass

    def close(self) -> None:
        pass

    def take(self) -> str:
        text = self.text[: wire.MAX_TEXT] + ("\n... (cut)" if self.full else "")
        self.text = ""
        return text.encode(errors="replace").decode()


class Runtime:
    def __init__(self, channel: wire.Channel, load: wire.Load) -> None:
        self._channel, self._load = channel, load
        self._talking = threading.Lock()
        self._output = CappedOutput()
        self._functions: dict[str, Function] = {}  # the student's own, by question
        self._wrappers: dict[str, Function] = {}
        self._call: wire.Call | None = None
        self._entered: set[str] = set()
        self._refusal: wire.Refused | None = None

    def serve(self) -> NoReturn:
        self._prepare_interpreter()
        loader = SubmissionLoader(self._load, self)
        sys.meta_path[:0] = [loader, PlaceholderFinder(self._forbidden_call)]
        for question in self._load.questions:
            importlib.import_module(question.partition(".")[0])
        self._channel.send(wire.Loaded(loader.problems))
        while True:
            call = self._channel.receive()
            assert isinstance(call, wire.Call)
            try:
                self._channel.send(self._answer(call))
            except TooLarge:
                self._channel.send(wire.Refused("too-large"))

    def starting(self, module: ModuleType) -> None:
        for question, name in self._questions_in(module):
            self._wrappers[question] = vars(module)[name] = self._wrap(question, None)

    def running(self, path: str, line: int) -> None:
        if self._call is None:
            self._channel.send(wire.Running(path, line))

    def ran(self, module: ModuleType) -> None:
        # Wrapping at once means that `from cost import gradient` gets the wrapper too.
        for question, name in self._questions_in(module):
            function = vars(module).get(name)
            if callable(function) and function is not self._wrappers[question]:
                self._functions[question] = function
                self._wrappers[question] = vars(module)[name] = self._wrap(question, function)

    def _questions_in(self, module: ModuleType) -> list[tuple[str, str]]:
        prefix = f"{module.__name__}."
        return [(q, q.removeprefix(prefix)) for q in self._load.questions if q.startswith(prefix)]

    def _prepare_interpreter(self) -> None:
        real_print = print

        def capped_print(*values: Any, **options: Any) -> None:
            # Formatting arrays is slow, and printing must not use up a student's time.
            if not (self._output.full and (options.get("file") or sys.stdout) is self._output):
                real_print(*values, **options)

        def no_keyboard(*args: Any, **keywords: Any) -> NoReturn:
            raise EOFError("there is no keyboard to read from")

        sys.stdout = sys.stderr = self._output
        vars(builtins).update(print=capped_print, input=no_keyboard, breakpoint=no_keyboard)
        sys.setrecursionlimit(2000)  # a wrapper doubles the frames of a recursive answer
        # Unseeded generators differ from call to call, but not from one grading to the next.
        random.seed(0)
        np.random.seed(0)
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits

    def _answer(self, call: wire.Call) -> wire.Message:
        self._call, self._refusal = call, None
        self._entered = {call.question} if call.watched else set(self._load.questions)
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
            frames = self._own(traceback.walk_tb(error.__traceback__))
            types = [kind.__name__ for kind in type(error).__mro__]
            reply = wire.Threw(types, describe(error), frames, self._output.take())
        return self._refusal or reply

    def _wrap(self, question: str, function: Function | None) -> Function:
        def wrapper(*args: Any, **keywords: Any) -> Any:
            if (call := self._call) is not None:
                if question not in self._entered:
                    self._entered.add(question)
                    with self._talking:
                        self._channel.send(wire.Entered(question))
                if question in call.stand_ins:
                    return self._ask_stand_in(question, args, keywords)
            own = function or self._functions.get(question) or self._refuse("missing", question)
            return own(*args, **keywords)

        return functools.wraps(function)(wrapper) if function else wrapper

    def _ask_stand_in(self, question: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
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
        frames = self._own(reversed(list(traceback.walk_stack(sys._getframe()))))
        self._refusal = self._refusal or wire.Refused(why, subject, frames)
        raise Refusal(f"{subject} is {why}")

    def _own(self, stack: Iterable[tuple[FrameType, int]]) -> list[Frame]:
        frames = (Frame(f.f_code.co_filename, line or 1, f.f_code.co_name) for f, line in stack)
        distinct = dict.fromkeys(frame for frame in frames if frame.file in self._load.sources)
        return list(distinct)[-MAX_FRAMES:]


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
