from pathlib import Path

import click

from autograder.commands import folder_argument, jobs_option


@click.command()
@folder_argument
@jobs_option
def report(folder: Path, jobs: int) -> None:
    """Write a feedback page for each student, and a class page for staff.

    FOLDER is one that `autograder grade` wrote. Nothing is graded again.
    """
    from autograder.reports import write_reports

    class_page = write_reports(folder, jobs)
    click.echo(f"For students: {folder / 'feedback'}")
    click.echo(f"For staff:    {class_page}")
