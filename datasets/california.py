"""California Housing: 20,640 districts of the 1990 census (Pace and Barry, 1997).

Its authors state no licence, so no copy comes with this course.
"""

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
        raw = np.loadtxt([line for line in lines if line.strip(", \t")], delimiter=",", ndmin=2)
        longitude, latitude, age, rooms, bedrooms, people, households, income, value = raw.T
    except (OSError, ValueError) as error:
        raise Unavailable(
            f"{path} could not be read ({error}). It should hold nine comma-separated numbers "
            f"on each line, and no header: {_RAW_COLUMNS}."
        ) from error
    in_california = (np.abs(longitude + 120) < 7) & (np.abs(latitude - 37) < 6)
    if not (in_california.all() and np.isfinite(raw).all() and (households > 0).all()):
        raise Unavailable(f"{path} does not hold these columns, in this order: {_RAW_COLUMNS}.")
    per_household = [rooms / households, bedrooms / households]
    columns = [income, age, *per_household, people, people / households, latitude, longitude]
    return np.column_stack(columns), value / 100_000
