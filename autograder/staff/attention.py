"""What needs a person."""

import itertools
from dataclasses import dataclass
from typing import Literal

import click

Kind = Literal[
    "staff-error",
    "held",
    "pending",
    "unmarked",
    "stale",
    "unmatched",
    "late",
    "check",
    "timeout",
    "stray",
    "kept",
    "missing",
]
# Most pressing first.
HEADINGS: dict[Kind, str] = {
    "staff-error": "STAFF ERROR: a fault in the tests or the grader, so no final grade",
    "held": "Not graded: ambiguous or refused",
    "pending": "Not graded yet",
    "unmarked": "Written answers without a mark",
    "stale": "The submission changed after staff marked it",
    "unmatched": "Work that matches no one student on the roster",
    "late": "Lateness that cannot be worked out",
    "check": "Worth a look",
    "timeout": "Ran out of time",
    "stray": "In the download, but nobody's",
    "kept": "Not in the last download; the earlier result is kept",
    "missing": "Handed in nothing",
}
MOST_SHOWN = 15


@dataclass(frozen=True)
class Attention:
    kind: Kind
    student: str  # empty if it is about no one student
    message: str

    @property
    def heading(self) -> str:
        return HEADINGS[self.kind]


def by_urgency(items: list[Attention]) -> list[Attention]:
    return sorted(items, key=lambda item: list(HEADINGS).index(item.kind))


def announce(items: list[Attention]) -> None:
    """Print `items`, which are sorted by kind."""
    for kind, group in itertools.groupby(items, lambda item: item.kind):
        lines = [": ".join(filter(None, (item.student, item.message))) for item in group]
        loud = kind == "staff-error"
        heading = f"\n{HEADINGS[kind]} ({len(lines)})"
        click.secho(heading, bold=True, fg="red" if loud else "yellow", err=loud)
        for line in lines[:MOST_SHOWN]:
            click.echo(f"  {line}", err=loud)
        if len(lines) > MOST_SHOWN:
            click.echo("  ... `autograder report` and `autograder export csv` list all.", err=loud)
