from pathlib import Path

import click

from autograder.commands.export._feedback import announce, file_option, folder_argument


@click.command()
@folder_argument
@file_option
def comments(folder: Path, out: Path | None) -> None:
    """Write a CSV with a few lines of plain feedback for each student."""
    from autograder.reports.bundles import write_comments
    from autograder.staff import load_class

    path = out or folder / "exports" / "comments.csv"
    announce(path, write_comments(load_class(folder), path))
