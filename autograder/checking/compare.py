"""Compares a value with the one right answer: type first, then shape, then numbers."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .failure import Blemish, Failure, Hint, Mismatch
from .values import Array, Opaque, as_numbers

RIGHT_VALUES_WRONG_SHAPE = Hint(
    "wrong-shape",
    "Shapes matter, because numpy stretches an (m, 1) column against an (m,) vector into an "
    "(m, m) table without a warning. Is there a reshape, keepdims, transpose or extra pair of "
    "brackets that you do not need?",
)
TOO_MANY_DIMENSIONS = Hint(
    "wrong-shape",
    "Is a sum missing, or did an (m, 1) column meet an (m,) vector and stretch into a table? "
    "Print .shape after each step.",
)


@dataclass(frozen=True)
class Tolerance:
    """Numbers match when |actual - expected| <= absolute + relative * |expected|."""

    relative: float = 1e-6
    absolute: float = 1e-9

    def close(self, actual: Any, expected: Any) -> bool:
        with np.errstate(all="ignore"):
            excess = np.abs(actual - expected) - self.relative * np.abs(expected)
            if (near := excess <= self.absolute).all():
                return True
            # Whether an overflow ends as inf or as NaN depends on the order of the arithmetic.
            return bool(np.where(np.isfinite(expected), near, ~np.isfinite(actual)).all())


def describe(value: Any) -> str:
    """Name a value's type and shape in a beginner's words."""
    if value is None:
        return "None"
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if isinstance(value, tuple):
        return f"a tuple of {len(value)}"
    array = as_numbers(value)
    return f"a {type(value).__name__}" if array is None else _describe_shape(array.shape)


def _describe_shape(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "a single number"


class Comparison:
    """Raises Failure for a wrong value, and collects the faults that leave values right."""

    def __init__(self, tolerance: Tolerance) -> None:
        self.tolerance = tolerance
        self.blemishes: list[Blemish] = []

    def parts(self, value: Any, *names: str) -> list[Any]:
        """Unpack a returned tuple."""
        if not isinstance(value, tuple | list | np.ndarray) or len(value) != len(names):
            wanted = ", ".join(names)
            raise Failure(f"The result should be the tuple ({wanted}), not {describe(value)}.")
        return list(value)

    def entry(self, value: Any, key: str, name: str = "The result") -> Any:
        """Look a key up in a returned dict."""
        if not isinstance(value, dict):
            raise Failure(f"{name} should be a dict, not {describe(value)}.")
        if key not in value:
            raise Failure(f"{name} has no key {key!r}.")
        return value[key]

    def numbers(
        self, value: Any, shape: tuple[int, ...], name: str, hint: Hint | None = None
    ) -> Array:
        """The value as floats of the given shape, in which (-1,) is a vector of any length."""
        array = as_numbers(value)
        if array is None:
            wanted = "a vector" if shape == (-1,) else _describe_shape(shape)
            raise Failure(f"{name} should be {wanted}, not {describe(value)}.")
        if shape == (-1,):
            shape = (max(array.shape, default=1),)
        if array.shape != shape:
            seen = f"{name} should be {_describe_shape(shape)}, not {describe(array)}."
            if array.squeeze().shape != tuple(size for size in shape if size != 1):
                raise Failure(seen, TOO_MANY_DIMENSIONS if array.ndim > len(shape) else hint)
            self.blemishes.append(Blemish(seen, RIGHT_VALUES_WRONG_SHAPE))
        return array.astype(float).reshape(shape)

    def compare(
        self,
        actual: Any,
        expected: Any,
        name: str = "The result",
        hint: Hint | None = None,
        tolerance: Tolerance | None = None,
    ) -> None:
        """Require `actual` to match `expected`; `hint` applies when no better cause is found."""
        tolerance = tolerance or self.tolerance
        # Trees are mostly single numbers, which numpy would take many times as long to compare.
        if type(actual) in (int, float) and isinstance(expected, int | float):
            allowed = tolerance.absolute + tolerance.relative * abs(expected)
            if abs(actual - expected) <= allowed < math.inf:
                return
        if isinstance(expected, dict):
            for key, part in expected.items():
                self.compare(self.entry(actual, key, name), part, f"{key!r}", hint, tolerance)
        elif (wanted := as_numbers(expected)) is not None and not isinstance(expected, tuple):
            self._compare_numbers(actual, wanted, name, hint, tolerance)
        elif isinstance(expected, tuple | list):
            names = [f"item {position}" for position in range(len(expected))]
            for got, part, label in zip(self.parts(actual, *names), expected, names, strict=True):
                self.compare(got, part, f"{name}'s {label}", hint, tolerance)
        elif type(actual) is not type(expected) or actual != expected:
            raise Failure(f"{name} should be {expected!r}.", hint)

    def _compare_numbers(
        self, actual: Any, wanted: Array, name: str, hint: Hint | None, tolerance: Tolerance
    ) -> None:
        got = as_numbers(actual)
        try:
            got = self.numbers(actual, wanted.shape, name, hint)
            if tolerance.close(got, wanted):
                return
            seen = f"{name} is wrong."
        except Failure as misshapen:
            if got is None:
                raise
            seen, hint = misshapen.seen, misshapen.hint
        if got.ndim == 2 and got.T.shape == wanted.shape and tolerance.close(got.T, wanted):
            seen = f"{name} has its rows and columns exchanged."
            self.blemishes.append(Blemish(seen, RIGHT_VALUES_WRONG_SHAPE))
            return
        raise Mismatch(seen, hint, name, wanted, got)


def agree(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Whether the values match, blemishes aside."""
    try:
        Comparison(tolerance).compare(actual, expected)
    except Failure:
        return False
    return True
