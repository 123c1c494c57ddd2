import numpy as np
import pytest

from autograder.checking.failure import TimedOut
from tables import experiment, with_outliers

points = pytest.mark.points
QUESTION = "experiment.run_experiment"
LONG = 260  # rows, so that batches of up to 256 differ from the full batch


@pytest.fixture(scope="session")
def tables(seed):
    rng = np.random.default_rng([seed, 6])
    # Few, since these calls are most of the time that grading takes. The long one has only one
    # feature, so that its descent can be replayed.
    return experiment(rng, 11, 6, 3, steep=1.75), with_outliers(rng, LONG, 4)


def check_both(student, tables, only):
    wide, (X, y, train, test) = tables
    check = student.experiment.run_experiment.check
    check(*wide, only=only)
    try:
        check(X, y, train, test, only=only)
    except TimedOut:
        # Slow loops are right too, so they are judged on a part of the long table.
        check(X, y, train[:34], test, only=only)


@points(QUESTION, 2)
def test_descends(student, tables):
    """It runs full-batch gradient descent from zero, and records the cost after each iteration."""
    student.experiment.run_experiment.check(*tables[0], only="descends_from_zero")
    check_both(student, tables, ["descends_steadily", "records_plain_descent"])


@points(QUESTION, 5)
def test_converges(student, tables):
    """The descent ends within 1% of the lowest cost, on all the training rows."""
    # Outliers slow a scaling by the range, so the long table need not be brought within 1%.
    student.experiment.run_experiment.check(*tables[0], only="converges")
    check_both(student, tables, "ends_at_its_model")


@points(QUESTION, 3)
def test_predicts(student, tables):
    """The predictions are those of the fitted model, in the order of test_idx."""
    check_both(student, tables, "predicts")


@points(QUESTION, 2, edge=True)
def test_scores(student, tables):
    """rmse and r2 are the scores of those predictions on the test rows."""
    check_both(student, tables, "scores")


@points(QUESTION, 5, edge=True)
def test_no_leak(student, tables):
    """Test rows and their targets have no say in the model, or in each other's predictions."""
    student.experiment.run_experiment.check(*tables[0], only="keeps_test_rows_out")
