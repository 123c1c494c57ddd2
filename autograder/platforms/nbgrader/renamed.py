"""nbgrader finds work, and hands feedback back, by a notebook's name. These allow any name."""

from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import HTMLExporter, NotebookExporter

from autograder.files import write_atomically
from autograder.platforms.nbgrader.marked import submitted_folder
from autograder.platforms.nbgrader.steps import Resources, is_ours
from autograder.release.lab_notebook import NOTEBOOK


class AnyNameAsLab(NotebookExporter):  # type: ignore[misc]
    """Gives `nbgrader autograde` an empty lab.ipynb for each student, whatever they handed in.

    Our steps never look at that notebook: they read the student's folder.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        directories = self.parent.coursedir
        for folder, notebooks in self.parent.assignments.items():
            lab = str(Path(folder, NOTEBOOK))
            names = self.parent.init_single_notebook_resources(lab)
            if lab not in notebooks and directories.notebook_id == "*":
                notebooks += [lab] * is_ours(directories, names)

    def from_filename(self, filename: str, resources: Resources, **options: Any) -> Any:
        directories, names = self.parent.coursedir, resources["nbgrader"]
        submitted = submitted_folder(directories, names["student"], names["assignment"])
        # nbgrader's second pass reads what the first one wrote.
        if Path(filename).parent != submitted or not is_ours(directories, resources):
            return super().from_filename(filename, resources, **options)
        resources["metadata"] = {"name": Path(filename).stem, "path": str(Path(filename).parent)}
        return self.from_notebook_node(nbformat.v4.new_notebook(), resources, **options)


class FeedbackUnderEachName(HTMLExporter):  # type: ignore[misc]
    """Also writes the feedback under the name of a notebook that came in place of lab.ipynb."""

    def from_filename(self, filename: str, resources: Resources, **options: Any) -> Any:
        page, made = super().from_filename(filename, resources, **options)
        directories, names = self.parent.coursedir, resources["nbgrader"]
        whose = names["student"], names["assignment"]
        submitted = submitted_folder(directories, *whose)
        if is_ours(directories, resources) and not (submitted / NOTEBOOK).exists():
            feedback = Path(directories.format_path(directories.feedback_directory, *whose))
            for notebook in submitted.glob("*.ipynb"):
                write_atomically(feedback / f"{notebook.stem}.html", page.encode())
        return page, made
