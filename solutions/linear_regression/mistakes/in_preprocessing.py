import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from cost import add_intercept
from preprocessing import apply_scaler, fit_scaler, polynomial_features

from .forms import Form

SPLIT, FIT, APPLY, POWERS = (
    f"preprocessing.{name}"
    for name in ("split_indices", "fit_scaler", "apply_scaler", "polynomial_features")
)
FORMULA = "wrong-formula"
Pair = tuple[Array, Array]


@mistake(SPLIT, "not-shuffled", "The test rows are the last ones. What if the table is sorted?")
def in_order(m: int, test_fraction: float, seed: int) -> Pair:
    cut = m - round(m * test_fraction)
    return np.arange(cut), np.arange(cut, m)


@mistake(
    FIT,
    "wrong-axis",
    "Your statistics are not one for each column. Which axis runs down the rows?",
    axes=[(1, 1), (None, None), (0, None), (0, 1), (1, 0), (None, 0)],
)
def wrong_axis(X: Array, axes: tuple[int | None, int | None]) -> Pair:
    return X.mean(axis=axes[0]), X.std(axis=axes[1])


@mistake(FIT, "wrong-axis", "Every column gets the whole table's value. Is axis missing?", k=[0, 1])
def pooled(X: Array, k: int) -> Pair:
    ones = np.ones(X.shape[1])
    return X.mean(axis=0 if k else None) * ones, X.std() * ones


@mistake(
    FIT,
    FORMULA,
    "This is another measure of spread. Is yours the root of the mean squared distance from the "
    "mean?",
    spread=[
        lambda X: np.ptp(X, axis=0),
        lambda X: np.abs(X - X.mean(axis=0)).mean(axis=0),
        lambda X: np.sqrt((X**2).mean(axis=0)),
        lambda X: np.maximum(X.std(axis=0), 1),
    ],
)
def other_spread(X: Array, spread: Form) -> Pair:
    return X.mean(axis=0), spread(X)


@mistake(FIT, FORMULA, "This is the median of each column. Which average is asked for?")
def median(X: Array) -> Pair:
    return np.median(X, axis=0), fit_scaler(X)[1]


@mistake(FIT, "zero-variance", "A constant column gets std = 0. What would dividing by it give?")
def unguarded(X: Array) -> Pair:
    return X.mean(axis=0), X.std(axis=0)


@mistake(
    APPLY,
    FORMULA,
    "Is the mean subtracted first, and that whole difference divided by std, once?",
    formula=[
        lambda X, mean, std: X - mean / std,
        lambda X, mean, std: X / std - mean,
        lambda X, mean, std: X - mean,
        lambda X, mean, std: X / std,
        lambda X, mean, std: (X - mean) * std,
        lambda X, mean, std: (X - mean) / std**2,
        lambda X, mean, std: (X - mean) / np.sqrt(std),
    ],
)
@mistake(
    APPLY,
    "wrong-sign",
    "The mean is added. Which way centres a column on 0?",
    formula=[lambda X, mean, std: (X + mean) / std],
)
@mistake(
    APPLY,
    "swapped-arguments",
    "mean and std are exchanged. Which is subtracted, and which divides?",
    formula=[lambda X, mean, std: (X - std) / mean],
)
@mistake(
    APPLY,
    "data-leakage",
    "You scale by the statistics of X itself, so test rows would be scaled by their own. Do you "
    "use the mean and std that were passed in?",
    formula=[
        lambda X, mean, std: apply_scaler(X, *fit_scaler(X)),
        lambda X, mean, std: apply_scaler(X, mean, fit_scaler(X)[1]),
        lambda X, mean, std: apply_scaler(X, X.mean(axis=0), std),
    ],
)
def other_scaling(X: Array, mean: Array, std: Array, formula: Form) -> Array:
    return formula(X, mean, std)


@mistake(APPLY, "wrong-axis", "Rows are scaled where columns are meant. Is it X[j] or X[:, j]?")
def by_rows(X: Array, mean: Array, std: Array) -> Array:
    for j in range(len(mean)):
        X[j] = (X[j] - mean[j]) / std[j]
    return X


@mistake(APPLY, "wrong-axis", "Row i is scaled by entry i. Do mean and std belong to the columns?")
def by_row_number(X: Array, mean: Array, std: Array) -> Array:
    return np.array([(X[i] - mean[i]) / std[i] for i in range(len(X))])


@mistake(POWERS, "intercept-mishandled", "A column of ones is included. Who adds the intercept?")
def with_ones(X: Array, degree: int) -> Array:
    return add_intercept(polynomial_features(X, degree))


@mistake(
    POWERS,
    "intercept-mishandled",
    "The power 0 puts in columns of ones. Where does your range start?",
    extra=[0, 1],
)
def from_power_zero(X: Array, degree: int, extra: int) -> Array:
    return np.hstack([X**power for power in range(degree + extra)])


@mistake(POWERS, "wrong-powers", "The last power is off by one. Where does range stop?", by=[-1, 1])
def off_by_one(X: Array, degree: int, by: int) -> Array:
    return polynomial_features(X, degree + by)


@mistake(POWERS, "wrong-powers", "The columns are grouped by feature. Which loop is the outer one?")
def grouped_by_feature(X: Array, degree: int) -> Array:
    return np.column_stack([column**power for column in X.T for power in range(1, degree + 1)])


@mistake(POWERS, "wrong-axis", "The powers are stacked below one another. Which axis adds columns?")
def stacked_down(X: Array, degree: int) -> Array:
    return np.vstack([X**power for power in range(1, degree + 1)])


@mistake(
    POWERS,
    FORMULA,
    "The later blocks are not the powers 2, 3, ... of X. Is each one X ** power?",
    block=[
        lambda X, power, degree: X * power,
        lambda X, power, degree: X**degree,
        lambda X, power, degree: X ** (degree if power > 1 else 1),
        lambda X, power, degree: X ** (2 ** (power - 1)),
        lambda X, power, degree: X ** np.prod(range(1, power + 1)),
    ],
)
def not_powers(X: Array, degree: int, block: Form) -> Array:
    return np.hstack([block(X, power, degree) for power in range(1, degree + 1)])
