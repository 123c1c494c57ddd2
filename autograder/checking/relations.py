"""General relations between wrong numbers and right ones. They name mistakes that nobody listed."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .compare import Tolerance
from .failure import Hint
from .values import Array

TIGHT = Tolerance(relative=1e-7, absolute=1e-12)
CONSTANTS = {"": 1.0, "2": 2.0, "1/2": 0.5, "4": 4.0, "1/4": 0.25, "100": 100.0}
CONSTANTS |= {"sqrt(2)": math.sqrt(2), "1/sqrt(2)": math.sqrt(0.5)}


class Sample(NamedTuple):
    args: Sequence[Any]
    expected: Array
    actual: Array


TRANSFORMS: list[tuple[Callable[[Array], Any], str, str]] = [
    (np.negative, "wrong-sign", "has the wrong sign. Is a subtraction the wrong way round?"),
    (np.square, "wrong-formula", "is the square of the right one. Is a square root missing?"),
    (np.sqrt, "wrong-formula", "is the square root of the right one. Is a square missing?"),
    (np.abs, "wrong-formula", "has lost its signs. Is there an absolute value too many?"),
    (np.reciprocal, "wrong-formula", "is 1 over the right one. Is a fraction upside down?"),
    (lambda right: 1 - right, "wrong-formula", "is 1 minus the right one. Is a step missing?"),
    (np.sum, "wrong-axis", "is the sum of the right values. Did you sum over every axis?"),
    (np.mean, "wrong-axis", "is the mean of the right values. Did you average over every axis?"),
]


def relate(part: str, samples: Sequence[Sample]) -> Hint | None:
    """The relation that holds in every sample, if there is one."""
    hint = _relation(part, samples)
    return hint and replace(hint, part=part)


def _relation(part: str, samples: Sequence[Sample]) -> Hint | None:
    if not any(sample.actual.any() for sample in samples):
        return None  # zeros are a placeholder, whatever they are related to
    if samples[0].expected.dtype == bool:
        return None  # a wrong True or False is always the opposite of the right one
    with np.errstate(all="ignore"):
        for transform, pitfall, text in TRANSFORMS:
            if all(_equal(s.actual, transform(s.expected.astype(float))) for s in samples):
                return Hint(pitfall, f"{part} {text}")
        if any(sample.actual.shape != sample.expected.shape for sample in samples):
            return None
        return _ratio(part, samples) or _whole(part, samples) or _shift(part, samples)


def _equal(actual: Array, wanted: Any) -> bool:
    return (
        actual.shape == np.shape(wanted)
        and bool(np.isfinite(wanted).all())
        and TIGHT.close(actual, wanted)
    )


def _ratio(part: str, samples: Sequence[Sample]) -> Hint | None:
    ratios = np.array([np.sum(s.actual * s.expected) / np.sum(s.expected**2) for s in samples])
    if not all(_equal(s.actual, r * s.expected) for s, r in zip(samples, ratios, strict=True)):
        return None
    for name, factors in _factors(samples):
        if _equal(ratios, factors):
            legend = " (m rows, n columns)" if {"m", "n"} & set(name) else ""
            return Hint(
                "wrong-normaliser",
                f"{part} is exactly {name} times the right one{legend}. What do you divide by, "
                "and what does the formula divide by?",
            )
        if _equal(-ratios, factors):
            return Hint(
                "wrong-sign",
                f"{part} has the wrong sign, and is {name} times the right size. Is a subtraction "
                "the wrong way round? What do you divide by?",
            )
    per_row = ratios / _sizes(samples)[0]
    if len(samples) > 2 and per_row[0] > 0 and _equal(per_row, np.full_like(per_row, per_row[0])):
        return Hint(
            "wrong-normaliser",
            f"{part} is divided by a fixed number where the number of rows is due. Does your "
            "function use a variable from outside it?",
        )
    return None


def _sizes(samples: Sequence[Sample]) -> Array:
    """The rows and the columns of each sample's first array."""
    shapes = [next((a.shape for a in s.args if isinstance(a, np.ndarray)), (1,)) for s in samples]
    return np.array([(*shape, 1)[:2] for shape in shapes], dtype=float).T


def _factors(samples: Sequence[Sample]) -> Iterator[tuple[str, Array]]:
    """Factors that come of dividing by the wrong count, simplest first."""
    m, n = _sizes(samples)
    counts = {"m": m, "n": n, "(m - 1)": m - 1, "(m + 1)": m + 1, "(n - 1)": n - 1, "m^2": m * m}
    counts |= {"(2m - 1)": 2 * m - 1, "(m - n)": m - n, "(m - 2)": m - 2}
    forms = {"": np.ones_like(m), **counts, **{f"1/{name}": 1 / x for name, x in counts.items()}}
    for name, count in counts.items():
        if name != "m":
            forms |= {f"m/{name}": m / count, f"{name}/m": count / m}
    forms |= {f"sqrt({name})": np.sqrt(form) for name, form in forms.items() if name}
    for (name, form), (label, constant) in itertools.product(forms.items(), CONSTANTS.items()):
        if name or label:
            yield " * ".join(filter(None, (label, name))), constant * form


def _whole(part: str, samples: Sequence[Sample]) -> Hint | None:
    whole = all(_equal(s.actual, np.round(s.actual)) for s in samples)
    if whole and all((np.abs(s.actual - s.expected) < 1).all() for s in samples):
        return Hint(
            "integer-truncation",
            f"{part} has lost its decimals. Did you store floats in an array of integers, or "
            "divide with // where / is meant?",
        )
    return None


def _shift(part: str, samples: Sequence[Sample]) -> Hint | None:
    shifts = np.concatenate([np.ravel(s.actual - s.expected) for s in samples])
    if len(shifts) > 2 and _equal(shifts, np.full_like(shifts, shifts[0])):
        return Hint(None, f"{part} is always off by {shifts[0]:+.6g}. Where does your sum start?")
    return None
