"""Least squares in closed form.

X is a design matrix: its first column is already all ones. Anything in np.linalg is allowed;
scikit-learn and SciPy are not. No function may change its arguments.
"""

import numpy as np


def normal_equation(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return a finite theta that minimises J, that is, a solution of

        (X^T X) theta = X^T y

    X: (m, n).  y: (m,).  Returns: (n,).

    Columns may be collinear or constant. X^T X then has no inverse, many values of theta are
    equally good, and any of them is right.

    >>> X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    >>> normal_equation(X, np.array([1.0, 2.0, 4.5])).round(6).tolist()
    [0.75, 1.75]
    """
    ### BEGIN SOLUTION
    # Forming X^T X would square the condition number, and fail on collinear columns.
    return np.linalg.lstsq(X, y, rcond=None)[0]
    ### END SOLUTION


def ridge(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    """Return the theta that minimises

        sum of (prediction[i] - y[i])^2  +  lam * (theta[1]^2 + theta[2]^2 + ...)

    The first term is a sum, not a mean, and the intercept theta[0] is not penalised.

    X: (m, n).  y: (m,).  lam > 0.  Returns: (n,).

    >>> X = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    >>> ridge(X, np.array([1.0, 2.0, 4.5]), 5.0).round(6).tolist()
    [2.0, 0.5]
    """
    ### BEGIN SOLUTION
    penalty = lam * np.eye(X.shape[1])
    penalty[0, 0] = 0.0
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)
    ### END SOLUTION
