"""Pictures as data, so that a report can draw them without the course or the submission."""

import contextlib
import math
from collections.abc import Callable, Iterable
from typing import Literal

import msgspec

from autograder.checking import Failure, Trial

Whose = Literal["student", "reference", "background"]
Style = Literal["line", "points", "path", "bars"]  # a path is a line with its points marked


class Series(msgspec.Struct, frozen=True):
    label: str  # empty to stay out of the legend
    x: tuple[float | None, ...]  # None stands for inf and NaN
    y: tuple[float | None, ...]
    whose: Whose = "student"
    style: Style = "line"

    @classmethod
    def of(
        cls,
        label: str,
        x: Iterable[float],
        y: Iterable[float],
        whose: Whose = "student",
        style: Style = "line",
    ) -> "Series":
        """A series of any numbers. Where x and y differ in length, the longer is cut."""
        pairs = [(_stored(across), _stored(up)) for across, up in zip(x, y, strict=False)]
        return cls(label, tuple(p[0] for p in pairs), tuple(p[1] for p in pairs), whose, style)


class Axis(msgspec.Struct, frozen=True):
    label: str
    log: bool = False
    # Points beyond these are marked at the edge, so that a blow-up does not flatten the rest.
    low: float | None = None
    high: float | None = None
    names: tuple[str, ...] = ()  # what to write at 0, 1, 2 ... in place of numbers

    def __post_init__(self) -> None:
        for limit in ("low", "high"):  # JSON takes no numpy number
            if (value := getattr(self, limit)) is not None:
                msgspec.structs.force_setattr(self, limit, _stored(value))


class Plot(msgspec.Struct, frozen=True):
    title: str
    caption: str  # what to see in it; this also stands in for the picture in a screen reader
    x: Axis
    y: Axis
    series: tuple[Series, ...]


def as_far_as_drawable(
    pictures: Callable[[str | None, Trial], Iterable[Plot]],
) -> Callable[[str | None, Trial], list[Plot]]:
    """Keeps the pictures made before a Failure, which says that an answer has too little form."""

    def collect(pitfall: str | None, trial: Trial) -> list[Plot]:
        plots = []
        with contextlib.suppress(Failure):
            for plot in pictures(pitfall, trial):
                plots.append(plot)
        return plots

    return collect


def _stored(value: float) -> float | None:
    """Five digits are finer than a pixel, and let equal mistakes share one drawing."""
    rounded = float(f"{value:.5g}")
    return rounded if math.isfinite(rounded) else None
