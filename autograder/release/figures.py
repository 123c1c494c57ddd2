"""Draws a handout's figures as a student's plots are drawn, with the reference as the student."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from autograder.course import Assignment
from autograder.course.answer_key import AnswerKey
from autograder.student.local.plotting import save_plot


def write_figures(assignment: Assignment, plots: Sequence[Callable[..., None]]) -> None:
    reference = AnswerKey(assignment).reference
    for draw in plots:
        path = assignment.public / "figures" / f"{draw.__name__}.png"
        save_plot(draw, reference, assignment.public / "data", path)


def write_table(path: Path, header: str, X: np.ndarray, y: np.ndarray) -> None:
    np.savetxt(path, np.column_stack([X, y]), "%.8g", ",", header=header, comments="")
