"""What each LMS's gradebook file looks like."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from autograder.tables import Row, Table, squash, tidy


@dataclass(frozen=True)
class Item:
    """A column that takes grades."""

    column: int
    title: str
    points: str  # as written; empty where the file does not say


@dataclass(frozen=True)
class System:
    name: str
    file: str  # what the instructor has to download
    needs: tuple[tuple[str, ...], ...]  # one heading of each group
    items: Callable[[Table], list[Item]]
    # The upload holds no other assignment's column, so it cannot undo grades entered since.
    carried: Callable[[Table], list[int]]
    preamble: Callable[[Table], list[Row]] = lambda table: []
    takes_excess: bool = True

    def recognises(self, squashed_header: list[str]) -> bool:
        return all(set(map(squash, group)) & set(squashed_header) for group in self.needs)


def _headed(table: Table, pattern: str) -> list[tuple[int, re.Match[str]]]:
    tried = enumerate(re.fullmatch(pattern, tidy(cell), re.IGNORECASE) for cell in table.header)
    return [(column, found) for column, found in tried if found]


def _canvas_points(table: Table) -> list[Row]:
    return [row for row in table.rows[:5] if "pointspossible" in map(squash, row.cells)][:1]


def _canvas_items(table: Table) -> list[Item]:
    points = next((row.cells for row in _canvas_points(table)), [""] * len(table.header))
    return [Item(c, found[1], points[c]) for c, found in _headed(table, r"(.+?) ?\(\d+\)")]


def _moodle_items(table: Table) -> list[Item]:
    tops = {tidy(row.cells[c]) for row in table.rows for c in table.columns("Maximum Grade")} - {""}
    return [Item(table.column("Grade"), "Grade", tops.pop() if len(tops) == 1 else "")]


def _blackboard_items(table: Table) -> list[Item]:
    # Totals say "up to", and a column shown as a percentage or a letter takes no points.
    columns = _headed(table, r"(.+?) ?\[[^\]:]+: ?([\d.,]+)(?: Score)?\] ?\| ?\d+")
    return [Item(column, found[1], found[2]) for column, found in columns]


def _brightspace_items(table: Table) -> list[Item]:
    columns = _headed(table, r"(.+) Points Grade(?: ?<(?:.*MaxPoints: ?([\d.,]+))?.*>)?")
    return [Item(column, found[1], found[2] or "") for column, found in columns]


_CANVAS_IDENTITY = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID")

CANVAS = System(
    "Canvas",
    "gradebook export",
    (("Student", "LastName"), ("ID",), ("Section",)),
    _canvas_items,
    lambda table: table.columns(*_CANVAS_IDENTITY, "Integration ID", "Root Account", "Section"),
    preamble=_canvas_points,
)
MOODLE = System(
    "Moodle",
    "offline grading worksheet",
    (("Identifier",), ("Grade",), ("Last modified (grade)",)),
    _moodle_items,
    lambda table: list(range(len(table.header))),  # it is about one assignment alone
    takes_excess=False,
)
BLACKBOARD = System(
    "Blackboard",
    "Grade Center download",
    (("Username",),),
    _blackboard_items,
    lambda table: table.columns("Last Name", "First Name", "Username", "Student ID"),
)
BRIGHTSPACE = System(
    "Brightspace",
    "grades export",
    (("OrgDefinedId", "Username"), ("End-of-Line Indicator",)),
    _brightspace_items,
    lambda table: table.columns("OrgDefinedId", "Username", "End-of-Line Indicator"),
)
SYSTEMS = {system.name.lower(): system for system in (CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE)}
