"""Opens one upload: a submission to grade, with notes on all that was forgiven or left out."""

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.course import Assignment
from autograder.intake.archives import CLOSED_ARCHIVES, Node, Refused, open_tree, walk
from autograder.intake.folders import read_single
from autograder.intake.notebook_answers import NotebookAnswers
from autograder.intake.notebooks import EARLIER_NOTEBOOK, choose_notebooks
from autograder.intake.selection import File, Selection, covers, listed
from autograder.intake.submission import Submission
from autograder.intake.upload import Upload
from autograder.intake.wanted import Wanted, module_key, plain_source

TIMESTAMP = "timestamp.txt"
STAMPS = (TIMESTAMP, "submission_secret.txt")  # nbgrader adds these to each submission
ALL_ATTEMPTS = "all attempts"
_PACK = re.compile(r"((?:.*/)?)(submission(?:-\d+| ?\(\d+\))?\.zip)/", re.IGNORECASE)
_CHECKER = "_checker/"
_RELEASED = [_CHECKER, "data/", "datasets/", "figures/", "plots/", "handout.", "labkit.py"]
_RELEASED += ["check.py", "conftest.py", "pytest.ini", "test_public.py"]


class Opened(NamedTuple):
    submission: Submission
    notebooks: dict[str, Node]  # for staff to read
    warnings: list[str]  # for staff


def read_submission(path: Path, assignment: Assignment) -> Submission:
    """One student's folder or archive."""
    with open_tree(path) as root:
        return open_upload(read_single(root).uploads[0], Wanted.of(assignment)).submission


def open_upload(
    upload: Upload,
    wanted: Wanted,
    preferred: Sequence[str] = (),
    graded_before: Sequence[list[Node]] = (),
) -> Opened:
    """`preferred` holds the files or folders that staff chose. Raises Refused.

    `graded_before` holds the attempts that earlier downloads had, newest first.
    """
    notebooks, warnings = notebooks_in(upload, wanted, preferred)
    latest, *earlier = upload.newest_first()
    choices = [choice for choice in preferred if choice.lower() != ALL_ATTEMPTS]
    merge = len(choices) < len(preferred)
    files, packs = _files(latest, wanted, choices)
    count = len(earlier) + 1
    for at, attempt in enumerate([*earlier, *graded_before] if merge else []):
        present = set(map(_identity, files))
        added = [f for f in _files(attempt, wanted, choices)[0] if _identity(f) not in present]
        files += added
        count += at >= len(earlier) and bool(added)
    selection = Selection(files, wanted, choices)
    replaceable = list(selection.chosen.values())
    cells = NotebookAnswers(selection, wanted)
    cells.take_from(_without_packed_copies(files, wanted))
    chosen = selection.chosen
    taken = {file.path for file in (*replaceable, *chosen.values(), *notebooks.values())}
    ignored = _ignored(files, taken | cells.used)
    missing = [f"{module}.py" for module in wanted.functions if f"{module}.py" not in chosen]
    if missing and (closed := [p for p in ignored if p.lower().endswith(CLOSED_ARCHIVES)]):
        raise Refused(f"{closed[0]} cannot be opened. Hand in a zip, or the files themselves.")

    which = "The latest copy of each file in" if merge else "The latest of"
    notes = [f"{which} your {count} attempts was graded."] if count > 1 else []
    notes += [f"The files beside {pack} were graded, and not the copies in it." for pack in packs]
    notes += _renames({path: f for path, f in chosen.items() if path not in cells.modules})
    notes += cells.notes
    notes += [f"Expected but not found: {', '.join(missing)}."] if missing else []
    notes += [f"Ignored: {listed(ignored)}."] if ignored else []

    warnings += cells.warnings
    warnings += [
        f"The staff sheet says to use {choice!r}, but there is no such file or folder."
        for choice in choices
        if not any(covers(choice, file.path) for file in files)
    ]
    if lacking := missing + cells.unwritten:
        before = [] if merge else _held_before([*earlier, *graded_before], wanted, lacking)
        warnings += _on_missing(lacking, chosen, files, ignored, before)
    sources = {path: chosen[path].source for path in sorted(chosen)}
    origins = {path: file.path for path, file in chosen.items()}
    submission = Submission(upload.handin.student, sources, tuple(notes), origins)
    return Opened(submission, {name: file.node for name, file in notebooks.items()}, warnings)


