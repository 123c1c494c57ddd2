from pathlib import Path

import click

from autograder.commands import jobs_option


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@jobs_option
def report(folder: Path, jobs: int) -> None:
    """Write a feedback page for each student, and a class page for staff.

    FOLDER is one that `autograder grade` wrote. Nothing is graded again.
    """
    from autograder.reports import write_reports

    class_page = write_reports(folder, jobs)
    click.echo(f"For students: {folder / 'feedback'}")
    click.echo(f"For staff:    {class_page}")
