from pathlib import Path

import click

from autograder.commands import jobs_option
from autograder.commands.export._feedback import announce, file_option, folder_argument


@click.command()
@folder_argument
@file_option
@jobs_option
def moodle_feedback(folder: Path, out: Path | None, jobs: int) -> None:
    """Write the zip of feedback pages that Moodle takes in bulk."""
    from autograder.reports.bundles import write_moodle_zip
    from autograder.staff import load_class

    path = out or folder / "exports" / "moodle-feedback.zip"
    announce(path, write_moodle_zip(load_class(folder), path, jobs))
