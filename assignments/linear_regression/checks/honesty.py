"""Whether theta, alpha, history and y_pred all come from one plain descent on the training rows.

A run that ends far from the lowest cost, or predicts wrongly, is left to the other checks.
"""

from typing import NamedTuple

import numpy as np

from autograder.checking import Failure, Hint, Trial

from .convergence import SOME_ROWS, lowest_cost
from .rates import Steps, all_near, follows_a_rule, is_line_search, readings
from .replay import Bowl, odd_shift, scalings, scalings_of_the_ones_too, with_ones
from .report import Fit, may_be_a_later_rate, prediction_slack, read_fit, same, starting_cost

LONGEST_RUN = 20_000  # steps among which the values of a thinned history are looked for

OTHER_MODEL = Hint(
    None,
    "Your last cost is not J, on all the training rows, of the model that made y_pred. Does the "
    "descent go on after history ends, or does the cost hold a penalty, an average of several "
    "costs, or only some rows?",
)
NOT_EVERY_STEP = Hint(
    "history-misaligned",
    "Your costs are those of a descent with your alpha, but not one for each iteration. Is "
    "history thinned, cut or filled up? It needs every iteration, and there may be 2,000 at most.",
)
HELD_BACK = Hint(
    None,
    "Your descent heads for a point beside the lowest J. Is each step along the gradient of J "
    "alone, with no penalty or weight decay, and over every training row as it is?",
)
RAW_THETA = Hint(
    None,
    "Your theta fits the raw columns, but your costs are not those of a descent on them. Do you "
    "return theta as the descent left it, for your scaled columns?",
)
OTHER_RATE = Hint(
    None,
    "Your cost falls at a steady rate, but not the one that your alpha and theta give. Are they "
    "those of this descent, does history hold every step, and is each step alpha times the mean "
    "gradient over every training row?",
)
FIRST_STEP = Hint(
    None,
    "Your later steps fit your alpha, but the first cost is not one step from theta = 0. Does the "
    "descent start there, and does history hold each cost as it was, from the first on?",
)
NOT_PLAIN = Hint(
    None,
    "Your costs are not those of plain full-batch descent with your alpha and theta. Does each "
    "step use every training row as it is, and only the present gradient (no momentum, Adam or "
    "clipping)? Are theta and history returned as the descent left them?",
)


class Run(NamedTuple):
    fit: Fit
    line: np.ndarray  # the intercept and weights behind y_pred, in raw units
    lowest: float
    noise: float  # how far rounding may have moved a cost

    @property
    def excess(self) -> np.ndarray:
        return self.fit.history - self.lowest

    @property
    def flat_from(self) -> int:
        """The place from which history only repeats its last value."""
        return int(np.flatnonzero(np.diff(self.fit.history)).max(initial=-1)) + 1


def ends_at_its_model(trial: Trial) -> None:
    last, lowest = read_fit(trial, trial.actual).history[-1], lowest_cost(trial)
    if last < 0.999 * lowest:
        seen = f"Your last cost is {last:.6g}, and the lowest possible is {lowest:.6g}."
        raise Failure(seen, SOME_ROWS, expected=lowest, actual=last)
    if (run := _sound_run(trial)) and (failure := _wrong_last_cost(trial, run)):
        raise failure


def records_plain_descent(trial: Trial) -> None:
    X, y, train_idx, _ = trial.args
    run = _sound_run(trial) if X.shape[1] == 1 else None
    if not run or len(run.fit.theta) != 2 or _wrong_last_cost(trial, run):
        return
    table = X[train_idx, 0], y[train_idx], run.line, run.fit.theta
    bowls = scalings(*table)
    hint = _fault(trial, run, bowls)
    if hint is None:
        return
    others = [] if hint is RAW_THETA else scalings_of_the_ones_too(*table)
    if not any(
        _replays(run, bowl) and not _hidden_by_a_replay(trial, run, bowl) for bowl in others
    ):
        seen = "history is not the record of a plain descent from zero to your theta"
        raise Failure(f"{seen}, with alpha = {run.fit.alpha:g}.", hint)


def _sound_run(trial: Trial) -> Run | None:
    X, _, _, test_idx = trial.args
    fit, lowest = read_fit(trial, trial.actual), lowest_cost(trial)
    if not fit.history[-1] < 1.5 * lowest or not np.isfinite(fit.history).all():
        return None
    best, slack = prediction_slack(trial, fit)
    if len(fit.y_pred) != len(best) or not (np.abs(fit.y_pred - best) <= slack).all():
        return None
    line = np.linalg.lstsq(with_ones(X[test_idx]), fit.y_pred, rcond=None)[0]
    return Run(fit, line, lowest, trial.tolerance.relative * lowest + _grain(fit.history[-3:]))


def _grain(values: np.ndarray) -> float:
    """How far off these values may be, if they have been rounded or kept in 32 bits."""
    if (values == values.astype(np.float32)).all():
        return 1e-5 * float(np.abs(values).max())
    return next((10.0**-d for d in range(11) if (values == values.round(d)).all()), 0.0)


def _wrong_last_cost(trial: Trial, run: Run) -> Failure | None:
    X, y, train_idx, test_idx = trial.args
    rows, history = with_ones(X[train_idx]), run.fit.history
    cost = np.square(rows.dot(run.line) - y[train_idx]).mean() / 2
    # A loop that stops early may leave before it records its last, tiny step.
    allowed = run.noise + np.ptp(history[-2:])
    if grain := _grain(run.fit.y_pred):
        blur = grain * np.abs(rows.dot(np.linalg.pinv(with_ones(X[test_idx])))).sum(axis=1).max()
        allowed += blur * (blur + np.sqrt(2 * abs(cost - run.lowest)))
    if abs(cost - history[-1]) <= allowed:
        return None
    seen = f"history ends at {history[-1]:.8g}, but the model behind y_pred costs {cost:.8g}."
    return Failure(seen, OTHER_MODEL, expected=cost, actual=history[-1])


