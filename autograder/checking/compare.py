"""Compares a value with the one right answer: type first, then shape, then numbers."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .failure import Blemish, Failure, Hint, Mismatch
from .values import Array, as_numbers, describe, show
from .values.display import describe_shape, in_order

WHOLE = "The result"  # what a message calls a result, as against one of its parts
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
    # Whether an overflow ends as inf or as NaN depends on the order of the arithmetic.
    overflowed: bool = False

    @property
    def exact_integers(self) -> bool:
        """Whether an expected integer must be met exactly, as it is unless this was widened."""
        return self.relative <= Tolerance.relative and self.absolute < 0.5

    def close(self, actual: Any, expected: Any) -> bool:
        with np.errstate(all="ignore"):
            excess = np.abs(actual - expected) - self.relative * np.abs(expected)
            if (near := excess <= self.absolute).all():
                return True
            alike = (actual == expected) | np.isnan(actual) & np.isnan(expected)
            if self.overflowed:
                alike = ~np.isfinite(actual) & (actual != -expected)
            return bool(np.where(np.isfinite(expected), near, alike).all())

    def close_numbers(self, actual: int | float, expected: int | float) -> bool:
        """`close` for two of Python's own numbers: quicker, and exact at any size."""
        try:
            gap, allowed = abs(actual - expected), self.absolute + self.relative * abs(expected)
        except OverflowError:
            return actual == expected
        if not allowed < math.inf:  # inf or NaN is due
            return self.close(np.float64(actual), np.float64(expected))
        exact = isinstance(expected, int) and self.exact_integers
        return gap <= allowed and (not exact or round(actual) == expected)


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

    def entry(self, value: Any, key: Any, name: str = WHOLE) -> Any:
        """Look a key up in a returned dict."""
        _require_dict(value, name)
        if key not in value:
            raise Failure(f"{name} has no key {show(key)}.")
        return value[key]

    def numbers(
        self, value: Any, shape: tuple[int, ...], name: str, hint: Hint | None = None
    ) -> Array:
        """The value as floats of the given shape, in which (-1,) is a vector of any length."""
        array = as_numbers(value)
        if array is None:
            wanted = "a vector" if shape == (-1,) else describe_shape(shape)
            raise Failure(f"{name} should be {wanted}, not {describe(value)}.")
        if shape == (-1,):
            shape = (max(array.shape, default=1),)
        if array.shape != shape:
            seen = f"{name} should be {describe_shape(shape)}, not {describe(array)}."
            if array.squeeze().shape != tuple(size for size in shape if size != 1):
                raise Failure(seen, TOO_MANY_DIMENSIONS if array.ndim > len(shape) else hint)
            self.blemishes.append(Blemish(seen, RIGHT_VALUES_WRONG_SHAPE))
        return array.astype(float).reshape(shape)

    def compare(
        self,
        actual: Any,
        expected: Any,
        name: str = WHOLE,
        hint: Hint | None = None,
        tolerance: Tolerance | None = None,
        extra_keys: bool = False,
    ) -> None:
        """Require `actual` to match `expected`; `hint` applies when no better cause is found."""
        tolerance = tolerance or self.tolerance
        single = isinstance(actual, int | float) and isinstance(expected, int | float)
        if single and tolerance.close_numbers(actual, expected):
            return
        if isinstance(expected, dict):
            _require_dict(actual, name)
            for key, part in expected.items():
                entry = self.entry(actual, key, name)
                self.compare(entry, part, show(key), hint, tolerance, extra_keys)
            if not extra_keys and (extra := [key for key in actual if key not in expected]):
                raise Failure(f"{name} should not have the key {show(extra[0])}.", hint)
        elif isinstance(expected, set | frozenset):
            _compare_sets(actual, expected, name, hint, tolerance)
        elif (wanted := _numbers_due(expected)) is not None:
            self._compare_numbers(actual, wanted, name, hint, tolerance)
        elif isinstance(expected, tuple | list | np.ndarray):
            pairs = zip(self._items(actual, expected, name, hint), _listed(expected), strict=True)
            for position, (got, part) in enumerate(pairs):
                self.compare(got, part, f"{name}'s item {position}", hint, tolerance, extra_keys)
        elif not isinstance(expected, type(actual)) or actual != expected:
            raise Failure(f"{name} should be {show(expected)}.", hint)

    def _items(self, actual: Any, expected: Any, name: str, hint: Hint | None) -> Any:
        if isinstance(expected, tuple):
            return self.parts(_listed(actual), *(f"item {n}" for n in range(len(expected))))
        if not isinstance(actual, tuple | list | np.ndarray):
            raise Failure(f"{name} should be a list, not {describe(actual)}.")
        if len(actual) != len(expected):
            raise Failure(f"{name} has {len(actual)} items, and should have {len(expected)}.", hint)
        return _listed(actual)

    def _compare_numbers(
        self, actual: Any, wanted: Array, name: str, hint: Hint | None, tolerance: Tolerance
    ) -> None:
        def matches(values: Array) -> bool:
            exact = wanted.dtype.kind in "iu" and tolerance.exact_integers
            near = tolerance.close(values, wanted.astype(float, copy=False))
            return near and (not exact or np.array_equal(values.round(), wanted))

        got = as_numbers(actual)
        try:
            got = self.numbers(actual, wanted.shape, name, hint)
            if matches(got):
                return
            seen = f"{name} is wrong."
        except Failure as misshapen:
            if got is None:
                raise
            seen, hint = misshapen.seen, misshapen.hint
        if got.ndim == 2 and got.T.shape == wanted.shape and matches(got.T.astype(float)):
            seen = f"{name} has its rows and columns exchanged."
            self.blemishes.append(Blemish(seen, RIGHT_VALUES_WRONG_SHAPE))
            return
        raise Mismatch(seen, hint, name, wanted, got)


def agree(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Whether the values match, blemishes and extra keys aside. It is for naming mistakes."""
    try:
        Comparison(tolerance).compare(actual, expected, extra_keys=True)
    except Failure:
        return False
    return True


def _numbers_due(expected: Any) -> Array | None:
    """None for what is not numbers, and for integers that floats would round."""
    if isinstance(expected, tuple) or (wanted := as_numbers(expected)) is None:
        return None
    if not (isinstance(expected, np.ndarray) and expected.dtype.kind == "f"):
        large = np.abs(wanted.astype(float)) >= 2**53
        if large.any() and int in map(type, np.asarray(expected, object)[large]):
            return None
    return wanted


def _listed(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


def _require_dict(value: Any, name: str) -> None:
    if not isinstance(value, dict):
        raise Failure(f"{name} should be a dict, not {describe(value)}.")


def _compare_sets(
    actual: Any, expected: Any, name: str, hint: Hint | None, tolerance: Tolerance
) -> None:
    if not isinstance(actual, set | frozenset):
        raise Failure(f"{name} should be a set, not {describe(actual)}.")
    # Members that differ only by rounding fall in the same places once they are in order.
    lacking, surplus = in_order(expected - actual), in_order(actual - expected)
    pairs = zip(surplus, lacking, strict=False)
    if len(lacking) != len(surplus) or not all(agree(*pair, tolerance) for pair in pairs):
        seen = f"lacks {show(lacking[0])}" if lacking else f"should not hold {show(surplus[0])}"
        raise Failure(f"{name} {seen}.", hint)
