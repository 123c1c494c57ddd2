import numpy as np
import pytest

from datasets.houses import mixed_units
from tables import raw

points = pytest.mark.points


@pytest.fixture(scope="session")
def splits(seed):
    first, second, third = np.random.default_rng([seed, 4]).integers(1, 10_000, 3).tolist()
    return [(200, 0.2, first), (83, 0.35, second), (61, 0.755, third)]


@points("preprocessing.split_indices", 2.5)
def test_split(student, splits):
    """Every row is in exactly one part, and the sizes are right."""
    for split in splits:
        student.preprocessing.split_indices.check(*split, only=["each_row_once", "sizes"])


@points("preprocessing.split_indices", 1.5)
def test_split_is_random(student, splits):
    """The split is random, and follows the seed."""
    student.preprocessing.split_indices.check(*splits[0], only="follows_seed")


@points("preprocessing.split_indices", 1, edge=True)
def test_split_edges(student):
    """Seed 0, and very few test rows."""
    student.preprocessing.split_indices.check(90, 0.25, 0)
    for m, fraction in (5, 0.4), (9, 0.05):
        student.preprocessing.split_indices.check(m, fraction, 3, only=["each_row_once", "sizes"])


@pytest.fixture(scope="session")
def tables(seed):
    rng = np.random.default_rng([seed, 5])
    return [mixed_units(rng, 25)[0], raw(rng, 4, 4), raw(rng, 3, 6) / 50, raw(rng, 9, 1)]


@points("preprocessing.fit_scaler", 1.5)
def test_means(student, tables):
    """The mean of each column."""
    for X in tables:
        student.preprocessing.fit_scaler.check(X, only="means")


@points("preprocessing.fit_scaler", 2.5)
def test_deviations(student, tables):
    """The standard deviation of each column."""
    for X in tables:
        student.preprocessing.fit_scaler.check(X, only="deviations")


@points("preprocessing.fit_scaler", 1, edge=True)
def test_constant_columns(student, rng):
    """Constant columns among others, nearly constant ones, and a single row."""
    X = raw(rng, 8, 5)
    X[:, 1], X[:, 3], X[-1, 2], X[1, 4] = 2.5, 0, X[0, 2], X[0, 4]
    student.preprocessing.fit_scaler.check(X)
    student.preprocessing.fit_scaler.check(np.array([[4.0, -1.5, 1]]))
    # np.isclose takes the values of either column for equal. Every sum is exact.
    steps = rng.permutation([1, 1, 2, 2])
    student.preprocessing.fit_scaler.check(np.column_stack([steps / 2**27, 32 + steps / 2**13]))


@points("preprocessing.apply_scaler", 4)
def test_apply_scaler(student, rng, tables):
    """Statistics that come from other rows."""
    for X in tables:
        n = X.shape[1]
        student.preprocessing.apply_scaler.check(X, rng.normal(2, 1, n), rng.uniform(0.05, 3, n))


@points("preprocessing.apply_scaler", 1, edge=True)
def test_apply_scaler_edges(student, rng):
    """One row, a constant column with std = 1, and a very small std."""
    mean, std = np.array([1, 0, 3.5]), np.array([1, 0.25, 4])
    student.preprocessing.apply_scaler.check(raw(rng, 1, 3), mean, std)
    X = np.column_stack([np.full(4, 3.0), raw(rng, 4, 2)])
    student.preprocessing.apply_scaler.check(X, mean, std)
    # The results are so small that 1e-8 added to std stays within the tolerance.
    X = np.array([[1.0], [-1]]) / 2**26
    student.preprocessing.apply_scaler.check(X, np.zeros(1), np.full(1, 2.0**-11))


@points("preprocessing.polynomial_features", 2)
def test_polynomial(student, rng):
    """Several columns and degrees."""
    for m, n, degree in (6, 3, 2), (5, 2, 4), (4, 4, 3):
        student.preprocessing.polynomial_features.check(raw(rng, m, n) - 1, degree)


@points("preprocessing.polynomial_features", 1)
def test_polynomial_one_column(student, rng):
    """One column."""
    for degree in 2, 6:
        student.preprocessing.polynomial_features.check(raw(rng, 7, 1), degree)


@points("preprocessing.polynomial_features", 1, edge=True)
def test_polynomial_edges(student, rng):
    """Degree 1, one row, and large values beside a constant column."""
    student.preprocessing.polynomial_features.check(raw(rng, 4, 3), 1)
    student.preprocessing.polynomial_features.check(raw(rng, 1, 3), 3)
    X = np.column_stack([rng.uniform(500, 2600, 3), np.full(3, 2.0)])
    student.preprocessing.polynomial_features.check(X, 3)
