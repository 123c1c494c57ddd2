from typing import Any

import numpy as np

from autograder.checking import Example, Failure, Hint, Question, Trial, floats
from autograder.checking.compare import agree
from autograder.checking.values import Raises, as_numbers

from .cost import PROBLEMS

# Past this size, the step at which a number overflows depends on the order of the arithmetic.
OVERFLOWING = 1e100

WRONG_LENGTH = Hint(
    "history-misaligned",
    "There is one cost for each update (for mini-batches, each epoch), and none for the start. "
    "Does your loop stop early, run once too often or too seldom, or record in the wrong place?",
)
WRONG_COSTS = Hint(
    "history-misaligned",
    "Your final theta is right, so the updates are. Is each cost J on all rows, with the theta "
    "that the update has just produced?",
)
KEEP_GOING = Hint(
    None, "Here the descent diverges. Does yours go on to the end and let the cost overflow?"
)
CONVERGED = Hint(
    "history-misaligned", "Here the cost stops falling. Does your loop still make every update?"
)
SHORT_BATCH = Hint(
    "dropped-batch",
    "Your function works when batch_size divides m. What happens to the rows that are left over?",
)
SEED_ZERO = Hint("not-shuffled", "Your function works for other seeds. Does `if seed:` skip 0?")
PICKED_DIVERGED = Hint(
    "exploding-learning-rate",
    "A rate that is too large overshoots further at every step. NaN is neither above nor below "
    "any number, and np.argmin picks it; a finite cost above J(0) has diverged too. Do you rule "
    "both out before you choose?",
)
NOT_THE_BEST = Hint(
    "missed-candidates",
    "Is every candidate run, each from theta = 0, and compared by its last cost?",
)


def _overflowed(value: Any) -> Any:
    numbers = as_numbers(value)
    return value if numbers is None else np.where(np.abs(numbers) > OVERFLOWING, np.inf, numbers)


def final_theta(trial: Trial) -> None:
    theta, _ = trial.parts(trial.actual, "theta", "history")
    trial.compare(_overflowed(theta), _overflowed(trial.expected[0]), "theta")


def cost_history(trial: Trial) -> None:
    theta, history = trial.parts(trial.actual, "theta", "history")
    right_theta, right_history = trial.expected
    costs = as_numbers(history)
    if costs is not None and costs.squeeze().ndim <= 1 and costs.size != len(right_history):
        seen = f"The length of history is {costs.size}, and should be {len(right_history)}."
        raise Failure(seen, WRONG_LENGTH, expected=right_history, actual=costs)
    converging = np.isfinite(right_history).all()
    hint = WRONG_COSTS if converging and agree(theta, right_theta, trial.tolerance) else None
    trial.compare(_overflowed(history), _overflowed(right_history), "history", hint)


def best_rate(trial: Trial) -> None:
    candidates = trial.args[2]
    start, *ends = trial.reference("oracle.final_costs", *trial.args)
    if isinstance(trial.expected, Raises):
        seen = f"Every candidate ends above J(0) = {start:.6g}, so ValueError is due."
        raise Failure(seen, PICKED_DIVERGED)
    chosen = float(trial.numbers(trial.actual, (), "The result"))
    place = int(np.argmin(np.abs(np.array(candidates) - chosen)))
    if not abs(candidates[place] - chosen) <= 1e-9 * abs(candidates[place]):
        raise Failure("The result is none of the candidates. Is it an index, or a cost?")
    end, lowest = ends[place], np.nanmin(ends)
    if not end <= start:
        seen = f"You chose {chosen:g}, which takes the cost from {start:.6g} to {end:.6g}."
        raise Failure(seen, PICKED_DIVERGED)
    if not trial.tolerance.close(end, lowest):
        seen = f"You chose {chosen:g}, which ends at J = {end:.6g}; another ends at {lowest:.6g}."
        raise Failure(seen, NOT_THE_BEST)


