import click

from autograder.commands import Commands


@click.group(cls=Commands, package=__name__)
def package() -> None:
    """Package an assignment for Gradescope or nbgrader."""
