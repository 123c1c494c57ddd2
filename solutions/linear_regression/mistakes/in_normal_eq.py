import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from cost import add_intercept
from normal_eq import normal_equation, ridge

from .forms import FACTORS, Form

NORMAL, RIDGE = "normal_eq.normal_equation", "normal_eq.ridge"
INTERCEPT = "intercept-mishandled"


@mistake(
    NORMAL, "singular-matrix", "Here X^T X has no inverse. What else in np.linalg can solve it?"
)
def plain_inverse(X: Array, y: Array) -> Array:
    return np.linalg.inv(X.T @ X) @ X.T @ y


@mistake(NORMAL, "wrong-formula", "You take 1 over each entry. Is ** -1 the inverse of a matrix?")
def reciprocal(X: Array, y: Array) -> Array:
    return (X.T @ X) ** -1 @ X.T @ y


@mistake(NORMAL, "wrong-formula", "You multiply by X^T X. How is it moved to the other side?")
def no_inverse(X: Array, y: Array) -> Array:
    return X.T @ X @ X.T @ y


@mistake(NORMAL, "wrong-formula", "Each column is fitted alone. Do you solve for all together?")
def column_by_column(X: Array, y: Array) -> Array:
    return y @ X / (X * X).sum(axis=0)


@mistake(NORMAL, INTERCEPT, "Your line passes through 0. Is the column of ones used?", pad=[0, 1])
@mistake(RIDGE, INTERCEPT, "Your line passes through 0. Is the column of ones used?", pad=[0, 1])
def through_origin(X: Array, y: Array, lam: float = 0, *, pad: int) -> Array:
    slopes = np.linalg.solve(X[:, 1:].T @ X[:, 1:] + lam * np.eye(X.shape[1] - 1), y @ X[:, 1:])
    return np.r_[np.zeros(pad), slopes]


@mistake(NORMAL, INTERCEPT, "theta has an entry too many. Does X have its ones already?")
@mistake(RIDGE, INTERCEPT, "theta has an entry too many. Does X have its ones already?")
def ones_again(X: Array, y: Array, lam: float = 0) -> Array:
    return ridge(add_intercept(X), y, lam) if lam else normal_equation(add_intercept(X), y)


@mistake(
    RIDGE,
    "intercept-penalised",
    "theta[0] is shrunk with the slopes, so adding a constant to every price would change the "
    "fit. Which entry of the penalty should be 0?",
    spare_last=[False, True],
)
def shrinks_intercept(X: Array, y: Array, lam: float, spare_last: bool) -> Array:
    penalty = np.r_[np.ones(X.shape[1] - 1), not spare_last]
    return np.linalg.solve(X.T @ X + lam * np.diag(penalty), X.T @ y)


@mistake(RIDGE, "intercept-penalised", "theta[0] is shrunk, theta[1] not. Which index is first?")
def spares_second(X: Array, y: Array, lam: float) -> Array:
    return np.linalg.solve(X.T @ X + lam * np.diag(np.arange(X.shape[1]) != 1), X.T @ y)


@mistake(RIDGE, "wrong-sign", "Your penalty rewards large weights. Is it added or subtracted?")
def subtracted(X: Array, y: Array, lam: float) -> Array:
    return ridge(X, y, -lam)


@mistake(
    RIDGE,
    "wrong-normaliser",
    "This is the right answer for another lam. Is your error a sum, with no half and no m?",
    factor=FACTORS,
)
def rescaled_penalty(X: Array, y: Array, lam: float, factor: Form) -> Array:
    return ridge(X, y, lam * factor(*X.shape))


@mistake(RIDGE, "wrong-formula", "lam has the wrong power. Does it enter once?", p=[2, 0.5, 0, -1])
def powered_penalty(X: Array, y: Array, lam: float, p: float) -> Array:
    return ridge(X, y, lam**p)


@mistake(RIDGE, "wrong-formula", "lam has no effect. Is the penalty in the system that you solve?")
def no_penalty(X: Array, y: Array, lam: float) -> Array:
    return normal_equation(X, y)


@mistake(
    RIDGE,
    "wrong-formula",
    "lam is added off the diagonal too. Is your penalty a diagonal matrix?",
    where=[lambda i, j: i >= 0, lambda i, j: j > 0, lambda i, j: i + j > 0, lambda i, j: i * j > 0],
)
def smeared_penalty(X: Array, y: Array, lam: float, where: Form) -> Array:
    gram = X.T @ X
    return np.linalg.solve(gram + lam * np.fromfunction(where, gram.shape), X.T @ y)


@mistake(
    RIDGE, "integer-truncation", "lam loses its decimals. Is your penalty an array of integers?"
)
def whole_penalty(X: Array, y: Array, lam: float) -> Array:
    return ridge(X, y, int(lam))
