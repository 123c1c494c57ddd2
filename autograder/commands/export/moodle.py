from typing import Any

import click

from autograder.commands.export._gradebook import export_gradebook, gradebook_parameters


@click.command()
@gradebook_parameters
@click.option("--comments", is_flag=True, help="Also put short feedback in the comment column.")
def moodle(**parameters: Any) -> None:
    """Fill in the grades in Moodle's offline grading worksheet."""
    export_gradebook("moodle", **parameters)
