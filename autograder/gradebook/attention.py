"""What needs a person."""

from dataclasses import dataclass
from typing import Literal

AttentionKind = Literal[
    "staff-error",
    "held",
    "pending",
    "disputed",
    "unmarked",
    "stale",
    "rescaled",
    "unmatched",
    "late",
    "passed-over",
    "lms",
    "check",
    "mended",
    "timeout",
    "stray",
    "kept",
    "missing",
]
# Most pressing first.
HEADINGS: dict[AttentionKind, str] = {
    "staff-error": "STAFF ERROR: a fault in the tests or the grader, so no final grade",
    "held": "Not graded: ambiguous or refused",
    "pending": "Not graded yet",
    "disputed": "Marks in dispute; settle them with `autograder mark`",
    "unmarked": "Written answers without a mark",
    "stale": "The submission changed after staff marked it",
    "rescaled": "The points changed after staff gave a score",
    "unmatched": "Work that matches no one student on the roster",
    "late": "Lateness that cannot be worked out",
    "passed-over": "The last download held an earlier attempt; the later work is kept",
    "lms": "To look into in the LMS",
    "check": "Worth a look",
    "mended": "Mended by staff",
    "timeout": "Ran out of time",
    "stray": "In the download, but nobody's",
    "kept": "Not in the last download; the earlier result is kept",
    "missing": "Handed in nothing",
}


@dataclass(frozen=True)
class Attention:
    kind: AttentionKind
    student: str  # empty if it is about no one student
    message: str

    @property
    def heading(self) -> str:
        return HEADINGS[self.kind]


def by_urgency(items: list[Attention]) -> list[Attention]:
    return sorted(items, key=lambda item: list(HEADINGS).index(item.kind))
