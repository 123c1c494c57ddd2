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


def town(rows: int = 300) -> tuple[np.ndarray, np.ndarray]:
    """A square metre is worth more within 4 km of the centre."""
    rng = np.random.default_rng(2)
    area, distance = rng.uniform(40, 200, rows).round(), rng.uniform(0.2, 10, rows).round(1)
    price = 40 + np.where(distance < 4, 1.6, 0.8) * area + rng.normal(0, 32, rows)
    return np.column_stack([area, distance]), price.clip(20).round(1)


if __name__ == "__main__":
    write_table(PUBLIC / "data" / "town.csv", "area,distance,price", *town())
    plots = runpy.run_path(str(PUBLIC / "plots.py"))["PLOTS"]
    write_figures(Course(PUBLIC.parents[1]).assignment(PUBLIC.name), plots)
