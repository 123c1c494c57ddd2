"""One module for each command. They import the engine inside the command, so help is quick."""

import importlib
import os
import pkgutil
from pathlib import Path
from typing import Any

import click


class Commands(click.Group):
    """A group with one command for each module of a package: a_b.py defines a_b, run as a-b."""

    def __init__(self, *args: Any, package: str, **options: Any) -> None:
        super().__init__(*args, **options)
        self._package = package

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        return sorted(m.name.replace("_", "-") for m in modules if not m.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name.replace("-", "_")
        command = getattr(importlib.import_module(f"{self._package}.{name}"), name)
        command.short_help = command.help.partition("\n")[0]  # or click cuts it to fit one line
        return command


course_option = click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The course's folder. Default: the course that you are in, else the bundled one.",
)
out_option = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 512),
    default=len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count(),
    help="How many to work on at once. Default: one for each core.",
)
no_sandbox_option = click.option(
    "--no-sandbox",
    is_flag=True,
    help="Run student code unconfined. It can then read and change whatever you can.",
)
folder_argument = click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
