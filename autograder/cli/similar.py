"""The command that shows staff which submissions are alike."""

from pathlib import Path

import click

from autograder.cli.options import FOLDER, folder_argument


@click.command()
@folder_argument
@click.option(
    "--earlier",
    type=FOLDER,
    multiple=True,
    help="An earlier term's output folder for this assignment. Repeat it for more terms.",
)
@click.option(
    "--show",
    type=click.IntRange(0),
    default=200,
    show_default=True,
    help="How many pairs the page may show side by side.",
)
@click.option("--course", type=FOLDER, help="The course's folder. Default: the one that graded.")
def similar(folder: Path, earlier: tuple[Path, ...], show: int, course: Path | None) -> None:
    """List the submissions that share rare code, wrong outputs or written answers.

    FOLDER is one that `autograder grade` wrote. Work is compared with the class, the reference and
    earlier terms. No student code runs, no mark changes, and students see nothing of it.
    """
    from autograder.reports.pages import SIMILAR_PAGE
    from autograder.reports.similarity.report import SIMILAR_TABLE, compare_class, write_similarity

    report = compare_class(folder, earlier, course)
    write_similarity(report, show)
    past = f", and {len(report.earlier)} from earlier terms" if earlier else ""
    click.echo(f"Submissions compared: {len(report.students)}{past}")
    if report.unread:
        click.echo(f"Not compared in full: {len(report.unread)} (the page says why)")
    click.echo(f"Pairs to look at: {len(report.pairs)}. Groups: {len(report.groups)}.")
    click.echo(f"For staff: {folder / SIMILAR_PAGE}")
    click.echo(f"As a table: {folder / SIMILAR_TABLE}")
