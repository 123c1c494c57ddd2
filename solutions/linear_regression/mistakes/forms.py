"""Variations that several mistakes share."""

from collections.abc import Callable
from typing import Any

Form = Callable[..., Any]
# What a step or a penalty ends up multiplied by, for m rows and n columns.
FACTORS: list[Form] = [
    lambda m, n: 2,
    lambda m, n: 1 / 2,
    lambda m, n: m,
    lambda m, n: 2 * m,
    lambda m, n: 1 / m,
    lambda m, n: 1 / (2 * m),
    lambda m, n: m / n,
]
