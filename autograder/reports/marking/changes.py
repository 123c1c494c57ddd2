"""Checks what a marker did on the page, and saves it as rulings."""

import secrets
from typing import Annotated

import msgspec
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook.decisions import within
from autograder.gradebook.late import POLICY_FILE
from autograder.gradebook.marking_log import UNDO
from autograder.gradebook.rubric import RUBRIC
from autograder.gradebook.rulings import Ruling
from autograder.gradebook.sheet import (
    COMMENT,
    EXTENSION,
    TEXTS,
    clean_text,
    is_shared_key,
    number_ranges,
)
from autograder.gradebook.tables import parse_number, show_number
from autograder.reports.marking.desk import MarkingDesk
from autograder.reports.marking.piles import QuestionPiles

MAX_TEXT_CHARACTERS = 10_000


class Target(msgspec.Struct):
    """Whom a form is about, and what its marker had before their eyes."""

    student: str
    work: str = ""
    seen: tuple[str, ...] = ()


class FormChange(msgspec.Struct):
    column: str  # empty for a new rubric item
    targets: Annotated[list[Target], msgspec.Meta(min_length=1)]
    number: str = ""
    text: str = ""
    items: tuple[str, ...] = ()
    remove: bool = False


def save_change(desk: MarkingDesk, change: FormChange) -> None:
    if len(change.text) > MAX_TEXT_CHARACTERS:
        raise UserError(f"That text is longer than {MAX_TEXT_CHARACTERS:,} characters.")
    if change.column != COMMENT and any(is_shared_key(t.student) for t in change.targets):
        raise UserError("A pitfall or a group takes only a comment. Rename work that is so called.")
    about, text = change.targets[0].student, clean_text(change.text)
    said = Ruling(about, change.column, _number(change.number), text=text)
    if about.startswith(RUBRIC):
        said = _rubric_item(desk, said, change.remove)
    elif change.column in desk.questions:
        said = _mark(desk, replace(said, items=change.items))
    else:
        said = _decision(desk, said)
    rulings = [
        replace(said, student=target.student, work=target.work, replaces=target.seen)
        for target in change.targets
    ]
    desk.save(rulings, try_first=_can_be_refused(said))


def undo_last(desk: MarkingDesk) -> Ruling:
    """Take back this marker's latest action, and return one of its rulings."""
    if not (action := desk.log.last_action(desk.sitting.marker)):
        raise UserError("You have nothing to undo.")
    first = action[0]
    for ruling in action:
        later = desk.log.rulings(ruling.student, ruling.column)
        if others := [other.marker for other in later if ruling.id in other.replaces]:
            raise UserError(f"{others[0]} has changed your last action since, so it stays.")
    adds_item = first.student.startswith(RUBRIC) and not first.replaces
    if adds_item and QuestionPiles(desk, first.student.removeprefix(RUBRIC)).uses(first.column):
        raise UserError("Others have used the item that you added. Remove it in the rubric.")
    desk.save([Ruling("", UNDO, replaces=(first.id,))], try_first=_can_be_refused(first))
    return first


def _can_be_refused(ruling: Ruling) -> bool:
    """Only the whole gradebook can tell whether a date or a name is one that it can use."""
    return ruling.column in TEXTS and not is_shared_key(ruling.student)


def _number(typed: str) -> float | None:
    try:
        return float(show_number(parse_number(typed))) if typed.strip() else None
    except (ValueError, ArithmeticError) as error:
        cause = error if isinstance(error, ValueError) else f"{typed} is too large."
        raise UserError(str(cause)) from error


def _in_range(ruling: Ruling, low: float, high: float) -> Ruling:
    if doubt := within(ruling, low, high).doubt:
        raise UserError(doubt)
    return ruling


def _rubric_item(desk: MarkingDesk, item: Ruling, remove: bool) -> Ruling:
    top = desk.question(item.student.removeprefix(RUBRIC)).points
    if remove:
        return replace(item, number=None)
    if item.number is None or not item.text:
        raise UserError("A rubric item needs points, and words for the student to read.")
    return _in_range(replace(item, column=item.column or f"item-{secrets.token_hex(3)}"), -top, top)


def _mark(desk: MarkingDesk, mark: Ruling) -> Ruling:
    rubric = desk.rubric(mark.column)
    if not set(mark.items) <= rubric.items.keys():
        raise UserError("One of these items is no longer in the rubric. Mark this answer again.")
    lowest = -rubric.out_of if mark.items else 0
    return _in_range(replace(mark, out_of=rubric.out_of), lowest, rubric.out_of)


def _decision(desk: MarkingDesk, ruling: Ruling) -> Ruling:
    ranges = number_ranges(desk.book.register.questions)
    if ruling.column in ranges:
        return _in_range(replace(ruling, text=""), *ranges[ruling.column])
    if ruling.column not in TEXTS:
        raise UserError(f"{ruling.column!r} is no longer a column that can be filled in.")
    if ruling.column == EXTENSION and ruling.text and not desk.book.policy:
        raise UserError(f"Nobody is late until {POLICY_FILE} is filled in. Do that first.")
    return replace(ruling, number=None)
