"""Helpers for lab.ipynb. You need not read or change this file."""

import contextlib
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parent


def check(question: str) -> None:
    """Run one function's public tests on your files as they are saved."""
    # In a process of its own, so that an endless loop or a crash spares the notebook.
    done = subprocess.run(
        [sys.executable, __file__, question],
        cwd=FOLDER,
        env=os.environ | {"PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    report = done.stdout.strip()
    # Only an error fails `nbgrader validate`. Anywhere else it would stop "Run All".
    if done.returncode and os.environ.get("NBGRADER_EXECUTION"):
        raise AssertionError(report)
    print(report)


@contextlib.contextmanager
def skip_if_unwritten() -> Iterator[None]:
    """Name the function that an experiment waits for, in place of a traceback."""
    try:
        yield
    except NotImplementedError as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        name = Path(frame.filename).name
        print(f"Not yet: write {frame.name} in {name}, then run this cell again.")


def _report_on(question: str) -> bool:
    """Print what check.py finds for one question, and return whether that is a failure."""
    sys.path[0] = str(FOLDER / "_checker")
    from autograder.student.local import folder, report, verdicts

    checker = verdicts.Checker(folder.StudentFolder(FOLDER))
    if question not in checker.folder.tasks:
        sys.exit(f"There is no {question}. Choose from: {', '.join(checker.folder.graded)}")
    verdict = checker.verdict(question)
    state = verdicts.state(verdict)
    if state == verdicts.PASSED:
        print(f"{question} passes its public tests.")
    else:
        print(f"{question}: {state}\n{report.explanation(checker, verdict)}")
    return state not in (verdicts.PASSED, verdicts.UNDECIDED)


if __name__ == "__main__":
    sys.exit(_report_on(sys.argv[1]))

# A course that is set up rightly never runs this notebook to grade it. In any other, ending the
# kernel is the one way to make nbgrader report an error and not record wrong marks.
if os.environ.get("NBGRADER_EXECUTION") == "autograde":
    print(
        "NOT GRADED: nbgrader_config.py lacks the lines that `autograder package nbgrader` writes.",
        file=sys.__stderr__,
        flush=True,
    )
    time.sleep(0.5)  # the kernel relays that line from another thread
    os._exit(1)
