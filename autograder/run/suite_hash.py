"""A hash of everything besides the submission that a result depends on."""

import platform
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from autograder.course import Assignment
from autograder.submission import digest

ENGINE = Path(__file__).resolve().parent.parent
# The rest of the engine runs before grading, and shows in the submission's hash, or after it.
ENGINE_PARTS = ["checking", "grading", "loading", "sandbox"]
ENGINE_PARTS += ["course.py", "plots.py", "results.py", "settings.py"]
# Prose and pictures bear on no grade.
_INERT = {".md", ".html", ".pdf", ".ipynb", ".png", ".svg", ".jpg", ".pyc", ".swp"}


def suite_hash(assignment: Assignment) -> str:
    folders = [assignment.public, assignment.secret, assignment.root / "datasets"]
    parts = [list(_contents(path)) for path in (*folders, *(ENGINE / p for p in ENGINE_PARTS))]
    return digest(str(assignment.seed), platform.python_version(), np.__version__, parts)


def _contents(top: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted([top, *top.rglob("*")]):
        inner = path.relative_to(top)
        hidden = any(part.startswith((".", "__pycache__")) for part in inner.parts)
        if path.is_file() and not hidden and path.suffix not in _INERT:
            yield inner.as_posix(), path.read_bytes()
