"""The commands that make, prove and hand out a course."""

from dataclasses import replace
from pathlib import Path

import click

from autograder.cli.options import course_option, no_sandbox_option, out_option
from autograder.course.layout import Assignment, find_course
from autograder.errors import UserError


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a private, editable copy of the course, with a secret seed of its own."""
    from autograder.course.init import copy_course

    copy_course(folder)
    click.echo(f"Your course is in {folder}. Keep solutions/ private: it holds the seed too.")
    click.echo("Commands that you run inside that folder use it. Start with `autograder verify`.")


@click.command()
@course_option
def stubs(course: Path | None) -> None:
    """Make the students' modules again from the reference."""
    from autograder.course.stubs import stale_stubs, write_stubs

    found = find_course(course)
    for assignment in map(found.assignment, found.names):
        if stale := stale_stubs(assignment):
            write_stubs(assignment)
        click.echo(f"{assignment.name}: {'wrote ' + ', '.join(stale) if stale else 'up to date'}")


@click.command()
@click.argument("assignments", nargs=-1)
@course_option
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=1,
    help="Also prove it for the seeds that follow the course's own, this many in all.",
)
@no_sandbox_option
def verify(assignments: tuple[str, ...], course: Path | None, seeds: int, no_sandbox: bool) -> None:
    """Prove that a course, or the named assignments, can be handed out and graded."""
    from autograder.grading.grader import open_grader
    from autograder.grading.verify import faults_in, proofs_for

    found, sound = find_course(course), True
    for assignment in map(found.assignment, assignments or found.names):
        for step in range(seeds):
            click.secho(assignment.name + (f", seed + {step}" if step else ""), bold=True)
            reseeded = replace(assignment, seed=assignment.seed + step)
            with open_grader(reseeded, confined=not no_sandbox) as grader:
                for claim, proof in proofs_for(grader, own_seed=not step).items():
                    faults = list(faults_in(proof, grader))
                    verdict = click.style("FAIL", fg="red") if faults else "ok  "
                    click.echo(f"  {verdict} {claim}")
                    for line in "\n".join(faults).splitlines():
                        click.echo(f"       {line}")
                    sound &= not faults
    if not sound:
        raise click.ClickException(f"The course in {found.root} is not sound yet.")


@click.command()
@click.argument("assignment")
@out_option
@course_option
def release(assignment: str, out: Path, course: Path | None) -> None:
    """Make the students' folder, and beside it a zip of it and the single notebook."""
    from autograder.release.folder import write_release

    archive, notebook = Path(f"{out.resolve()}.zip"), Path(f"{out.resolve()}.ipynb")
    for warning in write_release(judgeable(assignment, course), out, archive, notebook):
        click.echo(f"Warning: {warning}", err=True)
    click.echo("No secret was found. The stubs fail the public tests, and the reference passes.")
    click.echo(f"Folder: {out.resolve()}\nHand out: {archive}")
    if notebook.is_file():
        click.echo(f"Or, for Colab and hosted Jupyter: {notebook}")


def judgeable(name: str, course: Path | None) -> Assignment:
    """The assignment, unless a hidden case asks for something that could never be graded."""
    from autograder.grading.verify import unjudgeable_cases

    assignment = find_course(course).assignment(name)
    try:
        faults = unjudgeable_cases(assignment)
    except UserError as error:  # the hidden tests may be written later
        click.echo(f"Warning: the hidden tests were not tried. {error}", err=True)
        return assignment
    if faults:
        raise UserError("\n".join(["STAFF ERROR, so nothing was written.", *faults]))
    return assignment
