"""The value contract: what may pass between a test and a function, and how it is written down.

These arrive as they left: None, bool, int, float, str, bytes, list, tuple, set, frozenset, dict,
and numpy arrays of booleans, numbers or text. A single numpy value arrives as Python's own.
"""

from .display import as_code, describe, show
from .encoding import Arguments, Garbled, OutsideContract, TooLarge, decode, digest, encode, plain
from .kinds import Array, Opaque, Raises, as_numbers, in_the_form_of

__all__ = [
    "Arguments",
    "Array",
    "Garbled",
    "Opaque",
    "OutsideContract",
    "Raises",
    "TooLarge",
    "as_code",
    "as_numbers",
    "decode",
    "describe",
    "digest",
    "encode",
    "in_the_form_of",
    "plain",
    "show",
]
