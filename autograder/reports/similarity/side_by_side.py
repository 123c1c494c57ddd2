"""A passage beside its counterpart in the other work, with what they share marked."""

import itertools
from typing import NamedTuple

import numpy as np

from autograder.reports.listing import shortened
from autograder.reports.similarity.pairs import SimilarPair
from autograder.reports.similarity.passages import PHRASE_WORDS, WORD, Passage
from autograder.reports.similarity.works import ComparedWork

MAX_LINES = 120
MAX_ANSWER_CHARACTERS = 4_000


class Stretch(NamedTuple):
    text: str
    alike: bool
    line: int = 0  # 0 in a written answer


class Side(NamedTuple):
    owner: str
    passage: Passage
    stretches: list[Stretch]
    cut: bool


def sides(pair: SimilarPair, passage: Passage) -> list[Side]:
    """The first work's side, then the second's."""
    owner, other = (pair.first, pair.second)[:: 1 if pair.measured_on_first else -1]
    traits = set(passage.traits.tolist())
    counterpart = max(other.passages, key=lambda one: len(traits.intersection(one.traits.tolist())))
    both = [_side(owner, passage, counterpart), _side(other, counterpart, passage)]
    return both if pair.measured_on_first else both[::-1]


def _side(work: ComparedWork, passage: Passage, other: Passage) -> Side:
    shared = np.isin(passage.traits, other.traits)
    if passage.kind == "answer":
        text = work.answers[passage.title]
        words = {
            at + step for at in passage.places[shared].tolist() for step in range(PHRASE_WORDS)
        }
        stretches = _answer(text[:MAX_ANSWER_CHARACTERS], words)
        return Side(work.name, passage, stretches, len(text) > MAX_ANSWER_CHARACTERS)
    # A line is marked when most of its traits are shared.
    alike = set(np.flatnonzero(np.bincount(passage.places, np.where(shared, 1, -1)) > 0).tolist())
    lines = work.sources.get(passage.file, "").split("\n")
    shown = [n for n in passage.lines if n <= len(lines) and lines[n - 1].strip()]
    stretches = [Stretch(shortened(lines[n - 1]), n in alike, n) for n in shown[:MAX_LINES]]
    return Side(work.name, passage, stretches, len(shown) > MAX_LINES)


def _answer(text: str, alike: set[int]) -> list[Stretch]:
    starts = [0, *(word.start() for word in WORD.finditer(text)), len(text)]
    words = enumerate((text[start:end] for start, end in itertools.pairwise(starts)), -1)
    runs = itertools.groupby(words, lambda word: word[0] in alike)
    return [Stretch("".join(word for _, word in run), marked) for marked, run in runs]
