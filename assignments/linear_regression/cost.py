"""The linear model, its cost and the cost's gradient.

m is the number of rows (houses) and n the number of columns. Except in add_intercept, X is a
design matrix: its first column is already all ones. No function may change its arguments.
"""

import numpy as np


def add_intercept(X: np.ndarray) -> np.ndarray:
    """Return a column of ones, followed by the columns of X.

    X: (m, n).  Returns: (m, n + 1). Always add the column, whatever X holds.

    >>> add_intercept(np.array([[2.0], [3.5]])).tolist()
    [[1.0, 2.0], [1.0, 3.5]]
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError


def predict(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Return the model's prediction for each row.

        prediction[i] = theta[0] * X[i, 0] + theta[1] * X[i, 1] + ...

    X: (m, n).  theta: (n,).  Returns: (m,).

    >>> predict(np.array([[1.0, 2.0], [1.0, 3.0]]), np.array([0.5, 2.0])).tolist()
    [4.5, 6.5]
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError


def mse_cost(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Return the cost J: half of the mean squared error.

        J = (sum over rows of (prediction[i] - y[i])^2) / (2m)

    X: (m, n).  y: (m,).  theta: (n,).  Returns: one number.

    >>> X = np.array([[1.0, 2.0], [1.0, 3.0]])
    >>> float(mse_cost(X, np.array([1.0, 2.0]), np.array([0.0, 1.0])))
    0.5
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError


def gradient(X: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Return the slope of J along each parameter.

        gradient[j] = (sum over rows of (prediction[i] - y[i]) * X[i, j]) / m

    X: (m, n).  y: (m,).  theta: (n,).  Returns: (n,).

    >>> X = np.array([[1.0, 2.0], [1.0, 3.0]])
    >>> gradient(X, np.array([1.0, 2.0]), np.array([0.0, 1.0])).tolist()
    [1.0, 2.5]
    """
    # TODO: replace the next line with your code.
    raise NotImplementedError
