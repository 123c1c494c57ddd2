"""What test data must respect, or a correct answer could fail. `verify` checks every input."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tables import has_tie
from tree import depth

MAX_LEVELS = 100
ON_TABLES = {f"split_search.{name}" for name in ("sse", "best_threshold", "best_split")}
ON_TABLES |= {"tree.build_tree", "experiment.run_experiment"}


def violations(question: str, args: Sequence[Any]) -> Iterator[str]:
    if args and isinstance(args[0], dict):
        if depth(args[0]) >= MAX_LEVELS:  # type: ignore[arg-type]
            yield f"a tree has {MAX_LEVELS} levels or more."
        if question == "tree.prune":
            yield from _clear_pruning(*args)
        return
    if question not in ON_TABLES:
        return
    if question != "split_search.sse":
        yield from _separated(args[0])
    y = args[question != "split_search.sse"]
    if len(y) and np.ptp(y) == 0 and not _exact(y[0]):
        yield f"the constant target {y[0]} is not exactly representable."
    if len(y) and np.ptp(y) > 0 and abs(y.mean()) > 1000 * y.std():
        yield "the targets' mean is more than 1,000 deviations."
    if question == "tree.build_tree" and len(y) > MAX_LEVELS and args[2:3] == (None,):
        yield f"a tree could reach {MAX_LEVELS} levels."
    if question == "experiment.run_experiment" and has_tie(args[0][args[2]], y[args[2]], 3):
        yield "two splits tie, so correct trees could predict differently."


def _exact(number: float) -> bool:
    return number * 1024 == round(number * 1024)


def _separated(X: np.ndarray) -> Iterator[str]:
    for column in X.reshape(len(X), -1).T:
        gaps = np.diff(np.unique(column))
        if len(gaps) and gaps.min() < 1e-4 * max(1, np.abs(column).max()):
            yield "two distinct values of a feature are too close together."


def _clear_pruning(tree: Any, alpha: float) -> Iterator[str]:
    def cost(node: Any) -> float:
        if "left" not in node:
            return node["sse"] + alpha
        kept, cut = cost(node["left"]) + cost(node["right"]), node["sse"] + alpha
        if abs(kept - cut) < 1e-7 * max(1, cut) and not (kept == cut and _exact(cut)):
            close_calls.append(node)
        return min(kept, cut)

    close_calls: list[Any] = []
    cost(tree)
    if close_calls:
        yield "a pruning decision is so close that rounding decides it."
