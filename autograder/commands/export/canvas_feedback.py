from pathlib import Path

import click

from autograder.commands import folder_argument, jobs_option
from autograder.commands.export._feedback import hand_back
from autograder.commands.export._options import file_option


@click.command()
@folder_argument
@file_option
@click.option("--html", is_flag=True, help="Send the bare page, whatever a student uploaded.")
@jobs_option
def canvas_feedback(folder: Path, out: Path | None, html: bool, jobs: int) -> None:
    """Write the zip of feedback that Canvas takes as a re-upload.

    Canvas may give feedback the name of the student's own upload. So a student who uploaded a zip
    gets a zip that holds their page, and one who uploaded .py files gets one of them back with
    the feedback as comments.
    """
    from autograder.reports.bundles import canvas_zip
    from autograder.staff import load_class

    book = load_class(folder)
    hand_back(book, canvas_zip(book, jobs, html), "canvas-feedback.zip", out)
