"""Choosing a tree's depth, and scoring the choice honestly."""

from typing import Any

import numpy as np

from tree import build_tree, predict


def run_experiment(
    X: np.ndarray,
    y: np.ndarray,
    train_idx: np.ndarray,
    val_idx: np.ndarray,
    test_idx: np.ndarray,
    depths: list[int | None],
) -> dict[str, Any]:
    """Build one tree for each depth, choose among them on the validation rows, and test it.

    X: (m, n).  y: (m,).  The three index arrays hold row numbers, in any order.
    depths is in any order too. It may hold 0, and None, which counts as the deepest.

    Build each tree on the training rows alone, with build_tree's other defaults. RMSE is the
    square root of the mean squared error. Do not change the arguments.

    Returns a dict, which may hold other keys too:
        "train_rmse", "val_rmse"  lists, in the order of depths
        "best_depth"  the entry of depths with the lowest validation RMSE; on a tie, the smallest
        "y_pred"      that tree's predictions for X[test_idx], in that order; do not refit it
        "test_rmse"   the RMSE of y_pred

    >>> X, y = np.arange(8.0).reshape(8, 1), np.array([1.0, 1, 1, 5, 5, 5, 5, 6])
    >>> result = run_experiment(X, y, np.arange(6), np.array([6]), np.array([7]), [None, 0, 1])
    >>> np.round(result["val_rmse"], 6).tolist(), result["best_depth"], float(result["test_rmse"])
    ([0.0, 2.0, 0.0], 1, 1.0)
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError
