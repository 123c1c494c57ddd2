"""Reads the dict that run_experiment returns."""

from typing import Any, NamedTuple

import numpy as np

from autograder.checking import Failure, Hint, Trial

MAX_ITERATIONS = 2000
NO_HISTORY = Hint("history-misaligned", "Is the cost recorded after each iteration?")


class Fit(NamedTuple):
    theta: np.ndarray
    alpha: float
    history: np.ndarray
    y_pred: np.ndarray


def read_fit(trial: Trial, result: Any) -> Fit:
    def vector(key: str) -> np.ndarray:
        return trial.numbers(trial.entry(result, key), (-1,), key)

    history = vector("history")
    if not len(history):
        raise Failure("history is empty.", NO_HISTORY)
    alpha = float(trial.numbers(trial.entry(result, "alpha"), (), "alpha"))
    return Fit(vector("theta"), alpha, history, vector("y_pred"))


def same(first: Any, second: Any, relative: float = 1e-9) -> bool:
    """Equal but for rounding. Two runs that have overflowed in the same places are the same."""
    if np.shape(first) != np.shape(second):
        return False
    return np.array_equal(first, second) or np.allclose(first, second, relative, 0, equal_nan=True)


def starting_cost(trial: Trial) -> float:
    _, y, train_idx, _ = trial.args
    return float(y[train_idx].dot(y[train_idx])) / len(train_idx) / 2


def prediction_slack(trial: Trial, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """The best line's predictions, and how far from them a model with this last cost can be."""
    lowest, best, reach = trial.reference("oracle.best_fit", *trial.args)
    excess = np.clip(np.nan_to_num(fit.history[-1] / lowest - 1), 0, 1) + 1e-6
    return best, 1.01 * reach * np.sqrt(excess * lowest)


def in_other_units(trial: Trial, factor: float | None = None) -> Fit:
    """The fit with every column multiplied by `factor`, or else each by a factor of its own."""
    X, *rest = trial.args
    units = factor or 1024.0 ** np.arange(X.shape[1], 0, -1)
    return read_fit(trial, trial.probe(X * units, *rest))


def trains_alike(trial: Trial, fit: Fit, other: Fit) -> bool:
    """Scaled features are the same in any units, and so are the first steps on them."""
    first, second = (starting_cost(trial) - run.history[:3] for run in (fit, other))
    return same(first, second, 1e-3) and same(fit.alpha, other.alpha, 1e-3)


def may_be_a_later_rate(trial: Trial, alpha: float) -> bool:
    """Whether alpha could be where a changing rate ended, long after the costs stopped showing it.

    Such a rate is worked out, and so has many digits. Or it is cut whenever the cost rises, as
    rounding makes it do at the minimum, and then depends on the last digits of y.
    """
    X, y, *split = trial.args
    if 0 <= alpha < 1e-6 or (alpha > 0 and alpha != float(f"{alpha:.2g}")):
        return True
    probes = (trial.probe(X, y * unit, *split) for unit in (1.1, 1.3, 1.7, 0.9, 0.7, 0.3))
    return any(not same(read_fit(trial, result).alpha, alpha) for result in probes)
