"""Messages between the grader and a student's process: typed, size-capped, never evaluated."""

import socket
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from autograder.checking.failure import Frame
from autograder.checking.values import Opaque, TooLarge
from autograder.student.loader import Problem

MAX_MESSAGE_BYTES = 8 * 2**20
_HEADER = 4
_ARRAY, _OPAQUE = 1, 2
_DTYPES = {"f": "<f8", "i": "<i8", "u": "<i8", "b": "?"}


class Message(msgspec.Struct, tag=True, array_like=True):
    pass


class Signature(msgspec.Struct):
    names: list[str]
    required: int


class Load(Message):
    scratch: str
    memory_mb: int
    sources: dict[str, bytes]  # by path
    questions: dict[str, Signature]
    skipped: list[tuple[str, int]]  # top-level statements that are not to run: path and line


class Call(Message):
    question: str
    args: list[Any]
    keywords: dict[str, Any]
    stand_ins: list[str]
    watched: bool = True  # report the questions that it enters and the arguments that it changes


class Confined(Message):
    """Sent before any student code runs."""


class Running(Message):
    """A top-level statement is about to run."""

    path: str
    line: int


class Entered(Message):
    """The running call reached another question."""

    question: str


class Returned(Message):
    value: Any = None
    is_tuple: bool = False
    changed: list[int] = []
    printed: str = ""


class Threw(Message):
    types: list[str]
    text: str
    frames: list[Frame]
    printed: str = ""


class Refused(Message):
    """There is no answer, for a reason that is not an ordinary exception."""

    why: str
    subject: str = ""
    frames: list[Frame] = []


class Loaded(Message):
    problems: list[Problem]


AnyMessage = Load | Call | Confined | Running | Entered | Returned | Threw | Refused | Loaded


class Garbled(Exception):
    """The other side sent something that is not a message."""


def _pack(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Opaque):
        return msgspec.msgpack.Ext(_OPAQUE, value.type_name.encode())
    kind = value.dtype.kind
    body = kind, value.shape, value.astype(_DTYPES[kind], copy=False).tobytes()
    return msgspec.msgpack.Ext(_ARRAY, msgspec.msgpack.encode(body))


_array_decoder = msgspec.msgpack.Decoder(tuple[str, tuple[int, ...], bytearray])


def _unpack(code: int, data: memoryview) -> Any:
    if code == _OPAQUE:
        return Opaque(bytes(data[:40]).decode(errors="replace"))
    kind, shape, content = _array_decoder.decode(data)
    # An empty array costs nothing to send, however long its other axes claim to be.
    if np.prod([max(size, 1) for size in shape] if 0 in shape else 1, dtype=float) > 2**20:
        raise ValueError("shape")
    return np.frombuffer(content, _DTYPES[kind]).reshape(shape)


encode = msgspec.msgpack.Encoder(enc_hook=_pack).encode
_decode = msgspec.msgpack.Decoder(AnyMessage, ext_hook=_unpack).decode


class Channel:
    """`tick` runs before every read and write, and ends a wait by raising."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.tick: Callable[[], None] = lambda: None
        self._unread = bytearray()

    def send(self, message: Message) -> None:
        body = encode(message)
        if len(body) > MAX_MESSAGE_BYTES:
            raise TooLarge
        unsent = memoryview(len(body).to_bytes(_HEADER, "big") + body)
        while unsent:
            self.tick()
            try:
                unsent = unsent[self.connection.send(unsent) :]
            except TimeoutError:
                continue
            except OSError as error:
                raise EOFError from error

    def receive(self) -> Message:
        size = int.from_bytes(self._read(_HEADER), "big")
        if size > MAX_MESSAGE_BYTES:
            raise Garbled
        body = self._read(size)
        try:
            return _decode(body)
        except (msgspec.MsgspecError, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise Garbled from error

    def _read(self, size: int) -> bytearray:
        while len(self._unread) < size:
            self.tick()
            try:
                chunk = self.connection.recv(2**16)
            except TimeoutError:
                continue
            except OSError as error:
                raise EOFError from error
            if not chunk:
                raise EOFError
            self._unread += chunk
        content = self._unread[:size]
        del self._unread[:size]
        return content
