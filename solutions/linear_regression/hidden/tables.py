"""Hidden inputs. They are untidy on purpose, since many mistakes hide on tidy data."""

import numpy as np

from datasets.houses import mixed_units
from oracle import best_fit

MAX_CONDITION = 2e4
Split = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def raw(rng: np.random.Generator, m: int, n: int) -> np.ndarray:
    """Off-centre columns of different spreads, with values of both signs."""
    return rng.normal(rng.uniform(0.3, 1, n), rng.uniform(0.6, 1.5, n), (m, n))


def problem(rng: np.random.Generator, m: int, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A design matrix of n columns, noisy targets, and a theta that is far from the best."""
    X = np.column_stack([np.ones(m), raw(rng, m, n - 1)])
    y = X @ (rng.uniform(1, 3, n) * rng.choice([-1, 1], n)) + 6 + rng.normal(0, 1, m)
    return X, y, rng.uniform(0.3, 2, n) * rng.choice([-1, 1], n)


def biased(rng: np.random.Generator, m: int, error: float) -> tuple[np.ndarray, np.ndarray]:
    """Targets, and predictions that miss on both sides but mostly on one."""
    y = rng.normal(3, 4, m)
    misses = rng.uniform(0.3, 2, m) * np.where(np.arange(m) % 3 == 1, -1, 1)
    return y, y + error * misses


def raw_houses(rng: np.random.Generator, m: int) -> tuple[np.ndarray, np.ndarray]:
    """A design matrix in its raw units, as badly conditioned as every fair method can bear."""
    while True:
        table, y = mixed_units(rng, m)
        X = np.column_stack([np.ones(m), table])
        if np.linalg.cond(X) <= MAX_CONDITION:
            return X, y


def collinear(
    rng: np.random.Generator, m: int, weights: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """One column is exactly this combination of the ones and two others; a free one follows."""
    while True:
        free = np.column_stack([np.ones(m), rng.integers(-4, 9, (m, 3))])
        if np.linalg.cond(free) < 100:
            X = np.insert(free, 3, free[:, :3] @ weights, axis=1)
            return X, free @ rng.normal(2, 1, 4) + rng.normal(0, 1, m)


def experiment(rng: np.random.Generator, n_train: int, n_test: int, n: int, steep: float) -> Split:
    """Houses on which every promised rate converges, and none above 2 / steep does."""
    while True:
        X, y = mixed_units(rng, n_train + n_test)
        order = rng.permutation(len(y))
        X, train, test = X[:, :n], order[:n_train], order[n_train:]
        # Robust scaling divides by the middle half's spread, which tied values can make 0.
        if not np.median(np.abs(X[train] - np.median(X[train], axis=0)), axis=0).all():
            continue
        curvatures = np.linalg.eigvalsh(np.atleast_2d(np.corrcoef(X[train].T)))
        if curvatures[0] > 0.35 and steep < curvatures[-1] < 1.9:
            lowest, best, _ = best_fit(X, y, train, test)
            # Test rows from a dearer market: mirrored, they favour a model that has learnt less.
            y[test] = (best + rng.normal(16, 10, n_test)).round(1)
            if 0.02 < 2 * lowest / y[train].var() < 0.3 and (y[test] - best).mean() > 12:
                return X, y, train, test


def with_outliers(rng: np.random.Generator, n_train: int, n_test: int) -> Split:
    """One feature. Every usual rule for outliers would drop the first two training rows."""
    X, y, train, test = experiment(rng, n_train, n_test, 1, steep=0)
    mansion, overpriced = train[:2]
    X[mansion], y[mansion] = rng.integers(3950, 4050), rng.integers(5200, 5600) / 10
    y[overpriced] = rng.integers(6000, 6500) / 10
    y[test] += 300  # so far off that R2 is negative
    return X, y, train, test
