from collections.abc import Iterator

import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from cost import gradient, mse_cost
from gradient_descent import batch_gradient_descent, choose_learning_rate

from .forms import FACTORS, Form

BATCH = "gradient_descent.batch_gradient_descent"
MINI = "gradient_descent.minibatch_gradient_descent"
CHOOSE = "gradient_descent.choose_learning_rate"
Descent = tuple[Array, list[float]]


def shuffled(m: int, seed: int) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    while True:
        yield rng.permutation(m)


def cut(order: Array, size: int) -> list[Array]:
    return [order[start : start + size] for start in range(0, len(order), size)]


def step(X: Array, y: Array, rows: Array, theta: Array, alpha: float) -> Array:
    return theta - alpha * gradient(X[rows], y[rows], theta)


def descend(
    X: Array,
    y: Array,
    theta: Array,
    alpha: float,
    n_epochs: int,
    size: int = 0,
    seed: int = 0,
    *,
    orders: Form = shuffled,
    batches: Form = cut,
    update: Form = step,
) -> Descent:
    """Both descents, with each part replaceable by a wrong one."""
    history = []
    for _, order in zip(range(n_epochs), orders(len(y), seed), strict=False):
        for rows in batches(order, size or len(y)):
            theta = update(X, y, rows, theta, alpha)
        history.append(mse_cost(X, y, theta))
    return theta, history


def of_both(pitfall: str, message: str, **variants: list[Form]) -> Form:
    return lambda wrong: mistake(BATCH, pitfall, message, **variants)(
        mistake(MINI, pitfall, message, **variants)(wrong)
    )


@of_both("wrong-sign", "You climb the cost. Do you step along the gradient, or against it?")
def uphill(X: Array, y: Array, theta: Array, alpha: float, *rest: int) -> Descent:
    return descend(X, y, theta, -alpha, *rest)


@of_both(
    "wrong-normaliser",
    "Your steps point the right way, but are a constant factor too long or too short. Is the "
    "gradient a mean over its own rows, divided once?",
    factor=FACTORS,
)
def rescaled_step(X: Array, y: Array, theta: Array, *rest: int, factor: Form) -> Descent:
    def update(X: Array, y: Array, rows: Array, theta: Array, alpha: float) -> Array:
        return step(X, y, rows, theta, alpha * factor(len(rows), len(theta)))

    return descend(X, y, theta, *rest, update=update)


@mistake(
    MINI,
    "wrong-normaliser",
    "A batch's gradient is not its mean. Do you divide by the number of rows that it really has?",
    divisor=[lambda m, size: m, lambda m, size: size],
)
def wrong_batch_size(X: Array, y: Array, theta: Array, *rest: int, divisor: Form) -> Descent:
    def update(X: Array, y: Array, rows: Array, theta: Array, alpha: float) -> Array:
        return step(X, y, rows, theta, alpha * len(rows) / divisor(len(y), rest[2]))

    return descend(X, y, theta, *rest, update=update)


@of_both("wrong-formula", "alpha has no effect. Is it part of your update?")
def no_rate(X: Array, y: Array, theta: Array, alpha: float, *rest: int) -> Descent:
    return descend(X, y, theta, 1.0, *rest)


@of_both(
    "sequential-update",
    "Later parameters are updated with the new values of earlier ones. Is the whole gradient "
    "computed before any entry of theta changes? `temp = theta` makes no copy.",
)
def one_at_a_time(X: Array, y: Array, theta: Array, *rest: int) -> Descent:
    def update(X: Array, y: Array, rows: Array, theta: Array, alpha: float) -> Array:
        for j in range(len(theta)):
            theta[j] = step(X, y, rows, theta, alpha)[j]
        return theta

    return descend(X, y, theta, *rest, update=update)


