import numpy as np
import pytest

from tables import experiment

points = pytest.mark.points
QUESTION = "experiment.run_experiment"


@pytest.fixture(scope="session")
def tables(seed):
    rng = np.random.default_rng([seed, 6])
    # Small, since these calls are most of the time that grading takes. The second has more rows
    # than a usual mini-batch.
    return experiment(rng, 11, 6, 3, steep=1.75), experiment(rng, 34, 4, 1, steep=0)


@points(QUESTION, 2)
def test_descends(student, tables):
    """It runs full-batch gradient descent from zero, and records the cost after each iteration."""
    student.experiment.run_experiment.check(*tables[0], only="descends_from_zero")
    student.experiment.run_experiment.check(*tables[1], only="descends_steadily")


@points(QUESTION, 5)
def test_converges(student, tables):
    """The descent ends within 1% of the lowest cost."""
    for table in tables:
        student.experiment.run_experiment.check(*table, only="converges")


@points(QUESTION, 3)
def test_predicts(student, tables):
    """The predictions are those of the fitted model, in the order of test_idx."""
    for table in tables:
        student.experiment.run_experiment.check(*table, only="predicts")


@points(QUESTION, 2, edge=True)
def test_scores(student, tables):
    """rmse and r2 are the scores of those predictions on the test rows."""
    for table in tables:
        student.experiment.run_experiment.check(*table, only="scores")


@points(QUESTION, 5, edge=True)
def test_no_leak(student, tables):
    """Test rows and their targets have no say in the model, or in each other's predictions."""
    student.experiment.run_experiment.check(*tables[0], only="keeps_test_rows_out")
