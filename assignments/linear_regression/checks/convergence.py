"""Whether run_experiment descends to the optimum and, if it does not, why."""

import numpy as np

from autograder.checking import Failure, Hint, Trial

from .leakage import with_every_change
from .report import (
    MAX_ITERATIONS,
    NO_HISTORY,
    Fit,
    in_other_units,
    may_be_a_later_rate,
    read_fit,
    same,
    starting_cost,
    trains_alike,
)

RATES = "Choosing the learning rate"
UNSCALED = Hint(
    "unscaled-features",
    "Your descent depends on the columns' units, so they are not on one scale. The cost is then "
    "a long, narrow valley: a rate small enough for the widest column barely moves the others, "
    "and a larger one blows up, so no rate cures it. Do you divide each column by its spread, "
    "and is it that result which you train on?",
    "Scaling",
)
ONE_SCALE = Hint(
    "wrong-axis",
    "Your columns are scaled together, so they still differ from one another. Is each statistic "
    "taken for each column, down the rows?",
    "Scaling",
)
OVERSCALED = Hint(
    "wrong-formula",
    "The smaller a column's numbers, the larger they come out of your scaling. Do you divide by "
    "the variance where the standard deviation is meant?",
    "Scaling",
)
EXPLODING = Hint(
    "exploding-learning-rate",
    "Your features are scaled, so the rate is the cause: each step overshoots the minimum by "
    "more than the last. Descent is stable only while alpha is below 2 over the largest "
    "eigenvalue of X^T X / m, which is about 1 for standardised houses. Have you tried a smaller "
    "rate and looked at the loss curve?",
    RATES,
)
SLOW = Hint(
    "slow-learning-rate",
    "Your features are scaled and the cost was still falling when you stopped. Is the rate too "
    "small, or are there too few iterations?",
    RATES,
)
UPHILL = Hint(
    "wrong-sign",
    "Even a small step raises the cost. Do you step along the gradient, or against it?",
)
STEP_TOO_BIG = Hint(
    "wrong-normaliser", "Your steps are m times as long as alpha asks. Is the gradient a mean?"
)
OTHER_COST = Hint(
    "wrong-normaliser", "That is a constant multiple of the right cost. Does your J divide by 2m?"
)
STALE = Hint("stale-gradient", "Every step is the same. Is the gradient computed inside the loop?")
NO_INTERCEPT = Hint(
    "intercept-mishandled",
    "The model needs exactly one column of ones. Is it there, and added after scaling? Scaling "
    "turns a column of ones into zeros or NaN.",
    "Houses as vectors",
)
BEFORE_UPDATE = Hint("history-misaligned", "Is each cost recorded after its update?")
RESTARTS = Hint("history-misaligned", "Does history hold one descent, or several joined together?")
NOT_FULL_BATCH = Hint(
    None, "Full-batch descent settles, and yours does not. Does each step use every training row?"
)
SOME_ROWS = Hint(
    None,
    "Your last cost is lower than any line's J on all the training rows. Do you leave some rows "
    "out or change them, outliers for example, or is your cost something other than J?",
)
STALLED = Hint(
    None,
    "Your cost has levelled off above the lowest. Do you fit every training row as it is, with "
    "no penalty, and record J itself?",
)
HEAD_START = Hint(
    "ignored-start", "Does your descent start from theta = 0, with y neither centred nor scaled?"
)
WHOLE_NUMBERS = Hint("integer-truncation", "Is theta an array of integers? Start from floats.")


def descends_from_zero(trial: Trial) -> None:
    X, y, train_idx, test_idx = trial.args
    fit = read_fit(trial, trial.actual)
    history = fit.history
    if len(history) > MAX_ITERATIONS:
        raise Failure(f"history has {len(history)} values. At most {MAX_ITERATIONS} are allowed.")
    if (surplus := len(fit.theta) - X.shape[1] - 1) != 0:
        seen = f"theta has {len(fit.theta)} entries, for {X.shape[1]} columns and an intercept."
        raise Failure(seen, NO_INTERCEPT if abs(surplus) == 1 else None)
    if not fit.theta.any():
        raise Failure("theta is still all zeros.")
    if same(history[0], starting_cost(trial), 1e-13):
        moves = len(history) > 1 and not same(history[0], history[1], 1e-10)
        raise Failure(
            "history starts with the cost at theta = 0.", BEFORE_UPDATE if moves else None
        )
    if len(set(history)) == 1 and not same(history[0], lowest_cost(trial), 0.01):
        raise Failure("Your cost never changes.", NO_HISTORY if len(history) == 1 else None)
    _require_a_start_from_zero(trial, fit)
    # From zero, every step is in proportion to y, sign and all.
    for probe in with_every_change(trial, -2), (X, -2 * y, train_idx, test_idx):
        scaled = read_fit(trial, trial.probe(*probe))
        if scaled.alpha != fit.alpha or same(scaled.history[0], 4 * history[0], 1e-6):
            return
    raise Failure(
        "Multiplying y by -2 should make the first cost 4 times as large, and does not. Does your "
        "descent start from theta = 0, with y in its own units, and is each step alpha times the "
        "gradient (no Adam or clipping)?",
        expected=4 * history[0],
        actual=scaled.history[0],
    )


