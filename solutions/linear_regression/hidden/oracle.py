"""Facts that checks need about an input, worked out without the reference."""

import numpy as np


@np.errstate(all="ignore")
def final_costs(X: np.ndarray, y: np.ndarray, rates: list[float], n_iters: int) -> np.ndarray:
    """J at theta = 0, then J at the end of each rate's descent."""
    thetas = np.zeros((X.shape[1], len(rates) + 1))
    for _ in range(n_iters):
        thetas -= np.array([0, *rates]) * (X.T @ (X @ thetas - y[:, None])) / len(y)
    return np.mean((X @ thetas - y[:, None]) ** 2, axis=0) / 2


def best_fit(
    X: np.ndarray, y: np.ndarray, train_idx: np.ndarray, test_idx: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The lowest J, the predictions there, and their reach.

    A model whose J is `excess` above the lowest predicts within reach * sqrt(excess) of them.
    """
    design = np.column_stack([np.ones(len(X)), X])
    weights = design @ np.linalg.pinv(design[train_idx])
    fitted = weights @ y[train_idx]
    lowest = np.mean((fitted - y)[train_idx] ** 2) / 2
    reach = np.sqrt(2 * len(train_idx)) * np.linalg.norm(weights[test_idx], axis=1)
    return float(lowest), fitted[test_idx], reach
