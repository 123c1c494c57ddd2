import pytest

from checks.normal_eq import COLLINEAR
from tables import collinear, problem, raw_houses

points = pytest.mark.points


@points("normal_eq.normal_equation", 4)
def test_normal_equation(student, rng):
    """Noisy tables of several sizes."""
    for m, n in (20, 4), (150, 2), (14, 7):
        student.normal_eq.normal_equation.check(*problem(rng, m, n)[:2])


@points("normal_eq.normal_equation", 1)
def test_normal_equation_units(student, rng):
    """Columns in very different units."""
    student.normal_eq.normal_equation.check(*raw_houses(rng, 40))
    # A column of small numbers needs a large weight, which a hidden penalty holds back.
    X, y, _ = problem(rng, 12, 3)
    student.normal_eq.normal_equation.check(X * [1, 1, 0.02], y)


@points("normal_eq.normal_equation", 1, edge=COLLINEAR)
def test_collinear(student, rng):
    """A column that repeats another, or is a combination of others."""
    for m, weights in (12, [0, 1, 0]), (16, [0, 0, 2]), (13, [0, 1, 1]), (21, [1, 3, -2]):
        student.normal_eq.normal_equation.check(*collinear(rng, m, weights))


@points("normal_eq.normal_equation", 1, edge=COLLINEAR)
def test_constant_column(student, rng):
    """A constant column beside the ones."""
    for m, value in (16, 4), (11, 3), (9, 0):
        student.normal_eq.normal_equation.check(*collinear(rng, m, [value, 0, 0]))


@points("normal_eq.ridge", 3)
def test_ridge(student, rng):
    """Moderate penalties on tables of several sizes."""
    for m, n, lam in (20, 4, 3.5), (9, 2, 0.75), (12, 7, 2.0):
        student.normal_eq.ridge.check(*problem(rng, m, n)[:2], lam)


@points("normal_eq.ridge", 2)
def test_ridge_strong(student, rng):
    """Strong penalties, and columns in very different units."""
    student.normal_eq.ridge.check(*problem(rng, 15, 3)[:2], 400.5)
    student.normal_eq.ridge.check(*raw_houses(rng, 30), 25.0)


@points("normal_eq.ridge", 1, edge=True)
def test_ridge_edges(student, rng):
    """Collinear or constant columns, and more columns than rows."""
    student.normal_eq.ridge.check(*collinear(rng, 12, [0, 1, 0]), 0.5)
    student.normal_eq.ridge.check(*collinear(rng, 12, [2, 0, 0]), 1.5)
    student.normal_eq.ridge.check(*problem(rng, 3, 5)[:2], 0.02)
