"""Picks the pairs that deserve a look, and joins them into groups."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from autograder.reports.similarity.scoring import Floats, Overlap, RarityIndex
from autograder.reports.similarity.works import ComparedWork

# A ring of 300 has 44,850 pairs. All its members are listed, but not each with every other.
MAX_PAIRS_A_STUDENT = 10


@dataclass(eq=False)
class SimilarPair:
    first: ComparedWork  # always of this class
    second: ComparedWork
    strength: float
    group: int  # from 1, in the order of each group's strongest pair
    fenced: bool  # `second` is the reference, and `first` holds its fences
    measured_on_first: bool  # whose passages the overlaps are
    overlaps: list[Overlap] = field(default_factory=list)


def find_pairs(index: RarityIndex, students: int, least: float = 1.0) -> list[SimilarPair]:
    """Strongest first. The index holds `students` works, the reference, then earlier terms."""
    works, reference = index.works, students
    outward, inward = _both_ways(index, students)
    on_first = outward >= inward
    strength = np.maximum(outward, inward, out=outward)
    fenced = np.array([work.fenced for work in works[:students]], bool)
    strength[fenced, reference] += 1

    components = _components(strength >= least)
    chosen = set()
    for one, row in enumerate(strength):
        partners = np.flatnonzero(row >= least)
        strongest = partners[np.argsort(-row[partners], kind="stable")[:MAX_PAIRS_A_STUDENT]]
        kept = {*strongest.tolist(), *({reference} if row[reference] >= least else ())}
        chosen |= {(min(one, other), max(one, other)) for other in kept}

    pairs, groups = [], dict[int, int]()
    by_source: dict[int, dict[int, SimilarPair]] = defaultdict(dict)
    for one, other in sorted(chosen, key=lambda cell: (-strength[cell], cell)):
        pair = SimilarPair(
            works[one],
            works[other],
            float(strength[one, other]),
            groups.setdefault(components[one], len(groups) + 1),
            other == reference and works[one].fenced,
            bool(on_first[one, other]),
        )
        source, target = (one, other) if pair.measured_on_first else (other, one)
        by_source[source][target] = pair
        pairs.append(pair)
    for source, targets in by_source.items():
        for pair, overlaps in zip(targets.values(), index.overlaps(source, targets), strict=True):
            pair.overlaps = overlaps
    return pairs


def _components(linked: NDArray[np.bool_]) -> NDArray[np.int32]:
    """`linked` has a row for each student, and a column for each work."""
    rows = csr_array(linked, dtype=np.int8)
    starts = np.pad(rows.indptr, (0, linked.shape[1] - len(linked)), mode="edge")
    square = csr_array((rows.data, rows.indices, starts), (linked.shape[1], linked.shape[1]))
    return connected_components(square, directed=False)[1]


def _both_ways(index: RarityIndex, students: int) -> tuple[Floats, Floats]:
    """How much of each student is in each work, and how much of each work is in each student.

    Nobody knows who had it first, and a copier may have added to it or taken only a part.
    """
    outward = np.zeros((students, len(index.works)), np.float32)
    inward = np.zeros_like(outward)
    for source in range(len(index.works)):
        strengths = index.strengths(source)
        inward[:, source] = strengths[:students]
        if source < students:
            outward[source] = strengths
    return outward, inward
