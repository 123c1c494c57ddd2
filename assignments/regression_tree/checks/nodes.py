"""Writing down trees, and reading a student's."""

from typing import Any

from autograder.checking import Failure, Hint, Trial
from autograder.checking.failure import Blemish

Node = dict[str, Any]
SPLIT_KEYS = ("feature", "threshold", "left", "right")

NOT_THE_MEAN = Hint(
    "leaf-not-mean",
    "The constant with the least squared error is the mean of the targets that reach the node. "
    "Which rows, and which average, does your value come from?",
    "The squared error of a node",
)
LEAF_KEYS = Hint(
    "leaf-keys",
    "Other code tells a leaf by the absence of feature, threshold, left and right. Are all four "
    "left out, rather than set to None?",
    "Growing the tree",
)


def leaf(value: float, n_samples: int = 2, sse: float = 1.0) -> Node:
    return {"value": float(value), "n_samples": n_samples, "sse": float(sse)}


def fork(feature: int, threshold: float, left: Node, right: Node) -> Node:
    """An inner node, with the statistics that its children imply."""
    a, b, gap = left["n_samples"], right["n_samples"], right["value"] - left["value"]
    sse = left["sse"] + right["sse"] + gap * gap * a * b / (a + b)
    split = {"feature": feature, "threshold": float(threshold), "left": left, "right": right}
    return leaf(left["value"] + gap * b / (a + b), a + b, sse) | split


def is_inner(trial: Trial, node: Any, path: str) -> bool:
    trial.entry(node, "value", path)
    inner = node.get("left") is not None or node.get("right") is not None
    present = [key for key in SPLIT_KEYS if key in node]
    if inner and len(present) < len(SPLIT_KEYS):
        raise Failure(f"{path} is an inner node, and needs all of the keys {SPLIT_KEYS}.")
    if present and not inner:
        trial.blemishes.append(Blemish(f"{path} is a leaf, but has keys {present}.", LEAF_KEYS))
    return inner


STUMP = fork(0, 3, leaf(2.5), leaf(8))
LEANS_RIGHT = fork(1, 0.5, leaf(1.5), fork(0, 4, leaf(5.25), leaf(9)))
LEANS_LEFT = fork(0, 5, fork(2, 2, fork(0, 1.5, leaf(-1), leaf(2.5)), leaf(6, 4)), leaf(12.75))
BUSHY = fork(
    1,
    2,
    fork(0, 0, leaf(0), leaf(3.5, 6, 4)),
    fork(1, 6, leaf(7.25), fork(2, 1, leaf(10), fork(0, 3, leaf(13), leaf(15.5)))),
)
NO_GAIN = fork(1, 2, leaf(4), leaf(4))
