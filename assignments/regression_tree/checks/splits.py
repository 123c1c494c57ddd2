"""A split is judged by the error that it leaves, so that any of several tied ones is right."""

from typing import Any

import numpy as np

from autograder.checking import Example, Failure, Hint, Question, Tolerance, Trial, floats
from autograder.checking.compare import agree
from autograder.checking.values import as_numbers

FEATURE, THRESHOLD, TOTAL, SMALLER_SIDE = range(4)  # the columns of the oracle's table of splits

NOT_MIDPOINT = Hint(
    "threshold-not-midpoint",
    "A threshold lies halfway between two neighbouring values, which is fairest to new rows that "
    "fall between them. Which two values do you average?",
    "Finding the best threshold",
)
DUPLICATES = Hint(
    "split-between-duplicates",
    "No threshold can part two rows with the same x. Do you skip a position where the next sorted "
    "value is equal?",
    "Finding the best threshold",
)
UNSORTED = Hint(
    "unsorted-split",
    "That is halfway between two rows that are neighbours in the table, but not in value. Do you "
    "sort first?",
    "Sort once and sweep",
)
LEAF_LIMIT = Hint(
    "stopping-rule",
    "A split is valid when each side has at least min_samples_leaf rows. Is that limit passed on, "
    "and applied to both sides of every candidate before you choose?",
    "When to stop",
)
NOT_THE_BEST = Hint(
    "missed-candidates",
    "Your split is valid, but a better one exists. Is every candidate tried, the first and the "
    "last too, and is the best so far kept up to date?",
)
NO_GAIN = Hint(
    "missed-candidates",
    "A valid split counts even when it gains nothing. What does your best-so-far start at?",
)
SKIPPED_COLUMN = Hint(
    "missed-candidates", "Here a column has no valid cut. Do you go on to the other columns?"
)
WHOLE_NUMBER = Hint("integer-truncation", "The threshold has lost its decimals. Is // meant as /?")
FALSY = Hint(
    "missed-candidates", "Here the threshold and the error are 0. Does an `if` take 0 for None?"
)


def spread(y: np.ndarray) -> float:
    return len(y) * float(y.var()) if len(y) else 0.0


def sse_tolerance(trial: Trial, y: np.ndarray) -> Tolerance:
    """Running sums lose digits in proportion to the whole, not to what a split leaves."""
    return Tolerance(0, trial.tolerance.relative * max(1, spread(y)) + trial.tolerance.absolute)


def describe(split: np.ndarray, one_column: bool = False) -> str:
    column = "x" if one_column else f"feature {split[FEATURE]:g}"
    return f"{column} <= {split[THRESHOLD]:g} (total SSE {split[TOTAL]:.6g})"


def require_best(
    trial: Trial,
    table: tuple[np.ndarray, np.ndarray, np.ndarray],
    limit: int,
    feature: Any,
    threshold: Any,
    where: str = "",
) -> np.ndarray:
    """Require a best valid split of `table` (X, y and their splits), and return its row."""
    X, y, splits = table
    one_column = trial.args[0].ndim == 1
    valid = splits[splits[:, SMALLER_SIDE] >= limit]
    best = valid[valid[:, TOTAL].argmin()]
    instead = f"The best split is {describe(best, one_column)}."
    column = float(trial.numbers(feature, (), f"{where}feature"))
    value = float(trial.numbers(threshold, (), f"{where}threshold"))
    if column not in range(X.shape[1]) or np.asarray(feature).dtype.kind not in "iu":
        raise Failure(f"{where}feature is {feature!r}, which is not an integer column number.")
    near = np.abs(splits[:, THRESHOLD] - value) <= trial.tolerance.absolute + 1e-7 * abs(value)
    found = splits[(splits[:, FEATURE] == column) & near & np.isfinite(value)]
    if not len(found):
        seen = f"{where}{value:g} is not halfway between two consecutive distinct values."
        raise Failure(f"{seen} {instead}", _why_no_midpoint(X[:, int(column)], value, best))
    split, tolerance = found[0], sse_tolerance(trial, y)
    seen = f"{where}Your split is {describe(split, one_column)}"
    if split[SMALLER_SIDE] < limit:
        seen += f", which leaves {split[SMALLER_SIDE]:g} on one side where {limit} are needed."
        raise Failure(f"{seen} {instead}", LEAF_LIMIT)
    if not tolerance.close(split[TOTAL], best[TOTAL]):
        stricter = valid[valid[:, SMALLER_SIDE] >= split[SMALLER_SIDE], TOTAL].min()
        by_limit = (limit > 1 or where) and tolerance.close(split[TOTAL], stricter)
        raise Failure(f"{seen}. {instead}", LEAF_LIMIT if by_limit else None)
    return split


