"""What test data must respect, or a correct answer could fail. `verify` checks every input."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from oracle import best_fit, final_costs

MAX_CONDITION = 1e5
PROMISED_RATES = [0.03, 0.3]
# A guard against rounding, of up to 1e-9, must not take a real spread for none. fit_scaler
# would put it on the deviation, and r2 on the variance.
LEAST_DEVIATION = {"preprocessing.fit_scaler": 3e-9, "metrics.r2": 3e-9**0.5}


def violations(question: str, args: Sequence[Any]) -> Iterator[str]:
    if question in LEAST_DEVIATION:
        yield from _exact_constants(args[0].reshape(len(args[0]), -1), LEAST_DEVIATION[question])
    if question in ("normal_eq.normal_equation", "normal_eq.ridge"):
        yield from _well_conditioned(args[0])
    if question == "gradient_descent.choose_learning_rate":
        start, *ends = final_costs(*args)
        never_moves = not (args[1] @ args[0]).any()
        if np.isclose(ends, start, rtol=1e-5, atol=0).any() and not never_moves:
            yield "a candidate ends so near J(0) that rounding decides whether it diverged."
    if question == "experiment.run_experiment":
        yield from _converges_as_promised(*args)


def _exact_constants(table: np.ndarray, least_deviation: float) -> Iterator[str]:
    for column in table.T:
        if np.ptp(column) == 0 and column[0] * 1024 != round(column[0] * 1024):
            yield f"the constant {column[0]} is not exactly representable."
        if np.ptp(column) == 0:
            continue
        if column.std() < least_deviation:
            yield "a column is so nearly constant that a fair tolerance would call it constant."
        if abs(np.mean(column**2) - column.mean() ** 2 - column.var()) > 1e-9 * column.var():
            yield "a column is so far from zero that a variance from running sums loses digits."


def _well_conditioned(X: np.ndarray) -> Iterator[str]:
    sizes = np.linalg.svd(X, compute_uv=False)
    real = sizes[sizes > 1e-14 * sizes[0]]
    if real[0] > MAX_CONDITION * real[-1]:
        yield f"the condition number is above {MAX_CONDITION:g}."
    if len(real) < len(sizes) and (X * 1024 % 1).any():
        yield "collinear columns are not exactly representable."


def _converges_as_promised(
    X: np.ndarray, y: np.ndarray, train_idx: np.ndarray, test_idx: np.ndarray
) -> Iterator[str]:
    rows, targets = X[train_idx], y[train_idx]
    if not np.ptp(rows, axis=0).all():
        yield "a column is constant."
        return
    lowest = best_fit(X, y, train_idx, test_idx)[0]
    if lowest < 1e-3 * targets.var():
        yield "the table has too little noise."
    design = np.column_stack([np.ones(len(rows)), (rows - rows.mean(axis=0)) / rows.std(axis=0)])
    if not (final_costs(design, targets, PROMISED_RATES, 1000)[1:] <= 1.001 * lowest).all():
        yield f"descent does not converge in 1,000 iterations at the rates {PROMISED_RATES}."
