"""Growing, reading and pruning a regression tree.

A tree is a nested dict: see Node. You may add keys of your own, but every function must accept a
tree without them. No function may change its arguments, and that includes a tree.
"""

from typing import TypedDict

import numpy as np

from split_search import best_split, sse


class Leaf(TypedDict):
    """Every node has these keys."""

    value: float  # the mean of the training targets that reach it
    n_samples: int  # how many they are
    sse: float  # their squared error about that mean


class Node(Leaf, total=False):
    """An inner node has all four of these keys too. A leaf has none of them."""

    feature: int
    threshold: float  # rows with x[feature] <= threshold go left
    left: "Node"
    right: "Node"


def build_tree(
    X: np.ndarray,
    y: np.ndarray,
    max_depth: int | None = 6,
    min_samples_split: int = 6,
    min_samples_leaf: int = 3,
) -> Node:
    """Return the root of a tree in which every inner node makes the best split of its rows.

    A node is a leaf exactly when one of these holds:
        it is at depth max_depth (the root is at 0, and None is no limit);
        it has fewer than min_samples_split rows;
        all its targets are equal;
        no split leaves min_samples_leaf rows on each side.
    A split that gains nothing is still made. Where splits tie, any is right.

    X: (m, n).  y: (m,).

    >>> tree = build_tree(np.array([[1.0], [2.0], [4.0]]), np.array([1.0, 3.0, 8.0]), 1, 2, 1)
    >>> float(tree["value"]), int(tree["n_samples"]), float(tree["sse"]), float(tree["threshold"])
    (4.0, 3, 26.0, 3.0)
    >>> float(tree["left"]["value"]), "feature" in tree["left"]
    (2.0, False)
    """
    ### BEGIN SOLUTION
    node: Node = {"value": float(y.mean()), "n_samples": len(y), "sse": sse(y)}
    if max_depth == 0 or len(y) < min_samples_split or np.ptp(y) == 0:
        return node
    split = best_split(X, y, min_samples_leaf)
    if split is None:
        return node
    node["feature"], node["threshold"], _ = split
    goes_left = X[:, node["feature"]] <= node["threshold"]
    limits = None if max_depth is None else max_depth - 1, min_samples_split, min_samples_leaf
    node["left"] = build_tree(X[goes_left], y[goes_left], *limits)
    node["right"] = build_tree(X[~goes_left], y[~goes_left], *limits)
    return node
    ### END SOLUTION


def predict(tree: Node, X: np.ndarray) -> np.ndarray:
    """Return, for each row, the value of the leaf that it reaches.

    X: (m, n).  Returns: (m,).

    >>> tree = {"value": 4.0, "n_samples": 3, "sse": 26.0, "feature": 0, "threshold": 3.0}
    >>> tree["left"] = {"value": 2.0, "n_samples": 2, "sse": 2.0}
    >>> tree["right"] = {"value": 8.0, "n_samples": 1, "sse": 0.0}
    >>> predict(tree, np.array([[5.0], [3.0]])).tolist()
    [8.0, 2.0]
    """
    ### BEGIN SOLUTION
    predictions = np.full(len(X), tree["value"], dtype=float)
    if "feature" in tree:
        goes_left = X[:, tree["feature"]] <= tree["threshold"]
        predictions[goes_left] = predict(tree["left"], X[goes_left])
        predictions[~goes_left] = predict(tree["right"], X[~goes_left])
    return predictions
    ### END SOLUTION


def depth(tree: Node) -> int:
    """Return the number of splits on the longest path from the root to a leaf.

    >>> depth({"value": 2.0, "n_samples": 2, "sse": 2.0})
    0
    """
    ### BEGIN SOLUTION
    if "feature" not in tree:
        return 0
    return 1 + max(depth(tree["left"]), depth(tree["right"]))
    ### END SOLUTION


def n_leaves(tree: Node) -> int:
    """Return the number of leaves.

    >>> n_leaves({"value": 2.0, "n_samples": 2, "sse": 2.0})
    1
    """
    ### BEGIN SOLUTION
    if "feature" not in tree:
        return 1
    return n_leaves(tree["left"]) + n_leaves(tree["right"])
    ### END SOLUTION


def feature_importances(tree: Node, n_features: int) -> np.ndarray:
    """Return each feature's share of all the squared error that the splits remove.

        a split removes: its node's sse - the left child's sse - the right child's sse

    Returns: (n_features,), summing to 1; all zeros if the tree removes no error.

    >>> tree = {"value": 4.0, "n_samples": 3, "sse": 26.0, "feature": 1, "threshold": 3.0}
    >>> tree["left"] = {"value": 2.0, "n_samples": 2, "sse": 2.0}
    >>> tree["right"] = {"value": 8.0, "n_samples": 1, "sse": 0.0}
    >>> feature_importances(tree, 3).tolist()
    [0.0, 1.0, 0.0]
    """
    ### BEGIN SOLUTION
    removed = np.zeros(n_features)
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if "feature" in node:
            removed[node["feature"]] += node["sse"] - node["left"]["sse"] - node["right"]["sse"]
            waiting += [node["left"], node["right"]]
    return removed / removed.sum() if removed.any() else removed
    ### END SOLUTION


def prune(tree: Node, alpha: float) -> Node:
    """Return the smallest subtree, with the same root, that minimises

        (sum of its leaves' sse) + alpha * (number of its leaves)

    A node that is cut back keeps its value, n_samples and sse, and loses the other four keys.
    alpha >= 0. The result may share unchanged nodes with tree, which must stay as it was.

    >>> tree = {"value": 4.0, "n_samples": 3, "sse": 26.0, "feature": 0, "threshold": 3.0}
    >>> tree["left"] = {"value": 2.0, "n_samples": 2, "sse": 2.0}
    >>> tree["right"] = {"value": 8.0, "n_samples": 1, "sse": 0.0}
    >>> "left" in prune(tree, 23.0), "left" in prune(tree, 24.0)
    (True, False)
    """
    ### BEGIN SOLUTION
    return _cheapest_subtree(tree, alpha)[0]
    ### END SOLUTION


### BEGIN SOLUTION
def _cheapest_subtree(node: Node, alpha: float) -> tuple[Node, float]:
    """The pruned node and its leaves' SSE. Children go first: a weak split can hide strong ones."""
    if "feature" in node:
        left, left_sse = _cheapest_subtree(node["left"], alpha)
        right, right_sse = _cheapest_subtree(node["right"], alpha)
        kept: Node = {**node, "left": left, "right": right}
        if left_sse + right_sse + alpha * n_leaves(kept) < node["sse"] + alpha:
            return kept, left_sse + right_sse
    return {"value": node["value"], "n_samples": node["n_samples"], "sse": node["sse"]}, node["sse"]


### END SOLUTION
