"""Questions that read a tree. The trees are ours, so they do not depend on build_tree."""

from autograder.checking import Example, Hint, Question, Trial, floats
from autograder.checking.compare import agree
from autograder.checking.failure import Separate
from autograder.checking.values import as_numbers

from .nodes import BUSHY, LEANS_LEFT, LEANS_RIGHT, NO_GAIN, STUMP, Node, fork, leaf

ON_THRESHOLD = Hint(
    "boundary-side", "Here a row lies exactly on a threshold. Which way does equality go?"
)
LONE_LEAF = Hint(None, "Here the whole tree is one leaf. Does your code look before it descends?")
MISCOUNTED = Hint(
    "importance-miscounted",
    "Does every split add what it removes to its feature's total, and are the totals divided by "
    "their sum once, at the end?",
)
BACKWARDS = Hint("wrong-sign", "Your decreases come out negative. Which SSE is the larger one?")
NOTHING_REMOVED = Hint(
    "zero-variance", "This tree removes no error, so the total is 0. Do you divide by it?"
)


def shares(trial: Trial) -> None:
    numbers = as_numbers(trial.actual)
    is_vector = numbers is not None and numbers.ndim > 0 and numbers.squeeze().ndim <= 1
    removes_error = trial.expected.any()
    # Zeros are a placeholder, unless they come of taking every decrease for an increase.
    if removes_error and agree(trial.actual, 0 * trial.expected, trial.tolerance):
        upside_down = trial.probe(_negated(trial.args[0]), trial.args[1])
        if agree(upside_down, trial.expected, trial.tolerance):
            raise Separate("Your importances are all 0.", BACKWARDS)
    hint = MISCOUNTED if removes_error and is_vector else None
    trial.compare(trial.actual, trial.expected, hint=hint)


def _negated(node: Node) -> Node:
    children = {side: _negated(node[side]) for side in ("left", "right") if side in node}
    return node | children | {"sse": -node["sse"]}


ROWS = floats([[6, 7, 3], [1, 0, 0.5], [-2, 1, 4], [2, 4, 0], [4.5, 8, 0]])
TREES = [STUMP, LEANS_RIGHT, LEANS_LEFT, BUSHY, fork(0, 9, LEANS_RIGHT, STUMP)]
SHAPES = [*(Example(tree) for tree in TREES), Example(leaf(2), edge=LONE_LEAF)]

QUESTIONS = [
    Question(
        "tree.predict",
        "Predicting",
        [
            Example(STUMP, floats([[5], [1], [4]])),
            *(Example(tree, ROWS) for tree in TREES[1:4]),
            Example(STUMP, floats([[3], [4]]), edge=ON_THRESHOLD),
            Example(BUSHY, floats([[0, 2, 0], [3, 7, 2]]), edge=ON_THRESHOLD),
            Example(leaf(2.5), floats([[1], [7]]), edge=LONE_LEAF),
            Example(BUSHY, ROWS[:1], edge=Hint(None, "With one row, most nodes get none.")),
        ],
    ),
    Question("tree.depth", "Depth and leaves", SHAPES),
    Question("tree.n_leaves", "Depth and leaves", SHAPES),
    Question(
        "tree.feature_importances",
        "Feature importances",
        [
            Example(LEANS_RIGHT, 2),
            Example(LEANS_LEFT, 3),
            Example(BUSHY, 3),
            Example(STUMP, 3),
            Example(leaf(2), 2, edge=NOTHING_REMOVED),
            Example(NO_GAIN, 2, edge=NOTHING_REMOVED),
        ],
        [shares],
    ),
]
