"""Draws the pictures that an assignment's plots.py describes, with the student's functions.

plots.py lists functions in PLOTS. Each takes `student`, which is called as
`student("module.function", *args)`, the data folder, and an empty matplotlib Figure.
"""

import importlib.util
import runpy
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.checking.caller import CallRules
from autograder.checking.failure import NoAnswer, NotAttempted
from autograder.checking.values import Arguments, plain
from autograder.student.local.folder import CHECKER, CommandError, StudentFolder
from autograder.student.local.report import wrap
from autograder.student.local.runner import LocalRunner
from autograder.student.reply import describe_error

PLOTS = "plots.py"
SECONDS = 30  # pictures take larger tables than the tests do


class CannotDraw(Exception):
    """One of the student's functions gave no answer."""


def plot(folder: StudentFolder, names: list[str]) -> int:
    script = folder.path / CHECKER / PLOTS
    if not script.is_file():
        raise CommandError("This assignment has no plots.")
    if not importlib.util.find_spec("matplotlib"):
        raise CommandError("Plots need matplotlib: python -m pip install matplotlib")
    plots = {draw.__name__: draw for draw in runpy.run_path(str(script))["PLOTS"]}
    if unknown := [name for name in names if name not in plots]:
        raise CommandError(f"There is no plot {unknown[0]!r}. These exist: {', '.join(plots)}.")
    runner = LocalRunner(folder)

    def student(question: str, *args: Any) -> Any:
        try:
            return runner.call(question, Arguments(plain(args)), CallRules(SECONDS)).value
        except NotAttempted as failure:
            last = failure.frames[-1]
            raise CannotDraw(f"it needs {last.function} in {last.file}.") from None
        except NoAnswer as failure:
            raise CannotDraw(f"{question} gives no answer. {failure.seen}") from None

    status = 0
    for name in names or plots:
        path = folder.path / "plots" / f"{name}.png"
        path.unlink(missing_ok=True)  # a picture of older code would mislead
        try:
            save_plot(plots[name], student, folder.path / "data", path)
        except CannotDraw as reason:
            status, outcome = 1, f"not drawn yet: {reason}"
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            status = 1
            outcome = (
                f"not drawn: your results do not fit ({describe_error(error)}). Run pytest first."
            )
        else:
            outcome = f"see plots/{path.name}. {plots[name].__doc__ or ''}"
        print(wrap(f"{name}: {outcome}", "", "    "))
    return status


def save_plot(
    draw: Callable[..., None], student: Callable[..., Any], data: Path, path: Path
) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9.5, 3.9), layout="constrained")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        draw(student, data, figure)
        path.parent.mkdir(exist_ok=True)
        figure.savefig(path, dpi=110, metadata={"Software": None})
