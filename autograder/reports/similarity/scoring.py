"""Weighs what two works share by how rare it is. docs/similarity.md explains the numbers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from autograder.reports.similarity.passages import Kind, Passage
from autograder.reports.similarity.works import ComparedWork

Floats = NDArray[np.float32]


class Worth(NamedTuple):
    """A passage's strength in another work is (shared - penalty * lacking - by_chance) * scale."""

    penalty: float  # what the other work adds, such as padding, costs nothing
    by_chance: float
    scale: float  # a pair is listed from a strength of 1


WORTH: dict[Kind, Worth] = {
    "code": Worth(3, 7, 1 / 25),
    "answer": Worth(1, 8, 1 / 10),
    "output": Worth(0, 0, 0.4),
    "pitfall": Worth(0, 0, 0.04),  # it has a name because honest students make it
}
# Honest students do now and then write one function alike, so the strongest loses this share.
COINCIDENCE = 0.5
# Another work is said to have a match too if it has this share of its weight.
NEARLY_AS_ALIKE = 0.8
# Works with this many traits of code that share this much of it count as one in the class.
# Otherwise a large ring would make its own code look common.
TWIN_TRAITS, TWIN_SHARE = 150, 0.8
# A small class says little about what is rare, so nothing in it gets the full weight.
FULL_CLASS, UNSEEN_CLASSMATES = 30, 10


class Overlap(NamedTuple):
    """One passage, as found in another work."""

    passage: Passage
    share: float  # of the passage's weight
    others: int  # how many works beyond the pair and their partners have it too


class RarityIndex:
    """Which work holds which trait, and what each trait weighs."""

    def __init__(self, works: Sequence[ComparedWork], given: Iterable[Passage]) -> None:
        self.works = works
        numbers = {team: at for at, team in enumerate(dict.fromkeys(w.team for w in works))}
        self.teams = np.array([numbers[work.team] for work in works])
        self._starts = np.cumsum([0, *(len(work.passages) for work in works)])
        owners = np.repeat(np.arange(len(works)), np.diff(self._starts))
        passages = [passage for work in works for passage in work.passages]
        table = _traits_table(passages, given)
        cells = owners[table.row], table.col
        repeats = csr_array((table.data, cells), (len(works), table.shape[1]))
        self._holders = repeats.sign().T.tocsr()
        is_code = np.array([passage.kind == "code" for passage in passages], np.float32)
        code = csr_array((is_code[table.row], cells), repeats.shape).sign()
        code.eliminate_zeros()
        if table.nnz:  # a trait that a student used in several passages is shared out among them
            table.data = self._rarity(self._voices(code))[table.col] / repeats[cells]
        table.eliminate_zeros()
        self._weights = table.tocsr()

    def strengths(self, source: int) -> Floats:
        """How strongly each work holds the passages of `source`. Partners hold none."""
        passages, strength, _ = self._found(source)
        code = [row for row, passage in enumerate(passages) if passage.kind == "code"]
        return strength.sum(axis=0) - COINCIDENCE * strength[code].max(axis=0, initial=0)

    def overlaps(self, source: int, targets: Iterable[int]) -> Iterator[list[Overlap]]:
        """For each target, the passages of `source` that count, strongest first."""
        passages, strength, share = self._found(source)
        for target in targets:
            rows = np.flatnonzero(strength[:, target])
            rows = rows[np.argsort(-strength[rows, target], kind="stable")]
            as_alike = share[rows] >= NEARLY_AS_ALIKE * share[rows, target, None]
            others = (as_alike & (self.teams != self.teams[target])).sum(axis=1)
            yield [
                Overlap(passages[row], float(share[row, target]), int(count))
                for row, count in zip(rows, others, strict=True)
            ]

    def _found(self, source: int) -> tuple[list[Passage], Floats, Floats]:
        """The passages that could count, and their strength and share in every work."""
        passages = self.works[source].passages
        weights = self._weights[self._starts[source] : self._starts[source + 1]]
        totals = weights.sum(axis=1)
        rows = np.flatnonzero(totals > [WORTH[passage.kind].by_chance for passage in passages])
        passages, total = [passages[row] for row in rows], totals[rows, None]
        worth = np.array([WORTH[passage.kind] for passage in passages], np.float32)
        penalty, by_chance, scale = worth.T.reshape(3, -1, 1)
        shared = (weights[rows] @ self._holders).toarray()
        shared[:, self.teams == self.teams[source]] = 0
        strength = np.maximum(shared - penalty * (total - shared) - by_chance, 0) * scale
        return passages, strength, shared / total

    def _voices(self, code: "csr_array[np.float32]") -> Floats:
        """What each work counts for in the class. Twins and partners share one voice."""
        holders, sizes = code.T.tocsr(), np.diff(code.indptr)
        voices = np.ones(len(sizes), np.float32)
        for at, size in enumerate(sizes):
            smaller = np.minimum(sizes, size)
            shared = (code[at : at + 1] @ holders).toarray()[0]
            twins = (smaller >= TWIN_TRAITS) & (shared >= TWIN_SHARE * smaller)
            voices[at] /= np.count_nonzero(twins | (self.teams == self.teams[at]))
        return voices

    def _rarity(self, voices: Floats) -> Floats:
        """1 if only a pair has the trait, down to 0 if about half of the class has."""
        others = np.maximum(self._holders @ voices - 1, 1)
        half = (voices.sum() + UNSEEN_CLASSMATES) / 2
        scale = np.log(max(half, (FULL_CLASS + UNSEEN_CLASSMATES) / 2))
        return np.maximum(np.log(half / others) / scale, 0).astype(np.float32)


def _traits_table(passages: list[Passage], given: Iterable[Passage]) -> "coo_array[np.float32]":
    """A row for each passage and a column for each trait, with a 1 unless the trait was given."""
    traits, columns = np.unique(_joined(passages), return_inverse=True)
    rows = np.repeat(np.arange(len(passages)), [len(passage.traits) for passage in passages])
    own = ~np.isin(traits, _joined(given))[columns]
    ones = np.ones(own.sum(), np.float32)
    return csr_array((ones, (rows[own], columns[own])), (len(passages), len(traits))).sign().tocoo()


def _joined(passages: Iterable[Passage]) -> NDArray[np.int64]:
    return np.concatenate([np.empty(0, np.int64), *(passage.traits for passage in passages)])
