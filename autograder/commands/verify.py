from pathlib import Path

import click

from autograder.commands import course_option, no_sandbox_option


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
    from dataclasses import replace

    from autograder.authoring.verify import proofs_for
    from autograder.course import find_course
    from autograder.grading.grader import open_grader

    found, sound = find_course(course), True
    for assignment in map(found.assignment, assignments or found.names):
        for step in range(seeds):
            click.secho(assignment.name + (f", seed + {step}" if step else ""), bold=True)
            reseeded = replace(assignment, seed=assignment.seed + step)
            with open_grader(reseeded, confined=not no_sandbox) as grader:
                for claim, proof in proofs_for(grader, own_seed=not step).items():
                    faults = list(proof(grader))
                    verdict = click.style("FAIL", fg="red") if faults else "ok  "
                    click.echo(f"  {verdict} {claim}")
                    for line in "\n".join(faults).splitlines():
                        click.echo(f"       {line}")
                    sound &= not faults
    if not sound:
        raise click.ClickException(f"The course in {found.root} is not sound yet.")
