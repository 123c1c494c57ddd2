import numpy as np
import pytest

from tables import biased

points = pytest.mark.points


def for_each(*names, weight, edge=False):
    cases = [pytest.param(n, marks=points(f"metrics.{n}", weight, edge=edge)) for n in names]
    return pytest.mark.parametrize("name", cases)


@for_each("mse", "rmse", "mae", "r2", weight=3)
def test_ordinary(student, rng, name):
    """Predictions that miss on both sides."""
    for m in 9, 150, 4:
        getattr(student.metrics, name).check(*biased(rng, m, 0.7))


@for_each("mse", "rmse", "mae", weight=1)
def test_units(student, rng, name):
    """Very large and very small errors."""
    for error in 4e4, 2e-3:
        getattr(student.metrics, name).check(*biased(rng, 12, error))


@for_each("mse", "rmse", "mae", weight=1, edge=True)
def test_edges(student, rng, name):
    """One row, and a perfect prediction."""
    y_true, y_pred = biased(rng, 5, 1)
    getattr(student.metrics, name).check(y_true[:1], y_pred[:1])
    getattr(student.metrics, name).check(y_true, y_true)


@points("metrics.r2", 1)
def test_r2_range(student, rng):
    """Predictions worse than the mean, and targets in small units."""
    student.metrics.r2.check(*biased(rng, 10, 15))
    y_true, y_pred = biased(rng, 10, 1)
    student.metrics.r2.check(y_true / 200, y_pred / 200)


@points("metrics.r2", 1, edge=True)
def test_r2_edges(student, rng):
    """Constant and nearly constant targets, a constant prediction and a perfect one."""
    constant = np.full(4, float(rng.integers(2, 9)))
    for misses in [0, 0, 0, 0], [1, -1, 0.5, -0.5], [0, 0, 0, 2**-8], [2, 2, 2, 2]:
        student.metrics.r2.check(constant, constant + misses)
    student.metrics.r2.check(constant[:1], constant[:1] + 1)
    student.metrics.r2.check(constant + [0, 1, -3, 0], constant)
    student.metrics.r2.check(constant + [0, 1, -1, 2], constant + [0, 1, -1, 2])
    # np.isclose takes these targets for equal, and their variation for 0. Every sum is exact.
    step = 2.0**-13
    student.metrics.r2.check(32 + step * np.array([1, 0]), 32 + step * np.array([1, 0.5]))
