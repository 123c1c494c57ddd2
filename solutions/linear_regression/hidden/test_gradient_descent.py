import numpy as np
import pytest

from tables import problem, raw_houses

points = pytest.mark.points
BATCH = "gradient_descent.batch_gradient_descent"
MINIBATCH = "gradient_descent.minibatch_gradient_descent"
CHOOSE = "gradient_descent.choose_learning_rate"


def long_and_small(rng):
    """More rows than a usual mini-batch, and costs so small that rounding them shows."""
    X, y, theta = problem(rng, 80, 2)
    return X, y / 500, theta / 500


@pytest.fixture(scope="session")
def short_runs(seed):
    rng = np.random.default_rng([seed, 1])
    X, y = raw_houses(rng, 12)
    return [
        (*problem(rng, 9, 4), 0.11, 1),
        (*problem(rng, 14, 3), 0.07, 6),
        (*problem(rng, 5, 5), 0.02, 3),
        (X, y, np.zeros(5), 2e-7, 4),
        (*long_and_small(rng), 0.1, 2),
    ]


@points(BATCH, 5)
def test_batch_theta(student, short_runs):
    """The parameters after a few updates."""
    for run in short_runs:
        student.gradient_descent.batch_gradient_descent.check(*run, only="final_theta")


@points(BATCH, 3)
def test_batch_history(student, short_runs):
    """The cost after each update."""
    for run in short_runs:
        student.gradient_descent.batch_gradient_descent.check(*run, only="cost_history")


@points(BATCH, 1, edge=True)
def test_batch_converged(student, rng):
    """It goes on after the cost has stopped falling."""
    X = np.array([[1.0, -1], [1, 0.5], [1, 1], [1, -0.25]])
    descend = student.gradient_descent.batch_gradient_descent
    descend.check(X, rng.normal(3, 2, 4), rng.normal(0, 1, 2), 0.9, 45)
    descend.check(X, X @ [2, 0.5], np.array([2, 0.5]), 0.5, 3)


@points(BATCH, 1, edge=True)
def test_batch_diverges(student, rng):
    """It goes on while the cost rises and overflows."""
    student.gradient_descent.batch_gradient_descent.check(*problem(rng, 8, 3), 2.5, 5)
    student.gradient_descent.batch_gradient_descent.check(*problem(rng, 8, 3), 1e30, 13)


@pytest.fixture(scope="session")
def even_batches(seed):
    rng = np.random.default_rng([seed, 2])
    return [
        (*problem(rng, 12, 4), 0.06, 3, 4, int(rng.integers(100, 1000))),
        (*problem(rng, 10, 3), 0.04, 2, 2, int(rng.integers(100, 1000))),
        (*long_and_small(rng), 0.1, 2, 40, int(rng.integers(100, 1000))),
    ]


@points(MINIBATCH, 4)
def test_minibatch_theta(student, even_batches):
    """The parameters after a few epochs."""
    for run in even_batches:
        student.gradient_descent.minibatch_gradient_descent.check(*run, only="final_theta")


@points(MINIBATCH, 2)
def test_minibatch_history(student, even_batches):
    """The cost on all rows after each epoch."""
    for run in even_batches:
        student.gradient_descent.minibatch_gradient_descent.check(*run, only="cost_history")


@points(MINIBATCH, 1)
def test_minibatch_one_epoch(student, rng):
    """One epoch, one row at a time."""
    student.gradient_descent.minibatch_gradient_descent.check(*problem(rng, 7, 3), 0.03, 1, 1, 5)


@points(MINIBATCH, 1.5, edge=True)
def test_minibatch_short_batch(student, rng):
    """The last batch is short, or the only one is."""
    for m, batch_size in (11, 4), (7, 3), (5, 8):
        run = *problem(rng, m, 3), 0.05, 2, batch_size, 17
        student.gradient_descent.minibatch_gradient_descent.check(*run)


@points(MINIBATCH, 0.5, edge=True)
def test_minibatch_edges(student, rng):
    """Seed 0, and epochs that go on after the cost has stopped falling."""
    descend = student.gradient_descent.minibatch_gradient_descent
    descend.check(*problem(rng, 8, 2), 0.05, 2, 2, 0)
    X = np.array([[1.0, -1], [1, 0.5], [1, 1], [1, -0.25]])
    descend.check(X, rng.normal(3, 2, 4), rng.normal(0, 1, 2), 0.9, 25, 4, 3)
    descend.check(*problem(rng, 6, 3), 0.9, 6, 1, 8)


