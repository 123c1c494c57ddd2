"""Questions that read a tree. The trees are ours, so they do not depend on build_tree."""

from autograder.checking import Example, Hint, Question, Trial, floats
from autograder.checking.values import as_numbers

from .nodes import BUSHY, LEANS_LEFT, LEANS_RIGHT, NO_GAIN, STUMP, fork, leaf

ON_THRESHOLD = Hint(
    "boundary-side", "Here a row lies exactly on a threshold. Which way does equality go?"
)
LONE_LEAF = Hint(None, "Here the whole tree is one leaf. Does your code look before it descends?")
MISCOUNTED = Hint(
    "importance-miscounted",
    "Does every split add what it removes to its feature's total, and are the totals divided by "
    "their sum once, at the end?",
)
NOTHING_REMOVED = Hint(
    "zero-variance", "This tree removes no error, so the total is 0. Do you divide by it?"
)


def shares(trial: Trial) -> None:
    hint = MISCOUNTED if trial.expected.any() else None
    numbers = as_numbers(trial.actual)
    fits = numbers is not None and numbers.squeeze().ndim == 1
    trial.compare(trial.actual, trial.expected, hint=hint if fits else None)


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
