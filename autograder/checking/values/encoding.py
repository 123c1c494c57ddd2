"""The one codec: for the sandbox, the students' recording, digests and copies.

An encoding is a line of JSON, then the bytes of the arrays in order. In the JSON, an object is a
dict with text keys, and an array starts with the name of its kind. Nothing is ever evaluated.
"""

import functools
import hashlib
import itertools
import json
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from .kinds import Array, Opaque

MAX_BYTES = 8 * 2**20
MAX_DEPTH = 150
MAX_CONTAINERS = 100_000
_AS_IN_JSON = {type(None), bool, float, str}
_SCALARS = {*_AS_IN_JSON, int}
_FLOATS = {float, np.float64}
_COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_EXACT = {*_SCALARS, *_COLLECTIONS.values(), dict, bytes, np.ndarray, Opaque}
_DTYPE = re.compile(r"\|[biu]1|<[iuf][248]|<U[1-9]\d{0,6}")
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class OutsideContract(Exception):
    """A value cannot cross. The text names it, as in "a value of type function"."""


class TooLarge(OutsideContract):
    def __init__(self) -> None:
        super().__init__(f"more than {MAX_BYTES >> 20} MB or {MAX_CONTAINERS:,} containers")


class Garbled(Exception):
    """These bytes are not something that we wrote."""


def encode(value: Any, *, exact: bool = False, opaque: bool = False) -> bytes:
    """Raises OutsideContract.

    A look-alike, such as a Counter or a Fraction, is taken for the plain value that it resembles,
    unless `exact`. With `opaque`, anything else becomes an Opaque and is not refused.
    """
    encoder = _Encoder(exact, opaque)
    try:
        packed = encoder.pack(value)
    except TooLarge:
        if not encoder.met_a_loop:
            raise
        # Links to parents and siblings give a tree endless routes, so keep only the shortest.
        encoder = _Encoder(exact, opaque, _shallowest(value))
        packed = encoder.pack(value)
    head = _to_json(packed).encode(errors="surrogatepass")
    if len(head) + encoder.size > MAX_BYTES:
        raise TooLarge
    return b"".join([head, b"\n", *encoder.buffers])


def decode(content: bytes) -> Any:
    """Raises Garbled. It is safe on bytes that a submission has forged."""
    end = content.find(b"\n")
    try:
        head = json.loads(content[:end].decode(errors="surrogatepass"))
        return _Decoder(content, end + 1).unpack(head, 0)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise Garbled from error


def plain(value: Any) -> Any:
    """A student's result, as it arrives."""
    return decode(encode(value, opaque=True))


def digest(value: Any) -> str:
    """A key that is the same for the same value, on any platform."""
    return _hash(encode(value, opaque=True))


class Arguments(tuple[Any, ...]):
    """The arguments of one call. They are sent and looked up often, so they keep their encoding."""

    raises = ""  # the exception that the case declares, if any

    @functools.cached_property
    def encoded(self) -> bytes:
        return encode(tuple(self), exact=True)

    @functools.cached_property
    def digest(self) -> str:
        return _hash(self.encoded)


