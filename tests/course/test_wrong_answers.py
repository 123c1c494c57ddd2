"""Plausible wrong answers lose marks with a true message, and their right neighbours lose none."""

import textwrap

import pytest

EXPERIMENT = "experiment.run_experiment"
# An experiment in parts, any of which a test may replace.
PARTS = """
from cost import gradient, mse_cost
from gradient_descent import minibatch_gradient_descent
ALPHA, STEPS = 0.1, 1000
def kept(X, y): return np.arange(len(y))
def statistics(T): return T.mean(axis=0), T.std(axis=0)
def design(rows, T):
    centre, spread = statistics(T)
    return add_intercept((rows - centre) / spread)
def start(A, y): return np.zeros(A.shape[1])
def step(A, y, theta, k, memory): return ALPHA * gradient(A, y, theta)
def cost(A, y, theta): return mse_cost(A, y, theta)
def done(history): return False
def descend(A, y):
    theta, history, memory = start(A, y), [], {}
    for k in range(STEPS):
        theta = theta - step(A, y, theta, k, memory)
        history.append(cost(A, y, theta))
        if k and done(history):
            break
    return theta, memory.get("reported", ALPHA), history
def edit(theta, alpha, history, y_pred, T, y): return {}
def run_experiment(X, y, train, test):
    rows = train[kept(X[train], y[train])]
    theta, alpha, history = descend(design(X[rows], X[rows]), y[rows])
    y_pred = design(X[test], X[rows]) @ theta
    result = dict(theta=theta, alpha=alpha, history=np.array(history), y_pred=y_pred)
    result |= edit(**result, T=X[rows], y=y[rows])
    return result | dict(rmse=rmse(y[test], result["y_pred"]), r2=r2(y[test], result["y_pred"]))
"""


def experiment(*changes):
    return "\n".join(map(textwrap.dedent, (PARTS, *changes)))


def scaled(centre, spread, alpha, steps=2000):
    return f"ALPHA, STEPS = {alpha}, {steps}\ndef statistics(T): return {centre}, {spread}"


def stepping(*lines):
    body = "".join(f"\n    {line}" for line in lines)
    return f"def step(A, y, theta, k, memory):\n    g = gradient(A, y, theta){body}"


def reporting(entries):
    return f"def edit(theta, alpha, history, y_pred, T, y): return dict({entries})"


def keeping(condition):
    return f"def kept(X, y): return {condition}"


def momentum(beta, gradient="g"):
    return stepping(
        "v = memory.get('v', 0)",
        f"memory['v'] = {beta} * v + ALPHA * {gradient}",
        "return memory['v']",
    )


def batches(size):
    return f"""
    def descend(A, y):
        theta, history = minibatch_gradient_descent(A, y, start(A, y), 0.03, 600, {size}, 0)
        return theta, 0.03, history
    """


def cut_on_a_rise(first, cut, growth=1, rises=">"):
    return stepping(
        f"rate = memory.get('reported', {first})",
        f"if cost(A, y, theta - rate * g) {rises} cost(A, y, theta):",
        f"    memory['reported'] = rate * {cut}",
        "    return 0",
        f"memory['reported'] = rate * {growth}",
        "return rate * g",
    )


