"""The late policy. A penalty is worked out whenever it is needed, and never stored."""

import math
import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

import msgspec

from autograder.course.settings import StrictSettings, convert_settings, read_settings
from autograder.errors import UserError
from autograder.gradebook.sheet import DAYS_LATE, EXTENSION, MAX_DAYS, Decision
from autograder.gradebook.tables import parse_number
from autograder.intake.times import parse_time
from autograder.text import tidy

POLICY_FILE = "late.toml"
BLANK_POLICY = """\
# To charge for late work, remove the # before these settings and fill them in.
# Reports and exports apply them at once: there is no need to grade again.

# due = "2026-10-31 20:00"
# zone = "America/New_York"
# percent_per_day = 10    # for each day begun; a day ends at the deadline's time on the clock
# grace_minutes = 0       # added to the deadline
# cap_percent = 100       # the most that lateness can cost
# percent_of = "maximum"  # or "score"
"""
DAY = timedelta(days=1)
Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]


class LateSettings(StrictSettings, frozen=True):
    due: Any  # text, or TOML's own date and time
    zone: str
    percent_per_day: Percent
    grace_minutes: Annotated[float, msgspec.Meta(ge=0, le=MAX_DAYS * 1440)] = 0
    cap_percent: Percent = 100
    percent_of: Literal["maximum", "score"] = "maximum"


@dataclass(frozen=True)
class Lateness:
    days: int
    working: str  # how the days were counted


@dataclass(frozen=True)
class Policy:
    settings: LateSettings
    due: datetime  # in the policy's zone

    def lateness(
        self,
        submitted: datetime | None,
        decision: Decision,
        lms_due: datetime | None = None,
        came_after: datetime | None = None,
    ) -> Lateness | None:
        """None if nothing says when the work came in.

        Work whose time is unknown is at least as late as the work before it, of `came_after`.
        """
        due = self._deadline(decision, lms_due)
        extended = f" (extended from {_show(self.due)})" if due != self.due else ""
        if DAYS_LATE in decision.numbers:
            counted = decision.numbers[DAYS_LATE]
            days = max(0, math.ceil(counted - (due - self.due) / DAY))
            working = f"Staff counted {_days(counted)} late"
            return Lateness(days, working + (f"; due {_show(due)}{extended}" if extended else ""))
        known, submitted = submitted is not None, submitted or came_after
        if submitted is None:
            return None
        submitted = _in_zone(submitted, due)
        grace = timedelta(minutes=self.settings.grace_minutes)
        end = (due.astimezone(timezone.utc) + grace).astimezone(due.tzinfo)
        # Times of one zone subtract by the clock, so a clock change adds no day.
        days = max(1, math.ceil((submitted - end) / DAY))
        working = f"Due {_show(due)}{extended}"
        working += f" with {self.settings.grace_minutes:g} minutes of grace" if grace else ""
        working += f", handed in {'' if known else 'after '}{_show(submitted)}"
        if submitted.timestamp() > end.timestamp():
            return Lateness(days, working)
        return Lateness(0, working) if known else None

    def penalty(self, lateness: Lateness, score: float, maximum: float) -> tuple[float, str]:
        """The points lost, and the arithmetic."""
        if not lateness.days:
            return 0.0, f"{lateness.working}: on time."
        rate, cap = self.settings.percent_per_day, self.settings.cap_percent
        percent = lateness.days * rate
        base = maximum if self.settings.percent_of == "maximum" else score
        points = min(percent, cap) * base / 100
        working = f"{lateness.working}: {_days(lateness.days)} x {rate:g}% = {percent:g}%"
        working += f", capped at {cap:g}%" if percent > cap else ""
        working += f" of {base:g} = {points:g} points"
        working += f", of which {score:g} could be taken." if points > score else "."
        return min(points, score), working

    def unused_deadline(self, decision: Decision, lms_due: datetime | None) -> str:
        """For staff, where the LMS's deadline takes the place of the extension that they gave."""
        due = self._deadline(decision, lms_due)
        if EXTENSION not in decision.texts or due == self._extension(decision):
            return ""
        return (
            f"The LMS gives them until {_show(due)}, which counts in place of their {EXTENSION!r}."
        )

    def earlier_deadlines(self, lms_dues: list[datetime | None]) -> str:
        """For staff, where the LMS is stricter than the policy."""
        early = [
            moment for due in lms_dues if due and (moment := _in_zone(due, self.due)) < self.due
        ]
        if not early:
            return ""
        return (
            f"The LMS's deadline is earlier than that of {POLICY_FILE} for {len(early)}, from "
            f"{_show(min(early))} on. The later one counts: {_show(self.due)}."
        )

    def _deadline(self, decision: Decision, lms_due: datetime | None) -> datetime:
        """The latest that anyone gave. An extension of 0 takes back the LMS's."""
        due = self._extension(decision)
        taken_back = EXTENSION in decision.texts and due == self.due
        return max(due, _in_zone(lms_due, self.due)) if lms_due and not taken_back else due

    def _extension(self, decision: Decision) -> datetime:
        text = tidy(decision.texts.get(EXTENSION, "0"))
        try:
            if counted := re.fullmatch(r"(\d+[.,]?\d*) ?(days?|d)?", text, re.IGNORECASE):
                if (days := parse_number(counted[1])) > MAX_DAYS:
                    raise ValueError(f"{text} is more than {MAX_DAYS} days.")
                return self.due + days * DAY
            due = _in_zone(parse_time(text, self.due.time()), self.due)
            if due < self.due:
                raise ValueError(f"{text} is before the deadline, {_show(self.due)}.")
        except (ValueError, OverflowError) as error:
            raise UserError(
                f"{decision.where}, column {EXTENSION!r}: {error} A number of days will do, too."
            ) from error
        return due


def read_policy(out: Path) -> Policy | None:
    path = out / POLICY_FILE
    table = read_settings(path, dict[str, Any]) if path.exists() else {}
    if not table:
        return None
    settings = convert_settings(table, LateSettings, str(path))
    # Abbreviations such as EST ignore summer time, which moves a deadline by an hour.
    zones = {name.lower(): name for name in available_timezones() if "/" in name or name == "UTC"}
    if (zone := zones.get(settings.zone.strip().lower())) is None:
        raise UserError(
            f"{path}: `zone` is {settings.zone!r}. Name a place, such as America/New_York."
        )
    try:
        written = parse_time(str(settings.due))
    except ValueError as error:
        raise UserError(f"{path}, `due`: {error}") from error
    due = written.replace(tzinfo=ZoneInfo(zone))
    if written.tzinfo and written.utcoffset() != due.utcoffset():
        raise UserError(f"{path}: the offset in `due` is not that of {zone}. Leave it out.")
    return Policy(settings, due)


def _in_zone(moment: datetime, like: datetime) -> datetime:
    return moment.astimezone(like.tzinfo) if moment.tzinfo else moment.replace(tzinfo=like.tzinfo)


def _show(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S %Z}" if moment.second else f"{moment:%Y-%m-%d %H:%M %Z}"


def _days(count: float) -> str:
    return f"{count:g} day{'' if count == 1 else 's'}"
