"""The checks of build_tree and prune name their mistakes node by node. The functions here for
those two prove that they do."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from tree import build_tree, depth, n_leaves, predict, prune

BUILD, PREDICT, DEPTH, LEAVES, IMPORTANCES, PRUNE = (
    f"tree.{name}"
    for name in ("build_tree", "predict", "depth", "n_leaves", "feature_importances", "prune")
)
Form = Callable[..., Any]


def inner_nodes(node: Any) -> Iterator[Any]:
    if "left" in node:
        yield node
        yield from inner_nodes(node["left"])
        yield from inner_nodes(node["right"])


def as_leaf(node: Any) -> Any:
    return {key: node[key] for key in ("value", "n_samples", "sse")}


def removed(node: Any) -> float:
    return node["sse"] - node["left"]["sse"] - node["right"]["sse"]


def mirrored(tree: Any) -> Any:
    for node in list(inner_nodes(tree)):
        node["left"], node["right"] = node["right"], node["left"]
    return tree


@mistake(
    BUILD,
    "depth-off-by-one",
    "Your tree is one level off. At which depth is the root?",
    misread=[
        lambda d, s, n: (d and d - 1, s, n),
        lambda d, s, n: (None if d is None else d + 1, s, n),
    ],
)
@mistake(
    BUILD,
    "stopping-rule",
    "A limit is ignored or misread. Is each tested as the docstring words it?",
    misread=[
        lambda d, s, n: (None, s, n),
        lambda d, s, n: (d or None, s, n),
        lambda d, s, n: (d, s + 1, n),
        lambda d, s, n: (d, 2, n),
        lambda d, s, n: (d, s, 1),
        lambda d, s, n: (d, n, s),
    ],
)
def misread_limits(X: Array, y: Array, d: int = 6, s: int = 6, n: int = 3, *, misread: Form) -> Any:
    return build_tree(X, y, *misread(d, s, n))


@mistake(BUILD, "boundary-side", "The children are exchanged. Which rows go left?")
def children_exchanged(*args: Any) -> Any:
    return mirrored(build_tree(*args))


@mistake(BUILD, "leaf-not-mean", "A child holds its parent's value. Which rows are averaged?")
def parents_mean(*args: Any) -> Any:
    tree = build_tree(*args)
    for node in inner_nodes(tree):
        node["left"]["value"] = node["right"]["value"] = node["value"]
    return tree


@mistake(PREDICT, "boundary-side", "Rows take the wrong branch at every node. Which go left?")
def sides_exchanged(tree: Any, X: Array) -> Array:
    return predict(mirrored(tree), X)


@mistake(PREDICT, "boundary-side", "A row on the threshold goes right. Is the test < or <=?")
def equal_goes_right(tree: Any, X: Array) -> Array:
    return predict(tree, np.nextafter(X, np.inf))


@mistake(
    PREDICT,
    "leaf-not-mean",
    "You answer with the value of a node above the leaf. When does your walk stop?",
    stop=[
        lambda node, level: level == 1,
        lambda node, level: "left" not in node["left"] or "left" not in node["right"],
    ],
)
@mistake(
    PREDICT,
    "leaf-keys",
    "You stop at a split on feature 0. Does an `if` take 0 for a missing key?",
    stop=[lambda node, level: node["feature"] == 0],
)
def stops_early(tree: Any, X: Array, stop: Form) -> Array:
    def cut(node: Any, level: int) -> Any:
        if "left" not in node or stop(node, level):
            return as_leaf(node)
        return node | {side: cut(node[side], level + 1) for side in ("left", "right")}

    return predict(cut(tree, 0), X)


@mistake(
    PREDICT, "missing-return", "None turns into NaN in an array. Is each call's result returned?"
)
def lost_in_recursion(tree: Any, X: Array) -> Array:
    return np.full(len(X), np.nan if "left" in tree else tree["value"])


@mistake(DEPTH, "depth-off-by-one", "You are always one off. How deep is a lone leaf?", by=[1, -1])
def depth_off_by_one(tree: Any, by: int) -> int:
    return depth(tree) + by


@mistake(
    DEPTH,
    "wrong-formula",
    "This is not the longest path. How do you combine the depths of the two children?",
    combine=[min, lambda a, b: a + b],
)
@mistake(
    DEPTH,
    "missed-branch",
    "You only ever go down one side. Are both children visited?",
    combine=[lambda a, b: a, lambda a, b: b],
)
def other_path(tree: Any, combine: Form) -> int:
    if "left" not in tree:
        return 0
    return 1 + combine(other_path(tree["left"], combine), other_path(tree["right"], combine))


@mistake(
    LEAVES,
    "wrong-formula",
    "You count something other than leaves. What does a leaf add, and what does an inner node?",
    count=[
        lambda tree: 2 * n_leaves(tree) - 1,
        lambda tree: n_leaves(tree) - 1,
        lambda tree: 2 ** depth(tree),
    ],
)
def other_count(tree: Any, count: Form) -> int:
    return count(tree)


@mistake(
    IMPORTANCES,
    "importance-miscounted",
    "A split does not count for the error that it removes. What is its node's sse, less both "
    "children's?",
    worth=[
        lambda node: 1,
        lambda node: node["sse"],
        lambda node: removed(node) / node["n_samples"],
    ],
)
@mistake(
    IMPORTANCES,
    "importance-miscounted",
    "Only one split counts for each feature. Do you add to its total, or overwrite it?",
    keep=[0],
)
@mistake(
    IMPORTANCES,
    "importance-miscounted",
    "Your importances do not sum to 1. What do you divide the totals by?",
    scale=[lambda totals: 1, np.max],
)
def miscounted(
    tree: Any, n_features: int, worth: Form = removed, keep: int = 1, scale: Form = np.sum
) -> Array:
    totals = np.zeros(n_features)
    for node in inner_nodes(tree):
        totals[node["feature"]] = keep * totals[node["feature"]] + worth(node)
    return totals / (scale(totals) or 1)


@mistake(PRUNE, "pruning-rule", "You judge a split alone, from the top. What lies below it?")
def top_down(tree: Any, alpha: float) -> Any:
    if "left" not in tree or removed(tree) <= alpha:
        return as_leaf(tree)
    return tree | {side: top_down(tree[side], alpha) for side in ("left", "right")}


@mistake(
    PRUNE,
    "pruning-rule",
    "The penalty is off, or a tie keeps the split. What does each leaf cost?",
    penalty=[lambda a: 2 * a, lambda a: a / 2, lambda a: a - 1e-9],
)
def other_penalty(tree: Any, alpha: float, penalty: Form) -> Any:
    return prune(tree, penalty(alpha))