MIN_MAX = scaled("T.min(axis=0)", "np.ptp(T, axis=0)", 0.6)
ONES_LAST = "def design(rows, T, first=design): return np.roll(first(rows, T), -1, axis=1)"
EARLY_STOP = "def done(history): return history[-2] - history[-1] < 1e-4"
LINE_SEARCH = stepping(
    "rate = g @ g / np.mean((A @ g) ** 2) if g @ g > 1e-18 else 0",
    "memory.setdefault('reported', rate)",
    "return rate * g",
)
BACKTRACKING = stepping(
    "rate, J = 4.0, cost(A, y, theta)",
    "while rate > 1e-3 and cost(A, y, theta - rate * g) > J - 0.3 * rate * g @ g:",
    "    rate /= 2",
    "memory['reported'] = rate",
    "return rate * g",
)
RIGHT_EXPERIMENTS = {
    **{f"rate {alpha}": [f"ALPHA = {alpha}"] for alpha in (0.03, 0.3, 0.5, 1.0)},
    "few steps": ["ALPHA, STEPS = 0.5, 40"],
    "sample deviation": [scaled("T.mean(axis=0)", "T.std(axis=0, ddof=1)", 0.2)],
    "epsilon": [scaled("T.mean(axis=0)", "T.std(axis=0) + 1e-8", 1.0)],
    "min-max": [MIN_MAX],
    "mean normalisation": [scaled("T.mean(axis=0)", "np.ptp(T, axis=0)", 1.5)],
    "minus one to one": [scaled("(T.max(0) + T.min(0)) / 2", "np.ptp(T, axis=0) / 2", 0.3)],
    "robust": [scaled("np.median(T, axis=0)", "np.ptp(np.percentile(T, [25, 75], 0), 0)", 0.1)],
    "max-abs": [scaled(0, "np.abs(T).max(axis=0)", 0.6)],
    "no centring": [scaled(0, "T.std(axis=0)", "None")]
    + [
        stepping(
            "rate = memory.setdefault('reported', 1.8 / np.linalg.norm(A, 2) ** 2 * len(y))",
            "return rate * g",
        )
    ],
    "ones last": [ONES_LAST],
    "ones last, min-max": [ONES_LAST, MIN_MAX],
    "whitened": [
        """
        ALPHA = 1.0
        def design(rows, T):
            values, axes = np.linalg.eigh(np.atleast_2d(np.cov(T.T)))
            return add_intercept((rows - T.mean(axis=0)) @ -axes / np.sqrt(values))
        """
    ],
    "whitened with the ones": [
        "def design(rows, T):"
        " return add_intercept(rows) @ np.linalg.inv(np.linalg.qr(add_intercept(T))[1])"
        " * len(T) ** 0.5"
    ],
    "columns of length 1, the ones too": [
        "def design(rows, T, plain=design): return plain(rows, T) / len(T) ** 0.5",
        stepping("return memory.setdefault('reported', len(y) / 4) * g"),
    ],
    "early stop": [EARLY_STOP],
    "early stop, min-max": [EARLY_STOP, MIN_MAX],
    "early stop before the record": [
        "def done(history): return history[-2] - history[-1] < 1e-3 and history.pop()"
    ],
    "searched rate": [
        stepping(
            "if not k: memory['reported'] = choose_learning_rate(A, y, [3, 1, 0.3, 0.01], 200)",
            "return memory['reported'] * g",
        )
    ],
    "one batch of all rows": [batches("len(y)")],
    "expanded cost": [
        "def cost(A, y, t): return (t @ A.T @ A @ t - 2 * y @ A @ t + y @ y) / 2 / len(y)"
    ],
    "32-bit columns": ["def design(rows, T, plain=design): return np.float32(plain(rows, T))"],
    "32 bits throughout": [
        "def descend(A, y, plain=descend): return plain(np.float32(A), np.float32(y))",
        "def start(A, y): return np.zeros(A.shape[1], np.float32)",
    ],
    "rounded alpha": ["ALPHA = 0.23456", reporting("alpha=0.235")],
    "32-bit history": [reporting("history=np.float32(history)")],
    "rounded history": [reporting("history=history.round(4)")],
    "rounded theta": [reporting("theta=theta.round(2)")],
    "rounded predictions": [reporting("y_pred=y_pred.round(3)")],
    "inverse decay": ["ALPHA = 0.3", stepping("return ALPHA / (1 + 0.01 * k) * g")],
    "exponential decay": ["ALPHA = 0.3", stepping("return ALPHA * 0.99**k * g")],
    "decay, last rate reported": [
        stepping("memory['reported'] = 0.5 / (1 + k) ** 0.5", "return memory['reported'] * g")
    ],
    "decay in stages": ["ALPHA = 0.3", stepping("return ALPHA / 2 ** (k // 20) * g")],
    "decay in stages, last rate reported": [
        stepping("memory['reported'] = 0.3 / 2 ** (k // 200)", "return memory['reported'] * g")
    ],
    "decay, min-max": [MIN_MAX, stepping("return ALPHA * 0.9995**k * g")],
    "warm-up": [stepping("return ALPHA * min(1, (k + 1) / 50) * g")],
    "halved on a rise": [cut_on_a_rise(0.3, 0.5)],
    "cut unless it falls": [cut_on_a_rise(0.3, 0.1, rises=">=")],
    "bold driver": [cut_on_a_rise(0.05, 0.5, 1.05)],
    "bold driver, min-max": [MIN_MAX, cut_on_a_rise(0.5, 0.5, 1.1)],
    "line search": [LINE_SEARCH],
    "line search, min-max": [MIN_MAX, LINE_SEARCH],
    "backtracking": [BACKTRACKING, "STEPS = 100"],
    "backtracking, min-max": [MIN_MAX, BACKTRACKING, "STEPS = 300"],
}

