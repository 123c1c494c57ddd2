"""Comparing and diagnosing, shared by the grader and the students' local tests.

This package ships to students, so it imports only numpy, the standard library and itself.
"""

from .compare import Tolerance
from .failure import Failure, Hint, Moved
from .question import Example, Question, floats
from .reference import mistake
from .trial import Trial
from .values import show

__all__ = [
    "Example",
    "Failure",
    "Hint",
    "Moved",
    "Question",
    "Tolerance",
    "Trial",
    "floats",
    "mistake",
    "show",
]