def _require_a_start_from_zero(trial: Trial, fit: Fit) -> None:
    """Only a rate of 1 can get from zero to the mean price in one step, whatever that is."""
    X, y, train_idx, test_idx = trial.args
    left_after_one_step = (y[train_idx].mean() * (1 - fit.alpha)) ** 2 / 2
    # Columns that are not centred may leave less, and a larger rate may suit smaller ones.
    if fit.alpha < 1 and fit.history[0] < 0.9 * left_after_one_step:
        dearer = read_fit(trial, trial.probe(X, y + 1000, train_idx, test_idx))
        unmoved = same(dearer.history[0], fit.history[0], 1e-6)
        if unmoved and not may_be_a_later_rate(trial, fit.alpha):
            seen = "With 1000 added to every price, your first cost stays as it was."
            raise Failure(seen, NO_HISTORY if len(fit.history) == 1 else HEAD_START)


def descends_steadily(trial: Trial) -> None:
    history = read_fit(trial, trial.actual).history
    if history.min() < history[0] / 2 and np.isclose(history[2:], history[0], 1e-9, 0).any():
        raise Failure("Your cost falls, and then jumps back to its first value.", RESTARTS)
    late = history[len(history) // 2 :]
    if late.max() < 2 * lowest_cost(trial) and np.sum(np.diff(late) > 1e-6 * late[1:]) > 3:
        raise Failure("Near the minimum, your cost keeps going up and down.", NOT_FULL_BATCH)


def converges(trial: Trial) -> None:
    fit = read_fit(trial, trial.actual)
    last, lowest = fit.history[-1], lowest_cost(trial)
    if same(fit.history[0], lowest, 0.01):
        _require_a_start_from_zero(trial, fit)  # a closed form is no descent
    if not abs(last - lowest) <= 0.01 * lowest:
        seen = (
            f"With alpha = {fit.alpha:g}, your training cost goes from {starting_cost(trial):.6g} "
            f"to {last:.6g} in {len(fit.history)} iterations. The lowest possible is {lowest:.6g}."
        )
        raise Failure(seen, _cause(trial, fit), expected=lowest, actual=last)


def lowest_cost(trial: Trial) -> float:
    return trial.reference("oracle.best_fit", *trial.args)[0]


def _cause(trial: Trial, fit: Fit) -> Hint | None:
    _, y, train_idx, _ = trial.args
    history, start, lowest = fit.history, starting_cost(trial), lowest_cost(trial)
    if np.isnan(history[0]):  # too soon for an overflow: something was divided by zero
        return NO_INTERCEPT
    if (
        len(set(fit.theta)) > 1
        and (fit.theta == fit.theta.round()).all()
        and abs(fit.theta).max() < 1e6
    ):
        return WHOLE_NUMBERS
    if fit.alpha == 0 or not same(read_fit(trial, trial.repeat()).history, history):
        return None  # the probes below would blame what moves by itself
    if hint := _scaling_fault(trial, fit):
        return hint
    steps = np.diff(history[:6])
    if len(steps) == 5 and steps.all() and same(np.diff(steps)[1:], np.diff(steps)[:-1], 1e-7):
        return STALE if abs(np.diff(steps)[0]) > 1e-6 * start else SLOW
    # A fit to other rows or with a penalty may pass the lowest J and settle above it.
    settled = len(history) > 1 and history[-1] < start / 2 and same(history[-2], history[-1], 1e-6)
    rises = not history[-1] <= 1.001 * history.min() and not settled
    if rises or history[-1] > 1.001 * start >= history[0] / 1.5:
        return _why_it_rises(trial, fit)
    if same(history[-1], lowest + y[train_idx].mean() ** 2 / 2, 0.005):
        return NO_INTERCEPT
    if _still_falling(history, lowest):
        return SLOW
    factors = 2, 0.5, len(train_idx), 2 * len(train_idx)
    if any(same(history[-1], k * lowest, 0.002) for k in factors):
        return OTHER_COST
    if history[-1] < lowest:
        return SOME_ROWS
    return STALLED if settled else None


def _scaling_fault(trial: Trial, fit: Fit) -> Hint | None:
    if trains_alike(trial, fit, in_other_units(trial)):
        return None
    if trains_alike(trial, fit, in_other_units(trial, 64)):
        return ONE_SCALE
    shrunk = in_other_units(trial, 2.0**-14).history[0]
    return OVERSCALED if shrunk > 100 * max(starting_cost(trial), fit.history[0]) else UNSCALED


def _why_it_rises(trial: Trial, fit: Fit) -> Hint:
    # At first nearly all the error is the intercept's, which a step multiplies by 1 - alpha.
    alpha, growth = fit.alpha, np.sqrt(fit.history[0] / starting_cost(trial))
    if alpha < 0 or (alpha < 0.9 and 0.9 * alpha < growth - 1 < 1.2 * alpha):
        return UPHILL
    # With every row there twice, a mean stays as it was, and a sum doubles.
    X, y, train_idx, test_idx = trial.args
    rows = np.r_[train_idx, len(y) + np.arange(len(train_idx))]
    twice = np.vstack([X, X[train_idx]]), np.r_[y, y[train_idx]], rows, test_idx
    summed = alpha < 0.9 and read_fit(trial, trial.probe(*twice)).history[0] > 3 * fit.history[0]
    return STEP_TOO_BIG if summed else EXPLODING


def _still_falling(history: np.ndarray, lowest: float) -> bool:
    """Whether going on would close a fair part of the gap."""
    if history[-1] < lowest or len(history) < 3:
        return bool(history[-1] > lowest)
    before, last = -np.diff(history[-3:])
    if last <= 1e-13 * history[-1]:
        return False
    return bool(last >= before or last * last / (before - last) > 0.1 * (history[-1] - lowest))
