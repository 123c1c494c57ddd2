"""Values as people read them."""

from typing import Any

import numpy as np

from .kinds import Opaque, Raises, as_numbers

SHOWN_ITEMS = 16
SHOWN_CHARACTERS = 600


def show(value: Any) -> str:
    """A short form for people: six digits, and the middle of a long list left out."""
    text = _show(value)
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + " ... (cut)"


def _show(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int) and value.bit_length() > 2000:  # Python refuses to print the largest
        return f"a number of about {value.bit_length() * np.log10(2):.0f} digits"
    if isinstance(value, Raises):
        return f"a {value.type_name}"
    if not isinstance(value, list | tuple | dict | set | frozenset):
        return repr(value)
    if depth > 5:
        return "..."
    if isinstance(value, dict):
        pairs = list(value.items())[:SHOWN_ITEMS]
        return "{" + ", ".join(f"{_show(k, 1)}: {_show(v, depth + 1)}" for k, v in pairs) + "}"
    brackets = "()" if isinstance(value, tuple) else "[]"
    if isinstance(value, set | frozenset):
        value, brackets = in_order(value), "{}"
    if len(value) > SHOWN_ITEMS:
        first, last = (", ".join(_show(x, depth + 1) for x in xs) for xs in (value[:4], value[-2:]))
        inner = f"{first}, ... {len(value) - 6} more ..., {last}"
    else:
        inner = ", ".join(_show(part, depth + 1) for part in value)
    return "set()" if brackets == "{}" and not inner else brackets[0] + inner + brackets[1]


def in_order(members: set[Any] | frozenset[Any]) -> list[Any]:
    """A set's members in an order that is the same in every process."""
    numeric = all(isinstance(member, int | float) and member == member for member in members)
    return sorted(members, key=None if numeric else _show)


def describe(value: Any) -> str:
    """Name a value's type and shape in a beginner's words."""
    if value is None:
        return "None"
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if isinstance(value, tuple):
        return f"a tuple of {len(value)}"
    if (array := as_numbers(value)) is not None:
        return describe_shape(array.shape)
    other = {int: "an enormous number", np.ndarray: "an array of text"}
    return other.get(type(value), f"a {type(value).__name__}")


def describe_shape(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


def as_code(value: Any) -> str:
    """Python source that rebuilds an input exactly."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        items = value.tolist()
        dtype = "" if np.array(items).dtype == value.dtype else f", dtype='{value.dtype}'"
        shape = "" if value.size or value.ndim < 2 else f".reshape{value.shape}"
        return f"np.array({as_code(items)}{dtype}){shape}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_code(k)}: {as_code(v)}" for k, v in value.items()) + "}"
    if isinstance(value, set | frozenset):
        return f"{type(value).__name__}({as_code(in_order(value))})"
    if isinstance(value, list | tuple):
        inner = ", ".join(map(as_code, value))
        return f"[{inner}]" if isinstance(value, list) else f"({inner}{',' * (len(value) == 1)})"
    if isinstance(value, int) and value.bit_length() > 2000:
        return hex(value)
    return f"float('{value}')" if isinstance(value, float) and value * 0 != 0 else repr(value)
