"""The commands and all terminal output. A command imports the engine late, to keep help quick."""

import io
import os
import sys
from typing import Any

import click

from autograder.cli import course, export, grade, mark, package, similar
from autograder.errors import UserError


class Main(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="regression-course-kit")
def main() -> None:
    """Grade a class, name each student's mistake, and hand back feedback."""
    # Our tables are small, so a thread pool in numpy would only cost start-up time.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # names need not fit the console


for command in (
    *(course.init, course.stubs, course.verify, course.release),
    *(grade.grade, mark.mark, grade.report, similar.similar, grade.demo),
    *(export.export, package.package),
):
    main.add_command(command)
for group in main, export.export, package.package:
    for command in group.commands.values():
        command.short_help = (command.help or "").partition("\n")[0]  # or click cuts it short
