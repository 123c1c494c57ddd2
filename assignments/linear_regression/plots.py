"""Pictures of a student's own functions at work, for `python check.py plot`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def read_houses(path: Path) -> tuple[np.ndarray, np.ndarray]:
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def _design(student: Callable[..., Any], X: np.ndarray, scaled: bool) -> np.ndarray:
    if scaled:
        X = student("preprocessing.apply_scaler", X, *student("preprocessing.fit_scaler", X))
    return student("cost.add_intercept", X)


def fit(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    """Your normal_equation's line, and its residuals. They should show no pattern."""
    X, y = read_houses(data / "one_feature.csv")
    design = _design(student, X, scaled=False)
    theta = student("normal_eq.normal_equation", design, y)
    predicted = np.ravel(student("cost.predict", design, theta))
    left, right = figure.subplots(1, 2)
    left.scatter(X, y, s=12, color="grey")
    left.plot(X, predicted)
    title = "price = {:.2f} + {:.3f} × area".format(*np.ravel(theta))
    left.set(title=title, xlabel="area (m²)", ylabel="price (thousands)")
    right.scatter(predicted, predicted - y, s=12, color="grey")
    right.axhline(0)
    right.set(title="Residuals", xlabel="predicted price", ylabel="prediction − price")


def loss(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    """Your loss curves. Each should fall; small batches are quick but jittery."""
    X, y = read_houses(data / "three_features.csv")
    design, start = _design(student, X, scaled=True), np.zeros(4)
    left, right = figure.subplots(1, 2)
    styles = "-", "--", "-.", ":", (0, (6, 2, 1, 2, 1, 2))
    for alpha, style in zip((0.1, 0.03, 0.01, 0.003, 0.001), styles, strict=True):
        run = student("gradient_descent.batch_gradient_descent", design, y, start, alpha, 300)
        _curve(left, run[1], linestyle=style, label=f"α = {alpha}")
    left.set(title="Batch descent on scaled features", xlabel="iteration")
    sizes = {"batch (300 rows)": 300, "mini-batch (32 rows)": 32, "stochastic (1 row)": 1}
    for (label, size), style in zip(sizes.items(), styles, strict=False):
        arguments = design, y, start, 0.08, 50, size, 0
        run = student("gradient_descent.minibatch_gradient_descent", *arguments)
        _curve(right, run[1], linestyle=style, label=label)
    right.set(title="Three batch sizes, α = 0.08", xlabel="epoch")
    left.legend()
    right.legend()


def contours(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    """Your descent on the contours of your cost, before and after scaling."""
    X, y = read_houses(data / "one_feature.csv")
    views = [
        ("Raw area, α = 0.00011", False, 0.00011, (-10, 40), (-0.1, 1.7)),
        ("Standardised area, α = 0.3", True, 0.3, (-10, 190), (-50, 110)),
    ]
    for axes, (title, scaled, alpha, across, up) in zip(figure.subplots(1, 2), views, strict=True):
        design = _design(student, X, scaled)
        intercepts, slopes = np.linspace(*across, 25), np.linspace(*up, 90)
        costs = [
            [student("cost.mse_cost", design, y, np.array([a, b])) for a in intercepts]
            for b in slopes
        ]
        heights = np.sqrt(np.abs(costs)).reshape(len(slopes), -1)
        axes.contour(intercepts, slopes, heights, 10, colors="silver", linewidths=1)
        path = [np.zeros(2)]
        for _ in range(30):
            run = student("gradient_descent.batch_gradient_descent", design, y, path[-1], alpha, 1)
            path.append(np.ravel(run[0]))
        axes.plot(*np.transpose(path), "o-", markersize=4, linewidth=1, label="30 steps from θ = 0")
        best = np.ravel(student("normal_eq.normal_equation", design, y))
        axes.plot(*best, "*", markersize=14, label="lowest cost")
        axes.set(title=title, xlabel="θ₀", ylabel="θ₁", xlim=across, ylim=up)
        axes.legend(loc="upper right")


def experiment(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    """Your run_experiment. The curve should level off, and the points lie near the diagonal."""
    X, y = read_houses(data / "three_features.csv")
    result = student("experiment.run_experiment", X, y, np.arange(240), np.arange(240, 300))
    left, right = figure.subplots(1, 2)
    _curve(left, result["history"])
    left.set(title=f"Training cost, α = {result['alpha']:g}", xlabel="iteration", xscale="log")
    right.scatter(y[240:], np.ravel(result["y_pred"]), s=12)
    right.plot([y.min(), y.max()], [y.min(), y.max()], color="grey")
    right.set(title=f"Test rows, RMSE {result['rmse']:.4g}", xlabel="price", ylabel="prediction")


def _curve(axes: Axes, history: Any, **style: Any) -> None:
    costs = np.ravel(history).astype(float)
    drawable = costs < 1e100  # false for NaN too
    axes.plot(np.arange(1, len(costs) + 1), np.where(drawable, costs, np.nan), **style)
    axes.set(yscale="log", ylabel="cost J")
    if not drawable.all():
        axes.text(0.97, 0.05, "the cost overflows", transform=axes.transAxes, ha="right")


PLOTS = [fit, loss, contours, experiment]
