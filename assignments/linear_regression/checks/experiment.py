import functools
import math

import numpy as np

from autograder.checking import Example, Failure, Hint, Question, Tolerance, Trial, floats
from autograder.checking.compare import agree
from autograder.checking.question import Check

from .convergence import NO_INTERCEPT, converges, descends_from_zero, descends_steadily, lowest_cost
from .honesty import ends_at_its_model, records_plain_descent
from .leakage import keeps_test_rows_out, locates_the_leak
from .report import Fit, in_other_units, prediction_slack, read_fit, same, trains_alike

RAW_TEST_ROWS = Hint(
    "test-not-scaled",
    "theta was fitted to scaled columns and means nothing for raw ones. Do the test rows go "
    "through the same scaling as the training rows?",
    "Scaling",
)
TRAINING_ROWS = Hint(
    "scored-on-training-data",
    "That result takes in the training rows, on which a model always looks its best. Which "
    "rows do you predict and score?",
    "Training and test rows",
)
TRAINING_MEAN = Hint(
    "wrong-formula", "R2 compares with the mean of the rows that it scores. Which mean do you use?"
)
SORTED_ROWS = Hint(None, "The values are right. Are they in the order of test_idx?")
SWAPPED = Hint("swapped-arguments", "R2 is not symmetric. Which comes first, truth or prediction?")


def predicts(trial: Trial) -> None:
    _, _, train_idx, test_idx = trial.args
    fit = read_fit(trial, trial.actual)
    if len(fit.y_pred) != len(test_idx):
        seen = f"y_pred has {len(fit.y_pred)} values, for {len(test_idx)} test rows."
        raise Failure(seen, TRAINING_ROWS if len(fit.y_pred) == len(train_idx) else None)
    best, slack = prediction_slack(trial, fit)
    if (np.abs(fit.y_pred - best) <= slack).all():
        return
    hint = None
    if (np.abs(np.sort(fit.y_pred) - np.sort(best)) <= slack.max()).all():
        hint = SORTED_ROWS
    elif -np.inf < fit.history[-1] < 1.011 * lowest_cost(trial):
        hint = _why_predictions_miss(trial, fit, best, slack.max())
    elif _predicts_on_raw_rows(trial, fit):
        hint = RAW_TEST_ROWS
    seen = "y_pred is not what the best-fitting line predicts for the test rows."
    raise Failure(seen, hint, expected=best, actual=fit.y_pred)


def _why_predictions_miss(trial: Trial, fit: Fit, best: np.ndarray, slack: float) -> Hint | None:
    X, y, train_idx, test_idx = trial.args
    if _predicts_on_raw_rows(trial, fit):
        return RAW_TEST_ROWS
    if (np.abs(fit.y_pred + y[train_idx].mean() - best) <= slack).all():
        return NO_INTERCEPT
    shifted = read_fit(trial, trial.probe(X + X.max(axis=0), y, train_idx, test_idx))
    centred_in_training = trains_alike(trial, fit, shifted)
    return (
        RAW_TEST_ROWS
        if centred_in_training and not same(shifted.y_pred, fit.y_pred, 1e-4)
        else None
    )


def _predicts_on_raw_rows(trial: Trial, fit: Fit) -> bool:
    """Other units leave the training as it was, but move the predictions."""
    other = in_other_units(trial)
    sane = np.isfinite(fit.y_pred).all() and fit.history[-1] < fit.history[0]
    return bool(
        sane and trains_alike(trial, fit, other) and not same(other.y_pred, fit.y_pred, 0.01)
    )


def scores(trial: Trial) -> None:
    _, y, train_idx, test_idx = trial.args
    fit, truth = read_fit(trial, trial.actual), y[test_idx]
    if len(fit.y_pred) != len(truth) or not (np.abs(fit.y_pred) < 1e100).all():
        raise Failure("y_pred cannot be scored: it needs one finite number for each test row.")
    error = math.dist(truth, fit.y_pred) / math.sqrt(len(truth))
    training_error = np.sqrt(2 * fit.history[-1])
    sizes = len(train_idx), len(test_idx)
    pooled = np.sqrt(np.average(np.square([training_error, error]), weights=sizes))
    for key, right, with_training_rows in (
        ("rmse", error, [training_error, pooled]),
        (
            "r2",
            _explained(error, truth),
            [_explained(training_error, y[train_idx]), _explained(pooled, y)],
        ),
    ):
        reported, hint = trial.entry(trial.actual, key), None
        if any(agree(reported, score, ROUGHLY) for score in with_training_rows):
            hint = TRAINING_ROWS
        elif key == "r2" and agree(reported, _explained(error, fit.y_pred), trial.tolerance):
            hint = SWAPPED
        elif key == "r2" and agree(reported, _about(y[train_idx].mean(), error, truth), ROUGHLY):
            hint = TRAINING_MEAN
        trial.compare(reported, right, key, hint)


def _about(centre: float, error: float, truth: np.ndarray) -> float:
    return 1 - error * error / (truth.var() + (truth.mean() - centre) ** 2)


def _explained(error: float, truth: np.ndarray) -> float:
    return 1 - (error / truth.std()) ** 2


def with_several_features(check: Check) -> Check:
    """Tables of one feature are there to be replayed. Probing them too would only take time."""

    @functools.wraps(check)
    def guarded(trial: Trial) -> None:
        if trial.args[0].shape[1] > 1:
            check(trial)

    return guarded


ROUGHLY = Tolerance(relative=1e-4)
# Area in square feet, bedrooms, and age in years; prices in thousands. Descent finds this
# table no harder than the hidden ones, so that whatever passes those passes here.
HOUSES = floats(
    [
        [2200, 3, 20],
        [1000, 4, 50],
        [2400, 4, 25],
        [1800, 4, 10],
        [700, 3, 15],
        [1500, 5, 45],
        [900, 3, 25],
        [1700, 5, 55],
        [1200, 4, 20],
        [2000, 4, 50],
        [1300, 2, 45],
        [2300, 3, 45],
    ]
)
PRICES = floats([291, 163, 357, 330, 122, 222, 158, 232, 164, 288, 156, 311])
# With one feature, every step of a descent can be checked. The last training price is an outlier.
AREAS = floats(
    [900, 2400, 700, 1500, 2200, 1000, 1800, 800, 2300, 1200, 2000, 2500, 1600, 600, 2100]
)
AREA_PRICES = floats([158, 357, 122, 222, 291, 163, 290, 141, 311, 164, 288, 339, 840, 118, 296])
ONE_FEATURE = Hint(None, "Here the table has one column, and one price is far from the others.")

QUESTIONS = [
    Question(
        "experiment.run_experiment",
        "The whole experiment",
        [
            Example(HOUSES, PRICES, np.array([5, 0, 8, 3, 6, 1, 7, 2]), np.array([10, 4, 11, 9])),
            Example(
                AREAS[:, None], AREA_PRICES, np.arange(13), np.array([14, 13]), edge=ONE_FEATURE
            ),
        ],
        [
            with_several_features(locates_the_leak),
            with_several_features(keeps_test_rows_out),
            with_several_features(converges),
            with_several_features(descends_from_zero),
            descends_steadily,
            ends_at_its_model,
            records_plain_descent,
            predicts,
            scores,
        ],
        many_answers=True,
    )
]
