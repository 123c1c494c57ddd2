"""Least squares by walking downhill.

X is a design matrix: its first column is already all ones. No function may change its
arguments, and that includes theta0 and candidates.
"""

import numpy as np

from cost import gradient, mse_cost


def batch_gradient_descent(
    X: np.ndarray, y: np.ndarray, theta0: np.ndarray, alpha: float, n_iters: int
) -> tuple[np.ndarray, np.ndarray]:
    """Start at theta0 and make exactly n_iters updates, each of all parameters at once:

        theta <- theta - alpha * (gradient of J at theta)

    X: (m, n).  y: (m,).  theta0: (n,).
    Returns: (theta, history). theta is (n,). history is (n_iters,), and history[i] is J after
    update i + 1.

    Never stop early or raise, even when the descent diverges: let the cost become inf or NaN.

    >>> X, y = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([1.0, 3.0])
    >>> theta, history = batch_gradient_descent(X, y, np.zeros(2), 0.5, 1)
    >>> theta.tolist(), history.tolist()
    ([1.0, 1.5], [0.25])
    """
    ### BEGIN SOLUTION
    theta = theta0
    history = []
    for _ in range(n_iters):
        theta = theta - alpha * gradient(X, y, theta)
        history.append(mse_cost(X, y, theta))
    return theta, np.array(history)
    ### END SOLUTION


def minibatch_gradient_descent(
    X: np.ndarray,
    y: np.ndarray,
    theta0: np.ndarray,
    alpha: float,
    n_epochs: int,
    batch_size: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Start at theta0 and update on a few rows at a time.

    Make `rng = np.random.default_rng(seed)` once. In each epoch, draw `rng.permutation(m)`, cut
    it into consecutive batches of batch_size rows (the last may be short), and update theta on
    each batch's mean gradient. batch_size = 1 is stochastic descent.

    X: (m, n).  y: (m,).  theta0: (n,).
    Returns: (theta, history). theta is (n,). history is (n_epochs,), and history[i] is J on all
    of X after epoch i + 1.

    >>> X, y = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([1.0, 3.0])
    >>> theta, history = minibatch_gradient_descent(X, y, np.zeros(2), 0.25, 1, 1, 0)
    >>> theta.tolist(), history.tolist()  # seed 0 visits row 0, then row 1
    ([0.9375, 1.375], [0.119140625])
    """
    ### BEGIN SOLUTION
    rng = np.random.default_rng(seed)
    m = len(y)
    theta = theta0
    history = []
    for _ in range(n_epochs):
        order = rng.permutation(m)
        for start in range(0, m, batch_size):
            batch = order[start : start + batch_size]
            theta = theta - alpha * gradient(X[batch], y[batch], theta)
        history.append(mse_cost(X, y, theta))
    return theta, np.array(history)
    ### END SOLUTION


def choose_learning_rate(
    X: np.ndarray, y: np.ndarray, candidates: list[float], n_iters: int
) -> float:
    """Return the candidate whose batch descent from theta = 0 ends at the lowest J.

    A candidate whose last cost is not finite, or is above J at theta = 0, has diverged and is
    never chosen. If all diverge, raise ValueError. Candidates come in any order, and any that
    ties for lowest is right.

    X: (m, n).  y: (m,).  Returns: one of the candidates.

    >>> X, y = np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([1.0, 3.0])
    >>> choose_learning_rate(X, y, [0.01, 5.0, 0.5], 3)
    0.5
    """
    ### BEGIN SOLUTION
    start = np.zeros(X.shape[1])
    ceiling = mse_cost(X, y, start)
    final_costs = {}
    for alpha in candidates:
        _, history = batch_gradient_descent(X, y, start, alpha, n_iters)
        if history[-1] <= ceiling:  # false for NaN too
            final_costs[alpha] = history[-1]
    if not final_costs:
        raise ValueError("every candidate diverged")
    return min(final_costs, key=lambda alpha: final_costs[alpha])
    ### END SOLUTION
