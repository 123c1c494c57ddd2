import numpy as np
import pytest

from tables import experiment

points = pytest.mark.points
QUESTION = "experiment.run_experiment"


@pytest.fixture(scope="session")
def tables(seed, reference):
    rng = np.random.default_rng([seed, 6])
    return [experiment(rng, reference, *task) for task in (([4, 2, 3, 1], 2), ([1, 2, 3, 5], 3))]


@points(QUESTION, 4)
def test_curves(student, tables):
    """The training and validation RMSE of each depth, in the order of depths."""
    for table in tables:
        student.experiment.run_experiment.check(*table, only="curves")


@points(QUESTION, 3)
def test_choice(student, tables):
    """The depth is chosen by the validation rows."""
    for table in tables:
        student.experiment.run_experiment.check(*table, only="choice")


@points(QUESTION, 3)
def test_predictions(student, tables):
    """The chosen tree's predictions and score on the test rows."""
    for table in tables:
        student.experiment.run_experiment.check(*table, only="predictions")


@points(QUESTION, 1, edge=True)
def test_ties(student, tables):
    """Depths that tie, in any order, and depths that only nearly do."""
    for depths in [20, None, 15, 17], [None, 16]:
        student.experiment.run_experiment.check(*tables[0][:5], depths)
    # The validation targets are a little nearer to the stump's 5 than to the root's 3.
    y = np.array([1, 1, 1, 5, 5, 5, 4 + 2.0**-12, 4, 6, 7])
    rows = np.split(np.arange(10), [6, 8])
    student.experiment.run_experiment.check(np.arange(10.0).reshape(-1, 1), y, *rows, [0, 1])


@points(QUESTION, 1, edge=True)
def test_none_and_zero(student):
    """None or 0 is the best depth."""
    X = np.tile(np.arange(27.0), 2).reshape(-1, 1)
    y = 3.0 ** (X[:, 0] // 3)
    train, val, test = np.arange(27), np.arange(27, 54, 2), np.arange(28, 54, 2)
    student.experiment.run_experiment.check(X, y, train, val, test, [0, None, 6])
    y[val] = y[train].mean() + 1
    student.experiment.run_experiment.check(X, y, train, val, test, [None, 0, 1])
