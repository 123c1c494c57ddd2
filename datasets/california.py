"""California Housing: 20,640 districts of the 1990 census (Pace and Barry, 1997).

Its authors state no licence, so no copy comes with this course.
"""

import math
import re
from pathlib import Path

import numpy as np

FEATURES = [
    "MedInc",
    "HouseAge",
    "AveRooms",
    "AveBedrms",
    "Population",
    "AveOccup",
    "Latitude",
    "Longitude",
]
_RAW_COLUMNS = "longitude, latitude, age, rooms, bedrooms, population, households, income, value"
_FILLER = ',;\t "'  # what a spreadsheet writes for empty cells


class Unavailable(Exception):
    """The table could not be downloaded or read."""


def load(path: str | Path | None = None) -> tuple[np.ndarray, np.ndarray]:
    """(X, y) from scikit-learn's download, or from a copy of the raw cal_housing.data.

    The columns of X are FEATURES, and y is the median house value in $100,000.
    """
    return _download() if path is None else _read(Path(path))


def _download() -> tuple[np.ndarray, np.ndarray]:
    try:
        from sklearn.datasets import fetch_california_housing

        return fetch_california_housing(return_X_y=True)
    except (ImportError, OSError) as error:
        raise Unavailable(
            f"California Housing could not be downloaded ({error}). That needs scikit-learn and "
            "the internet. If you have the file cal_housing.data, pass its path instead."
        ) from error


def _read(path: Path) -> tuple[np.ndarray, np.ndarray]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, ValueError) as error:
        raise Unavailable(f"{path} could not be read as UTF-8 text ({error}).") from error
    rows = [
        _district(line, f"{path}, line {number}")
        for number, line in enumerate(lines, 1)
        if line.strip(_FILLER) and not line.startswith("# ")
    ]
    if not rows:
        raise Unavailable(f"{path} is empty.")
    longitude, latitude, age, rooms, bedrooms, people, households, income, value = np.array(rows).T
    per_household = [rooms / households, bedrooms / households]
    columns = [income, age, *per_household, people, people / households, latitude, longitude]
    return np.column_stack(columns), value / 100_000


def _district(line: str, where: str) -> list[float]:
    try:
        row = [float(cell.strip('" ')) for cell in re.split("[,;\t]", line.rstrip(_FILLER))]
    except ValueError:
        row = []
    if len(row) != 9 or not all(map(math.isfinite, row)):
        raise Unavailable(f"{where} is {line[:100]!r}, not nine numbers: {_RAW_COLUMNS}.")
    longitude, latitude, households = row[0], row[1], row[6]
    if abs(longitude + 120) >= 7 or abs(latitude - 37) >= 6 or households <= 0:
        raise Unavailable(f"{where} is no Californian district. The order is: {_RAW_COLUMNS}.")
    return row
