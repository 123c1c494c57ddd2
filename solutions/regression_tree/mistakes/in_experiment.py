from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from tree import build_tree, predict

QUESTION = "experiment.run_experiment"
Form = Callable[..., Any]


@mistake(
    QUESTION,
    "data-leakage",
    "Your trees have learnt from rows that are meant to judge them. Are they built on the "
    "training rows alone?",
    fit_on=["train val", "train val test"],
)
@mistake(
    QUESTION,
    "data-leakage",
    "You choose the depth by the test rows, so the test score flatters the tree. Which rows are "
    "there for choosing?",
    choose_on=["test"],
)
@mistake(
    QUESTION,
    "scored-on-training-data",
    "You choose the depth by training error, which always favours the deepest tree. Which rows "
    "can tell learning from memorising?",
    choose_on=["train"],
)
@mistake(
    QUESTION,
    "wrong-criterion",
    "You choose the depth with the highest error. Is lower better, or higher?",
    pick=[max],
)
@mistake(
    QUESTION,
    "missed-candidates",
    "y_pred comes from the last tree that you built. Do you keep the best one?",
    last_tree=[True],
)
@mistake(
    QUESTION,
    "depth-off-by-one",
    "Each tree is one level off. Is the entry of depths passed to build_tree as it is?",
    limits=[lambda d: [None if d is None else d + 1], lambda d: [d and d - 1]],
)
@mistake(
    QUESTION,
    "stopping-rule",
    "The trees have other limits than those asked for. Is the depth passed, as max_depth, and "
    "nothing else?",
    limits=[lambda d: [], lambda d: [d, 2, 1], lambda d: [6, d or 0], lambda d: [d or None]],
)
@mistake(
    QUESTION,
    "wrong-formula",
    "Your errors are not RMSEs. Do you square, then average, then take the root?",
    error=[lambda misses: np.mean(misses**2), lambda misses: np.mean(np.abs(misses))],
)
def one_choice_wrong(
    X: Array,
    y: Array,
    train: Array,
    val: Array,
    test: Array,
    depths: list[int | None],
    *,
    fit_on: str = "train",
    choose_on: str = "val",
    pick: Form = min,
    last_tree: bool = False,
    limits: Form = lambda depth: [depth],
    error: Form = lambda misses: np.sqrt(np.mean(misses**2)),
) -> dict[str, Any]:
    parts = {"train": train, "val": val, "test": test}
    fitted = np.concatenate([parts[name] for name in fit_on.split()])
    predictions = [predict(build_tree(X[fitted], y[fitted], *limits(d)), X) for d in depths]
    errors = {name: [error((p - y)[rows]) for p in predictions] for name, rows in parts.items()}
    sizes = [np.inf if depth is None else depth for depth in depths]
    best = pick(range(len(depths)), key=lambda i: (errors[choose_on][i], sizes[i]))
    used = -1 if last_tree else best
    return {
        "train_rmse": errors["train"],
        "val_rmse": errors["val"],
        "best_depth": depths[best],
        "y_pred": predictions[used][test],
        "test_rmse": errors["test"][used],
    }
