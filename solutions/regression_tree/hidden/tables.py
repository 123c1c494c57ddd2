"""Hidden inputs. Features are multiples of 1/4, so every midpoint is exact."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from checks.nodes import Node, fork, leaf
from oracle import NEAR_TIE, all_splits, reachable_nodes

Table = tuple[np.ndarray, np.ndarray]


def distinct(rng: np.random.Generator, m: int, n: int) -> Table:
    """No column repeats a value, and every column matters."""
    while True:
        X = np.column_stack([rng.choice(8 * m, m, replace=False) / 4 - m / 2 for _ in range(n)])
        if cuts_inside(X, y := _targets(rng, X)):
            return X, y


def cuts_inside(X: np.ndarray, y: np.ndarray) -> bool:
    """A best cut at the very end is an edge case, and must not cost the ordinary ones."""
    splits = all_splits(X, y)
    return bool(splits[splits[:, 2].argmin(), 3] > 1)


def repeated(rng: np.random.Generator, m: int, n: int) -> Table:
    """Few distinct values, in the columns and in the targets."""
    X = rng.integers(-2, 4, (m, n)) * 0.75
    return X, _targets(rng, X).round()


def _targets(rng: np.random.Generator, X: np.ndarray) -> np.ndarray:
    steps = np.column_stack([column > np.quantile(column, rng.uniform(0.3, 0.7)) for column in X.T])
    return 12 + steps @ rng.uniform(3, 7, X.shape[1]) + rng.normal(0, 2.5, len(X))


RIVAL_CRITERIA: list[Callable[..., Any]] = [
    lambda *sides: sum(np.abs(y - y.mean()).sum() for y in sides),
    lambda *sides: sum(np.abs(y - np.median(y)).sum() for y in sides),
    lambda *sides: sum(y.std() * len(y) for y in sides),
    lambda *sides: max(y.var() * len(y) for y in sides),
    lambda *sides: sum(y.var() for y in sides),
    lambda *sides: sum(y.std() for y in sides),
    lambda *sides: -np.ptp([y.mean() for y in sides]),
]


def contested(rng: np.random.Generator, n: int) -> list[Table]:
    """Tables on which every other criterion, in at least one, picks a clearly worse split."""
    tables, rivals = [], RIVAL_CRITERIA
    while rivals:
        X, y = distinct(rng, 8, n)[0], rng.exponential(3, 8)
        splits = all_splits(X, y)
        masks = [X[:, int(feature)] <= threshold for feature, threshold, *_ in splits]
        scores = np.array([[rival(y[left], y[~left]) for left in masks] for rival in rivals])
        # A rival may choose only within each column, and the true error between columns.
        picks = scores.reshape(len(rivals), n, -1).argmin(axis=2) + np.arange(n) * (len(y) - 1)
        unbeaten = splits[picks, 2].min(axis=1) < 1.01 * splits[:, 2].min()
        if not unbeaten.all() and cuts_inside(X, y):
            tables.append((X, y))
            rivals = list(itertools.compress(rivals, unbeaten))
    return tables


def random_tree(rng: np.random.Generator, n_leaves: int, n_features: int) -> Node:
    """Splits of any strength at any level, with leaves of uneven size."""
    if n_leaves == 1:
        return leaf(rng.normal(1, 5), int(rng.integers(2, 9)), rng.uniform(1, 30))
    on_left = int(rng.integers(1, n_leaves))
    children = (random_tree(rng, count, n_features) for count in (on_left, n_leaves - on_left))
    return fork(int(rng.integers(n_features)), rng.integers(-4, 5) / 2, *children)


def chain(levels: int, side: str) -> Node:
    """A tree that goes down one side, or down each in turn."""
    tree = leaf(0.5)
    for level in range(levels):
        left = side == "left" or (side == "zigzag" and level % 2 == 1)
        other = leaf(level + 1.25)
        tree = fork(0, level + 1, tree, other) if left else fork(0, -level - 1, other, tree)
    return tree


def has_tie(X: np.ndarray, y: np.ndarray, min_samples_leaf: int) -> bool:
    """Whether correct builders could grow different trees."""
    for splits in reachable_nodes(X, y, min_samples_leaf).values():
        totals = np.sort(splits[splits[:, 3] >= min_samples_leaf, 2])
        if len(totals) > 1 and totals[1] - totals[0] <= NEAR_TIE * max(1, totals[-1]):
            return True
    return False


def experiment(
    rng: np.random.Generator, reference: Any, depths: list[int], winner: int
) -> tuple[Any, ...]:
    """A tie-free table on which training, validation and test rows each favour another depth."""
    run = reference.experiment.run_experiment
    while True:
        X, y = distinct(rng, 64, 2)
        order = rng.permutation(64)
        train, others = order[:40], order[40:]
        if has_tie(X[train], y[train], 3):
            continue
        for _ in range(8):
            val, test = np.split(rng.permutation(others), [13])
            report = run(X, y, train, val, test, depths)
            best, ranked = report["best_depth"], np.sort(report["val_rmse"])
            rivals = [run(X, y, train, rows, test, depths)["best_depth"] for rows in (test, train)]
            if best == winner and best not in rivals and ranked[1] > 1.01 * ranked[0]:
                return X, y, train, val, test, depths
