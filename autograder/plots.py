"""Pictures as data, so that a report can draw them without the course or the submission."""

from typing import Literal

import msgspec


class Series(msgspec.Struct):
    label: str
    x: list[float | None]  # None stands for inf and NaN
    y: list[float | None]
    style: Literal["line", "points"] = "line"


class Plot(msgspec.Struct):
    title: str
    x_label: str
    y_label: str
    series: list[Series]
