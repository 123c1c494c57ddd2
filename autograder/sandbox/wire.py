"""Messages between the grader and a student's process: typed, size-capped, never evaluated."""

import socket
from collections.abc import Callable

import msgspec

from autograder.checking.values import Garbled, TooLarge
from autograder.checking.values.encoding import MAX_BYTES
from autograder.student.reply import Reply
from autograder.student.sources import Problem, SubmittedCode

MAX_MESSAGE_BYTES = MAX_BYTES + 2**20  # the largest value, and all that goes with it
_HEADER = 4


class Packet(msgspec.Struct, tag=True, array_like=True):
    pass


class Load(Packet):
    scratch: str
    code: SubmittedCode


class Call(Packet):
    question: str
    arguments: bytes
    stand_ins: list[str] = []
    keywords: bytes = b""  # given, even if there are none, in a call that a stand-in is to answer
    work_limit: float = 0


class Confined(Packet):
    """Sent before any student code runs."""


class Running(Packet):
    """A top-level statement is about to run."""

    path: str
    line: int


class Loaded(Packet):
    problems: list[Problem]


class Entered(Packet):
    """The running call reached another question."""

    question: str


class Replied(Packet):
    reply: Reply


_decode = msgspec.msgpack.Decoder(
    Load | Call | Confined | Running | Loaded | Entered | Replied
).decode


class Channel:
    """`tick` runs before every read and write, and ends a wait by raising."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.tick: Callable[[], None] = lambda: None
        self._unread = bytearray()

    def send(self, message: Packet) -> None:
        body = msgspec.msgpack.encode(message)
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

    def receive(self) -> Packet:
        size = int.from_bytes(self._read(_HEADER), "big")
        if size > MAX_MESSAGE_BYTES:
            raise Garbled
        body = self._read(size)
        try:
            return _decode(body)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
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
