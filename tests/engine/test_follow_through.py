"""One bug is charged once, and work that is not done is never paid for."""

import pytest

NO_HALF = "def mse_cost(X, y, theta): return np.mean((X @ theta - y) ** 2)"
BATCH = "gradient_descent.batch_gradient_descent"


def test_one_bug_is_charged_and_reported_once(grade):
    marked = grade(cost=NO_HALF)
    assert marked.lost == {"cost.mse_cost": 0}
    assert marked.named == [("cost.mse_cost", "wrong-normaliser")]
    for caller in BATCH, "experiment.run_experiment":
        assert marked.questions[caller].follow_through == ["cost.mse_cost"]


def test_two_bugs_give_two_findings(grade):
    marked = grade(
        cost=NO_HALF,
        gradient_descent="""
        def batch_gradient_descent(X, y, theta, alpha, n_iters):
            history = []
            for _ in range(n_iters):
                history.append(mse_cost(X, y, theta))
                theta = theta - alpha * gradient(X, y, theta)
            return theta, history
        """,
    )
    assert marked.named == [("cost.mse_cost", "wrong-normaliser"), (BATCH, "history-misaligned")]
    assert marked.lost == {"cost.mse_cost": 0, BATCH: 5}


@pytest.mark.parametrize(
    "caller",
    [
        "import metrics\ndef rmse(a, b): return metrics.mse(a, b) ** 0.5",
        "def rmse(a, b):\n from metrics import mse as m\n return m(a, b) ** 0.5",
        "def rmse(a, b, inner=mse): return inner(a, b) ** 0.5",
        "def rmse(a, b): return mse(guess=b, truth=a, verbose=True) ** 0.5",
        "def rmse(a, b): return mse(list(a), list(b)).item() ** 0.5",
    ],
)
def test_any_way_of_calling(grade, caller):
    wrong = "def mse(truth, guess, verbose=False): return np.sum((truth - guess) ** 2)\n"
    assert grade(metrics=wrong + caller).lost == {"metrics.mse": 0}


@pytest.mark.parametrize("cost", [None, "def predict(:"])
def test_a_helper_that_is_missing_or_unreadable(grade, cost):
    assert {question.partition(".")[0] for question in grade(cost=cost).lost} == {"cost"}


def test_a_stand_in_returns_the_containers_of_the_students_helper(grade):
    marked = grade(
        cost="""
        def predict(X, theta): return list(X @ theta + 1)
        def mse_cost(X, y, theta):
            guesses = predict(X, theta)
            return sum((guesses.pop() - target) ** 2 for target in y[::-1]) / (2 * len(y))
        """
    )
    assert marked.lost == {"cost.predict": 0}


THROUGH_MSE = "from metrics import mse\ndef mse_cost(X, y, theta): return mse(y, X @ theta) / 2"


def test_a_call_that_the_reference_does_not_make_needs_a_real_attempt(grade):
    marked = grade(cost=THROUGH_MSE, metrics="def mse(a, b): return np.sum((a - b) ** 2)")
    assert marked.lost == {"metrics.mse": 0}


@pytest.mark.parametrize(
    "empty",
    [
        "raise NotImplementedError",
        "pass",
        "return 0.0",
        "return 25.0",
        "return a",
        "print(a, b)",
        "raise ValueError('later')",
        "return undefined",
        "return “later”",
        "from sklearn.metrics import mean_squared_error as m; return m(a, b)",
    ],
)
def test_a_wrapper_around_an_empty_function_earns_nothing(grade, empty):
    marked = grade(cost=THROUGH_MSE, metrics=f"def mse(a, b): {empty}")
    assert marked.lost == {"metrics.mse": 0, "cost.mse_cost": 0}
    assert ("cost.mse_cost", None) in marked.named
    assert "leaves its work to metrics.mse" in marked.messages


def test_no_member_of_a_cycle_earns_follow_through(grade):
    marked = grade(metrics="def mse(a, b): return rmse(a, b) ** 2")
    assert marked.lost == {"metrics.mse": 0, "metrics.rmse": 0}
    assert "in a circle" in marked.messages


def test_bugs_that_cancel_are_left_as_written(grade):
    marked = grade(
        metrics="""
        def mse(a, b): return np.sum((a - b) ** 2)
        def rmse(a, b): return (mse(a, b) / len(a)) ** 0.5
        """
    )
    assert marked.lost == {"metrics.mse": 0}


def test_the_stand_in_runs_on_the_students_clock(grade):
    marked = grade(
        gradient_descent="""
        def batch_gradient_descent(*args): raise NotImplementedError
        def choose_learning_rate(X, y, candidates, n_iters):
            return batch_gradient_descent(X, y, np.zeros(X.shape[1]), 1e-9, 5 * 10**6)
        """
    )
    assert marked.lost == {BATCH: 0, "gradient_descent.choose_learning_rate": 0}
    assert "stopped after" in marked.messages


def test_the_stand_ins_exception_is_the_students(grade):
    marked = grade(
        cost="def predict(X, theta): pass\ndef gradient(X, y, t): return predict(y, X.T)"
    )
    finding = marked.result.findings[1]
    assert (finding.question, finding.kind) == ("cost.gradient", "raised")
    assert [frame.function for frame in finding.evidence.frames] == ["gradient"]


def test_an_extra_score_from_an_unwritten_function_costs_the_experiment_nothing(grade):
    marked = grade(
        metrics="def mae(a, b): raise NotImplementedError",
        experiment="""
        from metrics import mae
        def run_experiment(X, y, train, test, plain=run_experiment):
            report = plain(X, y, train, test)
            return report | {"mae": mae(y[test], report["y_pred"])}
        """,
    )
    assert marked.lost == {"metrics.mae": 0}


@pytest.mark.parametrize(
    "attempt",
    [
        "return np.maen((a - b) ** 2)",
        "return np.mean((a - b) ** 2",
        "np.mean((a - b) ** 2)",
        "return np.median(a - b) + 3",
    ],
)
def test_code_that_tries_is_an_attempt_however_it_fails(grade, attempt):
    marked = grade(cost=THROUGH_MSE, metrics=f"def mse(a, b):\n    {attempt}")
    assert marked.lost == {"metrics.mse": 0}


def test_a_crashing_helper_costs_the_functions_that_merely_consult_it_nothing(grade):
    marked = grade(
        "regression_tree",
        tree="""
        def depth(tree): return tree["depth"]
        def predict(tree, X):
            values = []
            for row in X:
                node = tree
                for _ in range(depth(tree)):
                    if "left" in node:
                        goes_left = row[node["feature"]] <= node["threshold"]
                        node = node["left" if goes_left else "right"]
                values.append(node["value"])
            return values
        """,
    )
    assert marked.lost == {"tree.depth": 0}


def test_one_crashing_line_under_a_wrapper_does_not_earn_a_long_functions_points(grade):
    marked = grade(
        "regression_tree",
        split_search="""
        def best_split(X, y, limit=1): return X.later
        def best_threshold(x, y, limit=1):
            found = best_split(x[:, None], y, limit)
            return found and found[1:]
        """,
    )
    assert marked.lost == {"split_search.best_split": 0, "split_search.best_threshold": 0}
