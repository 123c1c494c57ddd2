"""Splits by brute force, worked out without the reference."""

import numpy as np

# Wider than any tolerance that is set in practice, so no split that a check accepts is left out.
NEAR_TIE = 1e-4


def all_splits(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One row for each midpoint of each column: feature, threshold, total SSE, smaller side."""
    rows = []
    for feature, column in enumerate(X.T):
        values = np.unique(column)
        for threshold in (values[:-1] + values[1:]) / 2:
            left, right = y[column <= threshold], y[column > threshold]
            total = left.var() * len(left) + right.var() * len(right)
            rows.append([feature, threshold, total, min(len(left), len(right))])
    return np.array(rows, dtype=float).reshape(-1, 4)


def reachable_nodes(X: np.ndarray, y: np.ndarray, min_samples_leaf: int) -> dict[str, np.ndarray]:
    """all_splits for every set of rows that best splits lead to, keyed by its row numbers."""
    nodes: dict[str, np.ndarray] = {}
    waiting = [np.arange(len(y))]
    while waiting:
        rows = waiting.pop()
        if (key := str(rows.tolist())) in nodes:
            continue
        splits = nodes[key] = all_splits(X[rows], y[rows])
        valid = splits[splits[:, 3] >= min_samples_leaf]
        if len(valid) and np.ptp(y[rows]) > 0:
            margin = NEAR_TIE * max(1, y[rows].var() * len(rows))
            for feature, threshold, *_ in valid[valid[:, 2] <= valid[:, 2].min() + margin]:
                left = X[rows, int(feature)] <= threshold
                waiting += [rows[left], rows[~left]]
    return nodes
