"""Pictures of a student's own splits, trees and error curves, the most telling first.

Students see these, so they are drawn on the public examples and never on a hidden table.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checking import Failure, Trial
from autograder.checking.compare import agree
from autograder.checking.question import Check
from autograder.checking.trial import Answer
from autograder.checking.values import Array
from autograder.plots import Axis, Plot, Series, Style, Whose, as_far_as_drawable
from checks.growing import DEFAULTS, LINE, right_splits, right_statistics
from checks.nodes import is_inner
from checks.splits import (
    COLUMNS,
    FEATURE,
    SMALLER_SIDE,
    TABLES,
    THRESHOLD,
    TOTAL,
    best_cut,
    describe,
    lowest_total,
)

MAX_LEAVES = 40
BETTER_IN_WORDS = {"mutates-input", "keeps-state", "wrong-shape", "swapped-arguments", "leaf-keys"}


@as_far_as_drawable
def pictures(pitfall: str | None, trial: Trial) -> Iterator[Plot]:
    if pitfall in BETTER_IN_WORDS or not isinstance(trial.outcome, Answer):
        return
    match trial.candidate.question:
        case "split_search.best_threshold":
            trial = _roomier(trial, (*COLUMNS[-1], 1), best_cut, lowest_total)
            yield from _error_curve(trial, 0, *trial.parts(trial.actual, "threshold", "total"))
        case "split_search.best_split":
            trial = _roomier(trial, (*TABLES[-1], 1), best_cut, lowest_total)
            answer = trial.parts(trial.actual, "feature", "threshold", "total")
            yield from _error_curve(trial, *answer)
        case "tree.build_tree":
            trial = _roomier(trial, (*LINE, 2, 2, 1), right_splits, right_statistics)
            if trial.args[0].shape[1] == 1:
                yield from _fitted_steps(trial)
        case "experiment.run_experiment":
            if pitfall == "data-leakage":
                yield from _leak(trial)
            yield from _errors_by_depth(trial)


def _roomier(trial: Trial, args: tuple[Any, ...], *checks: Check) -> Trial:
    """A larger example, if it fails too: the smallest has too few rows to make a curve."""
    larger = Trial(trial.candidate, args)
    wrong = any(not failure.credit for failure in larger.judge(checks))
    return larger if wrong and len(args[1]) > len(trial.args[1]) else trial


def _error_curve(trial: Trial, *answer: Any) -> Iterator[Plot]:
    feature, threshold, total = (float(trial.numbers(part, (), "It")) for part in answer)
    table, y, limit, *_ = *trial.args, 1
    X = table.reshape(len(y), -1)
    splits = trial.reference("oracle.all_splits", X, y)
    valid = splits[splits[:, SMALLER_SIDE] >= limit]
    if len(splits) < 2 or not len(valid) or feature not in range(X.shape[1]):
        return
    best, one_column = valid[valid[:, TOTAL].argmin()], table.ndim == 1

    def marks(label: str, rows: Array, whose: Whose, style: Style = "points") -> Series:
        return Series.of(label, rows[:, THRESHOLD], rows[:, TOTAL], whose, style)

    theirs = np.array([feature, threshold, total])
    series = [
        marks("your split", theirs[None], "student"),
        marks("the best", best[None], "reference"),
    ]
    for column in sorted({feature, best[FEATURE]}):
        label = "every valid cut" if one_column else f"cuts of feature {column:g}"
        series.append(marks(label, valid[valid[:, FEATURE] == column], "background", "path"))
    small = splits[(splits[:, FEATURE] == feature) & (splits[:, SMALLER_SIDE] < limit)]
    if len(small):
        series.append(marks("a leaf too small", small, "background"))
    yield Plot(
        "Your split on the error curve",
        f"On a table of {len(y)} rows, you return {describe(theirs, one_column)}. A right answer "
        f"is the lowest of the valid cuts, {describe(best, one_column)}.",
        Axis("threshold"),
        Axis("left plus right SSE"),
        tuple(series),
    )


def _fitted_steps(trial: Trial) -> Iterator[Plot]:
    x, y = trial.args[0][:, 0], trial.args[1]
    ends = x.min() - 0.5, x.max() + 0.5
    theirs, right = (_steps(trial, tree, *ends) for tree in (trial.actual, trial.expected))
    if not agree(theirs, right, trial.tolerance):
        yield Plot(
            "What your tree predicts",
            f"On {len(y)} rows, with max_depth = {(*trial.args, DEFAULTS[0])[2]}. Each step is a "
            f"leaf, and belongs at the mean of its rows. Your tree has {len(theirs) // 2}; a right "
            f"one has {len(right) // 2}.",
            Axis("X[:, 0]"),
            Axis("y"),
            (
                Series.of("your tree", theirs[:, 0], theirs[:, 1]),
                Series.of("a right tree", right[:, 0], right[:, 1], "reference"),
                Series.of("training rows", x, y, "background", "points"),
            ),
        )


def _steps(trial: Trial, tree: Any, start: float, end: float) -> Array:
    """The two ends of each leaf's step, from left to right."""
    corners: list[tuple[float, float]] = []
    waiting = [(tree, start, end)]
    while waiting:
        node, low, high = waiting.pop()
        if len(corners) + len(waiting) > 2 * MAX_LEAVES:
            raise Failure("The tree is too large to draw.")
        if is_inner(trial, node, "tree"):
            cut = float(trial.numbers(node["threshold"], (), "threshold").clip(low, high))
            waiting += [(node["right"], cut, high), (node["left"], low, cut)]
        else:
            value = float(trial.numbers(node["value"], (), "value"))
            corners += [(low, value), (high, value)]
    return np.array(corners)