@mistake(BATCH, "sequential-update", "From the second step on, theta and its copy are one array.")
def aliased_later(X: Array, y: Array, theta: Array, alpha: float, n_iters: int) -> Descent:
    theta, first = descend(X, y, theta, alpha, 1)
    theta, later = one_at_a_time(X, y, theta, alpha, n_iters - 1)
    return theta, first + later


@of_both("stale-gradient", "Every step uses the errors at theta0. Are they redone inside the loop?")
def stale(X: Array, y: Array, start: Array, *rest: int) -> Descent:
    def update(X: Array, y: Array, rows: Array, theta: Array, alpha: float) -> Array:
        return theta - start + step(X, y, rows, start, alpha)

    return descend(X, y, start, *rest, update=update)


@mistake(MINI, "stale-gradient", "A whole epoch uses one theta. Are the errors redone each batch?")
def stale_within_epoch(
    X: Array, y: Array, theta: Array, alpha: float, n_epochs: int, size: int, seed: int
) -> Descent:
    def update(X: Array, y: Array, order: Array, theta: Array, alpha: float) -> Array:
        return theta - alpha * sum(gradient(X[rows], y[rows], theta) for rows in cut(order, size))

    return descend(X, y, theta, alpha, n_epochs, 0, seed, update=update)


@of_both("integer-truncation", "theta loses its decimals. Is it an array of integers?")
def integer_theta(X: Array, y: Array, theta: Array, *rest: int) -> Descent:
    return descend(X, y, np.trunc(theta), *rest, update=lambda *args: np.trunc(step(*args)))


@of_both("integer-truncation", "theta0 loses its decimals. Is it converted to integers?")
def integer_start(X: Array, y: Array, theta: Array, *rest: int) -> Descent:
    return descend(X, y, np.trunc(theta), *rest)


@of_both("ignored-start", "You start from zero. Where should the descent start?")
def from_zero(X: Array, y: Array, theta: Array, *rest: int) -> Descent:
    return descend(X, y, 0 * theta, *rest)


@of_both("intercept-mishandled", "theta[0] never moves. Does your loop start at 1?")
def frozen_intercept(X: Array, y: Array, theta: Array, *rest: int) -> Descent:
    return descend(X, y, theta, *rest, update=lambda *args: np.r_[theta[0], step(*args)[1:]])


@of_both("history-misaligned", "history[0] is the cost at theta0. Do you record after the update?")
def recorded_before(X: Array, y: Array, start: Array, *rest: int) -> Descent:
    theta, history = descend(X, y, start, *rest)
    return theta, [mse_cost(X, y, start), *history[:-1]]


@of_both("history-misaligned", "One update is missing, and history[0] is 0. Do you count from 1?")
def counts_from_one(X: Array, y: Array, theta: Array, alpha: float, n: int, *rest: int) -> Descent:
    theta, history = descend(X, y, theta, alpha, n - 1, *rest)
    return theta, [0.0, *history]


def again(draw: Form) -> Form:
    """Orders that are drawn afresh from the seed and the number of the epoch."""
    return lambda m, seed: (draw(m, seed, epoch) for epoch in range(1000))


def cumulative(m: int, seed: int) -> Iterator[Array]:
    order = np.arange(m)
    for shuffle in shuffled(m, seed):
        order = order[shuffle]
        yield order


def legacy(m: int, seed: int) -> Iterator[Array]:
    generator = np.random.RandomState(seed)
    while True:
        yield generator.permutation(m)


@mistake(
    MINI,
    "not-shuffled",
    "You visit the rows in their original order. Do the batches come from the permutation?",
    orders=[again(lambda m, seed, epoch: np.arange(m))],
)
@mistake(
    MINI,
    "not-shuffled",
    "Every epoch has the same order. Is the generator made once, and a permutation each epoch?",
    orders=[again(lambda m, seed, epoch: next(shuffled(m, seed)))],
)
@mistake(
    MINI,
    "not-shuffled",
    "Your orders are not those of the docstring. Is there one default_rng(seed), and is each "
    "epoch's permutation applied to the original rows?",
    orders=[
        again(lambda m, seed, epoch: next(shuffled(m, seed + epoch))),
        again(lambda m, seed, epoch: next(shuffled(m, epoch))),
        cumulative,
        legacy,
    ],
)
def wrong_order(X: Array, y: Array, theta: Array, *rest: int, orders: Form) -> Descent:
    return descend(X, y, theta, *rest, orders=orders)