def _hash(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()


@functools.cache
def _portable(dtype: np.dtype[Any]) -> str | None:
    """The name under which arrays of this type are written, if they are."""
    # The default integer has 32 bits on some Windows computers, whose digests must be ours.
    name = "<i8" if dtype == np.dtype(int) else dtype.str.replace(">", "<")
    return name if _DTYPE.fullmatch(name) else None


def _shallowest(value: Any) -> dict[int, int]:
    """The depth at which each container is first reached, by its id."""
    depths, waiting = {id(value): 0}, [value]
    for item in itertools.islice(waiting, MAX_CONTAINERS):  # grows as it goes
        parts = item.values() if isinstance(item, dict) else item
        for part in parts if isinstance(item, dict | list | tuple) else ():
            if isinstance(part, dict | list | tuple) and id(part) not in depths:
                depths[id(part)] = depths[id(item)] + 1
                waiting.append(part)
    return depths


class _Encoder:
    def __init__(self, exact: bool, opaque: bool, depths: dict[int, int] | None = None) -> None:
        self._exact, self._opaque, self._depths = exact, opaque, depths or {}
        self.met_a_loop = False
        self._open: set[int] = set()  # the containers around the item being packed
        self._containers = self.size = 0
        self.buffers: list[bytes] = []

    def pack(self, item: Any) -> Any:
        kind = type(item)
        if kind in _AS_IN_JSON:
            return item
        if kind is np.ndarray:
            return self._array(item)
        if kind is int:
            return item if item.bit_length() < 64 else ["int", hex(item)]
        if kind is dict or kind is list or kind is tuple:
            return self._container(item)
        if isinstance(item, np.generic) and item.dtype.kind in "biufU":
            return self.pack(float(item) if isinstance(item, np.floating) else item.item())
        if self._exact and kind not in _EXACT:
            return self._refuse(kind.__name__)
        if isinstance(item, np.ndarray):
            return self._array(np.asarray(item))
        if isinstance(item, Opaque):
            return ["opaque", item.type_name]
        if isinstance(item, str):
            return str.__str__(item)
        if isinstance(item, bytes | bytearray):
            return ["bytes", item.hex()]
        if isinstance(item, numbers.Integral):
            return self.pack(int(item))
        if isinstance(item, numbers.Real) or kind.__name__ == "Decimal":
            return float(item)
        if isinstance(item, Mapping | Sequence | set | frozenset):
            return self._container(item)
        return self._refuse(kind.__name__)

    def _refuse(self, type_name: str) -> list[str]:
        if not self._opaque:
            raise OutsideContract(f"a value of type {type_name}")
        return ["opaque", type_name]

    def _array(self, array: Array) -> Any:
        if not array.ndim:
            return self.pack(array[()])
        if (dtype := _portable(array.dtype)) is None:
            if array.dtype.kind == "O":
                return self._container(array)
            listed = not self._exact and array.dtype.kind in "fT"
            return self.pack(array.tolist()) if listed else self._refuse(f"{array.dtype} array")
        self.size += array.nbytes
        if self.size > MAX_BYTES:
            raise TooLarge
        self.buffers.append(array.astype(dtype, copy=False).tobytes())
        return ["array", dtype, array.shape]

    def _container(self, item: Any) -> Any:
        # A node of a tree may point back at its parent through an extra key.
        deepest = min(self._depths.get(id(item), MAX_DEPTH), MAX_DEPTH - 1)
        if id(item) in self._open or len(self._open) > deepest:
            self.met_a_loop = True
            return self._refuse("endless nesting")
        self._containers += 1
        if self._containers > MAX_CONTAINERS or len(item) > MAX_BYTES:
            raise TooLarge
        self._open.add(id(item))
        packed: Any
        if type(item) is dict and {str}.issuperset(map(type, item)):
            packed = dict(zip(item, self._each(item.values()), strict=True))
        elif isinstance(item, Mapping):
            packed = ["dict", *self._each([part for pair in item.items() for part in pair])]
        elif isinstance(item, Set):
            kind = "frozenset" if isinstance(item, frozenset) else "set"
            packed = [kind, *sorted(self._each(item), key=repr)]
        elif isinstance(item, np.ndarray) and self._exact:
            packed = ["objects", item.shape, *self._each(item.flat)]
        elif isinstance(item, tuple):
            packed = ["tuple", *self._each(item)]
        elif len(item) > 16 and _FLOATS.issuperset(map(type, item)):  # JSON is slow with floats
            packed = ["floats", self._array(np.array(item, float))]
        else:
            packed = ["list", *self._each(item)]
        self._open.remove(id(item))
        return packed

    def _each(self, parts: Iterable[Any]) -> list[Any]:
        return [part if type(part) in _AS_IN_JSON else self.pack(part) for part in parts]


class _Decoder:
    def __init__(self, content: bytes, start: int) -> None:
        self._content, self._position, self._containers = content, start, 0

    def unpack(self, item: Any, depth: int) -> Any:
        if type(item) is dict:
            return dict(zip(item, self._each(item.values(), depth), strict=True))
        match item:
            case ["array", str(dtype), list(shape)]:
                return self._array(dtype, shape)
            case ["floats", ["array", "<f8", [int(size)]]]:
                return self._array("<f8", [size]).tolist()
            case ["list" | "tuple" as kind, *parts]:
                return _COLLECTIONS[kind](self._each(parts, depth))
            case ["set" | "frozenset" as kind, *parts]:
                return _COLLECTIONS[kind](_as_keys(self._each(parts, depth)))
            case ["dict", *parts]:
                parts = self._each(parts, depth)
                return dict(zip(_as_keys(parts[::2]), parts[1::2], strict=True))
            case ["objects", list(shape), *parts] if parts or _layout("|b1", *shape):
                return np.fromiter(self._each(parts, depth), object).reshape(shape)
            case ["int", str(digits)]:
                return int(digits, 16)
            case ["bytes", str(digits)]:
                return bytes.fromhex(digits)
            case ["opaque", str(name)]:
                return Opaque(name[:40].encode(errors="replace").decode())
            case list():
                raise ValueError("no such kind")
        return item

    def _each(self, parts: Iterable[Any], depth: int) -> list[Any]:
        self._containers += 1
        if depth >= MAX_DEPTH or self._containers > MAX_CONTAINERS:
            raise ValueError("past a limit")
        return [part if type(part) in _SCALARS else self.unpack(part, depth + 1) for part in parts]

    def _array(self, dtype: str, shape: list[int]) -> Array:
        array = np.frombuffer(self._content, *_layout(dtype, *shape), self._position)
        self._position += array.nbytes
        if array.dtype.kind == "U" and array.view("<u4").max(initial=0) > 0x10FFFF:
            raise ValueError("no such character")
        return array.reshape(shape).copy()


@functools.lru_cache(maxsize=1024, typed=True)
def _layout(dtype: str, *shape: int) -> tuple[np.dtype[Any], int]:
    """The type and the number of an array's items, if we could have written such an array."""
    valid = 0 < len(shape) <= 32 and all(type(size) is int and size >= 0 for size in shape)
    # An empty array costs nothing to send, however long its other axes claim to be.
    most = 2**20 if 0 in shape else MAX_BYTES
    if not (valid and _DTYPE.fullmatch(dtype) and math.prod(n or 1 for n in shape) <= most):
        raise ValueError("no such array")
    return np.dtype(dtype), math.prod(shape)


def _as_keys(keys: list[Any]) -> list[Any]:
    """Keys that were chosen to share a hash would take quadratic time to put in a set."""
    if len(keys) > 1000 and 10 * len(set(map(hash, keys))) < len(keys):
        raise ValueError("colliding keys")
    return keys
