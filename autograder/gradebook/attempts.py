"""Puts all that a student ever handed in into order, so that time only moves forward.

A history is a list of attempts, oldest first. The last one counts.
"""

from datetime import datetime
from typing import NamedTuple

from autograder.intake.handin import AttemptRecord, precedes
from autograder.intake.times import is_before, latest

ROLL_BACK = "--roll-back"


class ListedTime(NamedTuple):
    """When the roster says that the work came, for a download that has no times."""

    time: datetime | None
    remembered: bool  # the roster is that of an earlier run


def handed_in(history: list[AttemptRecord]) -> AttemptRecord | None:
    """The last attempt that the student made themselves."""
    return next((attempt for attempt in reversed(history) if not attempt.mended), None)


def place(
    history: list[AttemptRecord],
    new: AttemptRecord,
    listed: ListedTime,
    editable: bool,
    forced: bool,
) -> int:
    """Put `new` into the history, unless it is there already, and return its position.

    `editable` says that staff may edit the download's files, and so undo an edit. With `forced`,
    it goes to the end, and the attempts that it overtakes stay behind it for good.
    """
    if history and history[-1].faulty and not (new.mended or precedes(new, history[-1])):
        history.pop()
    borrowed = not (new.time or new.mended)
    if borrowed:
        new.time = _unclaimed(history, new, listed)
    twins = (at for at, old in enumerate(history) if old.files == new.files)
    at = max((at for at in twins if history[at].mended == new.mended), default=None)
    if at is None or _is_handed_in_again(history, new):
        at = _insert(history, new, borrowed)
    else:
        _update(history[at], new, forced)
        undone = editable and new.source == history[-1].source
        forced = forced or (undone and not precedes(new, history[-1]))
    if forced:
        history.append(history.pop(at))
    return len(history) - 1 if forced else at


def date_from_roster(history: list[AttemptRecord], listed: datetime | None) -> None:
    """Give the last attempt the roster's time, if it lacks one and no other can claim it."""
    last, known = handed_in(history), latest(attempt.time for attempt in history)
    if last and not last.time and listed and (not known or is_before(known, listed)):
        last.time, last.doubt = listed, ""


def _unclaimed(
    history: list[AttemptRecord], new: AttemptRecord, listed: ListedTime
) -> datetime | None:
    """The roster's time, unless it is that of other files."""
    others = [attempt for attempt in history if attempt.files != new.files]
    if not listed.remembered:  # an old download may have been graded with this roster
        others = [attempt for attempt in others if attempt.doubt != "same-files"]
    return None if any(attempt.time == listed.time for attempt in others) else listed.time


def _is_handed_in_again(history: list[AttemptRecord], new: AttemptRecord) -> bool:
    """The same files as before are a new attempt if they came after all the others."""
    last = handed_in(history)
    dated = [attempt for attempt in history if attempt.time or attempt.serial]
    return bool(last and (last.time or last.serial)) and all(precedes(a, new) for a in dated)


def _insert(history: list[AttemptRecord], new: AttemptRecord, borrowed: bool) -> int:
    later = (at for at, old in enumerate(history) if not new.mended and precedes(new, old))
    at, before = next(later, len(history)), handed_in(history)
    if at == len(history) and before and not new.mended:
        if (before.time or before.doubt) and not new.time:
            new.doubt = "same-time"
        elif borrowed and new.time and before.files == new.files:
            new.doubt = "same-files"
        elif not borrowed and new.time == before.time:
            new.doubt = "same-time"
    history.insert(at, new)
    return at


def _update(known: AttemptRecord, new: AttemptRecord, forced: bool) -> None:
    if new.time and (forced or not known.time):
        known.time, known.doubt = new.time, ""
    if forced or not precedes(new, known):
        known.serial, known.late = new.serial, new.late  # an extension takes the mark LATE away
