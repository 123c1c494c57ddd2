"""Leakage barely changes a score. It shows only when the test rows change and the model moves."""

from typing import Any

import numpy as np

from autograder.checking import Hint, Moved, Trial

from .report import Fit, read_fit, same

TARGETS_LEAK = Hint(
    "data-leakage",
    "The test prices stand for houses not yet sold, so they can have no say in the model, or the "
    "score will flatter it. Do you train on all rows, or choose the rate or the stopping point "
    "by the test error?",
    "Leakage",
)
ROWS_LEAK = Hint(
    "data-leakage",
    "The test rows stand for houses that the model has never met, so nothing may be learnt from "
    "them, not even a mean. Is the scaler fitted before the split, or on all of X?",
    "Leakage",
)
REFITTED = Hint(
    "data-leakage",
    "A house's price cannot depend on which other houses are priced with it. Do you fit a scaler "
    "again on the test rows, where the training rows' mean and std should be reused?",
    "Leakage",
)
SOME_LEAK = Hint(
    "data-leakage",
    "Nothing may be learnt from the test rows. Do they reach the scaler, the descent, or the "
    "choice of rate?",
    "Leakage",
)
UNREPEATABLE = Hint(
    "keeps-state", "Is a random generator unseeded, or does a global variable carry values over?"
)


def with_mirrored_targets(trial: Trial) -> tuple[Any, ...]:
    """Mirrored errors reverse the ranking of models that are nearly equal on the test rows."""
    X, y, train_idx, test_idx = trial.args
    mirrored = y.copy()
    mirrored[test_idx] = 2 * trial.reference("oracle.best_fit", *trial.args)[1] - y[test_idx]
    return X, mirrored, train_idx, test_idx


def with_every_change(trial: Trial, unit: float) -> tuple[Any, ...]:
    """All the probes in one call, which is all that a sound answer needs.

    The test errors are mirrored and enlarged, two far-off test rows that a converged model
    predicts exactly are added, and y is multiplied by `unit`.
    """
    X, y, train_idx, test_idx = trial.args
    X = np.vstack([X, 1.25 * X.max(axis=0), X.min(axis=0) / 2])
    test_idx = np.r_[test_idx, len(y), len(y) + 1]
    y = np.r_[y, 0, 0]
    best = trial.reference("oracle.best_fit", X, y, train_idx, test_idx)[1]
    y[test_idx] = best - 30 * np.r_[(y[test_idx] - best)[:-2], 0, 0]
    return X, unit * y, train_idx, test_idx


def with_moved_rows(trial: Trial) -> tuple[Any, ...]:
    """All test rows but the first move, and low targets favour the model that has learnt least."""
    X, y, train_idx, test_idx = trial.args
    moved, low = X.copy(), y.copy()
    moved[test_idx[1:]] = 1.5 * X[test_idx[1:]] + X.max(axis=0)
    moved[test_idx[-1]] = X.min(axis=0) / 4
    low[test_idx] = y[test_idx] / 8
    return moved, low, train_idx, test_idx


def keeps_test_rows_out(trial: Trial) -> None:
    if moved := _what_moves(trial):
        key, old, new = moved
        seen = f"When only the test rows change, your {key} moves. It should not."
        _blame(trial, read_fit(trial, trial.actual), seen, SOME_LEAK, old, new)


def _what_moves(trial: Trial) -> tuple[str, Any, Any] | None:
    # A rule for stopping early may depend on the unit of y, so try again without that change.
    return _first_to_move(trial, unit=-2) and _first_to_move(trial, unit=1)


def _first_to_move(trial: Trial, unit: float) -> tuple[str, Any, Any] | None:
    fit = read_fit(trial, trial.actual)
    after = read_fit(trial, trial.probe(*with_every_change(trial, unit)))
    model = after.theta / unit, after.alpha, after.history / unit**2
    for key, old, new in zip(Fit._fields, fit, model, strict=False):
        if not same(old, new):
            return key, old, new
    # Predictions in another order are another check's business.
    rows = len(trial.args[1]) + 2  # any more than that is no prediction at all
    pairs = np.isclose(fit.y_pred[:rows, None], after.y_pred[:rows] / unit, 1e-9, 0, equal_nan=True)
    if pairs.any(axis=1).all():
        return None
    return "y_pred", fit.y_pred, after.y_pred[: len(fit.y_pred)]


def locates_the_leak(trial: Trial) -> None:
    """One change at a time, to say where a leak is. Marks do not depend on it."""
    if not _what_moves(trial):
        return
    fit, n_test = read_fit(trial, trial.actual), len(trial.args[3])

    after = read_fit(trial, trial.probe(*with_mirrored_targets(trial)))
    change = "When only the test rows' targets change"
    _require_same(trial, fit, after, Fit._fields, change, TARGETS_LEAK)

    after = read_fit(trial, trial.probe(*with_moved_rows(trial)))
    hint = TARGETS_LEAK if after.alpha != fit.alpha else ROWS_LEAK
    change = "When only the test rows change"
    _require_same(trial, fit, after, Fit._fields[:3], change, hint)

    # Wherever the unchanged row's prediction stands, it must be there still.
    comparable = len(fit.y_pred) == len(after.y_pred) == n_test
    if comparable and not any(map(same, fit.y_pred, after.y_pred)):
        seen = "When only the other test rows change, the first one's prediction moves."
        _blame(trial, fit, seen, REFITTED, fit.y_pred[0], after.y_pred[0])


def _require_same(
    trial: Trial, fit: Fit, after: Fit, keys: tuple[str, ...], change: str, hint: Hint
) -> None:
    for key in keys:
        old, new = getattr(fit, key), getattr(after, key)
        if not same(old, new):
            _blame(trial, fit, f"{change}, your {key} moves. It should not.", hint, old, new)


def _blame(trial: Trial, fit: Fit, seen: str, hint: Hint, old: Any, new: Any) -> None:
    """Randomness moves things too, so repeat the unchanged input first."""
    again = read_fit(trial, trial.repeat())
    for key, first, second in zip(Fit._fields, fit, again, strict=True):
        if not same(first, second):
            seen = f"The same input gave another {key} the second time."
            raise Moved(seen, UNREPEATABLE, expected=first, actual=second)
    raise Moved(seen, hint, expected=old, actual=new)
