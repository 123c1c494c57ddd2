"""Dates and times as people and an LMS write them. None is ever guessed."""

import re
from collections.abc import Iterable
from datetime import datetime, time, timezone

from autograder.text import tidy


def parse_time(cell: str, default_time: time | None = None) -> datetime:
    """The result has a zone only if `cell` has one. Raises ValueError."""
    from dateutil import parser

    text = tidy(cell)
    advice = "Write it like 2026-11-03 23:59."
    first, second = datetime(2001, 1, 1, 1), datetime(2004, 3, 3, 2)  # to show what is left out
    day_first = not re.match(r"\d{4}", text)
    try:
        one = parser.parse(text, default=first, tzinfos=_offset)
        other = parser.parse(text, default=second, tzinfos=_offset, dayfirst=day_first)
        one.utcoffset()
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{cell!r} is not a date that can be read. {advice}") from error
    if one.date() != other.date() or str(one.year) not in text:
        raise ValueError(f"{cell!r} can mean more than one date. {advice}")
    if one.hour == other.hour:
        return one
    if default_time is None:
        raise ValueError(f"{cell!r} has no time of day. {advice}")
    return datetime.combine(one.date(), default_time, one.tzinfo)


def parse_utc(stamp: str) -> datetime:
    """For a system that keeps its times in UTC, and may not say so. Raises ValueError."""
    return _or_utc(parse_time(stamp))


def is_before(one: datetime, other: datetime) -> bool:
    """One system's times all have a zone or all lack it, so any zone will do for their order."""
    return _or_utc(one) < _or_utc(other)


def latest(moments: Iterable[datetime | None]) -> datetime | None:
    return max(filter(None, moments), key=_or_utc, default=None)


def _or_utc(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ValueError(name)  # an abbreviation such as CST names several zones
    return seconds
