from typing import Any

import numpy as np

from autograder.checking import Example, Failure, Hint, Moved, Question, Trial, floats, show

from .cost import ONE_ROW

OVERLAP = Hint(
    "data-leakage",
    "A model that has trained on a test row is being marked on an answer it has seen. Do both "
    "parts come from one shuffle, cut at one place?",
    "Leakage",
)
WRONG_WAY_ROUND = Hint(
    "swapped-arguments", "The sizes fit the other way round. Which part is test_fraction of m?"
)
NOT_RANDOM = Hint(
    "not-shuffled",
    "Tables are often sorted, so rows must be drawn at random, by a generator made from `seed` "
    "(0 is a seed too). Do you shuffle, use the shuffled order, and pass the seed on?",
)
NO_SPREAD = Hint(
    "zero-variance",
    "Here a column is constant, so its deviation is 0, and scaling would divide by it. What does "
    "the docstring ask for, for that column alone?",
)
TINY_SPREAD = Hint(
    None,
    "Here a column varies very little, but it is not constant. Do you test whether its values "
    "are equal, or only whether they are close?",
)
FEW_TEST_ROWS = Hint(None, "Here the test part can be empty. What does a slice up to -0 hold?")


def _split(trial: Trial, result: Any) -> tuple[list[int], list[int]]:
    parts = []
    for name, part in zip(
        ("train_idx", "test_idx"), trial.parts(result, "train_idx", "test_idx"), strict=True
    ):
        rows = trial.numbers(part, (-1,), name)
        if len(rows) and np.asarray(part).dtype.kind not in "iu":
            raise Failure(f"{name} should hold row numbers as integers, so that X[{name}] works.")
        parts.append(rows.astype(int).tolist())
    return parts[0], parts[1]


def each_row_once(trial: Trial) -> None:
    m = trial.args[0]
    train, test = _split(trial, trial.actual)
    if shared := sorted(set(train) & set(test)):
        raise Failure(f"Rows {show(shared)} are in both parts.", OVERLAP)
    if sorted(train + test) != list(range(m)):
        seen = f"Together the parts should hold each of the rows 0 to {m - 1} once."
        raise Failure(seen, expected=list(range(m)), actual=sorted(train + test))


def sizes(trial: Trial) -> None:
    m, fraction, _ = trial.args
    train, test = _split(trial, trial.actual)
    due = m * fraction
    if abs(len(test) - due) > 1 + 1e-9:
        swapped = abs(len(train) - due) <= 1 + 1e-9 and len(train) > 0
        seen = f"test_idx has {len(test)} rows, and should have {due:g}, give or take 1."
        raise Failure(seen, WRONG_WAY_ROUND if swapped else None)


def follows_seed(trial: Trial) -> None:
    m, fraction, seed = trial.args
    if m * fraction < 2:
        return  # too few splits exist to tell chance from none
    train, test = _split(trial, trial.actual)
    if not train or not test:
        raise Failure("One part is empty.")
    if (train, test) != (again := _split(trial, trial.repeat())):
        seen = "The same seed gave two different splits."
        raise Moved(seen, NOT_RANDOM, expected=(train, test), actual=again)
    others = [_split(trial, trial.probe(m, fraction, seed + step))[1] for step in (1, 2, 42)]
    # Among few rows, two seeds can agree by chance, and a random choice can look regular.
    many = m >= 40
    if len({frozenset(rows) for rows in (test, *others)}) < (4 if many else 2):
        raise Failure("Different seeds gave the same test rows.", NOT_RANDOM)
    gaps = np.diff(sorted(test))
    if many and len(test) > 10 and (len(set(gaps)) == 1 or np.sum(gaps > 1) <= 1):
        raise Failure("The test rows follow one another in a regular pattern.", NOT_RANDOM)


def means(trial: Trial) -> None:
    trial.compare(trial.parts(trial.actual, "mean", "std")[0], trial.expected[0], "mean")


def deviations(trial: Trial) -> None:
    trial.compare(trial.parts(trial.actual, "mean", "std")[1], trial.expected[1], "std")


TABLES = [
    floats([[1, 2], [5, 8], [3, 2]]),
    floats([[1.5, 20, -3], [2, 50, 0.25]]),
    floats([[0.5, 7], [0.25, -1], [1, 3], [0.75, 12]]),
    floats([[2, 1, 9], [4, -2, 3], [9, 0.5, 4]]),
]
STATISTICS = floats([3, 7, 0.5]), floats([2, 4, 0.25])

QUESTIONS = [
    Question(
        "preprocessing.split_indices",
        "Training and test rows",
        [
            Example(10, 0.2, 1),
            Example(12, 0.25, 7),
            Example(60, 0.35, 42),
            Example(47, 0.7, 5),
            Example(12, 0.25, 0, edge=NOT_RANDOM),
            Example(4, 0.1, 1, edge=FEW_TEST_ROWS),
        ],
        [each_row_once, sizes, follows_seed],
        many_answers=True,
    ),
    Question(
        "preprocessing.fit_scaler",
        "Scaling",
        [
            *(Example(X) for X in TABLES),
            Example(floats([[1, 7], [5, 7]]), edge=NO_SPREAD),
            Example(floats([[0, 1, 2, 5], [0, 4, 2, 0.5], [0, 1, 2, 1]]), edge=NO_SPREAD),
            Example(floats([[3, 4]]), edge=NO_SPREAD),
            Example(floats([[0, 1], [8e-9, 4]]), edge=TINY_SPREAD),
        ],
        [means, deviations],
    ),
    Question(
        "preprocessing.apply_scaler",
        "Scaling",
        [
            *(Example(X, *(values[: X.shape[1]] for values in STATISTICS)) for X in TABLES),
            Example(floats([[4, 9]]), floats([3, 7]), floats([2, 1]), edge=ONE_ROW),
        ],
    ),
    Question(
        "preprocessing.polynomial_features",
        "Polynomial features",
        [
            Example(floats([[2, 3], [0.5, -1]]), 2),
            Example(floats([[2], [-3], [1.5]]), 3),
            Example(floats([[2, 3], [-1.5, 4], [0.5, 5]]), 3),
            Example(floats([[2, -1.5, 3], [0.5, 4, -2]]), 4),
            Example(floats([[2, 3], [4, 5]]), 1, edge=Hint(None, "Degree 1 is X itself.")),
            Example(floats([[2, 3]]), 3, edge=ONE_ROW),
        ],
    ),
]
