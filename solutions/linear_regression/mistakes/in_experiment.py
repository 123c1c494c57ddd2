"""Students choose their own rate, so their outputs never equal these. Probes in the checks name
such mistakes, and these functions prove that the probes do."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from autograder.checking import mistake
from cost import add_intercept
from gradient_descent import batch_gradient_descent
from metrics import r2, rmse

from .forms import Form

QUESTION = "experiment.run_experiment"
Report = dict[str, Any]


def standardised(rows: Array, training: Array, everything: Array) -> Array:
    return add_intercept((rows - training.mean(axis=0)) / training.std(axis=0))


def experiment(
    X: Array, y: Array, train: Array, test: Array, design: Form = standardised, alpha: float = 0.25
) -> Report:
    training = X[train]
    A = design(training, training, X)
    theta, history = batch_gradient_descent(A, y[train], np.zeros(A.shape[1]), alpha, 150)
    y_pred = design(X[test], training, X) @ theta
    scores = {"rmse": rmse(y[test], y_pred), "r2": r2(y[test], y_pred)}
    return {"theta": theta, "alpha": alpha, "history": history, "y_pred": y_pred, **scores}


@mistake(
    QUESTION,
    "unscaled-features",
    "You descend on columns of very different sizes. Is each divided by its spread?",
    design=[
        lambda rows, training, everything: add_intercept(rows),
        lambda rows, training, everything: add_intercept(rows - training.mean(axis=0)),
    ],
    alpha=[0.1, 1e-7],
)
@mistake(
    QUESTION,
    "data-leakage",
    "The scaler has seen the test rows. Is it fitted once, on the training rows alone?",
    design=[
        lambda rows, training, everything: standardised(rows, everything, everything),
        lambda rows, training, everything: standardised(rows, rows, everything),
        lambda rows, own, X: add_intercept(4 * (rows - own.mean(axis=0)) / np.ptp(X, axis=0)),
    ],
)
@mistake(
    QUESTION,
    "test-not-scaled",
    "You predict on raw rows. Do they go through the scaler?",
    design=[
        lambda rows, own, X: standardised(rows, own, X) if rows is own else add_intercept(rows)
    ],
)
@mistake(
    QUESTION,
    "intercept-mishandled",
    "Your model has no intercept. Is the column of ones added after scaling?",
    design=[lambda *tables: standardised(*tables)[:, 1:]],
)
@mistake(
    QUESTION, "exploding-learning-rate", "The cost rises. Is alpha too large?", alpha=[1.5, 30]
)
@mistake(QUESTION, "slow-learning-rate", "You stop too soon. Is alpha too small?", alpha=[0.005])
@mistake(QUESTION, "wrong-sign", "The cost rises from the start. Is alpha negative?", alpha=[-0.1])
def one_choice_wrong(*table: Any, **choices: Any) -> Report:
    return experiment(*table, **choices)


@mistake(QUESTION, "data-leakage", "You train on the test rows too. Which rows does descent get?")
def trains_on_all(X: Array, y: Array, train: Array, test: Array) -> Report:
    return experiment(X, y, np.r_[train, test], test)


@mistake(
    QUESTION,
    "data-leakage",
    "You choose the rate by the test error. What else can decide?",
    rates=[(0.1, 0.3), (0.3, 0.2, 0.25), (0.0005, 0.007, 0.3)],
)
def tuned_on_test(X: Array, y: Array, train: Array, test: Array, rates: list[float]) -> Report:
    reports = [experiment(X, y, train, test, alpha=alpha) for alpha in rates]
    return min(reports, key=lambda report: report["rmse"])


@mistake(QUESTION, "scored-on-training-data", "You score the training rows. Which are unseen?")
def scored_on_training(X: Array, y: Array, train: Array, test: Array) -> Report:
    return experiment(X, y, train, train) | {"y_pred": experiment(X, y, train, test)["y_pred"]}


@mistake(QUESTION, "history-misaligned", "history holds two descents. Which one gave theta?")
def two_descents(X: Array, y: Array, train: Array, test: Array) -> Report:
    report = experiment(X, y, train, test)
    return report | {"history": np.tile(report["history"], 2)}


@mistake(QUESTION, "ignored-start", "You centre y. What does the intercept have left to learn?")
def centred_targets(X: Array, y: Array, train: Array, test: Array) -> Report:
    report = experiment(X, y - y[train].mean(), train, test)
    return report | {"y_pred": report["y_pred"] + y[train].mean()}
