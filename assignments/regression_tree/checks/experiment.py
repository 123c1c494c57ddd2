"""The tables hold no ties, so there is one right report. Probes run only to explain a wrong one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checking import Example, Failure, Hint, Moved, Question, Trial, floats
from autograder.checking.compare import agree
from autograder.checking.values import digest

TEST_LEAK = Hint(
    "data-leakage",
    "The test rows are for the final score alone. If they help to grow the tree or to choose its "
    "depth, that score flatters it. Which rows do you build on, and which do you choose by?",
    "Leakage",
)
VALIDATION_LEAK = Hint(
    "data-leakage",
    "The validation rows judge the trees, so no tree may learn from them, and the chosen one is "
    "not refitted. Is every tree built on the training rows alone?",
    "Leakage",
)
TRAINING_ERROR = Hint(
    "scored-on-training-data",
    "Training error only falls as a tree deepens, so it cannot tell learning from memorising. "
    "Which rows should this come from?",
    "Leakage",
)
TIED_DEPTHS = Hint(
    "missed-candidates",
    "Here several depths give the same tree. Do you take the smallest, wherever it stands in the "
    "list, with None as the deepest?",
)
NOT_THE_LOWEST = Hint(
    "missed-candidates",
    "Your validation errors are right, but this depth does not have the lowest. Does the error "
    "decide first, and the depth only on a tie?",
)
ANOTHER_TREE = Hint(
    "missed-candidates", "These come from the first or last tree. Do you keep the best one?"
)
NONE_AND_ZERO = Hint(None, "Here depths holds 0 or None. Does your code tell them apart?")


def curves(trial: Trial) -> None:
    _require(trial, "train_rmse")
    _require(trial, "val_rmse")


def choice(trial: Trial) -> None:
    _require(trial, "best_depth")


def predictions(trial: Trial) -> None:
    _require(trial, "y_pred")
    _require(trial, "test_rmse")


def _require(trial: Trial, key: str) -> None:
    value, hint = trial.entry(trial.actual, key), None
    if not _is_right(trial, key):
        _probe_for_leaks(trial)
        hint = _by_training_error(trial, key, value)
        # A depth is an entry of the list, or else some other slip, such as its position.
        listed = any(agree(value, depth, trial.tolerance) for depth in trial.args[5])
        if key == "best_depth" and listed and _is_right(trial, "val_rmse"):
            hint = hint or (None if _is_right(trial, "y_pred") else NOT_THE_LOWEST)
        if key == "y_pred" and _is_right(trial, "best_depth") and _from_another_tree(trial, value):
            hint = ANOTHER_TREE
    trial.compare(value, trial.expected[key], key, hint)


def _from_another_tree(trial: Trial, y_pred: Any) -> bool:
    """Whether it is what the student's code predicts for the first or last depth alone."""
    *table, depths = trial.args
    others = [depth for depth in (depths[0], depths[-1]) if depth != trial.expected["best_depth"]]
    alone = trial.entry(trial.probe(*table, [trial.expected["best_depth"]]), "y_pred")
    return agree(alone, trial.expected["y_pred"], trial.tolerance) and any(
        agree(y_pred, trial.entry(trial.probe(*table, [depth]), "y_pred"), trial.tolerance)
        for depth in others
    )


def _is_right(trial: Trial, key: str) -> bool:
    return agree(trial.actual.get(key), trial.expected[key], trial.tolerance)


def _by_training_error(trial: Trial, key: str, value: Any) -> Hint | None:
    errors, depths = trial.expected["train_rmse"], trial.args[5]
    best = depths.index(trial.expected["best_depth"])
    lowest = [depth for depth, error in zip(depths, errors, strict=True) if error == min(errors)]
    # Mean squared errors pool in proportion to their numbers of rows.
    parts = errors[best], trial.expected["val_rmse"][best], trial.expected["test_rmse"]
    on_all_rows = np.sqrt(np.average(np.square(parts), weights=[len(i) for i in trial.args[2:5]]))
    suspects = {
        "val_rmse": [errors],
        "test_rmse": [errors[best], on_all_rows],
        "best_depth": [] if depths[best] in lowest else lowest,
    }
    matches = any(agree(value, suspect, trial.tolerance) for suspect in suspects.get(key, []))
    return TRAINING_ERROR if matches else None


def _probe_for_leaks(trial: Trial) -> None:
    X, y, train_idx, val_idx, test_idx, depths = trial.args
    before = trial.actual
    mean = y[train_idx].mean()
    all_but_score = ["train_rmse", "val_rmse", "best_depth", "y_pred"]
    # Targets at the training mean favour the shallowest tree; a nudge favours none.
    for name, rows, targets, keys, hint in (
        ("test", test_idx, mean, all_but_score, TEST_LEAK),
        ("test", test_idx, 2 * y[test_idx] - mean, all_but_score, TEST_LEAK),
        ("validation", val_idx, y[val_idx] + 0.01, ["train_rmse", "y_pred"], VALIDATION_LEAK),
    ):
        changed = y.copy()
        changed[rows] = targets
        after = trial.probe(X, changed, train_idx, val_idx, test_idx, depths)
        for key in keys:
            old, new = trial.entry(before, key), trial.entry(after, key)
            if digest(old) != digest(new) and digest(trial.entry(trial.repeat(), key)) == digest(
                old
            ):
                seen = f"When only the {name} rows' targets change, your {key} moves."
                raise Moved(f"{seen} It should not.", hint, expected=old, actual=new)


# One feature, so that the steps can be drawn by hand: 18 training, 4 validation and 4 test rows.
X = floats([*range(2, 38, 2), 4.5, 12.5, 24.5, 33.5, 8.5, 16.5, 28.5, 35.5]).reshape(-1, 1)
Y = floats(
    [10, 12, 11, 17, 19, 18, 30, 33, 31, 52, 50, 55, 61, 60, 63, 72, 70, 75]
    + [16, 13, 60, 62]
    + [18, 31, 62, 73]
)
ROWS = (
    np.array([*range(1, 18, 2), *range(0, 18, 2)]),
    np.arange(21, 17, -1),
    np.array([24, 22, 25, 23]),
)
SWAPPED = ROWS[0], ROWS[2], ROWS[1]

QUESTIONS = [
    Question(
        "experiment.run_experiment",
        "The whole experiment",
        [
            Example(X, Y, *ROWS, [3, 1, 2]),
            Example(X, Y, *SWAPPED, [2, 3, 1]),
            Example(X, Y, *ROWS, [0, 2, None], edge=NONE_AND_ZERO),
            Example(X, Y, *SWAPPED, [1, None, 0], edge=NONE_AND_ZERO),
            Example(X, np.where(np.arange(26) < 18, Y, 40.0), *ROWS, [2, 0, 1], edge=NONE_AND_ZERO),
            Example(X, Y, *SWAPPED, [9, 1, 5, 7], edge=TIED_DEPTHS),
            Example(X, Y, *SWAPPED, [None, 6, 1], edge=TIED_DEPTHS),
        ],
        [curves, choice, predictions],
    )
]