ADAM = stepping(
    "m = memory['m'] = 0.9 * memory.get('m', 0) + 0.1 * g",
    "v = memory['v'] = 0.999 * memory.get('v', 0) + 0.001 * g * g",
    "return ALPHA * m / (1 - 0.9 ** (k + 1)) / (np.sqrt(v / (1 - 0.999 ** (k + 1))) + 1e-8)",
)
RAW_THETA = reporting(
    "theta=np.r_[theta[0] - theta[1:] @ (T.mean(0) / T.std(0)), theta[1:] / T.std(0)]"
)
ALL_ROWS, MOMENTUM, SKIPS = "every training row", "no momentum", "thinned, cut or filled up"
# Each with its changes, and words that its message must hold.
WRONG_EXPERIMENTS = {
    **{f"batches of {size}": ([batches(size)], ALL_ROWS) for size in (50, 64, 100, 128, 256)},
    "batches in order": (
        [stepping("b = k % -(-len(y) // 128) * 128", "rows = slice(b, b + 128)",
                  "return 0.01 * gradient(A[rows], y[rows], theta)"), "ALPHA, STEPS = 0.01, 2000"],
        ALL_ROWS,
    ),
    "a sample at each step": (
        [stepping("rows = np.random.default_rng(k).permutation(len(y))[:256]",
                  "return ALPHA * gradient(A[rows], y[rows], theta)")],
        ALL_ROWS,
    ),
    **{f"momentum {beta}": ([momentum(beta)], MOMENTUM) for beta in (0.1, 0.5, 0.9)},
    "momentum, small rate": (["ALPHA = 0.005", momentum(0.9)], MOMENTUM),
    "momentum, rate 1": (["ALPHA = 1.0", momentum(0.5)], MOMENTUM),
    "momentum, min-max": ([MIN_MAX, momentum(0.9)], MOMENTUM),
    "momentum, ones last": ([ONES_LAST, momentum(0.8)], MOMENTUM),
    "averaged gradients": ([momentum(0.9, "0.1 * g")], MOMENTUM),
    "Nesterov": ([momentum(0.9, "gradient(A, y, theta - 0.9 * v)")], MOMENTUM),
    "Adam": (["ALPHA, STEPS = 1.0, 2000", ADAM], "Adam"),
    "Adagrad": (
        ["ALPHA = 50.0", stepping("memory['v'] = memory.get('v', 0) + g * g",
                                  "return ALPHA * g / np.sqrt(memory['v'])")],
        "alpha times the gradient",
    ),
    "clipped gradient": ([stepping("return ALPHA * g.clip(-20, 20)")], "clipping"),
    "no price outliers": ([keeping("abs(y - y.mean()) < 3 * y.std()")], "outliers"),
    "no feature outliers": ([keeping("(abs(X - X.mean(0)) < 3 * X.std(0)).all(1)")], "rows"),
    "no outliers by quartiles": (
        [keeping("y < np.percentile(y, [25, 75]) @ [-1.5, 2.5]")], "outliers"
    ),
    "first 200 rows": ([keeping("slice(200)")], "rows"),
    "all rows but one": ([keeping("slice(-1)")], ALL_ROWS),
    "no outliers, cost on all rows": (
        [stepping("rows = abs(y - y.mean()) < 3 * y.std()",
                  "return ALPHA * gradient(A[rows], y[rows], theta)")],
        ALL_ROWS,
    ),
    "clipped features": (
        ["def design(rows, T, plain=design): return plain(rows, T).clip(-3, 3)"], "row"
    ),
    "thinned": (["STEPS = 10_000", reporting("history=history[::10]")], SKIPS),
    "thinned to the ends": (["STEPS = 4000", reporting("history=history[1::2]")], SKIPS),
    "thinned, min-max": ([MIN_MAX, "STEPS = 5000", reporting("history=history[::5]")], SKIPS),
    "the last 2,000": (["STEPS = 2010", reporting("history=history[-2000:]")], SKIPS),
    "the first 2,000": (
        ["ALPHA, STEPS = 0.003, 9000", reporting("history=history[:2000]")], "after history ends"
    ),
    "padded": (
        [EARLY_STOP, reporting("history=np.pad(history, (0, STEPS - len(history)), 'edge')")],
        SKIPS,
    ),
    "each cost twice": ([reporting("history=history.repeat(2)")], SKIPS),
    "moving average": (
        [reporting("history=np.convolve(history, np.ones(5) / 5, 'valid')")], "as it was"
    ),
    "running average": (
        ["def cost(A, y, t, last={}):\n"
         "    J = mse_cost(A, y, t)\n"
         "    first = np.allclose(t, -ALPHA * gradient(A, y, 0 * t))\n"
         "    last[0] = J if first else 0.9 * last[0] + 0.1 * J\n"
         "    return last[0]"],
        "as the descent left them",
    ),
    "raw theta": ([RAW_THETA], "raw columns"),
    "doubled theta": ([reporting("theta=2 * theta")], "theta"),
    "smaller alpha": ([reporting("alpha=0.01")], "alpha"),
    "larger alpha": ([reporting("alpha=0.3")], "alpha"),
    "alpha of 1": ([reporting("alpha=1.0")], "alpha"),
    "alpha not a number": ([reporting("alpha=np.nan")], "alpha"),
    "infinite theta": ([reporting("theta=theta * np.inf")], "theta"),
    "theta of ones": ([reporting("theta=np.ones(len(theta))")], "theta"),
    "doubled gradient": ([stepping("return 2 * ALPHA * g")], "alpha"),
    **{
        f"ridge {lam}": (
            [stepping(f"return ALPHA * (g + {lam} / len(y) * np.r_[0, theta[1:]])")], "penalty"
        )
        for lam in (0.01, 0.1, 1)
    },
    "weight decay": ([stepping("return ALPHA * (g + 1e-3 * theta)")], "penalty"),
    "lasso": ([stepping("return ALPHA * (g + 0.1 * np.sign(np.r_[0, theta[1:]]))")], "penalty"),
    "start from ones": (["def start(A, y): return np.ones(A.shape[1])"], "theta = 0"),
    "start halfway": (["def start(A, y): return np.linalg.lstsq(A, y)[0] / 2"], "theta = 0"),
    "start at the end": (["def start(A, y): return np.linalg.lstsq(A, y)[0]"], "theta = 0"),
}  # fmt: skip


