"""What every export takes."""

from pathlib import Path

import click

file_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Default: one in FOLDER/exports.",
)