def notebooks_in(
    upload: Upload, wanted: Wanted, preferred: Sequence[str]
) -> tuple[dict[str, File], list[str]]:
    """Those of the last attempt that has any, and warnings for staff. Raises Refused."""
    if upload.refusal:
        raise Refused(upload.refusal)
    latest, *earlier = upload.newest_first()
    notebooks, warnings = choose_notebooks(_files(latest, wanted, preferred)[0])
    for attempt in [] if notebooks else earlier:
        with contextlib.suppress(Refused):  # which may be why there is a later attempt
            if older := choose_notebooks(_files(attempt, wanted, preferred)[0])[0]:
                return older, [*warnings, EARLIER_NOTEBOOK]
    return notebooks, warnings


def _files(
    nodes: list[Node], wanted: Wanted, choices: Sequence[str]
) -> tuple[list[File], list[str]]:
    """An attempt's files, and the zips from `check.py pack` that were left out of them.

    Such a zip is made from the working folder around it, so that folder is never the older.
    """
    files = [File(path, node) for path, node in walk(nodes)]
    packs = {found[0]: found for file in files if (found := _PACK.match(file.path))}
    homes = {found[1] for found in packs.values()}
    beside: dict[str, list[File]] = {home: [] for home in homes}
    for file in files:
        if wanted.module(file.node) and (home := file.folder.removesuffix("src/")) in homes:
            beside[home].append(file)
    worked_in = {home for home in homes if _is_working_folder(beside[home], wanted)}
    stale = tuple(
        pack
        for pack, found in packs.items()
        if found[1] in worked_in and not any(found[2] in choice for choice in choices)
    )
    return [f for f in files if not f.path.startswith(stale)], [pack[:-1] for pack in stale]


def _without_packed_copies(files: list[File], wanted: Wanted) -> list[File]:
    """A notebook in a zip from `pack` gives way to its original, if that has answers in it."""
    by_path = {file.path: file for file in files}

    def is_older(file: File) -> bool:
        original = by_path.get(_PACK.sub(r"\1", file.path, count=1), file)
        return original is not file and wanted.in_notebook(original.node)

    return [file for file in files if not is_older(file)]


def _is_working_folder(answers: list[File], wanted: Wanted) -> bool:
    """It has most of the answer modules, and they are not all as they were released."""
    modules = {wanted.module(file.node) or "": file for file in answers}
    edited = (plain_source(file.source) != wanted.stubs.get(m) for m, file in modules.items())
    return len(modules) * 2 > len(wanted.functions) and any(edited)


def _on_missing(
    missing: list[str],
    chosen: dict[str, File],
    files: list[File],
    ignored: list[str],
    before: list[str],
) -> list[str]:
    """Warnings for staff, where the student may have done more work than was graded."""
    warnings, lacked = [], ", ".join(missing)
    if not chosen:
        found = listed([file.path for file in files]) or "nothing"
        warnings.append(f"No answer module, so 0. Found: {found}.")
    elif any(module_key(path.rpartition("/")[2]) for path in ignored):
        warnings.append(f"Expected {lacked}; found {listed(ignored)}.")
    if before:
        warnings.append(
            f"The latest attempt lacks {', '.join(before)}, which an earlier one has. To count "
            f"that too, put {ALL_ATTEMPTS!r} in the staff sheet's 'use files'."
        )
    elif again := [file.path for file in chosen.values() if re.search(r"-\d+\.py$", file.path)]:
        warnings.append(f"{again[0]} is named like a resubmission, and came without {lacked}.")
    return warnings


def _ignored(files: list[File], taken: set[str]) -> list[str]:
    """Where the whole released folder came back, what we put in it is not worth a mention."""
    homes = {file.path.partition(_CHECKER)[0] for file in files if _CHECKER in file.path}
    released = tuple(home + name for home in homes for name in _RELEASED)
    paths = (file.path for file in files if file.path not in taken)
    return [path for path in paths if not (path.startswith(released) or _is_stamp(path))]


def _is_stamp(path: str) -> bool:
    return path.rpartition("/")[2] in STAMPS


def _identity(file: File) -> str:
    return module_key(file.node.name) or file.node.name


def _held_before(earlier: list[list[Node]], wanted: Wanted, missing: list[str]) -> list[str]:
    held = set()
    for attempt in earlier:
        try:
            for _, node in walk(attempt):
                held |= set(missing) if wanted.in_notebook(node) else {f"{wanted.module(node)}.py"}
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