@pytest.mark.parametrize("name", RIGHT_EXPERIMENTS)
def test_right_experiments_lose_nothing(grade, name):
    marked = grade(experiment=experiment(*RIGHT_EXPERIMENTS[name]))
    assert (marked.lost, marked.messages) == ({}, "")


@pytest.mark.parametrize("name", WRONG_EXPERIMENTS)
def test_wrong_experiments_lose_marks(grade, name):
    changes, said = WRONG_EXPERIMENTS[name]
    marked = grade(experiment=experiment(*changes))
    assert list(marked.lost) == [EXPERIMENT]
    assert said in marked.messages
    pitfall = {SKIPS: "history-misaligned"}.get(said)
    pitfall = "ignored-start" if name == "start at the end" else pitfall
    assert marked.named == [(EXPERIMENT, pitfall)]


SLOW_LOOPS = """
    def gradient(X, y, theta):
        rows = range(len(y))
        return np.array(
            [sum((X[i] @ theta - y[i]) * X[i, j] for i in rows) / len(y) for j in range(len(theta))]
        )
    def mse_cost(X, y, theta):
        return sum((X[i] @ theta - y[i]) ** 2 for i in range(len(y))) / (2 * len(y))
"""


def test_slow_loops_lose_nothing(grade):
    assert grade(cost=SLOW_LOOPS, experiment=experiment("STEPS = 2000")).lost == {}


def test_running_out_of_time_on_the_long_table_costs_nothing(grade):
    slow = keeping("time.sleep(12 * (len(y) > 100)) or slice(None)")
    assert grade(experiment=experiment("import time", slow)).lost == {}


def wrapped(question, parameters, answer):
    """Changes that make `question` return `answer`, in which `right` is the reference."""
    module, function = question.split(".")
    return {module: f"def {function}({parameters}, right={function}): return {answer}"}


def scaler_with(constant):
    spreads = f"[1.0 if {constant} else v.std() for v in X.T]"
    return wrapped("preprocessing.fit_scaler", "X", f"X.mean(axis=0), {spreads}")


def r2_with(constant):
    answer = f"float((v == p).all()) if {constant} else 1 - mse(v, p) / v.var()"
    return wrapped("metrics.r2", "v, p", answer)


def tree_with(constant):
    answer = f"right(X, v, 0 if {constant} else depth, split, leaf)"
    return wrapped("tree.build_tree", "X, v, depth=6, split=6, leaf=3", answer)


CONSTANT_TESTERS = [
    ("linear_regression", scaler_with, {"preprocessing.fit_scaler": 4}, "v.std()"),
    ("linear_regression", r2_with, {"metrics.r2": 3.2}, "v.var()"),
    ("regression_tree", tree_with, {"tree.build_tree": 16}, "v.var() * len(v)"),
]


@pytest.mark.parametrize(("assignment", "answer", "lost", "spread"), CONSTANT_TESTERS)
@pytest.mark.parametrize(
    "constant",
    ["v.std() < 1e-3", "np.allclose(v, v[0])", "np.isclose(v.min(), v.max())", "np.isclose({}, 0)"],
)
def test_close_is_not_constant(grade, assignment, answer, lost, spread, constant):
    marked = grade(assignment, **answer(constant.format(spread)))
    assert marked.lost == lost
    assert "not constant" in marked.messages or "it should split" in marked.messages


