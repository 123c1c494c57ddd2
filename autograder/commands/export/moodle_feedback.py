from pathlib import Path

import click

from autograder.commands import folder_argument, jobs_option
from autograder.commands.export._feedback import hand_back
from autograder.commands.export._options import file_option


@click.command()
@folder_argument
@file_option
@jobs_option
def moodle_feedback(folder: Path, out: Path | None, jobs: int) -> None:
    """Write the zip of feedback pages that Moodle takes in bulk."""
    from autograder.reports.bundles import moodle_zip
    from autograder.staff import load_class

    book = load_class(folder)
    hand_back(book, moodle_zip(book, jobs), "moodle-feedback.zip", out)
