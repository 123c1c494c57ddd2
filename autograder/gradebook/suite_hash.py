"""A hash of everything besides the submission that a result depends on."""

import platform
from pathlib import Path

import numpy as np

from autograder.course import Assignment
from autograder.files import ENGINE, content_hash, list_files

# The rest of the engine runs before grading, and shows in the submission's hash, or after it.
ENGINE_PARTS = ["checking", "grading", "student", "sandbox", "course", "plots.py"]
# Prose and pictures bear on no grade.
_INERT = {".md", ".html", ".pdf", ".ipynb", ".png", ".svg", ".jpg", ".pyc", ".swp"}


def suite_hash(assignment: Assignment) -> str:
    folders = [assignment.public, assignment.secret, assignment.root / "datasets"]
    parts = [_contents(path) for path in (*folders, *(ENGINE / p for p in ENGINE_PARTS))]
    return content_hash(str(assignment.seed), platform.python_version(), np.__version__, parts)


def _contents(top: Path) -> list[tuple[str, bytes]]:
    names = ["."] if top.is_file() else list_files(top)
    return [(name, (top / name).read_bytes()) for name in names if Path(name).suffix not in _INERT]
