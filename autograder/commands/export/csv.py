from pathlib import Path

import click

from autograder.commands import folder_argument
from autograder.commands.export._options import file_option


@click.command()
@folder_argument
@file_option
def csv(folder: Path, out: Path | None) -> None:
    """Write final scores as a table, by question, with late penalties and staff's marks."""
    from autograder.exports.delivery import tell_table, write_export
    from autograder.exports.plain import grade_table
    from autograder.staff import load_class

    book = load_class(folder)
    if not tell_table(book, write_export(book, grade_table(book), "final-grades.csv", out)):
        raise SystemExit(1)
