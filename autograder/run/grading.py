"""Grades what is out of date, and saves each result as it ends."""

import sys
from typing import TYPE_CHECKING

import click

from autograder.results import save_result
from autograder.run.survey import Survey

if TYPE_CHECKING:
    from autograder.sandbox.warm import Sandbox


def grade_outdated(survey: Survey, jobs: int, confined: bool) -> int:
    """Return how many were graded. With none to grade, pytest and the sandbox never start."""
    if not survey.outdated:
        survey.commit()
        return 0
    from autograder.sandbox.warm import open_sandbox

    with open_sandbox(confined) as sandbox:
        return _grade(survey, jobs, sandbox)


def _grade(survey: Survey, jobs: int, sandbox: "Sandbox") -> int:
    # Imported only now, so that the sandbox warms up meanwhile.
    from autograder.grading.classroom import grade_class
    from autograder.grading.grader import grader_in

    count, done = len(survey.outdated), 0
    try:
        with grader_in(sandbox, survey.assignment) as grader:
            survey.commit()  # only now, so that a suite that does not load disturbs nothing
            for case, error in grader.baseline.broken.items():
                click.echo(f"STAFF ERROR in {case.item.nodeid}\n{error}", err=True)
            hashes = {e.handin.student: e.intake_hash for e in survey.register.entries}
            fresh = (s for s in survey.submissions() if s.intake_hash == hashes[s.student])
            graded = grade_class(grader, fresh, min(jobs, count))
            with click.progressbar(graded, count, "Grading", show_pos=True, file=sys.stderr) as bar:
                for result, trace in bar:
                    result.intake_hash = hashes[result.student]
                    result.suite_hash = survey.register.suite_hash
                    save_result(survey.out, result, trace)
                    done += 1
                    if not sys.stderr.isatty() and count >= 100 and done % (count // 10) == 0:
                        click.echo(f"{done} of {count}", err=True)
    except KeyboardInterrupt:
        click.echo(f"\nStopped with {done} of {count} saved. The same command goes on.", err=True)
        raise SystemExit(130) from None
    return done