PAIR = floats([[1, 0], [1, 2]]), floats([1, 3])
# Along the second column the cost is four times as steep, and the targets hardly need it.
VALLEY = floats([[1, 2], [1, -2]]), floats([6, 4])
SIX_ROWS = (
    floats([[1, 1, 0], [1, 2, 1], [1, -1, 3], [1, 0.5, -2], [1, 3, 2], [1, -2, 1]]),
    floats([3, 6, 2.5, -1, 9, 0]),
    floats([0.5, -1, 0.25]),
)
DIVERGING = Hint(None, "Your function works while no candidate diverges. What if some do?")
NOT_ABOVE = Hint(None, "A candidate has diverged only when its last cost is above J(0).")

QUESTIONS = [
    Question(
        "gradient_descent.batch_gradient_descent",
        "Gradient descent",
        [
            Example(*PAIR, floats([0, 0]), 0.5, 1),
            Example(*PROBLEMS[1], 0.1, 2),
            Example(*PROBLEMS[2], 0.2, 3),
            Example(*PROBLEMS[3], 0.05, 4),
            Example(*PAIR, floats([1, 1]), 0.5, 3, edge=CONVERGED),
            Example(floats([[1, 1], [1, -1]]), PAIR[1], floats([0, 0]), 0.9, 30, edge=CONVERGED),
            Example(*PAIR, floats([0, 0]), 3.0, 4, edge=KEEP_GOING),
            Example(*PAIR, floats([0, 0]), 1e30, 14, edge=KEEP_GOING),
        ],
        [final_theta, cost_history],
    ),
    Question(
        "gradient_descent.minibatch_gradient_descent",
        "Mini-batch descent",
        [
            Example(*PAIR, floats([0, 0]), 0.25, 1, 1, 3),
            Example(*PROBLEMS[2], 0.1, 2, 2, 1),
            Example(*SIX_ROWS, 0.05, 3, 2, 7),
            Example(*SIX_ROWS, 0.1, 2, 3, 11),
            Example(*PROBLEMS[1], 0.1, 1, 2, 5, edge=SHORT_BATCH),
            Example(*PROBLEMS[2], 0.1, 1, 3, 2, edge=SHORT_BATCH),
            Example(*PROBLEMS[3], 0.05, 2, 3, 2, edge=SHORT_BATCH),
            Example(*PROBLEMS[1], 0.1, 2, 4, 5, edge=SHORT_BATCH),
            Example(*SIX_ROWS, 0.05, 2, 2, 0, edge=SEED_ZERO),
            Example(*PAIR, floats([1, 1]), 0.25, 3, 1, 4, edge=CONVERGED),
        ],
        [final_theta, cost_history],
    ),
    Question(
        "gradient_descent.choose_learning_rate",
        "Choosing the learning rate",
        [
            Example(*PAIR, [0.01, 0.3, 0.1], 2),
            Example(*PAIR, [0.4, 0.05, 0.2], 3),
            Example(*PAIR, [0.1, 0.01, 0.25], 2),
            Example(*PAIR, [0.02, 0.75, 0.35], 2),
            Example(*PROBLEMS[1][:2], [0.24, 0.01, 0.125, 0.2], 3),
            Example(*PROBLEMS[2][:2], [0.3, 0.45, 0.1], 6),
            Example(*VALLEY, [0.3, 0.49, 0.4], 6),
            Example(*PAIR, [0.01, 5.0, 0.5], 3, edge=DIVERGING),
            Example(*PAIR, [1e30, 0.1, 0.01], 14, edge=DIVERGING),
            Example(*PAIR, [0.01, 1e30, 0.1], 14, edge=DIVERGING),
            Example(*PAIR, [3.0, 2.0], 2, edge=DIVERGING),
            Example(*PAIR, [1e30], 14, edge=DIVERGING),
            Example(*VALLEY, [0.56], 8, edge=DIVERGING),
            Example(*VALLEY, [0.56], 4, edge=NOT_ABOVE),
            Example(floats([[1, 1], [1, 1]]), floats([1, -1]), [0.25], 2, edge=NOT_ABOVE),
            Example(*PAIR, [0.1], 1, edge=Hint(None, "Is J(0) the cost before any update?")),
        ],
        [best_rate],
    ),
]
