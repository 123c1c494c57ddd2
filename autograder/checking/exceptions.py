"""Common Python and numpy errors, in a beginner's words."""

import re

import numpy as np

from .failure import Hint, Raised

_SHAPES = "Print the .shape of each array just before this line."
_MEANINGS = {
    r"could not be broadcast|could not broadcast": "Two arrays met whose shapes do not fit. "
    f"+, - and * pair entries one by one; the matrix product is @. {_SHAPES}",
    r"mismatch in its core dimension|not aligned|enough dimensions": "In A @ B, A needs as many "
    f"columns as B has rows. Is a transpose missing, or the order reversed? {_SHAPES}",
    r"input arrays? (dimensions|must have)": "Arrays can be joined only when they have the same "
    f"number of dimensions and the same size across the join. {_SHAPES}",
    r"truth value of an? (empty )?array": "`if`, `and` and `or` need one True or False, and got "
    "an array. Did you mean .any(), .all() or `is None`?",
    r"converted to Python scalars|element with a sequence": "One number is needed here, and an "
    f"array came. Is a sum missing? {_SHAPES}",
    r"too many indices|invalid index to scalar|AxisError": "This array has fewer dimensions than "
    f"the line assumes. {_SHAPES}",
    r"indices must be|only integers|must be of integer|interpreted as an integer": "An index or "
    "a count must be an integer. / always gives a float.",
    r"out of bounds|out of range": "An index is past the end. Are rows and columns mixed up, or "
    "does a loop run one step too far?",
    r"Singular matrix": "This matrix has no inverse: one column is a combination of the others.",
    r"Cannot cast ufunc": "An array of integers cannot take floats in place. Make it of floats.",
    r"bitwise_xor|for \^": "In Python ^ is not a power. A power is written **.",
    r"^UnboundLocalError": "A name that is assigned anywhere in a function is local to all of it. "
    "Does a variable have the name of a function that you call, or is it set on some paths only?",
    r"operand.*NoneType|between instances.*NoneType": "This calculates with None. Can an argument "
    "be None here, or did a function that you call return None?",
    r"NoneType": "A value is None. Does a function that you call here return None, always or "
    "in a special case?",
    r"values to unpack|cannot unpack": "The names left of = do not match the values on its right.",
    r"empty sequence|zero-size array|iterable argument is empty": "There was nothing to choose "
    "from. What should happen then?",
    r"^NameError": "This name has no value here. Check its spelling, and "
    "that it is imported or set before this line on every path.",
    r"cannot import name .* from 'numpy": f"The numpy here, {np.__version__}, has no such name. "
    "Older versions had some that are now gone.",
    r"cannot import name": "That module defines no such name. Check the spelling.",
    r"^(ModuleNotFoundError|ImportError)": "Answers may import numpy, the standard library and "
    "the modules that you hand in.",
    r"'list' object has no attribute|for [-/*@ ]+: 'list'|multiply sequence": "This is a Python "
    "list, which does not calculate as an array does. np.array(...) converts it.",
    r"^AttributeError": "This value has no such attribute. Check its type and the spelling.",
    r"^KeyError": "The dict has no such key. Check the spelling, and whether every dict that "
    "gets here has it.",
    r"^ZeroDivisionError": "Something was divided by zero. Which input makes the divisor zero?",
    r"^OverflowError": "Python's own floats raise on overflow with **, where numpy's give inf.",
    r"^RecursionError": "The calls never end. Does each one get a smaller problem, and is there "
    "a case that returns without calling again?",
    r"positional argument|keyword argument": "The call and the def disagree about the "
    "parameters. Keep those of the stub.",
    r"^(PermissionError|FileNotFoundError)": "Answers run without files, the network or other "
    "programs. Everything that they need is in their arguments.",
}
_LEFTOVERS = {
    "SystemExit": "Remove the call to exit(): a function should return its answer.",
    "EOFError": "Nobody is at the keyboard while your work is checked. Remove the input() or "
    "breakpoint() call.",
}
_INTEGER_ARRAY = r"Cannot cast ufunc .* from dtype\('float64'\) to dtype\('int"


def explain(raised: Raised, *, hidden: bool = False) -> Hint | None:
    """For a hidden input, go by the exception's type alone: its text could spell out data."""
    text = raised.types[0] if hidden else raised.text
    meanings = (meaning for pattern, meaning in _MEANINGS.items() if re.search(pattern, text))
    meaning = _LEFTOVERS.get(raised.types[0]) or next(meanings, None)
    pitfall = "integer-truncation" if re.search(_INTEGER_ARRAY, text) else None
    return Hint(pitfall, meaning) if meaning else None
