"""What one member of staff said about one cell, and which of several such rulings still stand."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from autograder.files import content_hash

_TYPED = "sheet-"


class Reason(NamedTuple):
    """A rubric item, as its student reads it."""

    text: str
    points: float
    applied: bool


class Ruling(msgspec.Struct, frozen=True, gc=False):
    """It takes the place only of rulings that its marker saw, so none is overwritten unseen."""

    student: str  # as in the staff sheet: also a pitfall or a group; or a question's rubric
    column: str  # of the staff sheet, or a rubric item's id
    number: float | None = None  # for a written answer, the points beside those of its items
    out_of: float | None = None  # only for a written answer
    items: tuple[str, ...] = ()
    text: str = ""  # for a written answer, the comment
    marker: str = ""
    when: str = ""
    id: str = ""  # shared by all the rulings of one action
    replaces: tuple[str, ...] = ()
    work: str = ""  # the hash of the work that the marker saw
    # These two are worked out on reading, and never stored.
    reasons: tuple[Reason, ...] = ()
    doubt: str = ""  # why it cannot count as it is

    @property
    def is_typed(self) -> bool:
        """Whether it is a cell of the staff sheet, and not from the marking page."""
        return self.id.startswith(_TYPED)

    @property
    def value(self) -> float | str | None:
        is_number = self.number is not None or self.out_of is not None
        return self.number if is_number else self.text or None

    @property
    def shown(self) -> str:
        value = self.value
        return "nothing" if value is None else f"{value:g}" if value == self.number else repr(value)


def typed_id(value: float | str) -> str:
    """A cell that is edited becomes a new ruling, which nobody has replaced yet."""
    return _TYPED + content_hash(value)[:10]


def standing(rulings: Sequence[Ruling]) -> list[Ruling]:
    replaced = {name for ruling in rulings for name in ruling.replaces}
    return [ruling for ruling in rulings if ruling.id not in replaced]


def dispute(rulings: Sequence[Ruling]) -> str:
    """Why these standing rulings give no one value. Empty if they do."""
    if doubt := next((ruling.doubt for ruling in rulings if ruling.doubt), ""):
        return doubt
    if len(rulings) < 2:
        return ""
    said = ", ".join(f"{ruling.marker} gave {ruling.shown}" for ruling in rulings)
    if len({ruling.value for ruling in rulings}) > 1:
        return f"{said}."
    items = {frozenset(ruling.items) for ruling in rulings if not ruling.is_typed}
    return f"{said}, for different reasons." if len(items) > 1 else ""