def _why_no_midpoint(column: np.ndarray, value: float, best: np.ndarray) -> Hint | None:
    below, above = column[column < best[THRESHOLD]], column[column > best[THRESHOLD]]
    if np.sum(column == value) > 1:
        return DUPLICATES
    if value not in column and value in (column[:-1] + column[1:]) / 2:
        return UNSORTED
    if len(below) and len(above) and below.max() <= value <= above.min():
        truncated = value not in column and value == np.floor(best[THRESHOLD])
        return WHOLE_NUMBER if truncated else NOT_MIDPOINT
    return None


def _limit(trial: Trial) -> int:
    return trial.args[2] if len(trial.args) > 2 else 1


def _answer(trial: Trial) -> tuple[Any, Any, Any] | None:
    """(feature, threshold, total) for either question, or None when that is rightly returned."""
    limit = _limit(trial)
    if trial.expected is None:
        if trial.actual is not None:
            hint = LEAF_LIMIT if limit > 1 else DUPLICATES if len(trial.args[1]) > 1 else None
            numbers = as_numbers(trial.actual)
            real = numbers is not None and np.isfinite(numbers).all() and numbers.any()
            raise Failure("There is no valid split, so None is due.", hint if real else None)
        return None
    if trial.actual is None:
        raise Failure(
            "You return None, but a valid split exists.", LEAF_LIMIT if limit > 1 else None
        )
    if trial.args[0].ndim == 1:
        threshold, total = trial.parts(trial.actual, "threshold", "total_sse")
        return 0, threshold, total
    feature, threshold, total = trial.parts(trial.actual, "feature", "threshold", "total_sse")
    return feature, threshold, total


def best_cut(trial: Trial) -> None:
    if (answer := _answer(trial)) is None:
        return
    X, y, limit = trial.args[0], trial.args[1], _limit(trial)
    X = X.reshape(len(y), -1)
    splits = trial.reference("oracle.all_splits", X, y)
    try:
        require_best(trial, (X, y, splits), limit, *answer[:2])
    except Failure as failure:
        # A worse split that is scored rightly means that the best was never looked at.
        scored = any(agree(answer, row, Tolerance()) for row in map(tuple, splits[:, :3]))
        failure.hint = failure.hint or (NOT_THE_BEST if scored else None)
        raise


def lowest_total(trial: Trial) -> None:
    if (answer := _answer(trial)) is not None:
        tolerance = sse_tolerance(trial, trial.args[1])
        trial.compare(answer[2], trial.expected[-1], "total_sse", tolerance=tolerance)


def squared_error(trial: Trial) -> None:
    trial.compare(trial.actual, trial.expected, tolerance=sse_tolerance(trial, trial.args[0]))


# The best cut comes last, first and in the middle, and other criteria choose other cuts.
COLUMNS = [
    (floats([4, 1, 2.5]), floats([9, 1, 3.5])),
    (floats([2, 7.5, 1, 4]), floats([6, 8.5, -4, 5])),
    (floats([3, -1.5, 6, 0.25, 8.5]), floats([7, 1, 10.5, 3, 8])),
    (floats([5, 1, 8, 2.5, 4, 9.5, 7]), floats([6, 2, 9, 0.5, 5, 14, 3])),
    (floats([6, 2, 3.5, 9, 1, 5, 7.25, 11]), floats([9, 4, 1, 6.5, 3, 8, 12, 1.5])),
    (floats([7, 1, 4, 5, 3, 6, 2]), floats([9, 11, 14, 3, 8, 12, 5])),
]
TABLES = [
    (floats([[1, 4], [2, 1], [0, 2.5]]), floats([9, 1, 3.5])),
    (floats([[1, 5], [4.5, 3], [2, 1], [7, 4]]), floats([2, 9, 3.5, 8])),
    (
        floats([[3, 1, 6], [1, 8, 2], [5, 2.5, 1], [2, 6, 7], [4, 9, 4.5]]),
        floats([1, 7.5, 3, 9, 6]),
    ),
    (
        floats([[3, 1, 6], [1, 8, 2], [5, 2.5, 1], [2, 6, 7], [4, 9, 4.5], [6, 4, 8.5]]),
        floats([11, 2, 3.5, 14, 5, 12]),
    ),
    (
        floats([[7, 7], [2, 3], [6, 5], [3, 2], [1, 4], [4, 6], [5, 1]]),
        floats([4, 2, 7, 9, 8, 15, 13]),
    ),
]
OUTLIER = floats([1, 2, 3, 4, 5, 6]), floats([20, 4, 1, 6, 7, 5.5])
OUTLIER_TABLE = np.column_stack([[2, 5, 1, 6, 3, 4], OUTLIER[0]]), OUTLIER[1]
NO_ROWS = Hint(None, "There are no rows here, so there is no mean. What is asked for then?")
NO_SPLIT = Hint(None, "Here no cut is valid. What is asked for then?")

