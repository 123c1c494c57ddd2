"""What the commands that export grades have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from autograder.commands import folder_argument
from autograder.commands.export._options import file_option

_GRADEBOOK_PARAMETERS = (
    folder_argument,
    click.argument("gradebook", type=click.Path(exists=True, dir_okay=False, path_type=Path)),
    click.option("--column", help="The assignment's name in the gradebook, if it has several."),
    click.option(
        "--points",
        type=click.FloatRange(0, 1e6, min_open=True),
        help="What the assignment is out of in the LMS. Default: what the gradebook says.",
    ),
    file_option,
)


def gradebook_parameters(command: Callable[..., Any]) -> Callable[..., Any]:
    for parameter in reversed(_GRADEBOOK_PARAMETERS):
        command = parameter(command)
    return command


def export_gradebook(
    system: str,
    folder: Path,
    gradebook: Path,
    column: str | None,
    points: float | None,
    out: Path | None,
    comments: bool = False,
) -> None:
    import functools

    from autograder.errors import UserError
    from autograder.exports.delivery import EXPORTS, tell_upload, write_export
    from autograder.exports.gradebook import fill_gradebook
    from autograder.exports.systems import SYSTEMS
    from autograder.staff import load_class

    book, comment = load_class(folder), None
    if comments:
        from autograder.reports.summary import summary

        comment = functools.partial(summary, book)
    upload = fill_gradebook(book, SYSTEMS[system], gradebook, column, points, comment)
    name = f"{system}{upload.suffix}"
    if (out or folder / EXPORTS / name).resolve() == gradebook.resolve():
        raise UserError(f"That would replace {gradebook} itself. Choose another --out.")
    if not tell_upload(book, upload, write_export(book, upload.content, name, out)):
        raise SystemExit(1)
