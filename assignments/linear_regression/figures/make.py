"""Writes the data and the handout's figures. Run it with the kit installed; it is not released."""

import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autograder.course import Course
from autograder.release.figures import write_figures, write_table

PUBLIC = Path(__file__).resolve().parents[1]
COURSE = PUBLIC.parents[1]


def curved(rng: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    area = np.linspace(40, 200, rows) + rng.uniform(-3, 3, rows)
    return area, 220 - 190 * np.exp((40 - area) / 55) + rng.normal(0, 9, rows)


def degrees(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    rng = np.random.default_rng(3)
    (area, price), (new_area, new_price) = curved(rng, 14), curved(rng, 30)
    grid = np.linspace(area.min(), area.max(), 400)
    verdicts = {1: "underfits", 3: "fits", 11: "overfits"}
    panels = figure.subplots(1, 3, sharey=True)
    for axes, (degree, verdict) in zip(panels, verdicts.items(), strict=True):
        model = np.polynomial.Polynomial.fit(area, price, degree)
        axes.scatter(area, price, s=22, color="black", label="training houses")
        axes.scatter(new_area, new_price, s=16, marker="x", color="grey", label="new houses")
        axes.plot(grid, model(grid))
        axes.set(title=f"Degree {degree} {verdict}", xlabel="area (m²)", ylim=(0, 270))
    panels[0].set_ylabel("price (thousands)")
    panels[0].legend(loc="lower right")


def limits(student: Callable[..., Any], data: Path, figure: Figure) -> None:
    rng = np.random.default_rng(1)
    left, right = figure.subplots(1, 2)
    area = np.linspace(50, 200, 20)
    price = 0.8 * area + 10 + rng.normal(0, 5, 20)
    mistyped = np.r_[price[:-1], price[-1] / 10]
    left.scatter(area, mistyped, s=14, color="grey")
    for prices, style, label in (price, "--", "typed rightly"), (mistyped, "-", "with the slip"):
        left.plot(area, np.polynomial.Polynomial.fit(area, prices, 1)(area), style, label=label)
    left.set(title="One price has lost a digit", xlabel="area (m²)", ylabel="price (thousands)")
    left.legend()
    area, price = curved(rng, 80)
    predicted = np.polynomial.Polynomial.fit(area, price, 1)(area)
    right.scatter(predicted, predicted - price, s=14, color="grey")
    right.axhline(0)
    right.set(title="A line through a curve", xlabel="predicted price", ylabel="prediction − price")


if __name__ == "__main__":
    houses = runpy.run_path(str(COURSE / "datasets" / "houses.py"))
    for name, header in (
        ("one_feature", "area,price"),
        ("three_features", "area,bedrooms,age,price"),
    ):
        write_table(PUBLIC / "data" / f"{name}.csv", header, *houses[name]())
    plots = runpy.run_path(str(PUBLIC / "plots.py"))
    shared = [plots[name] for name in ("fit", "loss", "contours")]
    write_figures(Course(COURSE).assignment(PUBLIC.name), [*shared, degrees, limits])
