import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from cost import add_intercept, gradient, mse_cost

from .forms import Form

ONES, PREDICT, COST, GRADIENT = (
    f"cost.{name}" for name in ("add_intercept", "predict", "mse_cost", "gradient")
)
INTERCEPT = "intercept-mishandled"
# Mistakes come with and without the right divisor.
DIVISORS = [lambda m: 2 * m, lambda m: m]


@mistake(ONES, INTERCEPT, "Your ones come last. Which column does theta[0] multiply?")
def ones_last(X: Array) -> Array:
    return np.column_stack([X, np.ones(len(X))])


@mistake(ONES, INTERCEPT, "X comes back as it was. Do you return the new array?")
def no_ones(X: Array) -> Array:
    return X


@mistake(ONES, INTERCEPT, "The new column holds zeros. What would theta[0] add then?")
def zeros_for_ones(X: Array) -> Array:
    return np.column_stack([np.zeros(len(X)), X])


@mistake(ONES, INTERCEPT, "The ones are there twice. Are they added in two places?")
def ones_twice(X: Array) -> Array:
    return add_intercept(add_intercept(X))


@mistake(ONES, INTERCEPT, "The ones replace a feature. Is the result one column wider than X?")
def ones_overwrite(X: Array) -> Array:
    return add_intercept(X[:, 1:])


@mistake(ONES, INTERCEPT, "The ones are in column 1. Where does Python start counting?")
def ones_second(X: Array) -> Array:
    return np.insert(X, 1, 1, axis=1)


@mistake(ONES, "wrong-axis", "You add a row of ones. Which axis runs across the columns?")
def row_of_ones(X: Array) -> Array:
    return np.insert(X, 0, 1, axis=0)


@mistake(ONES, "wrong-axis", "The result is flattened. Is an axis argument missing?", many=[0, 1])
def flattened(X: Array, many: int) -> Array:
    return np.append(np.ones(len(X) if many else 1), X)


@mistake(
    PREDICT,
    INTERCEPT,
    "theta[0] does not count exactly once. What does the first column of X already hold?",
    times=[0, 2],
)
def miscounted_intercept(X: Array, theta: Array, times: int) -> Array:
    return X[:, 1:] @ theta[1:] + times * theta[0]


@mistake(PREDICT, "wrong-shape", "The products are never added up. Did you use * where @ is meant?")
def elementwise(X: Array, theta: Array) -> Array:
    return X * theta


@mistake(PREDICT, "wrong-axis", "You add down the columns. Which axis leaves one value a row?")
def summed_down(X: Array, theta: Array) -> Array:
    return (X * theta).sum(axis=0)


@mistake(PREDICT, "wrong-formula", "Only one feature counts. Does your code use every column?")
def one_feature(X: Array, theta: Array) -> Array:
    return X[:, :2] @ theta[:2]


@mistake(COST, "wrong-formula", "Errors cancel. Do you square before you sum?", divisor=DIVISORS)
def square_of_sum(X: Array, y: Array, theta: Array, divisor: Form) -> float:
    return np.sum(X @ theta - y) ** 2 / divisor(len(y))


@mistake(COST, "wrong-formula", "Errors cancel. Do you square before you average?")
def square_of_mean(X: Array, y: Array, theta: Array) -> float:
    return np.mean(X @ theta - y) ** 2 / 2


@mistake(
    COST,
    "wrong-formula",
    "The errors are not squared. Is the power missing, or is it * 2 for ** 2?",
    total=[np.sum, np.linalg.norm, lambda r: np.abs(r).sum(), lambda r: -r.sum()],
    divisor=DIVISORS,
)
def not_squared(X: Array, y: Array, theta: Array, total: Form, divisor: Form) -> float:
    return total(X @ theta - y) / divisor(len(y))


@mistake(
    COST, "wrong-formula", "The square misses part of the error. Check its brackets.", p=[1, 2]
)
def misplaced_square(X: Array, y: Array, theta: Array, p: int) -> float:
    return np.sum((X @ theta) ** p - y**2) / (2 * len(y))


