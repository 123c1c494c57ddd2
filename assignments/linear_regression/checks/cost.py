from autograder.checking import Example, Hint, Question, floats

# X, y and theta. The sizes all differ, so that a wrong divisor shows which one it is.
PROBLEMS = [
    (floats([[1, 2], [1, 3]]), floats([1, 2]), floats([0, 1])),
    (floats([[1, 1], [1, 2], [1, 4]]), floats([2, 1, 6]), floats([0.5, 1])),
    (
        floats([[1, 1, 0.5], [1, 2, -1], [1, 0, 3], [1, -2, 1]]),
        floats([3, -1.5, 4, 2]),
        floats([-0.25, 0.5, 2]),
    ),
    (
        floats([[1, 2, 1, 0], [1, -1, 3, 2], [1, 0.5, 0, 1], [1, 3, -2, 1], [1, 1, 1, -3]]),
        floats([4, 1, -2.5, 7, 3]),
        floats([1.5, -1, 0.25, 2]),
    ),
]
ONE_ROW = Hint(None, "Your function works on larger tables. What is different with a single row?")
SINGLE = floats([[1, 2, 3]]), floats([4.5]), floats([1, 0.5, 2])
HAS_ONES = Hint(
    "intercept-mishandled", "A feature can happen to be 1 in every row. Is the column always added?"
)
_EXAMPLES = [*(Example(*problem) for problem in PROBLEMS), Example(*SINGLE, edge=ONE_ROW)]

QUESTIONS = [
    Question(
        "cost.add_intercept",
        "Houses as vectors",
        [
            Example(floats([[2], [3.5]])),
            Example(floats([[2, 0.5], [4, -1], [6, 7]])),
            Example(floats([[2.5, 3, 4], [5, 6, -7.25]])),
            Example(floats([[2, 3]]), edge=ONE_ROW),
            Example(floats([[1, 5], [1, 6]]), edge=HAS_ONES),
        ],
    ),
    Question(
        "cost.predict",
        "Houses as vectors",
        [
            Example(floats([[1, 2], [1, 3]]), floats([0.5, 2])),
            *(Example(X, theta) for X, _, theta in PROBLEMS[1:]),
            Example(SINGLE[0], SINGLE[2], edge=ONE_ROW),
        ],
    ),
    Question("cost.mse_cost", "The cost", _EXAMPLES),
    Question("cost.gradient", "The gradient", _EXAMPLES),
]
