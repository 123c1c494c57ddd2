"""The two steps that nbgrader_config.py puts into `nbgrader autograde`."""

import atexit
import contextlib
import functools
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from traitlets import Bool

from autograder.course import Course
from autograder.errors import UserError
from autograder.grading.grader import Grader, open_grader
from autograder.intake.wanted import Wanted
from autograder.platforms.nbgrader.marked import (
    marked_cells,
    read_work,
    released_notebook,
    submitted_folder,
)
from autograder.release.lab_notebook import NOTEBOOK
from autograder.text import inert

Resources = dict[str, Any]
Processed = tuple[nbformat.NotebookNode, Resources]

_open_graders = contextlib.ExitStack()
atexit.register(_open_graders.close)


class RestoreNotebook(NbGraderPreprocessor):  # type: ignore[misc]
    """Goes on with the released notebook, so that no damage to the student's can stop grading."""

    def preprocess(self, nb: nbformat.NotebookNode, resources: Resources) -> Processed:
        directories = self.parent.parent.coursedir
        if is_ours(directories, resources):
            nb = released_notebook(directories, resources["nbgrader"]["assignment"])
        return nb, resources


class GradeModules(Execute):  # type: ignore[misc]
    """Takes the place of running the notebook."""

    confined = Bool(True, help="False lets student code do whatever you can.").tag(config=True)

    def preprocess(self, nb: nbformat.NotebookNode, resources: Resources) -> Processed:
        converter = self.parent.parent
        directories = converter.coursedir
        if not is_ours(directories, resources):
            # Under its own name, so that the instructor's settings for it apply as before.
            return Execute(parent=self.parent).preprocess(nb, resources)
        student, name = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        folder = submitted_folder(directories, student, name)
        _remove_linked_copies(folder, Path(resources["metadata"]["path"]))
        grader = _grader(converter, name, self.confined)
        submission, answers = read_work(folder, Wanted.of(grader.assignment), nb.cells)
        result, trace = grader.grade(submission)
        if result.status != "graded":
            raise UserError(f"STAFF ERROR: no final grade for {student}.\n{inert(trace)}")
        nb.cells = nbformat.from_dict(marked_cells(nb.cells, result, answers))
        return nb, resources


def is_ours(directories: CourseDirectory, resources: Resources) -> bool:
    names = resources["nbgrader"]
    # Told by the released files too, so that a lost solutions/ is an error and not a fallback.
    source = Path(directories.format_path(directories.source_directory, ".", names["assignment"]))
    packaged = names["assignment"] in Course(Path(directories.root)).names
    return f"{names['notebook']}.ipynb" == NOTEBOOK and (
        packaged or (source / "labkit.py").exists()
    )


@functools.lru_cache(maxsize=1)
def _grader(converter: Any, name: str, confined: bool) -> Grader:
    """One grader for a whole run. The formgrader's next run has a new converter, so a new one."""
    _grader.cache_clear()
    _open_graders.close()
    assignment = Course(Path(converter.coursedir.root).resolve()).assignment(name)
    return _open_graders.enter_context(open_grader(assignment, confined))


def _remove_linked_copies(submitted: Path, autograded: Path) -> None:
    """nbgrader has copied what each link points to, and would hand that back with the feedback."""
    for path in submitted.rglob("*"):
        if path.is_symlink() and path.is_file() and path.suffix != ".ipynb":
            (autograded / path.relative_to(submitted)).unlink(missing_ok=True)