QUESTIONS = [
    Question(
        "split_search.sse",
        "The squared error of a node",
        [
            Example(floats([1, 2, 6])),
            Example(floats([0.5, 4])),
            Example(floats([3, 3, -1, 8.5])),
            Example(floats([2, 7, 2, 4.5, 11])),
            Example(floats([]), edge=NO_ROWS),
            Example(floats([5]), edge=Hint(None, "One row is its own mean.")),
        ],
        [squared_error],
    ),
    Question(
        "split_search.best_threshold",
        "Finding the best threshold",
        [
            *(Example(x, y, 1) for x, y in COLUMNS),
            Example(*OUTLIER, 2, edge=LEAF_LIMIT),
            Example(-OUTLIER[0], OUTLIER[1], 2, edge=LEAF_LIMIT),
            Example(*OUTLIER, 3, edge=LEAF_LIMIT),
            Example(*OUTLIER, 4, edge=NO_SPLIT),
            Example(
                *OUTLIER, edge=Hint("stopping-rule", "Is the default of the stub still there?")
            ),
            Example(floats([1, 2, 2, 3]), floats([0, 1, 9, 12]), 1, edge=DUPLICATES),
            Example(
                floats([2, 5, 2, 1, 2, 5, 7]), floats([9, 8, 1, 0, 2, 8, 11]), 1, edge=DUPLICATES
            ),
            Example(floats([3, 3, 3]), floats([1, 2, 6]), 1, edge=NO_SPLIT),
            Example(floats([3]), floats([1]), 1, edge=NO_SPLIT),
            Example(floats([2, 1]), floats([5, 3]), 1, edge=NOT_THE_BEST),
            Example(floats([1, -1, 2]), floats([7, 2, 7]), 1, edge=FALSY),
            Example(floats([1, 2]), floats([4, 4]), 1, edge=NO_GAIN),
            Example(floats([1, 1, 2, 2]), floats([0, 4, 4, 0]), 1, edge=NO_GAIN),
        ],
        [best_cut, lowest_total],
    ),
    Question(
        "split_search.best_split",
        "Choosing the feature",
        [
            *(Example(X, y, 1) for X, y in TABLES),
            Example(*OUTLIER_TABLE, 2, edge=LEAF_LIMIT),
            Example(*OUTLIER_TABLE, 3, edge=LEAF_LIMIT),
            Example(*OUTLIER_TABLE, 4, edge=NO_SPLIT),
            Example(
                *OUTLIER_TABLE, edge=Hint("stopping-rule", "Is the stub's default still there?")
            ),
            Example(floats([[5, 4], [5, 1], [5, 2]]), floats([9, 1, 3]), 1, edge=SKIPPED_COLUMN),
            Example(floats([[4, 5], [1, 5], [2, 5]]), floats([9, 1, 3]), 1, edge=SKIPPED_COLUMN),
            Example(floats([[5, 4], [5, 4]]), floats([9, 1]), 1, edge=NO_SPLIT),
            Example(floats([[1], [2], [2], [3]]), floats([0, 1, 9, 12]), 1, edge=DUPLICATES),
            Example(floats([[-1, 1], [1, 2], [-1, 3]]), floats([2, 7, 2]), 1, edge=FALSY),
            Example(floats([[1], [1], [2], [2]]), floats([0, 4, 4, 0]), 1, edge=NO_GAIN),
        ],
        [best_cut, lowest_total],
    ),
]
