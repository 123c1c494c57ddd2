import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from metrics import mae, mse, r2, rmse

from .forms import Form

MSE, RMSE, MAE, R2 = (f"metrics.{name}" for name in ("mse", "rmse", "mae", "r2"))
FORMULA = "wrong-formula"
CANCEL = "Errors of opposite sign cancel. Is each one made positive before they are added?"
BROADCAST = "Every prediction is compared with every target. Does a column meet a vector?"


@mistake(MSE, FORMULA, CANCEL, then=[np.square, np.positive, np.negative, lambda e: 2 * e])
@mistake(RMSE, FORMULA, CANCEL, then=[np.abs])
@mistake(MAE, FORMULA, CANCEL, then=[np.abs, np.positive, np.negative])
def mean_first(y_true: Array, y_pred: Array, then: Form) -> float:
    return then(np.mean(y_true - y_pred))


@mistake(MSE, FORMULA, CANCEL, then=[np.positive])
@mistake(RMSE, FORMULA, CANCEL, then=[np.sqrt])
def square_of_sum(y_true: Array, y_pred: Array, then: Form) -> float:
    return then(np.sum(y_true - y_pred) ** 2 / len(y_true))


@mistake(MSE, FORMULA, "This is the mean absolute error. Is the square missing?", other=[mae])
@mistake(RMSE, FORMULA, "This equals MAE. Is the root taken after the mean?", other=[mae])
@mistake(MAE, FORMULA, "The errors are squared. What does the A stand for?", other=[mse, rmse])
def another_metric(y_true: Array, y_pred: Array, other: Form) -> float:
    return other(y_true, y_pred)


@mistake(RMSE, FORMULA, "The errors are not squared. What is under the root?")
def root_of_mae(y_true: Array, y_pred: Array) -> float:
    return np.sqrt(mae(y_true, y_pred))


@mistake(RMSE, FORMULA, "You halve the MSE. Does ** 1 / 2 need brackets?")
def halved(y_true: Array, y_pred: Array) -> float:
    return mse(y_true, y_pred) / 2


@mistake(MSE, FORMULA, "This is the errors' variance, which is blind to a bias.", spread=[np.var])
@mistake(RMSE, FORMULA, "This is the errors' deviation, which is blind to a bias.", spread=[np.std])
def spread_of_errors(y_true: Array, y_pred: Array, spread: Form) -> float:
    return spread(y_true - y_pred)


@mistake(MAE, FORMULA, "This is not the mean of the errors' sizes.", pick=[np.median, np.max])
def not_the_mean(y_true: Array, y_pred: Array, pick: Form) -> float:
    return pick(np.abs(y_true - y_pred))


@mistake(MSE, FORMULA, "You square first and subtract after. Check the brackets.", f=[np.square])
@mistake(MAE, FORMULA, "You take sizes first and subtract after. Check the brackets.", f=[np.abs])
def subtracts_last(y_true: Array, y_pred: Array, f: Form) -> float:
    return np.mean(f(y_true) - f(y_pred))


@mistake(MSE, "wrong-shape", BROADCAST, right=[mse, lambda a, b: len(b) * mse(a, b)])
@mistake(RMSE, "wrong-shape", BROADCAST, right=[rmse])
@mistake(MAE, "wrong-shape", BROADCAST, right=[mae, lambda a, b: len(b) * mae(a, b)])
def broadcast(y_true: Array, y_pred: Array, right: Form) -> float:
    return right(y_true[:, None], y_pred)


@mistake(R2, "swapped-arguments", "Truth and prediction are exchanged. Whose variation is it?")
def swapped(y_true: Array, y_pred: Array) -> float:
    return r2(y_pred, y_true)


@mistake(
    R2,
    FORMULA,
    "You divide by the wrong sum. Is it the spread of y_true about its own mean?",
    spread=[
        lambda true, pred: true - pred.mean(),
        lambda true, pred: pred - true.mean(),
        lambda true, pred: true,
        lambda true, pred: np.sqrt(true.std()),
    ],
)
def wrong_total(y_true: Array, y_pred: Array, spread: Form) -> float:
    return 1 - mse(y_true, y_pred) / np.mean(spread(y_true, y_pred) ** 2)


@mistake(
    R2,
    FORMULA,
    "This is a relative of R2 that agrees with it only in special cases. Do you compare the "
    "squared errors with the squared spread of y_true?",
    relative=[
        lambda true, pred: np.corrcoef(true, pred)[0, 1],
        lambda true, pred: np.corrcoef(true, pred)[0, 1] ** 2,
        lambda true, pred: np.mean((pred - true.mean()) ** 2) / true.var(),
        lambda true, pred: 1 - np.mean((pred - true.mean()) ** 2) / true.var(),
        lambda true, pred: 1 - np.var(true - pred) / true.var(),
        lambda true, pred: 1 - true.var() / mse(true, pred),
        lambda true, pred: 1 - rmse(true, pred) / true.std(),
        lambda true, pred: 1 - mae(true, pred) / mae(true, true.mean()),
        lambda true, pred: (1 - len(true) * mse(true, pred)) / (len(true) * true.var()),
    ],
)
def related_score(y_true: Array, y_pred: Array, relative: Form) -> float:
    return relative(y_true, y_pred)


@mistake(R2, FORMULA, "You cut R2 off at 0. Can a model be worse than the mean?")
def clipped(y_true: Array, y_pred: Array) -> float:
    return max(r2(y_true, y_pred), 0)


@mistake(
    R2,
    "wrong-normaliser",
    "The two parts of the fraction are divided differently. Are both sums, or both means?",
    factor=[lambda m: m, lambda m: 1 / m, lambda m: (m - 1) / m, lambda m: 0.5, lambda m: 2],
)
def sum_over_mean(y_true: Array, y_pred: Array, factor: Form) -> float:
    return 1 - factor(len(y_true)) * (1 - r2(y_true, y_pred))


@mistake(R2, "zero-variance", "You divide by 0 when y_true is constant. What is asked for then?")
def unguarded(y_true: Array, y_pred: Array) -> float:
    return 1 - mse(y_true, y_pred) / y_true.var()
