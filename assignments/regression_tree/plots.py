"""Pictures of a student's own functions at work, for `python check.py plot`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

FEATURES = "area", "distance"
AREA, DISTANCE, PRICE = "area (m²)", "distance to the centre (km)", "price (thousands)"


def _town(data: Path) -> tuple[np.ndarray, np.ndarray]:
    table = np.loadtxt(data / "town.csv", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def steps(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    """Your trees on one feature. Deeper ones have more steps, until they follow every house."""
    X, y = _town(data)
    central = X[:, 1] < 3
    # One house of each area, since no cut can part two that have the same.
    _, distinct = np.unique(X[central, 0], return_index=True)
    X, y = X[central, :1][distinct], y[central][distinct]
    areas = np.linspace(X.min() - 10, X.max() + 10, 600).reshape(-1, 1)
    panels = figure.subplots(1, 3, sharey=True)
    for axes, limit in zip(panels, (1, 3, None), strict=True):
        grown = student("tree.build_tree", X, y, limit, 2, 1)
        axes.scatter(X, y, s=12, color="grey")
        axes.plot(areas, student("tree.predict", grown, areas))
        axes.set(title=f"max_depth = {limit}", xlabel=AREA)
    panels[0].set_ylabel(PRICE)


def tree(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    """Your tree of depth 3, and the rectangle and prediction of each leaf."""
    X, y = _town(data)
    root = student("tree.build_tree", X, y, 3, 6, 3)
    diagram, plane = figure.subplots(1, 2, width_ratios=(3, 2))
    _draw_node(diagram, root, 0.5, 0)
    diagram.set(title="Yes goes left, no goes right", xlim=(0, 1))
    diagram.margins(y=0.1)
    diagram.axis("off")
    plane.scatter(*X.T, c=y, s=12, cmap="Blues", vmin=-y.mean())
    _draw_regions(plane, root, X.min(axis=0), X.max(axis=0))
    plane.set(title="Darker houses cost more", xlabel=AREA, ylabel=DISTANCE)


def depths(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    """Your run_experiment. Training error should keep falling, and validation error should not."""
    X, y = _town(data)
    limits = list(range(11))
    rows = np.split(np.arange(len(y)), [180, 270])
    result = student("experiment.run_experiment", X, y, *rows, limits)
    axes = figure.subplots()
    axes.plot(limits, result["train_rmse"], "o-", label="training rows")
    axes.plot(limits, result["val_rmse"], "s--", label="validation rows")
    axes.axvline(result["best_depth"], color="grey", linestyle=":", label="the chosen depth")
    axes.set(xlabel="max_depth", ylabel="RMSE (thousands)", xticks=limits)
    axes.legend()


def _draw_node(axes: Axes, node: dict[str, Any], x: float, level: int) -> None:
    inner = node.get("left") is not None
    label = f"{node['value']:.0f}\n{node['n_samples']} rows"
    if inner:
        label = f"{FEATURES[node['feature']]} ≤ {node['threshold']:.4g}"
        for side, shift in ("left", -1), ("right", 1):
            child_x = x + shift / 2 ** (level + 2)
            axes.plot([x, child_x], [-level, -level - 1], color="grey")
            _draw_node(axes, node[side], child_x, level + 1)
    box = {"boxstyle": "round", "facecolor": "white" if inner else "#dbe9f6", "edgecolor": "grey"}
    axes.text(x, -level, label, ha="center", va="center", fontsize=9, bbox=box)


def _draw_regions(axes: Axes, node: dict[str, Any], low: Any, high: Any) -> None:
    if node.get("left") is None:
        axes.add_patch(Rectangle(low, *(high - low), fill=False))
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        across, up = (low + high) / 2
        axes.text(across, up, f"{node['value']:.0f}", ha="center", va="center", bbox=box)
        return
    cut = np.arange(len(low)) == node["feature"]
    _draw_regions(axes, node["left"], low, np.where(cut, node["threshold"], high))
    _draw_regions(axes, node["right"], np.where(cut, node["threshold"], low), high)


PLOTS = [steps, tree, depths]
