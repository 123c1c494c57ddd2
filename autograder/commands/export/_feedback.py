"""What the feedback exports share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.reports.bundles import Handback

folder_argument = click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
file_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Default: one in FOLDER/exports.",
)


def announce(path: Path, handback: "Handback") -> None:
    count = len(handback.students)
    click.echo(f"Wrote feedback for {count} student{'' if count == 1 else 's'}: {path}")
    for student, reason in handback.left_out.items():
        click.echo(f"LEFT OUT, {student}: {reason}", err=True)
