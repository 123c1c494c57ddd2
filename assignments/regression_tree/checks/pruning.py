from collections import deque

from autograder.checking import Example, Failure, Hint, Question, Trial

from .nodes import (
    BUSHY,
    LEANS_LEFT,
    LEANS_RIGHT,
    NO_GAIN,
    NOT_THE_MEAN,
    STUMP,
    fork,
    is_inner,
    leaf,
)

RULE = Hint(
    "pruning-rule",
    "A node becomes a leaf when that costs no more than keeping its pruned children, with alpha "
    "paid once for each leaf. Do you prune the children first, and then compare with everything "
    "that is left below?",
)
TIE = Hint("pruning-rule", "Here both choices cost the same. Which of them is the smaller tree?")


def same_subtree(trial: Trial) -> None:
    waiting = deque([("tree", trial.actual, trial.expected)])
    while waiting:
        path, node, right = waiting.popleft()
        inner = is_inner(trial, node, path)
        if inner != ("left" in right):
            verdict = "kept, but should become a leaf" if inner else "a leaf, but should be kept"
            raise Failure(f"With alpha = {trial.args[1]:g}, {path} is {verdict}.", RULE)
        for key, wanted in right.items():
            name = f"{path}[{key!r}]"
            if isinstance(wanted, dict):
                waiting.append((name, node[key], wanted))
            else:
                hint = NOT_THE_MEAN if key == "value" else None
                trial.compare(trial.entry(node, key, path), wanted, name, hint)


# The root's own split removes 2, and the two below it remove 64 each.
WEAK_ABOVE_STRONG = fork(0, 2, fork(1, 1, leaf(0), leaf(8)), fork(1, 1, leaf(9), leaf(1)))

QUESTIONS = [
    Question(
        "tree.prune",
        "Pruning",
        [
            Example(STUMP, 40.0),
            Example(STUMP, 20.0),
            Example(fork(0, 3, leaf(2, 1, 0), leaf(8, 3, 2)), 30.0),
            Example(LEANS_RIGHT, 20.0),
            Example(LEANS_RIGHT, 50.0),
            Example(WEAK_ABOVE_STRONG, 10.0),
            Example(WEAK_ABOVE_STRONG, 40.0),
            Example(WEAK_ABOVE_STRONG, 50.0),
            *(Example(tree, alpha) for tree in (LEANS_LEFT, BUSHY) for alpha in (8.0, 30.0, 80.0)),
            Example(fork(0, 3, leaf(2), leaf(6)), 16.0, edge=TIE),
            Example(NO_GAIN, 0.0, edge=TIE),
            Example(leaf(2), 1.0, edge=Hint(None, "Here the whole tree is one leaf.")),
        ],
        [same_subtree],
        many_answers=True,  # extra keys make trees differ that are equally right
    )
]
