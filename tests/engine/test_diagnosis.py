"""Naming mistakes that nobody listed, the evidence, and partial credit."""

import subprocess
import sys

import pytest

from autograder.files import write_sources

RIGHT = "(X @ theta - y) @ X / len(y)"


@pytest.mark.parametrize(
    ("answer", "pitfall", "said"),
    [
        (f"4 * {RIGHT}", "wrong-normaliser", "exactly 4 times"),
        (f"{RIGHT} * len(y) / len(theta)", "wrong-normaliser", "m/n"),
        (f"{RIGHT} * len(y) / 97", "wrong-normaliser", "fixed number"),
        (f"-2 * {RIGHT}", "wrong-sign", "wrong sign"),
        (f"np.sum({RIGHT})", "wrong-axis", "sum of the right values"),
        (f"({RIGHT}).astype(int)", "integer-truncation", "lost its decimals"),
        (f"{RIGHT} + 1", None, "always off by +1"),
        ("(X @ y - theta) @ X / len(X)", "swapped-arguments", "y and theta were exchanged"),
        ("(theta @ X - y) @ X.T / len(y)", "wrong-axis", "rows and the columns of X"),
        ("None", "missing-return", "returned None"),
        (f"np.sin({RIGHT})", None, "is wrong"),
        ("X @ y", None, "In A @ B"),
    ],
)
def test_general_relations(grade, answer, pitfall, said):
    marked = grade(cost=f"def gradient(X, y, theta): return {answer}")
    assert marked.named == [("cost.gradient", pitfall)]
    assert said in marked.messages
    assert 'See "The gradient" in the handout.' in marked.messages


def test_the_evidence_can_be_pasted(grade, tmp_path):
    result = grade(cost="def mse_cost(X, y, theta): return np.mean((X @ theta - y) ** 2)").result
    evidence = result.findings[0].evidence
    assert evidence.inputs == {"X": "[[1, 2], [1, 3]]", "y": "[1, 2]", "theta": "[0, 1]"}
    assert (evidence.expected, evidence.actual) == ("0.5", "1")
    write_sources(tmp_path, {name: text.encode() for name, text in result.sources.items()})
    command = [sys.executable, "-c", evidence.reproduce]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "1.0\n"


def test_an_exception_shows_the_students_own_lines(grade):
    result = grade(metrics="def mae(a, b):\n    return np.concatenate([a, b[:, None]])").result
    ((file, line, function),) = result.findings[0].evidence.frames
    assert (file, function) == ("metrics.py", "mae")
    assert "np.concatenate" in result.sources[file].splitlines()[line - 1]
    assert "can be joined only" in result.findings[0].message


@pytest.mark.parametrize(
    ("body", "score", "pitfall"),
    [
        (f"return ({RIGHT})[:, None]", 4.5, "wrong-shape"),
        (f"answer = {RIGHT}; y += 1; return answer", 4.5, "mutates-input"),
        (f"return {RIGHT} if len(y) > 1 else theta", 5, None),
        ("return np.zeros(len(theta))", 0, None),
    ],
)
def test_partial_credit(grade, body, score, pitfall):
    marked = grade(cost=f"def gradient(X, y, theta): {body}")
    assert marked.lost == {"cost.gradient": score}
    assert marked.named == [("cost.gradient", pitfall)]
    assert sum(case.score for case in marked.questions["cost.gradient"].cases) == score


@pytest.mark.parametrize("assignment", ["linear_regression", "regression_tree"])
@pytest.mark.parametrize(
    "placeholder",
    [
        "0",
        "1.0",
        "None",
        "args[0]",
        "args[-1]",
        "np.zeros(len(args[0]))",
        "(np.zeros(1), np.ones(1))",
        "{'value': 0.0, 'n_samples': 0, 'sse': 0.0}",
    ],
)
def test_placeholders_earn_nothing(grade, grader_for, assignment, placeholder):
    modules = {}
    for question in grader_for(assignment).assignment.questions:
        module, function = question.split(".")
        modules[module] = modules.get(module, "") + f"def {function}(*args): return {placeholder}\n"
    assert grade(assignment, **modules).result.score == 0


@pytest.mark.parametrize("form", ["np.float32({})", "np.array({})", "Fraction({})"])
def test_any_kind_of_number_is_a_number(grade, form):
    value = form.format("np.abs(a - b).mean()")
    assert (
        grade(metrics=f"from fractions import Fraction\ndef mae(a, b): return {value}").lost == {}
    )


