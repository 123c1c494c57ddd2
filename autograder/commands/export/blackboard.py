from typing import Any

import click

from autograder.commands.export._gradebook import export_gradebook, gradebook_parameters


@click.command()
@gradebook_parameters
def blackboard(**parameters: Any) -> None:
    """Fill in the grades in Blackboard's Grade Center download."""
    export_gradebook("blackboard", **parameters)
