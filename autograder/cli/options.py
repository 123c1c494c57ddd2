"""The arguments and options that several commands take."""

import os
from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

course_option = click.option(
    "--course",
    type=FOLDER,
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
folder_argument = click.argument("folder", type=FOLDER)
file_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Default: one in FOLDER/exports.",
)