def test_memorised_answers_are_stated_as_a_fact(grade):
    marked = grade(metrics="def mae(a, b): return {(1, 9): 4.0, (1, 2, 6): 1.5}.get(tuple(a), 0)")
    assert (marked.lost, marked.named) == ({"metrics.mae": 0}, [("metrics.mae", "hard-coded")])


def test_a_forbidden_call_counts_even_when_its_error_is_swallowed(grade):
    marked = grade(
        normal_eq="""
        import scipy.linalg
        def normal_equation(X, y):
            try:
                return scipy.linalg.lstsq(X, y)[0]
            except BaseException:
                return np.linalg.pinv(X) @ y
        """
    )
    assert marked.named == [("normal_eq.normal_equation", "forbidden-import")]
    assert marked.lost == {"normal_eq.normal_equation": 0}


def test_state_kept_between_calls(grade):
    marked = grade(
        metrics="def mae(a, b, seen=[]):\n seen += list(abs(a - b))\n return sum(seen) / len(a)"
    )
    assert marked.named == [("metrics.mae", "keeps-state")]


def test_unseeded_randomness_is_graded_alike_every_time(grade):
    code = """
    def split_indices(m, fraction, seed):
        return np.split(np.random.default_rng().permutation(m), [m - round(m * fraction)])
    """
    first, second = grade(preprocessing=code), grade(preprocessing=code)
    assert first.named == [("preprocessing.split_indices", "not-shuffled")]
    assert first.result == second.result


def test_a_wrong_tree_is_shown_at_its_first_wrong_node(grade):
    marked = grade(
        "regression_tree",
        tree="""
        def best_split(X, y, limit, right=best_split):
            if len(y) != 4:
                return right(X, y, limit)
            return 0, np.sort(X[:, 0])[:2].mean(), 0.0
        """,
    )
    assert set(marked.lost) == {"tree.build_tree"}
    assert "tree['right'] is at depth 1 and has 4 rows." in marked.messages
    assert "Your split is feature 0 <= 1.5" in marked.messages
    assert "The best split is feature 0 <= 3 " in marked.messages


def test_mini_batches_are_not_full_batch_descent(grade):
    marked = grade(
        experiment="""
        from gradient_descent import minibatch_gradient_descent
        def batch_gradient_descent(X, y, start, alpha, n_iters):
            return minibatch_gradient_descent(X, y, start, 0.05, n_iters, 32, 0)
        """
    )
    assert list(marked.lost) == ["experiment.run_experiment"]
    assert "every training row" in marked.messages


@pytest.mark.parametrize(
    ("theta", "cost", "score"),
    [
        ("np.linalg.lstsq(X, y, rcond=None)[0]", "mse_cost(X, y, theta)", 10),
        ("start + 1", "y.var()", 0),
    ],
)
def test_an_experiment_without_descent(grade, theta, cost, score):
    marked = grade(
        experiment=f"""
        from cost import mse_cost
        def batch_gradient_descent(X, y, start, alpha, n_iters):
            theta = {theta}
            return theta, [{cost}]
        """
    )
    assert marked.lost == {"experiment.run_experiment": score}


def test_a_slow_sweep_is_not_a_quadratic_one(grade):
    marked = grade(
        "regression_tree",
        split_search="""
        import time
        def best_threshold(x, y, min_samples_leaf=1, right=best_threshold):
            end = time.process_time() + 27e-6 * len(x)
            while time.process_time() < end:
                pass
            return right(x, y, min_samples_leaf)
        """,
    )
    assert marked.lost == {}


def test_a_search_of_only_some_cuts_loses_marks(grade):
    marked = grade(
        "regression_tree",
        split_search="""
        def best_threshold(x, y, min_samples_leaf=1, right=best_threshold):
            step = 1 + len(x) // 200
            return right(x[::step], y[::step], min_samples_leaf)
        """,
    )
    assert list(marked.lost) == ["split_search.best_threshold"]


def test_a_random_start_of_the_targets_own_size_is_not_zero(grade):
    marked = grade(
        experiment="""
        def batch_gradient_descent(X, y, start, *rest, plain=batch_gradient_descent):
            return plain(X, y, np.random.default_rng(42).normal(size=len(start)) * y.std(), *rest)
        """
    )
    assert list(marked.lost) == ["experiment.run_experiment"]
    assert "start from theta = 0" in marked.messages
