"""How far predictions are from the truth.

y_true and y_pred are both (m,), and each function returns one number. No function may change
its arguments.
"""

import numpy as np


def mse(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the mean squared error. Unlike the cost J, it has no half.

        MSE = (sum of (y_true[i] - y_pred[i])^2) / m

    >>> float(mse(np.array([1.0, 9.0]), np.array([2.0, 2.0])))
    25.0
    """
    ### BEGIN SOLUTION
    return float(np.mean((y_true - y_pred) ** 2))
    ### END SOLUTION


def rmse(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the root mean squared error, which is in the units of y.

        RMSE = square root of MSE

    >>> float(rmse(np.array([1.0, 9.0]), np.array([2.0, 2.0])))
    5.0
    """
    ### BEGIN SOLUTION
    return float(np.sqrt(mse(y_true, y_pred)))
    ### END SOLUTION


def mae(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the mean absolute error.

        MAE = (sum of |y_true[i] - y_pred[i]|) / m

    >>> float(mae(np.array([1.0, 9.0]), np.array([2.0, 2.0])))
    4.0
    """
    ### BEGIN SOLUTION
    return float(np.mean(np.abs(y_true - y_pred)))
    ### END SOLUTION


def r2(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Return the share of the variation in y_true that the predictions explain.

        R2 = 1 - (sum of (y_true[i] - y_pred[i])^2) / (sum of (y_true[i] - mean of y_true)^2)

    It is negative when the predictions are worse than the mean. If all values of y_true are
    equal, return 1.0 for a perfect prediction and 0.0 for any other.

    >>> float(r2(np.array([1.0, 9.0]), np.array([2.0, 2.0])))
    -0.5625
    """
    ### BEGIN SOLUTION
    error = mse(y_true, y_pred)
    if np.ptp(y_true) == 0:
        return 1.0 if error == 0 else 0.0
    return 1 - error / float(np.var(y_true))
    ### END SOLUTION
