from typing import Any

import click

from autograder.commands.export._gradebook import export_gradebook, gradebook_parameters


@click.command()
@gradebook_parameters
def canvas(**parameters: Any) -> None:
    """Fill in the grades in Canvas's gradebook export."""
    export_gradebook("canvas", **parameters)