def scan(rng):
    """A problem, and the rate above which descent on it is unstable."""
    X, y, _ = problem(rng, 6, 3)
    return X, y, 2 / np.linalg.eigvalsh(X.T @ X / len(y))[-1]


def rates(limit, *shares):
    return [float(limit * share) for share in shares]


@pytest.fixture(scope="session")
def close_calls(seed, reference):
    """Scans whose winner changes with one step more or fewer, or with another start."""
    rng = np.random.default_rng([seed, 3])
    found = {}
    while len(found) < 3:
        X, y, limit = scan(rng)
        candidates = rates(limit, *rng.uniform(0.2, 0.98, 4))
        n_iters = int(rng.integers(2, 6))
        costs = reference.oracle.final_costs(X, y, candidates, n_iters)[1:]
        if np.sort(costs)[1] < 1.001 * costs.min():
            continue
        rivals = (y, n_iters - 1), (y, n_iters + 1), (y - X.sum(axis=1), n_iters)
        for number, (targets, steps) in enumerate(rivals):
            other = reference.oracle.final_costs(X, targets, candidates, steps)[1:]
            if other.argmin() != costs.argmin():
                found[number] = X, y, candidates, n_iters
    return list(found.values())


@points(CHOOSE, 4)
def test_choose(student, rng):
    """Stable candidates, with the best in any place."""
    X, y, limit = scan(rng)
    for shares in (0.4, 0.01, 0.1), (0.01, 0.4, 0.1), (0.1, 0.03, 0.01, 0.4), (0.02, 0.4, 0.9999):
        student.gradient_descent.choose_learning_rate.check(X, y, rates(limit, *shares), 4)


@points(CHOOSE, 1, edge=True)
def test_choose_close(student, close_calls):
    """Close calls, which need exactly n_iters updates from zero, and very large or small rates."""
    choose = student.gradient_descent.choose_learning_rate
    for run in close_calls:
        choose.check(*run)
    # The best is above 1 and the last of many, and every cost is tiny.
    X, y = np.array([[1.0, 0.5], [1, -0.5]]), np.array([0.03, -0.02])
    choose.check(X, y, [0.001, 0.01, 0.03, 0.1, 0.3, 0.9, 1.25], 3)
    choose.check(np.array([[1.0, 900], [1, 2100]]), np.array([150.0, 310]), [1e-8, 1e-3, 3e-7], 2)


@points(CHOOSE, 1, edge=True)
def test_choose_among_diverging(student, rng):
    """Some candidates diverge, to a large cost, to inf or to NaN."""
    X, y, limit = scan(rng)
    for shares in (1e50, 0.3, 0.01), (0.01, 1.5, 1e25, 1e50, 0.2), (0.2, 1e50):
        student.gradient_descent.choose_learning_rate.check(X, y, rates(limit, *shares), 9)


@points(CHOOSE, 1, edge=True)
def test_choose_borderline(student, rng):
    """ValueError exactly when every candidate ends above J(0), or not finite."""
    choose = student.gradient_descent.choose_learning_rate
    X, y, limit = scan(rng)
    choose.check(X, y, rates(limit, 4, 3), 5)
    choose.check(X, y, rates(limit, 1e50, 1e25), 9)
    choose.check(X, y, rates(limit, 0.1), 1)
    # Here the cost falls at first and then rises: to below J(0) in 4 steps, to just above in 8.
    X, y = np.array([[1.0, 2], [1, -2]]), rng.uniform(50, 90) * np.array([1.2, 0.8])
    choose.check(X, y, [0.56], 4)
    choose.check(X, y, [0.56], 8)
    choose.check(X, y, [0.56, 0.3], 8)
    choose.check(X, 1e5 * y, [0.001, 0.01], 3)
    # theta = 0 is the best fit already, so the cost ends at J(0) exactly, which is not above it.
    choose.check(np.array([[1.0, 3], [1, 3]]), np.array([2.0, -2]), [0.125], 3)
