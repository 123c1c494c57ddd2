"""One grading run, from a download to an output folder."""

import csv
import io
import statistics
import time
from collections import Counter
from pathlib import Path

import click

from autograder.course import Assignment
from autograder.grading.classroom import grade_class
from autograder.grading.grader import open_grader
from autograder.intake import read_class
from autograder.results import Result, save_result, write_atomically


def grade_folder(
    assignment: Assignment, source: Path, out: Path, jobs: int, confined: bool = True
) -> bool:
    """Return whether everyone was graded."""
    started = time.monotonic()
    submissions = read_class(source)
    results = []
    with open_grader(assignment, confined) as grader:
        for case, error in grader.baseline.broken.items():
            click.echo(f"STAFF ERROR in {case.item.nodeid}\n{error}", err=True)
        graded = grade_class(grader, submissions, min(jobs, len(submissions)))
        with click.progressbar(graded, len(submissions), "Grading", show_pos=True) as progress:
            for result, trace in progress:
                save_result(out, result, trace)
                results.append(result)
    results.sort(key=lambda result: result.student)
    _write_grades(out / "grades.csv", results)
    scores = [result.score for result in results]
    click.echo(f"Graded {len(results)} in {time.monotonic() - started:.1f} s.")
    click.echo(f"Median {statistics.median(scores):g} of {results[0].max_score:g}.")
    pitfalls = Counter(p for r in results for p in {f.pitfall for f in r.findings} if p)
    for pitfall, count in pitfalls.most_common(5):
        click.echo(f"{count:5}  {pitfall}")
    unfinished = [result.student for result in results if result.status != "graded"]
    if unfinished:
        click.echo(f"STAFF ERROR: no final grade for {', '.join(unfinished)}", err=True)
    return not unfinished


def _write_grades(path: Path, results: list[Result]) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "status", "score", *(q.id for q in results[0].questions)])
    for result in results:
        total = result.score if result.status == "graded" else ""
        writer.writerow(
            [result.student, result.status, total, *(q.score for q in result.questions)]
        )
    write_atomically(path, text.getvalue().encode())
