"""Works out the costs that a student's descent should have had, whatever the scaling.

y_pred gives the fitted line in raw units, and theta gives the same line in the student's. With one
feature, that is enough to tell how it was shifted and stretched, and so how every step must go.
"""

from typing import NamedTuple

import numpy as np


class Bowl(NamedTuple):
    """The cost above the lowest, as a function of theta, in one scaling."""

    curvature: np.ndarray
    bottom: np.ndarray

    def excess(self, thetas: np.ndarray) -> np.ndarray:
        offsets = thetas - self.bottom
        return (offsets.dot(self.curvature) * offsets).sum(axis=-1) / 2

    def is_round(self) -> bool:
        gentlest, sharpest = np.linalg.eigvalsh(self.curvature)
        return bool(sharpest < 1.01 * gentlest)

    def replay(self, alpha: float, steps: int, penalty: np.ndarray | None = None) -> np.ndarray:
        """The excess after each step from zero. `penalty` is ridge's weight on each parameter."""
        curvature = self.curvature if penalty is None else self.curvature + np.diag(penalty)
        sharpness, axes = np.linalg.eigh(curvature)
        end = self.curvature.dot(self.bottom).dot(axes) / sharpness
        # Along each axis of the bowl, a step leaves the same share of the way still to go.
        left = np.cumprod(np.full((steps, len(end)), 1 - alpha * sharpness), axis=0)
        return self.excess(((1 - left) * end).dot(axes.T))

    def penalty_that_stops_at(self, theta: np.ndarray) -> np.ndarray:
        return self.curvature.dot(self.bottom - theta) / theta


def with_ones(rows: np.ndarray) -> np.ndarray:
    return np.insert(rows, 0, 1, axis=1)


def scalings(x: np.ndarray, y: np.ndarray, line: np.ndarray, theta: np.ndarray) -> list[Bowl]:
    """The bowls in which theta means `line`, with the ones as the first column or as the last.

    The likelier comes first: the one that is shifted by nearer to a usual amount.
    """
    fitted, ones = line[0] + line[1] * x, np.ones(len(x))
    designs = [(ones, (fitted - theta[0]) / theta[1]), ((fitted - theta[1]) / theta[0], ones)]
    if_first, if_last = odd_shift(x, line, theta)
    return _bowls(designs if if_first <= if_last else designs[::-1], y)


def odd_shift(x: np.ndarray, line: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """For each entry of theta as the intercept: how many deviations from a usual shift of x."""
    usual = np.array([0, x.min(), x.mean(), np.median(x), (x.min() + x.max()) / 2])
    shifts = (theta[:, None] - line[0]) / line[1]
    return np.abs(shifts - usual).min(axis=1) / x.std()


def scalings_of_the_ones_too(
    x: np.ndarray, y: np.ndarray, line: np.ndarray, theta: np.ndarray
) -> list[Bowl]:
    """The same, for a design matrix that is normalised or whitened as a whole."""
    fitted = line[0] + line[1] * x
    designs = []
    for level, weight in theta, theta[::-1]:
        for height in line[0], fitted.mean():  # without centring, and with it
            designs.append((np.full(len(x), height / level), (fitted - height) / weight))
    # Whitening may turn the bowl any way, but leaves it round, so only its size counts.
    stretch = np.sqrt(np.mean(fitted**2) / theta.dot(theta))
    designs.append((np.full(len(x), stretch), stretch * (x - x.mean()) / x.std()))
    return _bowls(designs, y)


def _bowls(designs: list[tuple[np.ndarray, np.ndarray]], y: np.ndarray) -> list[Bowl]:
    bowls = []
    for columns in map(np.array, designs):
        curvature = columns.dot(columns.T) / len(y)
        if np.isfinite(curvature).all() and np.linalg.det(curvature) > 0:
            bowls.append(Bowl(curvature, np.linalg.solve(curvature, columns.dot(y) / len(y))))
    return bowls
