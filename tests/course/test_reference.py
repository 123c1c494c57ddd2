"""The reference, held against scikit-learn and the figures that the handouts quote."""

import doctest
import functools
import os
from pathlib import Path

import numpy as np
import pytest
from sklearn import linear_model, metrics, preprocessing
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeRegressor

from autograder.course import bundled_course
from autograder.course.answer_key import AnswerKey
from autograder.grading.fixtures import namespace
from datasets import california, districts, houses

# California Housing cannot ship with the project. Name a copy to test against it.
CALIFORNIA = os.environ.get("CAL_HOUSING")
close = functools.partial(np.testing.assert_allclose, rtol=1e-8, atol=1e-10)


def functions_of(name):
    return AnswerKey(bundled_course().assignment(name)).functions


@pytest.fixture(scope="module")
def line():
    functions = functions_of("linear_regression")
    return namespace(list(functions), functions.get)


@pytest.fixture(scope="module")
def tree():
    functions = functions_of("regression_tree")
    return namespace(list(functions), functions.get).tree


@pytest.mark.parametrize("name", bundled_course().names)
def test_worked_examples_are_true_and_points_total_100(name):
    assignment, functions = bundled_course().assignment(name), functions_of(name)
    for question in assignment.questions:
        function = functions[question]
        test = doctest.DocTestParser().get_doctest(
            function.__doc__, dict(function.__globals__), question, None, None
        )
        failed, attempted = doctest.DocTestRunner().run(test)
        assert attempted and not failed
    assert sum(question.points for question in assignment.questions.values()) == 100


def test_one_feature(line):
    area, y = houses.one_feature()
    X = line.cost.add_intercept(area)
    close(line.normal_eq.normal_equation(X, y), [11.8418, 0.78467], rtol=1e-5)
    with np.errstate(all="ignore"):
        _, history = line.gradient_descent.batch_gradient_descent(X, y, np.zeros(2), 0.001, 200)
    assert 124 <= np.isfinite(history).sum() <= 128
    close(2 / np.linalg.eigvalsh(X.T @ X / len(y))[-1], 1.2e-4, rtol=0.03)


def test_three_features(line):
    X, y = houses.three_features()
    train, test = train_test_split(np.arange(300), test_size=0.2, random_state=42)
    report = line.experiment.run_experiment(X, y, train, test)
    close([report["rmse"], report["r2"]], [5.7345, 0.97148], rtol=1e-5)
    close(
        report["y_pred"], linear_model.LinearRegression().fit(X[train], y[train]).predict(X[test])
    )


@pytest.mark.parametrize("seed", range(5))
def test_against_scikit_learn(line, seed):
    rng = np.random.default_rng(seed)
    table, y = houses.mixed_units(rng, 50)
    X = line.cost.add_intercept(table)
    for model, theta in (
        (linear_model.LinearRegression(), line.normal_eq.normal_equation(X, y)),
        (linear_model.Ridge(7.0), line.normal_eq.ridge(X, y, 7.0)),
    ):
        model.fit(table, y)
        close(theta, [model.intercept_, *model.coef_], rtol=1e-6)
    guess = line.cost.predict(X, theta) + 3
    close(line.metrics.mse(y, guess), metrics.mean_squared_error(y, guess))
    close(line.metrics.rmse(y, guess), metrics.mean_squared_error(y, guess) ** 0.5)
    close(line.metrics.mae(y, guess), metrics.mean_absolute_error(y, guess))
    for truth, pred in (y, guess), (np.ones(3), np.ones(3)), (np.ones(3), np.arange(3.0)):
        close(line.metrics.r2(truth, pred), metrics.r2_score(truth, pred))
    scaled = line.preprocessing.apply_scaler(X, *line.preprocessing.fit_scaler(X))
    close(scaled, preprocessing.StandardScaler().fit_transform(X))
    powers = preprocessing.PolynomialFeatures(3, include_bias=False).fit_transform(table[:, :1])
    close(line.preprocessing.polynomial_features(table[:, :1], 3), powers)
    cost = functools.partial(line.cost.mse_cost, X, y)
    slopes = [(cost(2 * theta + h) - cost(2 * theta - h)) / 2 for h in np.eye(5)]
    close(line.cost.gradient(X, y, 2 * theta), slopes, rtol=1e-6)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("alpha", [0.0, 1.5, 20.0])
def test_trees_against_scikit_learn(tree, seed, alpha):
    X, y = districts.simulated(seed, 900)
    X = X.astype(np.float32).astype(float)  # scikit-learn splits on 32-bit values
    # Large leaves, so that no two splits tie.
    model = DecisionTreeRegressor(max_depth=5, min_samples_split=60, min_samples_leaf=25)
    model.set_params(ccp_alpha=alpha / len(y)).fit(X, y)
    ours = tree.prune(tree.build_tree(X, y, 5, 60, 25), alpha)
    close(tree.predict(ours, X), model.predict(X))
    close(tree.feature_importances(ours, 8), model.feature_importances_)
    assert (tree.depth(ours), tree.n_leaves(ours)) == (model.get_depth(), model.get_n_leaves())


@pytest.mark.skipif(not CALIFORNIA, reason="set CAL_HOUSING to a copy of cal_housing.data")
def test_california(line, tree):
    X, X_test, y, y_test = train_test_split(
        *california.load(CALIFORNIA), test_size=0.2, random_state=42
    )
    theta = line.normal_eq.normal_equation(line.cost.add_intercept(X), y)
    root = tree.build_tree(X, y)
    for pred, scores in (
        (line.cost.add_intercept(X_test) @ theta, [0.575788, 0.745581]),
        (tree.predict(root, X_test), [0.621245, 0.704503]),
    ):
        close([line.metrics.r2(y_test, pred), line.metrics.rmse(y_test, pred)], scores, atol=1e-6)
    assert (tree.n_leaves(root), california.FEATURES[root["feature"]]) == (64, "MedInc")
    close(root["threshold"], 5.08645, atol=1e-5)
    close(tree.feature_importances(root, 8)[0], 0.731, atol=5e-4)


def test_the_california_loader(tmp_path, monkeypatch):
    path = Path(tmp_path, "made-up.data")
    path.write_text("\ufeff-121.5,38.0,20,600,120,300,100,4.5,250000\r\n\r\n,,,\r\n", "utf-8")
    X, y = california.load(path)
    assert (X.tolist(), y.tolist()) == ([[4.5, 20, 6, 1.2, 300, 3, 38, -121.5]], [2.5])
    path.write_text('"-121.5";38;20;600;120;300;100;4.5\t250000;\n')
    assert california.load(path)[0].tolist() == X.tolist()
    path.write_text(path.read_text() + "#REF!,38,20,600,120,300,100,4.5,250000")
    with pytest.raises(california.Unavailable, match="line 2 is '#REF!"):
        california.load(path)
    for content in "4.5,20,6,1.2,300,3,38,-121.5,2.5", "1,2,3", "longitude,latitude":
        path.write_text(content)
        with pytest.raises(california.Unavailable, match="longitude, latitude"):
            california.load(path)

    def offline(**options):
        raise OSError("no route")

    monkeypatch.setattr("sklearn.datasets.fetch_california_housing", offline)
    with pytest.raises(california.Unavailable, match="pass its path"):
        california.load()
