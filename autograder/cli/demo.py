"""Grades a made-up class on the bundled assignments."""

import itertools
from pathlib import Path

import click

from autograder.cli.grading_run import grade_folder
from autograder.course import Assignment, bundled_course
from autograder.course.stubs import make_stubs
from autograder.errors import UserError
from autograder.files import write_sources
from autograder.intake.made_up import class_files, read_made_up
from autograder.reports.pages import write_reports
from autograder.sandbox.warm import open_sandbox

# Given names and trees, so that nobody takes them for real students.
_GIVEN = "Ada Bao Cleo Dev Eli Farah Gus Hana Ivo Jun Kofi Lena Mei Noor Omar"
_FAMILY = "Alder Birch"


def run_demo(out: Path, jobs: int) -> None:
    course, confined, pages = bundled_course(), _can_confine(), []
    for name in course.names:
        assignment, submissions = course.assignment(name), out / "made-up-submissions" / name
        _write_class(assignment, submissions)
        click.secho(f"\n{assignment.settings.title}, for a made-up class", bold=True)
        if not grade_folder(assignment, submissions, out / name, jobs, confined):
            raise UserError(f"The demo of {name} met a staff error.")
        pages.append(write_reports(out / name, jobs))
    click.echo("\nOpen a class page in your browser:")
    for page in pages:
        click.echo(page.resolve())


def _write_class(assignment: Assignment, folder: Path) -> None:
    members = read_made_up(class_files(assignment)[0])
    work = [submission.sources for label, submission in members if label.demo or not label.edit]
    stubs = {name: text.encode() for name, text in make_stubs(assignment).items()}
    half_done = stubs | {name: work[0][name] for name in sorted(stubs)[::2]}
    names = (
        f"{given} {family}" for family, given in itertools.product(_FAMILY.split(), _GIVEN.split())
    )
    for name, sources in zip(names, [stubs, half_done, *work], strict=False):
        write_sources(folder / name, sources)


def _can_confine() -> bool:
    """The demo's code is our own, so it may run where a real class would be refused."""
    with open_sandbox() as sandbox:
        try:
            return bool(sandbox.method)
        except UserError:
            click.echo("This machine has no sandbox, so the made-up class runs without one.")
            return False