@mistake(
    MINI,
    "not-shuffled",
    "Rows and targets no longer belong together. Does one permutation order both X and y?",
    rows=[lambda orders, m: next(orders), lambda orders, m: np.arange(m)],
    targets=[lambda orders, m: next(orders), lambda orders, m: np.arange(m)],
)
def shuffled_apart(
    X: Array, y: Array, theta: Array, *rest: int, rows: Form, targets: Form
) -> Descent:
    def pairs(m: int, seed: int) -> Iterator[Array]:
        orders = shuffled(m, seed)
        while True:
            yield np.column_stack([rows(orders, m), targets(orders, m)])

    def update(X: Array, y: Array, pair: Array, theta: Array, alpha: float) -> Array:
        return theta - alpha * gradient(X[pair[:, 0]], y[pair[:, 1]], theta)

    return descend(X, y, theta, *rest, orders=pairs, update=update)


@mistake(
    MINI,
    "dropped-batch",
    "The rows left over at the end of an epoch are never used. Does your loop reach a last, "
    "short batch?",
    batches=[
        lambda order, size: cut(order, size)[: len(order) // size],
        lambda order, size: cut(order, size)[: max(1, len(order) // size)],
        lambda order, size: cut(order, size)[:-1],
    ],
)
@mistake(
    MINI,
    "wrong-batches",
    "Your batches are not consecutive pieces of batch_size rows. Where does each one start?",
    batches=[
        lambda order, size: [order[i : i + size] for i in range(len(cut(order, size)))],
        lambda order, size: np.array_split(order, len(cut(order, size))),
        lambda order, size: np.array_split(order, max(1, len(order) // size)),
        lambda order, size: cut(order, size)[:1],
    ],
)
def wrong_batches(X: Array, y: Array, theta: Array, *rest: int, batches: Form) -> Descent:
    return descend(X, y, theta, *rest, batches=batches)


def ends(X: Array, y: Array, candidates: list[float], n_iters: int) -> Array:
    start = np.zeros(X.shape[1])
    return np.array([batch_gradient_descent(X, y, start, a, n_iters)[1][-1] for a in candidates])


@mistake(
    CHOOSE,
    "exploding-learning-rate",
    "You can pick a rate that has diverged. np.argmin picks NaN, and a finite cost above J(0) has "
    "diverged too. Do you rule both out before you choose?",
    pick=[np.argmin, np.nanargmin],
)
def no_guard(X: Array, y: Array, candidates: list[float], n_iters: int, pick: Form) -> float:
    return candidates[pick(ends(X, y, candidates, n_iters))]


@mistake(
    CHOOSE,
    "missed-candidates",
    "You return a rate for its place or its size. Do you compare the last costs of all of them?",
    pick=[min, max, lambda rates: rates[0], lambda rates: rates[-1]],
)
def by_position(X: Array, y: Array, candidates: list[float], n_iters: int, pick: Form) -> float:
    stable = ends(X, y, candidates, n_iters) <= mse_cost(X, y, np.zeros(X.shape[1]))
    rates = [rate for rate, keep in zip(candidates, stable, strict=True) if keep]
    return pick(rates or [choose_learning_rate(X, y, candidates, n_iters)])


@mistake(
    CHOOSE,
    "missed-candidates",
    "One candidate is never tried. Does your loop cover them all?",
    tried=[lambda rates: rates[1:], lambda rates: rates[:-1]],
)
def skips_one(X: Array, y: Array, candidates: list[float], n_iters: int, tried: Form) -> float:
    return choose_learning_rate(X, y, tried(candidates), n_iters)
