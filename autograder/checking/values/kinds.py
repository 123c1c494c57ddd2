"""What stands in for something that is no value, and conversions between lists and arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Opaque:
    """Stands for a part of a student's result that is not data, such as a generator."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


@dataclass(frozen=True)
class Raises:
    """Stands for the outcome of a call that raised."""

    type_name: str


def as_numbers(value: Any) -> Array | None:
    """The value as a numeric array, or None when it is anything else."""
    try:
        array = np.asarray(value)
        if array.dtype == object and {int, float}.issuperset(map(type, array.flat)):
            return array.astype(float)  # integers of more than 64 bits
    except (ValueError, OverflowError):  # ragged rows, or an integer beyond any float
        return None
    return array if array.dtype.kind in "biuf" else None


def in_the_form_of(model: Any, value: Any) -> Any:
    """`value`, with lists and arrays where `model` has them, for code written for the model."""
    if isinstance(value, np.ndarray):
        return value.tolist() if isinstance(model, list) else value
    if not isinstance(value, list | tuple):
        return value
    if isinstance(model, np.ndarray):
        return value if (numbers := as_numbers(value)) is None else numbers
    if isinstance(model, list | tuple) and len(model) == len(value):
        return type(value)(map(in_the_form_of, model, value))
    return value
