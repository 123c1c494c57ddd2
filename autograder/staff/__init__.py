"""A graded class as staff see it: results, joined with what staff decided about them.

`register` is grading's record of who handed in what. `roster` and `matching` say who is who.
`sheet` and `late` read the two files that staff edit, `scoring` applies them, and `book` puts it
all together for reports and exports.
"""

from autograder.staff.attention import Attention
from autograder.staff.book import ClassBook, Student, load_class
from autograder.staff.scoring import Step
from autograder.staff.sheet import SHEET_FILE, group_key, pitfall_key

__all__ = [
    "SHEET_FILE",
    "Attention",
    "ClassBook",
    "Step",
    "Student",
    "group_key",
    "load_class",
    "pitfall_key",
]
