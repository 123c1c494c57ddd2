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
    for kind, group in itertools.groupby(by_urgency(items), lambda item: item.kind):
        lines = [": ".join(filter(None, (item.student, item.message))) for item in group]
        colour = "red" if kind == "staff-error" else "yellow"
        echo_list(HEADINGS[kind], lines, colour, rest="`autograder report` lists them")


def echo_list(heading: str, lines: list[str], colour: str | None = None, rest: str = "") -> None:
    """With `rest`, which says where to see all, a long list is cut. Red goes to stderr."""
    if not lines:
        return
    shown = lines[:MOST_SHOWN] if rest else lines
    cut = [f"... and {len(lines) - len(shown)} more: {rest}."] if shown != lines else []
    click.secho(f"\n{heading} ({len(lines)})", bold=True, fg=colour, err=colour == "red")
    click.echo("\n".join(f"  {line}" for line in shown + cut), err=colour == "red")
