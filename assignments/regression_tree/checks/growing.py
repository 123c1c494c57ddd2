"""A tree is judged node by node, since ties let two correct trees differ."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.checking import Example, Failure, Hint, Question, Trial, floats, show
from autograder.checking.compare import agree

from .nodes import NOT_THE_MEAN, Node, is_inner
from .splits import (
    FEATURE,
    SMALLER_SIDE,
    THRESHOLD,
    TOTAL,
    describe,
    require_best,
    spread,
    sse_tolerance,
)

DEFAULTS = 6, 6, 3
STOPPING = Hint(
    "stopping-rule",
    "A node is a leaf exactly when one of the docstring's four rules holds. Is each tested as "
    "written, before splitting, and are all the limits passed down to both children?",
    "When to stop",
)
OFF_BY_ONE = Hint(
    "depth-off-by-one",
    "Your tree would be right for a max_depth one higher or lower. The root is at depth 0, and "
    "max_depth = 1 allows one split. Where does your count start, and is the test > or >=?",
    "When to stop",
)
LOST_DECIMALS = Hint("integer-truncation", "The mean has lost its decimals. Is // meant as /?")
SIDES = Hint("boundary-side", "The children are exchanged. Which rows go left?")


def right_splits(trial: Trial) -> None:
    try:
        list(_walk(trial, trial.actual))
    except Failure as failure:
        if failure.hint is STOPPING and _off_by_one(trial):
            failure.hint = OFF_BY_ONE
        raise


def right_statistics(trial: Trial) -> None:
    """Of the nodes above the first wrong split, which is the other check's business."""
    nodes = []
    try:
        for visited in _walk(trial, trial.actual):
            nodes.append(visited)
    except Failure:
        if len(nodes) < 2 and "left" in trial.expected:
            right_splits(trial)  # a root alone shows too little to earn anything
    for path, node, targets in nodes:
        size, value, sse = (trial.entry(node, key, path) for key in ("n_samples", "value", "sse"))
        trial.compare(size, len(targets), f"{path}['n_samples']")
        mean = targets.mean()
        if not agree(value, mean, trial.tolerance):
            trial.numbers(value, (), f"{path}['value']")
            whole = agree(value, np.trunc(mean), trial.tolerance) and np.trunc(mean) not in targets
            seen = f"{path}['value'] is not the mean of its targets, {show(targets)}."
            raise Failure(
                seen, LOST_DECIMALS if whole else NOT_THE_MEAN, expected=mean, actual=value
            )
        tolerance = sse_tolerance(trial, trial.args[1])
        trial.compare(sse, spread(targets), f"{path}['sse']", tolerance=tolerance)


def _limits(trial: Trial) -> tuple[Any, ...]:
    return (*trial.args[2:], *DEFAULTS[len(trial.args) - 2 :])


def _walk(trial: Trial, tree: Any) -> Iterator[tuple[str, Node, np.ndarray]]:
    """Each node's path and targets, level by level, up to the first wrong decision."""
    X, y = trial.args[:2]
    limit = _limits(trial)[2]
    tables = trial.reference("oracle.reachable_nodes", X, y, limit)
    waiting = deque([("tree", tree, np.arange(len(y)), 0)])
    while waiting:
        path, node, rows, depth = waiting.popleft()
        inner = is_inner(trial, node, path)
        yield path, node, y[rows]
        splits = tables.get(str(rows.tolist()))
        if splits is None:
            continue  # only a tolerance far wider than the default leads here
        valid = splits[splits[:, SMALLER_SIDE] >= limit]
        where = f"{path} is at depth {depth} and has {len(rows)} rows."
        if reason := _why_a_leaf(trial, y[rows], depth, len(valid)):
            if inner:
                raise Failure(f"{where} You split it, but {reason}.", STOPPING)
        elif not inner:
            best = describe(valid[valid[:, TOTAL].argmin()])
            raise Failure(f"{where} You make it a leaf, but it should split: {best}.", STOPPING)
        else:
            table = X[rows], y[rows], splits
            choice = node["feature"], node["threshold"]
            split = require_best(trial, table, limit, *choice, where=f"{where} ")
            left = X[rows, int(split[FEATURE])] <= split[THRESHOLD]
            if _holds(trial, node["left"], y[rows[~left]]) and not _holds(
                trial, node["left"], y[rows[left]]
            ):
                raise Failure(f"{where} Its left child holds the rows above the threshold.", SIDES)
            for side, chosen in ("left", left), ("right", ~left):
                waiting.append((f"{path}[{side!r}]", node[side], rows[chosen], depth + 1))


