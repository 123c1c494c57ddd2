"""From a raw table of houses to an honest score."""

from typing import Any

import numpy as np

from cost import add_intercept, predict
from gradient_descent import batch_gradient_descent, choose_learning_rate
from metrics import r2, rmse
from preprocessing import apply_scaler, fit_scaler


def run_experiment(
    X: np.ndarray, y: np.ndarray, train_idx: np.ndarray, test_idx: np.ndarray
) -> dict[str, Any]:
    """Fit a linear model on the training rows, and score it on the test rows.

    X: (m, n), raw: no column of ones, and columns in very different units.  y: (m,).
    train_idx, test_idx: row numbers, in any order.

    Fit an intercept and one weight for each column, on all the training rows, by full-batch
    gradient descent from theta = 0. You choose the scaling, the learning rate and the number of
    iterations (at most 2,000). Leave y in its own units. Our tables are noisy, have no constant
    column, and when standardised converge in 1,000 iterations for any alpha from 0.03 to 0.3.

    Each iteration subtracts the rate times the gradient of J, and nothing else: no mini-batches,
    momentum or penalty, and no row is left out, not even an outlier. You may stop early.

    Returns a dict, which may hold other keys too:
        "theta"    the fitted parameters, for your scaled columns
        "alpha"    the learning rate that you used; if it changes on the way, the first one
        "history"  the training cost J after each iteration, with none left out, added or
                   smoothed; the last is within 1% of the lowest J that is possible
        "y_pred"   the predictions for X[test_idx], in that order
        "rmse", "r2"  the scores of y_pred on the test rows

    Changing the test rows or their targets must leave theta, alpha and history unchanged, and
    one test row must not influence the prediction for another. The same input must give the
    same result. Do not change the arguments.

    >>> X, y = np.array([[50.0], [100.0], [150.0], [80.0], [120.0]]), np.array([4.0, 9, 11, 7, 9])
    >>> result = run_experiment(X, y, np.array([0, 1, 2]), np.array([4, 3]))
    >>> np.round(result["y_pred"], 1).tolist()
    [9.4, 6.6]
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError
