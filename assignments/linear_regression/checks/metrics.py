from autograder.checking import Example, Hint, Question, floats

TOPIC = "Measuring a model"
PAIRS = [
    Example(floats([1, 9]), floats([2, 2])),
    Example(floats([1, 2, 6]), floats([2, 0.5, 4])),
    Example(floats([3, -1, 4, 8]), floats([2.5, 1, 5, 11])),
    Example(floats([2, 4.5, 7, 1, 3]), floats([1, 5, 6.25, 3, 2])),
]
CONSTANT = Hint(
    "zero-variance",
    "Here all of y_true is one value, so there is no variation to divide by. What does the "
    "docstring ask for then, with a perfect prediction and with any other?",
)
NEARLY_CONSTANT = Hint(
    None,
    "Here y_true varies very little, but it is not constant. Do you test whether its values are "
    "equal, or only whether they are close?",
)

QUESTIONS = [
    *(Question(f"metrics.{name}", TOPIC, PAIRS) for name in ("mse", "rmse", "mae")),
    Question(
        "metrics.r2",
        TOPIC,
        [
            *PAIRS,
            *(
                Example(floats([2, 2, 2]), floats(y_pred), edge=CONSTANT)
                for y_pred in ([2, 2, 2], [1, 2, 3], [2, 2, 2.5], [4, 4, 4])
            ),
            Example(floats([16, 16 + 2**-13]), floats([16, 16]), edge=NEARLY_CONSTANT),
        ],
    ),
]
