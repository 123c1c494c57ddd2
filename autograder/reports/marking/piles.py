"""Sorts the answers to one question into piles, each of which is read and marked once."""

import functools
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from autograder.errors import UserError
from autograder.gradebook.needs import is_stale
from autograder.gradebook.rulings import Ruling, dispute, standing
from autograder.reports.marking.desk import HandedIn, MarkingDesk

PileState = Literal["unmarked", "marked", "changed", "disputed"]


@dataclass
class Pile:
    """Identical answers that have the same marks so far, so that marking them hides nothing."""

    works: list[HandedIn]
    given: list[Ruling]  # the standing rulings, as they were saved
    marks: list[Ruling]  # the same, with the rubric applied
    state: PileState


class QuestionPiles:
    def __init__(self, desk: MarkingDesk, question: str, alone: str = "") -> None:
        """The work whose handle is `alone` gets a pile to itself."""
        self.question, self.rubric = desk.question(question), desk.rubric(question)
        heading, piles = desk.heading(question), dict[object, Pile]()
        for work in desk.works:
            owner = work.owners[0]
            given = standing(work.typed[question] + desk.log.rulings(owner.work, question))
            decision = owner.team_decision or owner.decision
            stale = bool(given) and is_stale(owner.entry, decision, heading, given)
            key = work.likeness[question], work.handle == alone, stale, *(r.id for r in given)
            if key in piles:
                piles[key].works.append(work)
            else:
                marks = list(map(self.rubric.applied, given))
                piles[key] = Pile([work], given, marks, _state(marks, stale))
        self.piles = list(piles.values())
        self.total = len(desk.works)
        self.counts = Counter[PileState]()
        for pile in self.piles:
            self.counts[pile.state] += len(pile.works)

    def uses(self, item: str) -> int:
        return sum(len(p.works) for p in self.piles if any(item in r.items for r in p.given))

    def place(self, handle: str) -> int:
        for place, pile in enumerate(self.piles):
            if any(work.handle == handle for work in pile.works):
                return place
        raise UserError("That work is no longer in the class.")

    def next_to_do(self, after: int) -> int | None:
        places = [*range(after + 1, len(self.piles)), *range(after + 1)]
        return next((place for place in places if self.piles[place].state != "marked"), None)


def piles_of(desk: MarkingDesk, question: str, alone: str = "") -> QuestionPiles:
    """Sorted again only after a change, so that moving to the next answer is quick."""
    return _sorted_piles(desk, question, alone, desk.version)


@functools.lru_cache(maxsize=1)
def _sorted_piles(desk: MarkingDesk, question: str, alone: str, version: object) -> QuestionPiles:
    return QuestionPiles(desk, question, alone)


def _state(marks: list[Ruling], stale: bool) -> PileState:
    if dispute(marks):
        return "disputed"
    if not marks or marks[0].number is None:
        return "unmarked"
    return "changed" if stale else "marked"
