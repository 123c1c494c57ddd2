"""The command line. Each command is a module of `autograder.commands`, of the same name."""

import io
import os
import sys
from typing import Any

import click

from autograder.commands import Commands
from autograder.errors import UserError


class Main(Commands):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=Main,
    package="autograder.commands",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="regression-course-kit")
def main() -> None:
    """Grade a class, name each student's mistake, and hand back feedback."""
    # Our tables are small, so a thread pool in numpy would only cost start-up time.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # names need not fit the console
