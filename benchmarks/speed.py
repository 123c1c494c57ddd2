"""Times the grader beside its peers, at scale, and command by command. See docs/benchmarks.md."""

import contextlib
import itertools
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click
import psutil

from autograder.course import Assignment, bundled_course
from autograder.course.answer_key import AnswerKey
from autograder.files import write_sources
from autograder.intake.made_up import class_files, read_made_up
from autograder.intake.submission import Submission
from autograder.sandbox.warm import ONE_THREAD
from benchmarks import peers
from datasets import california, districts

AUTOGRADER = peers.BIN / "autograder"
LINEAR = "linear_regression"
ENVIRONMENT = os.environ | ONE_THREAD | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
ENVIRONMENT["PATH"] = peers.PATH
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)
QUIET: dict[str, Any] = {"env": ENVIRONMENT, "stdout": subprocess.DEVNULL}
QUIET |= {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
jobs_option = click.option("--jobs", default=2)


def made_up_class(assignment: Assignment, size: int) -> list[Submission]:
    """Drawn evenly from every made-up class, which repeat once they are used up."""
    members = [each for path in class_files(assignment) for _, each in read_made_up(path)]
    spread = itertools.cycle(members[:: max(1, len(members) // size)])
    return [Submission(f"s{number:04}", next(spread).sources) for number in range(size)]


def write_class(folder: Path, students: list[Submission]) -> Path:
    for student in students:
        write_sources(folder / student.student, student.sources)
    return folder


def seconds(action: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def autograder(*arguments: Any) -> None:
    subprocess.run([AUTOGRADER, *map(str, arguments)], check=True, **QUIET)


def run_all(commands: list[tuple[Path, list[Any]]], jobs: int) -> None:
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda job: subprocess.run(job[1], cwd=job[0], **QUIET), commands))


@click.group()
@click.pass_context
def main(context: click.Context) -> None:
    context.obj = Path(context.with_resource(tempfile.TemporaryDirectory()))


@main.command("peers")
@jobs_option
@click.option("--size", default=70)
@click.pass_obj
def against_peers(root: Path, jobs: int, size: int) -> None:
    """One class, graded by each tool in turn."""
    assignment = bundled_course().assignment(LINEAR)
    students = made_up_class(assignment, size)
    folder = write_class(root / "class", students)
    autograder("grade", LINEAR, folder / "s0000", "--out", root / "warm-up")
    ours = seconds(autograder, "grade", LINEAR, folder, "--out", root / "out", "-j", jobs)
    print(f"autograder {ours:7.1f} s")
    for prepare in peers.prepare_pytest, peers.prepare_nbgrader, peers.prepare_otter:
        tool = prepare.__name__.removeprefix("prepare_")
        job = prepare(root / tool, AnswerKey(assignment), students, jobs)
        if tool == "otter":  # spare it a slow import that is there only because of nbgrader
            write_sources(root / "spared", {"rfc3987_syntax.py": b"raise ImportError"})
            ENVIRONMENT["PYTHONPATH"] = str(root / "spared")
        theirs = seconds(run_all, job.commands, jobs)
        print(
            f"{tool:10} {theirs:7.1f} s  {theirs / ours:5.1f}x  ({job.passed()} questions passed)"
        )


@main.command()
@jobs_option
@click.pass_obj
def scale(root: Path, jobs: int) -> None:
    """Time and memory for 300 and 3,000 submissions, all processes together."""
    assignment = bundled_course().assignment(LINEAR)
    hundred = made_up_class(assignment, 100)
    for size in 300, 3000:
        students = [Submission(f"s{n:04}", hundred[n % 100].sources) for n in range(size)]
        folder, out = write_class(root / f"class{size}", students), root / f"out{size}"
        started, peak = time.perf_counter(), 0
        command: list[Any] = [AUTOGRADER, "grade", LINEAR, folder, "--out", out, "-j", str(jobs)]
        with psutil.Popen(command, **QUIET) as run:
            while run.poll() is None:
                with contextlib.suppress(psutil.Error):
                    family = [run, *run.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
                time.sleep(0.25)
        graded = time.perf_counter() - started
        assert run.returncode == 0
        reported = seconds(autograder, "report", out)
        page = (out / "class.html").stat().st_size
        print(
            f"{size:5}: grade {graded:.1f} s, {peak / 2**20:.0f} MB; report {reported:.1f} s; "
            f"class.html {page / 2**10:.0f} KB"
        )


@main.command()
@jobs_option
@click.pass_obj
def commands(root: Path, jobs: int) -> None:
    """Everything else that people wait for."""
    autograder("--help")
    print(f"{'--help':24} {seconds(autograder, '--help'):6.2f} s")
    for name in bundled_course().names:
        assignment, work = bundled_course().assignment(name), root / name
        folder = write_class(work / "class", made_up_class(assignment, 70))
        grade = ["grade", name, folder, "--out", work / "out", "-j", jobs]
        steps: dict[str, list[Any]] = {
            "grade one": ["grade", name, folder / "s0000", "--out", work / "one"],
            "grade 70": grade,
            "grade 70, unchanged": grade,
            "report": ["report", work / "out"],
            "export csv": ["export", "csv", work / "out"],
            "verify": ["verify", name],
            "release": ["release", name, "--out", work / "release"],
        }
        print(name)
        for label, arguments in steps.items():
            print(f"  {label:22} {seconds(autograder, *arguments):6.2f} s")
        write_sources(work / "release", assignment.reference_sources())
        local = seconds(run_all, [(work / "release", [peers.BIN / "pytest"])], 1)
        print(f"  {'a student runs pytest':22} {local:6.2f} s")


@main.command()
@click.argument("california_file", required=False)
def tree(california_file: str | None) -> None:
    """The reference's build_tree beside scikit-learn's, on California Housing or its stand-in."""
    from sklearn.tree import DecisionTreeRegressor

    X, y = california.load(california_file) if california_file else districts.simulated(rows=20640)
    ours = AnswerKey(bundled_course().assignment("regression_tree")).functions["tree.build_tree"]
    theirs = DecisionTreeRegressor(max_depth=6, min_samples_split=6, min_samples_leaf=3).fit
    best = [min(seconds(fit, X, y) for _ in range(9)) for fit in (ours, theirs)]
    print(f"reference {best[0]:.3f} s, scikit-learn {best[1]:.3f} s: {best[0] / best[1]:.2f}x")


if __name__ == "__main__":
    main()
