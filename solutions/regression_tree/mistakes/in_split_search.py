from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from split_search import best_split, best_threshold, sse

SSE, THRESHOLD, SPLIT = (f"split_search.{n}" for n in ("sse", "best_threshold", "best_split"))
Form = Callable[..., Any]
Cut = tuple[float, float] | None


@mistake(
    SSE,
    "wrong-formula",
    "This is a neighbouring quantity. Is each distance from the mean squared, and then all added?",
    measure=[
        lambda y: np.abs(y - y.mean()).sum(),
        lambda y: np.sum(y - y.mean()),
        lambda y: np.sum(y**2),
        lambda y: np.sum(y**2) - y.mean() ** 2,
        lambda y: np.sum((y - np.median(y)) ** 2),
        lambda y: np.sum((y - y.sum()) ** 2),
        lambda y: np.sum(y - y.mean() ** 2),
        lambda y: (y[0] - y.mean()) ** 2,
        lambda y: (y[-1] - y.mean()) ** 2,
        lambda y: y.std(),
        lambda y: y.std() * len(y),
        lambda y: sse(np.unique(y)),
    ],
)
@mistake(
    SSE,
    "integer-truncation",
    "The mean loses its decimals. Is // meant as /?",
    measure=[lambda y: np.sum((y - y.sum() // len(y)) ** 2)],
)
def other_measure(y: Array, measure: Form) -> float:
    return measure(y) if len(y) else 0.0


def total_sse(left: Array, right: Array) -> float:
    return sse(left) + sse(right)


def scan(
    x: Array,
    y: Array,
    limit: int = 1,
    *,
    arrange: Form = lambda x, y: (np.sort(x), y[np.argsort(x, kind="stable")]),
    allowed: Form = lambda x, cut, limit: x[cut - 1] != x[cut] and limit <= cut <= len(x) - limit,
    score: Form = total_sse,
    pick: Form = min,
    place: Form = lambda x, cut: (x[cut - 1] + x[cut]) / 2,
    report: Form | None = None,
) -> Cut:
    """The search for a threshold, with each part replaceable by a wrong one."""
    x, y = arrange(x, y)
    cuts = [cut for cut in range(1, len(x)) if allowed(x, cut, limit)]
    if not cuts:
        return None
    cut = pick(cuts, key=lambda cut: score(y[:cut], y[cut:]))
    return place(x, cut), (report or score)(y[:cut], y[cut:])


def both_sides(measure: Form) -> Form:
    return lambda left, right: measure(left) + measure(right)


def shares(y: Array) -> Array:
    return np.unique(y, return_counts=True)[1] / len(y)


def of_both(pitfall: str, message: str, **variants: Any) -> Form:
    """Some students search all the columns at once, and so make these mistakes in best_split."""
    return lambda wrong: mistake(THRESHOLD, pitfall, message, **variants)(
        mistake(SPLIT, pitfall, message, **variants)(wrong)
    )


@of_both(
    "unweighted-split",
    "You add the sides' variances, so one row counts as much as a hundred and tiny sides win. "
    "How does a variance differ from an SSE?",
    score=[both_sides(np.var), both_sides(np.std), lambda a, b: (a.var() + b.var()) / 2],
    report=[None, total_sse],
)
@of_both(
    "wrong-criterion",
    "You score a split by something other than squared error. What does a leaf's mean minimise?",
    score=[
        both_sides(lambda y: np.abs(y - y.mean()).sum()),
        both_sides(lambda y: np.abs(y - np.median(y)).sum()),
        both_sides(lambda y: len(y) * y.std()),
        lambda left, right: -abs(left.mean() - right.mean()),
        lambda left, right: max(sse(left), sse(right)),
    ],
    report=[None, total_sse],
)
@of_both(
    "wrong-criterion",
    "You score by Gini impurity, to which every price is a class of its own. What does a leaf's "
    "mean minimise?",
    score=[both_sides(lambda y: len(y) * (1 - np.sum(shares(y) ** 2)))],
)
@of_both(
    "wrong-criterion",
    "You pick the split with the most error. Is lower better, or higher?",
    pick=[max],
)
@of_both(
    "wrong-formula",
    "The second value is not the SSE that is left on the two sides together. What do you return?",
    report=[
        lambda left, right: sse(np.r_[left, right]) - total_sse(left, right),
        lambda left, right: sse(np.r_[left, right]),
    ],
)
@of_both(
    "wrong-formula",
    "Only one side is scored. Is the total the left SSE plus the right?",
    score=[lambda left, right: sse(left), lambda left, right: sse(right)],
)
@of_both(
    "threshold-not-midpoint",
    "Your threshold is one of the data values. Where between two neighbours should it lie?",
    place=[lambda x, cut: x[cut - 1], lambda x, cut: x[cut]],
)
@of_both(
    "integer-truncation",
    "The threshold has lost its decimals. Is // meant as /?",
    place=[lambda x, cut: (x[cut - 1] + x[cut]) // 2],
)
@of_both(
    "unsorted-split",
    "The rows are not in the order of x when you sweep them. Does one ordering sort both x and y?",
    arrange=[
        lambda x, y: (x, y),
        lambda x, y: (np.sort(x), y),
        lambda x, y: (np.sort(x), np.sort(y)),
        lambda x, y: (x, y[np.argsort(x)]),
        lambda x, y: (x[np.argsort(y)], np.sort(y)),
    ],
)
@of_both(
    "split-between-duplicates",
    "You cut between equal values of x, which no threshold can do. Do you skip those positions?",
    allowed=[lambda x, cut, limit: limit <= cut <= len(x) - limit],
)
@of_both(
    "stopping-rule",
    "min_samples_leaf is ignored or misread. May a side have exactly that many rows, and no fewer?",
    allowed=[
        lambda x, cut, limit: x[cut - 1] != x[cut],
        lambda x, cut, limit: x[cut - 1] != x[cut] and limit < cut < len(x) - limit,
    ],
)
@of_both(
    "missed-candidates",
    "The first or the last valid cut is never tried. Where does your loop start and stop?",
    allowed=[
        lambda x, cut, limit: x[cut - 1] != x[cut] and limit < cut <= len(x) - limit,
        lambda x, cut, limit: x[cut - 1] != x[cut] and limit <= cut < len(x) - limit,
    ],
)
@of_both(
    "missed-candidates",
    "You return the first or the last cut, not the best. Is the best so far kept up to date?",
    pick=[lambda cuts, key: cuts[0], lambda cuts, key: cuts[-1]],
)
def one_part_wrong(X: Array, *rest: Any, **parts: Any) -> Any:
    if X.ndim == 1:
        return scan(X, *rest, **parts)
    cuts = [(j, scan(column, *rest, **parts)) for j, column in enumerate(X.T)]
    return min(((j, *cut) for j, cut in cuts if cut), key=lambda split: split[2], default=None)


@mistake(THRESHOLD, "unsorted-split", "You try midpoints of unsorted rows. Is x sorted first?")
def unsorted_midpoints(x: Array, y: Array, limit: int = 1) -> Cut:
    cuts = [t for t in (x[:-1] + x[1:]) / 2 if limit <= np.sum(x <= t) <= len(x) - limit]
    scored = [(t, total_sse(y[x <= t], y[x > t])) for t in cuts]
    return min(scored, key=lambda cut: cut[1], default=None)


@mistake(
    SPLIT,
    "missed-candidates",
    "Not every column gets its chance. Does your loop cover them all, and keep the best so far?",
    columns=[slice(1, None), slice(-1), slice(1), slice(-1, None)],
    pick=[min],
)
@mistake(
    SPLIT,
    "wrong-criterion",
    "You do not pick the column with the least error. Which value do you compare, and which way?",
    columns=[slice(None)],
    pick=[max, lambda splits, **options: min(splits, key=lambda split: split[1], default=None)],
)
def wrong_column(X: Array, y: Array, limit: int = 1, *, columns: slice, pick: Form) -> Any:
    cuts = [(j, best_threshold(X[:, j], y, limit)) for j in range(X.shape[1])[columns]]
    return pick([(j, *cut) for j, cut in cuts if cut], key=lambda split: split[2], default=None)


@mistake(SPLIT, "stopping-rule", "min_samples_leaf has no effect. Do you pass it on?")
def limit_not_passed(X: Array, y: Array, limit: int = 1) -> Any:
    return best_split(X, y)


@mistake(SPLIT, "wrong-criterion", "You pick the split with the most error. Is lower better?")
def worst_of_all(X: Array, *rest: Any) -> Any:
    cuts = [(j, scan(column, *rest, pick=max)) for j, column in enumerate(X.T)]
    return max(((j, *cut) for j, cut in cuts if cut), key=lambda split: split[2], default=None)


@mistake(SPLIT, "wrong-axis", "You search the rows of X. Is it X[j] or X[:, j]?", count=[0, 1])
def rows_for_columns(X: Array, y: Array, limit: int = 1, *, count: int) -> Any:
    return best_split(X[: X.shape[count]].T, y, limit)


@mistake(SPLIT, "missed-candidates", "Feature 0 is never returned. Does an `if` take 0 for None?")
def zero_is_false(X: Array, y: Array, limit: int = 1) -> Any:
    split = best_split(X, y, limit)
    return split if split and split[0] else None