@pytest.mark.parametrize(("assignment", "answer", "lost", "spread"), CONSTANT_TESTERS)
@pytest.mark.parametrize(
    "constant", ["(v == v[0]).all()", "np.ptp(v) == 0", "v.std() == 0", "{} < 1e-12", "{} < 1e-9"]
)
def test_equal_is_constant(grade, assignment, answer, lost, spread, constant):
    assert grade(assignment, **answer(constant.format(spread))).lost == {}


BATCH = "gradient_descent.batch_gradient_descent", "X, y, start, alpha, n"
MINIBATCH = "gradient_descent.minibatch_gradient_descent", "X, y, start, alpha, n, size, seed"
CHOOSE = "gradient_descent.choose_learning_rate", "X, y, rates, n"
NORMAL = "normal_eq.normal_equation", "X, y"
APPLY = "preprocessing.apply_scaler", "X, mean, std"
POWERS = "preprocessing.polynomial_features", "X, degree"


@pytest.mark.parametrize(
    ("question", "parameters", "answer"),
    [
        (*NORMAL, "np.linalg.solve(X.T @ X + 1e-4 * np.eye(X.shape[1]), X.T @ y)"),
        ("normal_eq.ridge", "X, y, lam", "right(X, y, max(lam, 0.1))"),
        (*BATCH, "right(X[:64], y[:64], start, alpha, n)"),
        (*BATCH, "(run := right(X, y, start, alpha, n))[0], run[1].round(6)"),
        (*MINIBATCH, "right(X, y, start, alpha, n, min(size, 32), seed)"),
        (*MINIBATCH, "(run := right(X, y, start, alpha, n, size, seed))[0], run[1].round(6)"),
        (*CHOOSE, "right(X, y, [rate for rate in rates if rate < 1], n)"),
        (*CHOOSE, "right(X, y, [rate for rate in rates if rate > 1e-5], n)"),
        (*CHOOSE, "right(X, y, rates[:5], n)"),
        ("metrics.r2", "y, p", "right(y, p) if np.ptp(y) else float(mse(y, p) < 1e-3)"),
        (*APPLY, "(X - mean) / np.where(std < 1e-3, 1, std)"),
        (*POWERS, "right(X, degree).clip(-1e6, 1e6)"),
        (*POWERS, "right(X[:, np.ptp(X, axis=0) > 0] if len(X) > 1 else X, degree)"),
        (EXPERIMENT, "X, y, a, b", "(run := right(X, y, a, b)) | {'r2': max(0, run['r2'])}"),
    ],
)
def test_narrow_slips_lose_marks(grade, question, parameters, answer):
    assert list(grade(**wrapped(question, parameters, answer)).lost) == [question]


@pytest.mark.parametrize(
    ("question", "parameters", "answer"),
    [
        (*NORMAL, "np.linalg.solve(X.T @ X + 1e-8 * np.eye(X.shape[1]), X.T @ y)"),
        ("metrics.r2", "y, p", "right(y, p) if np.ptp(y) else float(np.allclose(y, p))"),
        (*APPLY, "(X - mean) / (std + 1e-8)"),
    ],
)
def test_guards_against_rounding_lose_nothing(grade, question, parameters, answer):
    assert grade(**wrapped(question, parameters, answer)).lost == {}


@pytest.mark.parametrize(("margin", "lost"), [(1e-3, ["tree.prune"]), (1e-9, [])])
def test_a_near_tie_in_pruning_is_no_tie(grade, margin, lost):
    changes = wrapped("tree.prune", "tree, alpha", f"right(tree, alpha + {margin})")
    assert list(grade("regression_tree", **changes).lost) == lost


@pytest.mark.parametrize(("digits", "lost"), [(3, [EXPERIMENT]), (9, [])])
def test_a_near_tie_of_depths_is_no_tie(grade, digits, lost):
    rounded_choice = f"""
        def run_experiment(X, y, train, val, test, depths, right=run_experiment):
            report = right(X, y, train, val, test, depths)
            errors = dict(zip(depths, np.round(report["val_rmse"], {digits})))
            best = min(depths, key=lambda d: (errors[d], np.inf if d is None else d))
            curves = {{key: report[key] for key in ("train_rmse", "val_rmse")}}
            return right(X, y, train, val, test, [best]) | curves
    """
    assert list(grade("regression_tree", experiment=rounded_choice).lost) == lost