@mistake(COST, "wrong-sign", "You add y to the prediction. What is an error?")
def added_targets(X: Array, y: Array, theta: Array) -> float:
    return mse_cost(X, -y, theta)


@mistake(
    COST,
    "wrong-shape",
    "Every prediction is compared with every target. Does an (m, 1) column meet an (m,) vector?",
    power=[1, 2],
)
def broadcast_cost(X: Array, y: Array, theta: Array, power: int) -> float:
    return np.sum(((X @ theta)[:, None] - y) ** 2) / (2 * len(y) ** power)


@mistake(COST, INTERCEPT, "theta[0] does not count exactly once. Is it in X @ theta?", k=[0, 2])
def cost_intercept(X: Array, y: Array, theta: Array, k: int) -> float:
    return mse_cost(X, y, np.r_[k * theta[0], theta[1:]])


@mistake(COST, "wrong-formula", "Only one feature counts. Does your code use every column?")
def cost_one_feature(X: Array, y: Array, theta: Array) -> float:
    return mse_cost(X[:, :2], y, theta[:2])


@mistake(COST, "wrong-formula", "Only the last row counts. Do you add up inside the loop?")
def cost_last_row(X: Array, y: Array, theta: Array) -> float:
    return mse_cost(X[-1:], y[-1:], theta) / len(y)


@mistake(GRADIENT, "wrong-formula", "Every entry is the mean error. Where does X[i, j] come in?")
def no_feature(X: Array, y: Array, theta: Array) -> Array:
    return np.full(len(theta), np.mean(X @ theta - y))


@mistake(
    GRADIENT,
    "wrong-formula",
    "The errors lose their sign or their size. What is the derivative of a square?",
    bend=[np.square, np.abs, np.sign],
)
def bent_residual(X: Array, y: Array, theta: Array, bend: Form) -> Array:
    return bend(X @ theta - y) @ X / len(y)


@mistake(GRADIENT, "wrong-formula", "Only the last row counts. Do you add up inside the loop?")
def last_row(X: Array, y: Array, theta: Array) -> Array:
    return gradient(X[-1:], y[-1:], theta) / len(y)


@mistake(GRADIENT, "wrong-formula", "Only two entries are filled. Do you cover every column?")
def two_entries(X: Array, y: Array, theta: Array) -> Array:
    return gradient(X, y, theta) * (np.arange(len(theta)) < 2)


@mistake(GRADIENT, "wrong-formula", "y plays no part. Is it the error that you multiply by X?")
def no_targets(X: Array, y: Array, theta: Array) -> Array:
    return gradient(X, 0 * y, theta)


@mistake(GRADIENT, "wrong-sign", "You add y to the prediction. What is an error?")
def gradient_added_targets(X: Array, y: Array, theta: Array) -> Array:
    return gradient(X, -y, theta)


@mistake(GRADIENT, INTERCEPT, "The intercept's slope is left at 0. Does your loop start at 1?")
def frozen_intercept(X: Array, y: Array, theta: Array) -> Array:
    return np.r_[0, gradient(X, y, theta)[1:]]


@mistake(GRADIENT, "wrong-axis", "You get one value for each row. Which axis do you sum?", n=[0, 1])
def summed_across(X: Array, y: Array, theta: Array, n: int) -> Array:
    return (X @ theta - y) * X.sum(axis=1) / X.shape[n]


@mistake(
    GRADIENT,
    "wrong-shape",
    "Every prediction is compared with every target. Does an (m, 1) column meet an (m,) vector?",
    total=[np.sum, np.mean, lambda table, axis: table.take(0, axis)],
    axis=[0, 1],
)
def broadcast_gradient(X: Array, y: Array, theta: Array, total: Form, axis: int) -> Array:
    return total((X @ theta)[:, None] - y, axis=axis) @ X / len(y)


@mistake(
    GRADIENT,
    "integer-truncation",
    "Decimals are lost. Do you add up in an array of integers?",
    last=[np.trunc, np.positive],
)
def whole_sums(X: Array, y: Array, theta: Array, last: Form) -> Array:
    sums = np.zeros(len(theta))
    for terms in (X @ theta - y)[:, None] * X:
        sums = np.trunc(sums + terms)
    return last(sums / len(y))