def _errors_by_depth(trial: Trial) -> Iterator[Plot]:
    depths, right = trial.args[5], trial.expected
    order = sorted(range(len(depths)), key=lambda i: np.inf if depths[i] is None else depths[i])
    ranked, places = [depths[i] for i in order], range(len(depths))
    series, differing = [], []
    for key in ("val_rmse", "train_rmse"):
        errors = trial.numbers(trial.entry(trial.actual, key), (len(depths),), key)
        series.append(Series.of(f"your {key}", places, errors[order], "student", "path"))
        if not agree(errors, right[key], trial.tolerance):
            differing.append(key)
            expected = np.array(right[key])[order]
            series.append(Series.of(f"the right {key}", places, expected, "reference", "path"))
    chosen = trial.entry(trial.actual, "best_depth")
    if not isinstance(chosen, int | float | None) or chosen not in ranked:
        return
    if not differing and chosen == right["best_depth"]:
        return
    names = tuple(f"{depth} (chosen)" if depth == chosen else str(depth) for depth in ranked)
    caption = "Training error only falls with depth, so the lowest validation error decides."
    if chosen != right["best_depth"]:
        caption += f" You choose {chosen}, and the right choice is {right['best_depth']}."
    if differing:
        caption += f" Your {' and '.join(differing)} should match the right values."
    yield Plot(
        "Training against validation error, by depth",
        caption,
        Axis("max_depth", names=names),
        Axis("RMSE"),
        tuple(series),
    )


def _leak(trial: Trial) -> Iterator[Plot]:
    X, y, train_idx, val_idx, test_idx, depths = trial.args

    def predictions(report: Any) -> Array:
        return trial.numbers(trial.entry(report, "y_pred"), test_idx.shape, "y_pred")

    before, changed = predictions(trial.actual), y.copy()
    changed[test_idx] = y[train_idx].mean()
    after = predictions(trial.probe(X, changed, train_idx, val_idx, test_idx, depths))
    if not agree(after, before, trial.tolerance):
        places = range(len(test_idx))
        yield Plot(
            "How your model moved when only test targets changed",
            "Your code ran twice on the same training and validation rows, with other targets in "
            "the test rows the second time. Without a leak, the two bars of each pair are level.",
            Axis("row of X", names=tuple(map(str, test_idx))),
            Axis("your y_pred"),
            (
                Series.of("as given", places, before, "student", "bars"),
                Series.of("test targets changed", places, after, "student", "bars"),
            ),
        )
