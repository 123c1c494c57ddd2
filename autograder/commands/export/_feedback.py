"""What the feedback exports share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.reports.bundles import Handback
    from autograder.staff import ClassBook


def hand_back(book: "ClassBook", handback: "Handback", name: str, out: Path | None) -> None:
    from autograder.exports.delivery import write_export

    for student, reason in handback.left_out.items():
        click.echo(f"LEFT OUT, {student}: {reason}", err=True)
    if not (count := len(handback.students)):
        raise click.ClickException("Nobody can be given feedback, so nothing was written.")
    path = write_export(book, handback.content, name, out)
    click.echo(f"Wrote feedback for {count} student{'' if count == 1 else 's'}: {path}")
    if handback.left_out:
        raise SystemExit(1)
