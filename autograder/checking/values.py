"""Plain data: the only form in which a student's answer is ever looked at."""

import functools
import hashlib
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_DEPTH = 150
MAX_CONTAINERS = 100_000
SHOWN_ITEMS = 8
SHOWN_CHARACTERS = 600
_FLOATS = {float, np.float64}

Array = NDArray[Any]


class Opaque:
    """Stands for a value that is not data, such as a function or a generator."""

    def __init__(self, type_name: str) -> None:
        self.type_name = type_name

    def __repr__(self) -> str:
        return f"<{self.type_name}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opaque) and other.type_name == self.type_name


@dataclass(frozen=True)
class Raises:
    """Stands for the outcome of a call that raised."""

    type_name: str


class TooLarge(Exception):
    """A value is past the limits on size."""


def plain(value: Any) -> Any:
    """Copy a value as None, bool, int, float, str, numeric array, list, tuple, dict or Opaque."""
    open_containers: set[int] = set()
    containers = 0

    def convert(item: Any) -> Any:
        nonlocal containers
        kind = type(item)
        if kind is float or kind is bool or item is None or kind is Opaque:
            return item
        if kind is int and abs(item) < 2**63:
            return item
        if isinstance(item, float):
            return float(item)
        if isinstance(item, np.ndarray):
            if item.ndim and item.dtype.kind in "biuf":
                return np.array(item, dtype=float if item.dtype.kind == "f" else None, order="C")
            return convert(item.tolist()) if item.dtype.kind in "biufU" else contents(item)
        if isinstance(item, str):
            return item.encode(errors="replace").decode()
        if isinstance(item, np.bool_):
            return bool(item)
        if isinstance(item, numbers.Integral):
            return int(item) if abs(int(item)) < 2**63 else Opaque("huge integer")
        if isinstance(item, numbers.Real) or kind.__name__ == "Decimal":
            return float(item)
        if isinstance(item, Mapping | Sequence) and not isinstance(item, bytes):
            containers += 1
            if containers > MAX_CONTAINERS:
                raise TooLarge
            return contents(item)
        return Opaque(kind.__name__[:40])

    def contents(item: Any) -> Any:
        # A node may point back at its parent through an extra key, which is allowed.
        if id(item) in open_containers or len(open_containers) >= MAX_DEPTH:
            return Opaque("endless nesting")
        open_containers.add(id(item))
        try:
            if isinstance(item, np.ndarray):
                return convert(item.tolist())
            if isinstance(item, Mapping):
                return {convert(str(key)): convert(part) for key, part in item.items()}
            if _FLOATS.issuperset(map(type, item)):  # a long history, say
                parts = list(map(float, item))
            else:
                parts = [convert(part) for part in item]
            return tuple(parts) if isinstance(item, tuple) else parts
        finally:
            open_containers.discard(id(item))

    return convert(value)


def as_numbers(value: Any) -> Array | None:
    """The value as a numeric array, or None when it is anything else."""
    try:
        array = np.asarray(value)
    except ValueError:  # ragged rows
        return None
    return array if array.dtype.kind in "biuf" else None


class Arguments(tuple[Any, ...]):
    """Arguments that are looked up often, and so keep their digest."""

    @functools.cached_property
    def digest(self) -> str:
        return digest(tuple(self))


def digest(value: Any) -> str:
    """A key that is equal for equal plain values, on any platform."""
    if isinstance(value, Arguments):
        return value.digest
    hasher = hashlib.blake2b(digest_size=12)

    def feed(item: Any) -> None:
        if isinstance(item, np.ndarray):
            hasher.update(f"{item.dtype.kind}{item.shape}".encode())
            hasher.update(item.astype("<f8", copy=False).tobytes())
        elif isinstance(item, list | tuple | dict):
            hasher.update(b"[")
            for part in sorted(item.items()) if isinstance(item, dict) else item:
                feed(part)
            hasher.update(b"]")
        else:
            hasher.update(f"{item.item() if isinstance(item, np.generic) else item!r},".encode())

    feed(value)
    return hasher.hexdigest()


def show(value: Any) -> str:
    """A short form for people: six digits, and the middle of a long list left out."""
    text = _show(value)
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + " ... (cut)"


def _show(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, Raises):
        return f"a {value.type_name}"
    if not isinstance(value, list | tuple | dict):
        return repr(value)
    if depth > 5:
        return "..."
    if isinstance(value, dict):
        pairs = list(value.items())[: 2 * SHOWN_ITEMS]
        return "{" + ", ".join(f"{key!r}: {_show(part, depth + 1)}" for key, part in pairs) + "}"
    if len(value) > 2 * SHOWN_ITEMS:
        first, last = (", ".join(_show(x, depth + 1) for x in xs) for xs in (value[:4], value[-2:]))
        return f"[{first}, ... {len(value) - 6} more ..., {last}]"
    inner = ", ".join(_show(part, depth + 1) for part in value)
    return f"({inner})" if isinstance(value, tuple) else f"[{inner}]"


def as_code(value: Any) -> str:
    """Python source that rebuilds an input exactly."""
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return repr(value)
