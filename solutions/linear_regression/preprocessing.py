"""Preparing a table: splitting its rows, scaling its columns, adding powers.

Here X is a raw table, without a column of ones. No function may change its arguments.
"""

import numpy as np


def split_indices(m: int, test_fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Split the row numbers 0 .. m - 1 at random into (train_idx, test_idx).

    Both hold integers, and every row is in exactly one of them. The size of test_idx is within
    1 of m * test_fraction. The same seed (0 included) gives the same split, and another seed
    gives another. Any random generator is right.

    >>> train_idx, test_idx = split_indices(10, 0.2, 0)
    >>> len(train_idx), len(test_idx)
    (8, 2)
    """
    ### BEGIN SOLUTION
    order = np.random.default_rng(seed).permutation(m)
    n_test = round(m * test_fraction)
    return order[n_test:], order[:n_test]
    ### END SOLUTION


def fit_scaler(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (mean, std): the mean and the standard deviation of each column.

        std[j] = square root of ((sum over rows of (X[i, j] - mean[j])^2) / m)

    A constant column, in which all values are equal, gets std = 1. Values that are only close
    are not equal.

    X: (m, n).  Returns: two arrays of shape (n,).

    >>> mean, std = fit_scaler(np.array([[1.0, 7.0], [5.0, 7.0]]))
    >>> mean.tolist(), std.tolist()
    ([3.0, 7.0], [2.0, 1.0])
    """
    ### BEGIN SOLUTION
    constant = np.ptp(X, axis=0) == 0
    return X.mean(axis=0), np.where(constant, 1.0, X.std(axis=0))
    ### END SOLUTION


def apply_scaler(X: np.ndarray, mean: np.ndarray, std: np.ndarray) -> np.ndarray:
    """Scale X with the given statistics, which may come from other rows.

        scaled[i, j] = (X[i, j] - mean[j]) / std[j]

    X: (m, n).  mean, std: (n,).  Returns: (m, n).

    >>> apply_scaler(np.array([[4.0, 9.0]]), np.array([3.0, 7.0]), np.array([2.0, 1.0])).tolist()
    [[0.5, 2.0]]
    """
    ### BEGIN SOLUTION
    return (X - mean) / std
    ### END SOLUTION


def polynomial_features(X: np.ndarray, degree: int) -> np.ndarray:
    """Return all the columns of X, then all of them squared, and so on up to the power degree.

    There is no column of ones, and no product of different columns.

    X: (m, n).  degree >= 1.  Returns: (m, n * degree).

    >>> polynomial_features(np.array([[2.0, 3.0]]), 3).tolist()
    [[2.0, 3.0, 4.0, 9.0, 8.0, 27.0]]
    """
    ### BEGIN SOLUTION
    return np.hstack([X**power for power in range(1, degree + 1)])
    ### END SOLUTION
