import click

from autograder.commands import Commands


@click.group(cls=Commands, package=__name__)
def export() -> None:
    """Write grades and feedback as an LMS or nbgrader takes them."""