def _why_a_leaf(trial: Trial, targets: np.ndarray, depth: int, n_valid: int) -> str:
    max_depth, min_samples_split, min_samples_leaf = _limits(trial)
    rules = {
        f"max_depth is {max_depth}": depth == max_depth,
        f"min_samples_split is {min_samples_split}": len(targets) < min_samples_split,
        "its targets are all equal": len(set(targets)) == 1,
        f"no split leaves {min_samples_leaf} on each side": not n_valid,
    }
    return next((rule for rule, holds in rules.items() if holds), "")


def _holds(trial: Trial, node: Any, targets: np.ndarray) -> bool:
    return agree(node, {"n_samples": len(targets), "value": targets.mean()}, trial.tolerance)


def _off_by_one(trial: Trial) -> bool:
    max_depth, *others = _limits(trial)
    if not max_depth:
        return False
    for asked in (max_depth - 1, max_depth + 1):
        try:
            list(_walk(trial, trial.probe(*trial.args[:2], asked, *others)))
        except Failure:
            continue
        return True
    return False


LINE = (
    floats([[5], [1], [8], [2.5], [4], [9.5], [7], [11]]),
    floats([9, 2, 21, 0.5, 6, 34, 17.5, 41]),
)
PLANE = (
    floats([[3, 1], [1, 8], [5, 2.5], [2, 6], [4, 9], [6, 4], [7.5, 7], [0.5, 3], [9, 5], [8, 0]]),
    floats([1, 20.5, 7, 23, 34, 9.5, 31, 2.25, 12, 5]),
)
FOURTEEN = (
    np.arange(14.0).reshape(-1, 1),
    floats([30, 2, 4, 1, 9, 7, 8, 16, 19, 15, 24, 22, 27, 50]),
)
FORK_AGAIN = Hint("stopping-rule", "A split that gains nothing is still made.", "When to stop")

QUESTIONS = [
    Question(
        "tree.build_tree",
        "Growing the tree",
        [
            Example(floats([[1], [2], [4.5]]), floats([1, 3.5, 8]), 1, 2, 1),
            Example(*LINE, 1, 2, 1),
            Example(*LINE, 2, 2, 1),
            Example(*PLANE, 2, 2, 1),
            Example(*LINE, 0, 2, 1, edge=STOPPING),
            Example(*LINE, None, 2, 1, edge=STOPPING),
            Example(*LINE, 5, 4, 1, edge=STOPPING),
            Example(*LINE, 5, 5, 1, edge=STOPPING),
            Example(*LINE, 5, 2, 2, edge=STOPPING),
            Example(*FOURTEEN, 5, 2, 3, edge=STOPPING),
            Example(*FOURTEEN, 5, 8, 2, edge=STOPPING),
            Example(*FOURTEEN, edge=STOPPING),
            Example(floats([[1], [2], [3], [4]]), floats([5, 5, 5, 9]), 3, 2, 1, edge=STOPPING),
            Example(floats([[1], [2], [3]]), floats([1, 16, 16 + 2**-13]), 3, 2, 1, edge=STOPPING),
            Example(floats([[1], [1], [2], [2]]), floats([0, 4, 4, 0]), 3, 2, 1, edge=FORK_AGAIN),
            Example(floats([[1], [1], [1], [2]]), floats([1, 2, 6, 9]), 3, 2, 1, edge=STOPPING),
        ],
        [right_splits, right_statistics],
        many_answers=True,
    )
]
