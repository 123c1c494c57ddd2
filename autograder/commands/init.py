from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a private, editable copy of the course, with a secret seed of its own."""
    from autograder.authoring.init import copy_course

    copy_course(folder)
    click.echo(f"Your course is in {folder}. Keep solutions/ private: it holds the seed too.")
    click.echo("Commands that you run inside that folder use it. Start with `autograder verify`.")
