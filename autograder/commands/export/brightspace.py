from typing import Any

import click

from autograder.commands.export._gradebook import export_gradebook, gradebook_parameters


@click.command()
@gradebook_parameters
def brightspace(**parameters: Any) -> None:
    """Fill in the grades in Brightspace's grades export."""
    export_gradebook("brightspace", **parameters)