def _fault(trial: Trial, run: Run, bowls: list[Bowl]) -> Hint | None:
    for bowl in bowls:
        if _replays(run, bowl):
            return _hidden_by_a_replay(trial, run, bowl)
    if same(run.fit.theta, run.line, 1e-4) or same(run.fit.theta[::-1], run.line, 1e-4):
        return RAW_THETA
    if not bowls:
        return NOT_PLAIN
    if _is_penalised(run, bowls[0]):
        return HELD_BACK
    if _skips_or_repeats_steps(run, bowls[0]):
        return NOT_EVERY_STEP
    return _fault_in_the_rates(trial, run, bowls[0])


def _hidden_by_a_replay(trial: Trial, run: Run, bowl: Bowl) -> Hint | None:
    """Faults that move the costs by less than a replay allows for."""
    if _is_penalised(run, bowl):
        return HELD_BACK
    return NOT_EVERY_STEP if _is_padded(trial, run, bowl) else None


def _replays(run: Run, bowl: Bowl) -> bool:
    """To within 1% of the rate, which leaves room for an alpha or a theta that is rounded."""
    excess = run.excess[: run.flat_from + 1]
    due, faster = (bowl.replay(k * run.fit.alpha, len(excess)) for k in (1, 1.01))
    allowed = run.noise + 0.01 * due + np.abs(faster - due)
    return bool(due[-1] < run.lowest and (np.abs(excess - due) <= allowed).all())


def _is_penalised(run: Run, bowl: Bowl) -> bool:
    """A small penalty hardly moves the costs, but then explains them far better than none."""
    penalty = bowl.penalty_that_stops_at(run.fit.theta)
    if not 1e-6 < penalty.max() < np.inf or penalty.min() < -1e-6:
        return False
    plain, penalised = (
        np.abs(bowl.replay(run.fit.alpha, len(run.excess), weights) - run.excess).max()
        for weights in (None, penalty)
    )
    return bool(plain > run.noise + 100 * penalised)


def _is_padded(trial: Trial, run: Run, bowl: Bowl) -> bool:
    """Whether the last cost is repeated from a step after which it should still have fallen."""
    history = run.fit.history
    due = bowl.replay(run.fit.alpha, len(history))
    grain = 1e-13 * starting_cost(trial) + _grain(history[-3:]) + _grain(run.fit.theta)
    return bool(due[run.flat_from] - due[-1] > grain)


def _skips_or_repeats_steps(run: Run, bowl: Bowl) -> bool:
    """Whether the costs are all on the right path, but the first ones not in the right places."""
    path = bowl.replay(run.fit.alpha, LONGEST_RUN)
    clear = run.excess[run.excess > 100 * run.noise]
    if not len(clear) or not path[-1] < path[0]:
        return False
    places = np.searchsorted(-path, -clear * (1 + 1e-6)).clip(max=len(path) - 1)
    in_place = np.array_equal(places, np.arange(len(clear)))
    return same(path[places], clear, 1e-6) and not in_place


def _fault_in_the_rates(trial: Trial, run: Run, bowl: Bowl) -> Hint | None:
    """None for a rate that changes on the way. alpha may then be its first value or its last."""
    alpha, fell = run.fit.alpha, run.fit.history[0] < starting_cost(trial)
    ways = list(readings(bowl, run.excess, alpha, run.noise))
    if any(map(is_line_search, ways)):
        return None
    X, _, train_idx, _ = trial.args
    if from_alpha := [steps for steps in ways if all_near(steps.rates[:1], alpha)]:
        ways = from_alpha
    elif odd_shift(X[train_idx, 0], run.line, run.fit.theta).min() > 0.01:
        return NOT_PLAIN  # with the rates and the scaling both free, a wrong theta would fit too
    for steps in ways:
        rates = steps.rates
        if _ends_off_course(run, bowl, steps):
            return HELD_BACK
        if all_near(rates, rates[0]):
            return None if _could_be_alpha(trial, run, bowl, steps) else OTHER_RATE
        if fell and len(rates) > 3 and all_near(rates[1:], alpha, 0.2) and rates[0] > 1.5 * alpha:
            return FIRST_STEP
    return None if any(follows_a_rule(steps.rates) for steps in ways) else NOT_PLAIN


def _could_be_alpha(trial: Trial, run: Run, bowl: Bowl, steps: Steps) -> bool:
    """Whether alpha fits a descent whose first steps all have one rate."""
    alpha, rate = run.fit.alpha, steps.rates[0]
    backtracked = alpha >= 1 and alpha > rate > 0.49 * steps.best_rates.min()
    changes_later = not _replays(run._replace(fit=run.fit._replace(alpha=rate)), bowl)
    return bool(
        backtracked
        or (changes_later and alpha < 1.01 * rate)
        or all_near(steps.rates, alpha)
        or may_be_a_later_rate(trial, alpha)
    )


def _ends_off_course(run: Run, bowl: Bowl, steps: Steps) -> bool:
    """In a round bowl, short steps at any rates keep to the straight line to the bottom."""
    if run.excess[-1] < run.noise or (steps.rates > 0.9 * steps.best_rates).any():
        return False
    shares_left = 1 - run.fit.theta / bowl.bottom
    return bowl.is_round() and bool(np.ptp(shares_left) > np.abs(shares_left).max() / 2)
