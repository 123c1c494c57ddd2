import math

from autograder.checking import Example, Hint, Question, Trial, floats
from autograder.checking.failure import Mismatch
from autograder.checking.values import as_numbers

COLLINEAR = Hint(
    "singular-matrix",
    "Here one column is a combination of the others, so X^T X has no inverse. Which functions of "
    "np.linalg still find a best fit?",
    "Collinearity and ridge",
)


def lowest_error(trial: Trial) -> None:
    """Judge theta by the error that it reaches, since many can be equally good."""
    X, y, *lam = trial.args
    theta = as_numbers(trial.actual)
    if theta is None or theta.size != X.shape[1]:
        trial.compare(trial.actual, trial.expected, "theta")  # fails, and says how
    theta = trial.numbers(trial.actual, (X.shape[1],), "theta")
    reached, lowest = (
        math.hypot(*(X.dot(weights) - y), *(math.sqrt(sum(lam)) * weights[1:]))
        for weights in (theta, trial.expected)
    )
    allowed = lowest * math.sqrt(1 + trial.tolerance.relative) + trial.tolerance.absolute
    if not reached <= allowed:
        seen = f"Your theta leaves a squared error of {reached * reached:.6g}"
        seen += f"{' with the penalty' if lam else ''}, and {lowest * lowest:.6g} is possible."
        raise Mismatch(seen, None, "theta", trial.expected, theta)


TABLES = [
    (floats([[1, 0], [1, 1], [1, 2]]), floats([1, 2, 4.5])),
    (floats([[1, 1], [1, 2], [1, 4], [1, 5]]), floats([7, 4, 3.5, 1])),
    (floats([[1, 1, 2], [1, 2, -1], [1, 3, 3], [1, -2, 1], [1, 4, 2]]), floats([3, 1, 8, 2, 6.5])),
]

QUESTIONS = [
    Question(
        "normal_eq.normal_equation",
        "The normal equation",
        [
            *(Example(*table) for table in TABLES),
            *(
                Example(floats(X), floats([1, 3, 2, 6]), edge=COLLINEAR)
                for X in (
                    [[1, 0, 0], [1, 1, 1], [1, 2, 2], [1, 3, 3]],
                    [[1, 2, 0], [1, 2, 1], [1, 2, 2], [1, 2, 5]],
                    [[1, 0, 1], [1, 0, 3], [1, 0, 2], [1, 0, 5]],
                    [[1, 1, 3], [1, 2, 6], [1, 3, 9], [1, 5, 15]],
                    [[1, 1, 6], [1, 2, 11], [1, 3, 16], [1, 4, 21]],
                )
            ),
        ],
        [lowest_error],
    ),
    Question(
        "normal_eq.ridge",
        "Collinearity and ridge",
        [Example(*table, lam) for table, lam in zip(TABLES, (5.0, 2.5, 0.75), strict=True)],
        [lowest_error],
    ),
]
