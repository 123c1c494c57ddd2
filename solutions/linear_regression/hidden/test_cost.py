import numpy as np
import pytest

from tables import problem, raw, raw_houses

points = pytest.mark.points


@points("cost.add_intercept", 4)
def test_add_intercept(student, rng):
    """Tables of several sizes."""
    for m, n in (7, 3), (4, 4), (3, 6), (150, 1):
        student.cost.add_intercept.check(raw(rng, m, n))


@points("cost.add_intercept", 1, edge=True)
def test_add_intercept_edges(student, rng):
    """One row, and a table whose first column happens to be all ones."""
    student.cost.add_intercept.check(raw(rng, 1, 3))
    student.cost.add_intercept.check(problem(rng, 5, 3)[0])


@points("cost.predict", 4)
def test_predict(student, rng):
    """Tables of several sizes, with predictions of both signs."""
    for m, n, sign in (9, 4, 1), (5, 5, -1), (150, 2, -1), (3, 7, 1):
        X, _, theta = problem(rng, m, n)
        student.cost.predict.check(X, sign * theta)
    student.cost.predict.check(X, -theta)


@points("cost.predict", 1, edge=True)
def test_predict_edges(student, rng):
    """One row, and a model with only an intercept."""
    for m, n in (1, 3), (4, 1):
        X, _, theta = problem(rng, m, n)
        student.cost.predict.check(X, theta)


def ordinary(function, rng):
    for m, n in (11, 4), (150, 2), (5, 5), (3, 7):
        function.check(*problem(rng, m, n))


def in_raw_units(function, rng):
    X, y = raw_houses(rng, 20)
    function.check(X, y, rng.normal(0, 1, 5))
    X, y, theta = problem(rng, 8, 3)
    function.check(X, y / 500, theta / 500)


def edges(function, rng):
    function.check(*problem(rng, 1, 3))
    function.check(*problem(rng, 6, 1))
    X, theta = np.array([[1.0, 2], [1, -3], [1, 4]]), np.array([0.5, 2])
    function.check(X, X @ theta, theta)


@points("cost.mse_cost", 5)
def test_mse_cost(student, rng):
    """Tables of several sizes."""
    ordinary(student.cost.mse_cost, rng)


@points("cost.mse_cost", 2)
def test_mse_cost_units(student, rng):
    """Very large and very small errors."""
    in_raw_units(student.cost.mse_cost, rng)


@points("cost.mse_cost", 1, edge=True)
def test_mse_cost_edges(student, rng):
    """One row, only an intercept, and a perfect fit."""
    edges(student.cost.mse_cost, rng)


@points("cost.gradient", 7)
def test_gradient(student, rng):
    """Tables of several sizes."""
    ordinary(student.cost.gradient, rng)


@points("cost.gradient", 3)
def test_gradient_units(student, rng):
    """Very large and very small errors."""
    in_raw_units(student.cost.gradient, rng)


@points("cost.gradient", 2, edge=True)
def test_gradient_edges(student, rng):
    """One row, only an intercept, and a perfect fit."""
    edges(student.cost.gradient, rng)
