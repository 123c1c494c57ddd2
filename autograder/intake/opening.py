"""Opens one upload: a submission to grade, with notes on all that was forgiven or left out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.course import Assignment
from autograder.files import content_hash
from autograder.intake.archives import CLOSED_ARCHIVES, Node, Refused, open_tree, walk
from autograder.intake.folders import read_single
from autograder.intake.selection import File, Selection, covers, listed
from autograder.intake.submission import Submission
from autograder.intake.upload import Upload, student_name
from autograder.intake.wanted import Wanted, module_key

TIMESTAMP = "timestamp.txt"  # nbgrader adds this to each submission
ALL_ATTEMPTS = "all attempts"
MAX_NOTEBOOK_BYTES = 20 * 2**20
MAX_NOTEBOOKS = 5
_CHECKER = "_checker/"
_RELEASED = [_CHECKER, "data/", "datasets/", "figures/", "plots/", "handout.", "labkit.py"]
_RELEASED += ["check.py", "conftest.py", "pytest.ini", "test_public.py"]


class Opened(NamedTuple):
    submission: Submission
    notebooks: dict[str, Node]  # for staff to read; never run
    warnings: list[str]  # for staff


def read_submission(path: Path, assignment: Assignment) -> Submission:
    """One student's folder or archive."""
    with open_tree(path) as root:
        return open_upload(read_single(root).uploads[0], Wanted.of(assignment)).submission


def open_upload(upload: Upload, wanted: Wanted, preferred: Sequence[str] = ()) -> Opened:
    """`preferred` holds the files or folders that staff chose. Raises Refused."""
    if upload.refusal:
        raise Refused(upload.refusal)
    latest, *earlier = upload.newest_first()
    choices = [choice for choice in preferred if choice.lower() != ALL_ATTEMPTS]
    merge = len(choices) < len(preferred)
    files = _files(latest)
    for attempt in earlier if merge else []:
        present = set(map(_identity, files))
        files += [file for file in _files(attempt) if _identity(file) not in present]
    chosen = Selection(files, wanted, choices).chosen
    notebooks = _notebooks(files)
    ignored = _ignored(files, {*chosen.values(), *notebooks.values()})
    missing = [f"{module}.py" for module in wanted.functions if f"{module}.py" not in chosen]
    if missing and (closed := [p for p in ignored if p.lower().endswith(CLOSED_ARCHIVES)]):
        raise Refused(f"{closed[0]} cannot be opened. Hand in a zip, or the files themselves.")

    which = "The latest copy of each file in" if merge else "The latest of"
    notes = [f"{which} your {len(earlier) + 1} attempts was graded."] if earlier else []
    notes += _renames(chosen)
    notes += [f"Expected but not found: {', '.join(missing)}."] if missing else []
    notes += [f"Ignored: {listed(ignored)}."] if ignored else []

    warnings = [
        f"The staff sheet says to use {choice!r}, but there is no such file or folder."
        for choice in choices
        if not any(covers(choice, file.path) for file in files)
    ]
    if missing and not chosen:
        warnings.append(
            f"No answer module, so 0. Found: {listed([f.path for f in files]) or 'nothing'}."
        )
    elif missing and any(module_key(path.rpartition("/")[2]) for path in ignored):
        warnings.append(f"Expected {', '.join(missing)}; found {listed(ignored)}.")
    if missing and not merge and (before := _held_before(earlier, wanted, missing)):
        warnings.append(
            f"The latest attempt lacks {', '.join(before)}, which an earlier one has. To count "
            f"that too, put {ALL_ATTEMPTS!r} in the staff sheet's 'use files'."
        )
    sources = {path: chosen[path].source for path in sorted(chosen)}
    origins = {path: file.path for path, file in chosen.items()}
    submission = Submission(upload.handin.student, sources, tuple(notes), origins)
    return Opened(submission, {name: file.node for name, file in notebooks.items()}, warnings)


def _ignored(files: list[File], taken: set[File]) -> list[str]:
    """Where the whole released folder came back, what we put in it is not worth a mention."""
    homes = {file.path.partition(_CHECKER)[0] for file in files if _CHECKER in file.path}
    released = tuple(home + name for home in homes for name in _RELEASED)
    paths = (file.path for file in files if file not in taken)
    return [path for path in paths if path != TIMESTAMP and not path.startswith(released)]


def _files(nodes: list[Node]) -> list[File]:
    return [File(path, node) for path, node in walk(nodes)]


def _identity(file: File) -> str:
    return module_key(file.node.name) or file.node.name


def _held_before(earlier: list[list[Node]], wanted: Wanted, missing: list[str]) -> list[str]:
    held = set()
    for attempt in earlier:
        try:
            held |= {f"{wanted.module(file.node)}.py" for file in _files(attempt)}
        except Refused:  # which may be why there is a later attempt
            continue
    return [name for name in missing if name in held]


def _renames(chosen: dict[str, File]) -> list[str]:
    moved = {file.path.removesuffix(p) for p, file in chosen.items() if file.path.endswith(f"/{p}")}
    return [f"Files were read from {folder}." for folder in sorted(moved)] + [
        f"{file.path} was read as {path}."
        for path, file in chosen.items()
        if not f"/{file.path}".endswith(f"/{path}")
    ]


def _notebooks(files: list[File]) -> dict[str, File]:
    """By a name that is fit for a file. Those nearest the top come first."""
    found = [file for file in files if file.path.lower().endswith(".ipynb")]
    found = [file for file in found if file.node.size <= MAX_NOTEBOOK_BYTES]
    notebooks: dict[str, File] = {}
    for file in sorted(found, key=lambda file: file.path.count("/"))[:MAX_NOTEBOOKS]:
        stem = student_name(file.node.name[: -len(".ipynb")])
        stem += f"-{content_hash(file.path)[:6]}" if f"{stem}.ipynb" in notebooks else ""
        notebooks[f"{stem}.ipynb"] = file
    return notebooks
