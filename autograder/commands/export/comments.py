from pathlib import Path

import click

from autograder.commands import folder_argument
from autograder.commands.export._feedback import hand_back
from autograder.commands.export._options import file_option


@click.command()
@folder_argument
@file_option
def comments(folder: Path, out: Path | None) -> None:
    """Write a CSV with a few lines of plain feedback for each student."""
    from autograder.reports.bundles import comments_table
    from autograder.staff import load_class

    book = load_class(folder)
    hand_back(book, comments_table(book), "comments.csv", out)
