"""Finding the cut that leaves the least squared error. No function may change its arguments."""

import numpy as np


def sse(y: np.ndarray) -> float:
    """Return the squared error of y about its own mean, or 0.0 when y is empty.

        SSE = sum of (y[i] - mean of y)^2

    y: (m,).  Returns: one number.

    >>> float(sse(np.array([1.0, 2.0, 6.0])))
    14.0
    """
    ### BEGIN SOLUTION
    if len(y) == 0:
        return 0.0
    residuals = y - y.mean()
    return float(residuals @ residuals)
    ### END SOLUTION


def best_threshold(
    x: np.ndarray, y: np.ndarray, min_samples_leaf: int = 1
) -> tuple[float, float] | None:
    """Return (threshold, total_sse) for the best cut of one feature.

    Rows with x <= threshold go left, and total_sse = SSE of the left y + SSE of the right y.
    A threshold is the midpoint of two consecutive distinct values of x, and is valid when it
    leaves at least min_samples_leaf rows on each side. Return the valid one with the lowest
    total_sse, even if it gains nothing, or None if there is none. Where cuts tie, any is right.

    x, y: (m,), in any order.

    A small part of the points is for taking O(m log m) time: sort once, and keep running sums.

    >>> threshold, total = best_threshold(np.array([4.0, 1.0, 2.0]), np.array([9.0, 1.0, 3.0]))
    >>> float(threshold), round(float(total), 6)
    (3.0, 2.0)
    """
    ### BEGIN SOLUTION
    order = np.argsort(x)
    x = x[order]
    n_left = np.arange(1, len(x))
    n_right = len(x) - n_left
    valid = (x[:-1] < x[1:]) & (np.minimum(n_left, n_right) >= min_samples_leaf)
    if not valid.any():
        return None
    # With y centred the two sides' sums are opposite, and each side saves sum^2 / size.
    left_sums = np.cumsum(y[order] - y.mean())[:-1]
    savings = left_sums**2 * (1 / n_left + 1 / n_right)
    cut = np.argmax(np.where(valid, savings, -np.inf))
    return float(x[cut] + x[cut + 1]) / 2, max(sse(y) - float(savings[cut]), 0.0)
    ### END SOLUTION


def best_split(
    X: np.ndarray, y: np.ndarray, min_samples_leaf: int = 1
) -> tuple[int, float, float] | None:
    """Return (feature, threshold, total_sse) for the best cut over all the columns of X.

    feature is a column number. Return None if no column has a valid cut. Where cuts tie, any is
    right.

    X: (m, n).  y: (m,).

    >>> X = np.array([[1.0, 4.0], [2.0, 1.0], [0.0, 2.0]])
    >>> feature, threshold, total = best_split(X, np.array([9.0, 1.0, 3.0]))
    >>> int(feature), float(threshold), round(float(total), 6)
    (1, 3.0, 2.0)
    """
    ### BEGIN SOLUTION
    splits = []
    for feature in range(X.shape[1]):
        cut = best_threshold(X[:, feature], y, min_samples_leaf)
        if cut is not None:
            splits.append((feature, *cut))
    return min(splits, key=lambda split: split[2], default=None)
    ### END SOLUTION
