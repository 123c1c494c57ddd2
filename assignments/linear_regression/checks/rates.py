"""Tells a learning rate that changes, which is allowed, from steps that are not plain descent.

Some rate explains almost any one step, momentum's too. So the first few steps are turned into
rates, and those must follow a rule of the kind that schedules and line searches follow.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .replay import Bowl

FIRST_STEPS = 6  # each rate rests on those before it, so later ones are less sure
ALIKE = 1e-3


class Steps(NamedTuple):
    rates: np.ndarray
    best_rates: np.ndarray  # those that an exact line search would have taken


def readings(bowl: Bowl, excess: np.ndarray, alpha: float, noise: float) -> Iterator[Steps]:
    """Each way in which steps against the gradient could have given the first costs."""
    still_clear = np.maximum.accumulate(excess[::-1])[::-1] > 1000 * noise
    costs = excess[: min(FIRST_STEPS, still_clear.sum() + 1)]
    costs = costs[np.diff(costs, prepend=np.inf) != 0]  # a step may be tried and taken back

    def go_on(theta: np.ndarray, rates: list[float], best_rates: list[float]) -> Iterator[Steps]:
        if len(rates) == len(costs):
            yield Steps(np.array(rates), np.array(best_rates))
            return
        cost, slope = costs[len(rates)], bowl.curvature.dot(theta - bowl.bottom)
        bend = slope.dot(bowl.curvature).dot(slope)
        best = slope.dot(slope) / bend
        above_best = cost - bowl.excess(theta - best * slope)
        if not above_best > -noise - 1e-4 * cost:
            return
        # Stopping short of the best rate and overshooting it give the same cost. In a round bowl
        # they are mirror images, and a free choice would pass a rising rate off as a falling one.
        miss = np.sqrt(2 * max(above_best, 0) / bend)
        may_overshoot = miss >= best or [alpha, *rates][-1] > best or not bowl.is_round()
        for rate in [best - miss, best + miss][: 1 + may_overshoot]:
            if rate > 0:
                yield from go_on(theta - rate * slope, [*rates, rate], [*best_rates, best])

    return go_on(np.zeros(2), [], [])


def is_line_search(steps: Steps) -> bool:
    """The first step may be a trial one, from which the later rates are worked out."""
    start = int(len(steps.rates) > 1)
    return all_near(steps.rates[start:] / steps.best_rates[start:], 1)


def follows_a_rule(rates: np.ndarray) -> bool:
    """A rate may fall in any way, rise by equal factors or amounts, or keep to one ladder."""
    growth = np.diff(np.log(rates))
    rising = growth > ALIKE
    if not rising.any():
        return True
    if rising.sum() > 1 and any(
        all_near(rises, rises[0]) for rises in (growth[rising], np.diff(rates)[rising])
    ):
        return True
    # Backtracking multiplies a trial rate by one factor, a whole number of times.
    changes = np.abs(growth[np.abs(growth) > ALIKE])
    powers = (changes / changes.min() * smallest for smallest in (1, 2, 3))
    return any(np.abs(power - power.round()).max() < ALIKE for power in powers)


def all_near(values: np.ndarray, value: float, relative: float = ALIKE) -> bool:
    return bool((np.abs(values - value) <= relative * abs(value)).all())
