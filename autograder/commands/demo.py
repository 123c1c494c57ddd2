from pathlib import Path

import click

from autograder.commands import jobs_option, out_option


@click.command()
@out_option
@jobs_option
def demo(out: Path, jobs: int) -> None:
    """Grade a made-up class on each bundled assignment, and write every report."""
    from autograder.demo import run_demo

    run_demo(out, jobs)
