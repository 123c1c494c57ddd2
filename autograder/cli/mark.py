"""The command that opens the marking page."""

import gc
import threading
from pathlib import Path

import click

from autograder.cli.options import FOLDER, folder_argument
from autograder.text import inert, squash, tidy


@click.command()
@folder_argument
@click.option("--as", "marker", required=True, metavar="NAME", help="Who is marking.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--course",
    type=FOLDER,
    help="Read the lab and the marking guide afresh from this course. Default: as when graded.",
)
def mark(folder: Path, marker: str, no_browser: bool, course: Path | None) -> None:
    """Mark written answers, and settle what needs a person, on a local page.

    FOLDER is one that `autograder grade` wrote. Each action is saved at once in FOLDER/marks.
    Several people can mark at the same time, each with a command of their own.
    """
    import webbrowser

    from autograder.gradebook.course_texts import TEXTS_FILE, graded_assignment, keep_texts
    from autograder.gradebook.register import load_register
    from autograder.reports.marking.desk import MarkingDesk
    from autograder.reports.marking.server import open_server

    if not squash(marker):
        raise click.BadParameter("give your name or initials.", param_hint="--as")
    register = load_register(folder)
    if course or not (folder / TEXTS_FILE).exists():
        keep_texts(folder, graded_assignment(folder, register, course))
    click.echo("Reading the notebooks ...", err=True)
    server, address = open_server(MarkingDesk(folder, inert(tidy(marker))))
    gc.freeze()  # or the collector's walks through a large class would hold up key presses
    click.echo(address)
    click.echo("Everything is saved as you go. Press Ctrl+C to stop.", err=True)
    if not no_browser:
        # On a thread, since a browser in the terminal does not return until it has its page.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()  # it ends quietly at Ctrl+C
    click.echo(f"\nNext: autograder report {folder}", err=True)
