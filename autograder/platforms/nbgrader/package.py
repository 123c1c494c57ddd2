"""Writes an nbgrader course, or adds an assignment to one."""

import filecmp
import shutil
import tempfile
from pathlib import Path

from autograder.course import Assignment
from autograder.course.init import copy_assignment
from autograder.errors import UserError
from autograder.files import copy_folder, write_atomically
from autograder.release.folder import write_release
from autograder.release.lab_notebook import write_lab

CONFIG = "nbgrader_config.py"
# Classes are named in strings: nbgrader would shrug off a failed import here, and grade wrongly.
AUTOGRADE_STEPS = """
# For assignments in solutions/, `nbgrader autograde` grades the student's answers in a sandbox and
# starts no kernel. Other assignments are graded as usual.
c.Autograde.sanitize_preprocessors.insert(0, "autograder.platforms.nbgrader.steps.RestoreNotebook")
c.Autograde.autograde_preprocessors = [
    "autograder.platforms.nbgrader.steps.GradeModules",
    "nbgrader.preprocessors.IgnorePattern",
    "nbconvert.preprocessors.ClearMetadataPreprocessor",
    "nbgrader.preprocessors.LimitOutput",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
    "nbgrader.preprocessors.CheckCellMetadata",
]
"""
ANY_NAME = """
# A notebook of another name than lab.ipynb is graded too, and its student can fetch the feedback.
c.Autograde.exporter_class = "autograder.platforms.nbgrader.renamed.AnyNameAsLab"
c.GenerateFeedback.exporter_class = "autograder.platforms.nbgrader.renamed.FeedbackUnderEachName"
"""


def write_course(assignment: Assignment, out: Path, force: bool = False) -> None:
    """source/ gets what students see. The secrets go beside it, where nbgrader never looks."""
    name = assignment.name
    if any(out.resolve().is_relative_to(folder) for folder in _course_folders(assignment)):
        raise UserError(f"{out} is inside the course's own files. Choose another folder.")
    with tempfile.TemporaryDirectory() as temporary:
        staged = Path(temporary)
        write_release(assignment, staged / "source" / name)
        write_lab(assignment, staged / "source" / name, even_if_none=True)
        own = [Path("source", name)]
        if out.resolve() != assignment.root:
            copy_assignment(assignment, staged)
            own += [Path("solutions", name), Path("assignments", name)]
        if not force and (changed := _would_change(staged, out, own)):
            raise UserError(
                f"{out / changed[0]} differs from what would be written ({len(changed)} such "
                "in all). Nothing was changed. Pass --force to replace them."
            )
        for folder in own:
            if (out / folder).exists():
                shutil.rmtree(out / folder)
        for folder in staged.iterdir():
            copy_folder(folder, out / folder.name)
    _extend_config(out / CONFIG, assignment)


def _course_folders(assignment: Assignment) -> list[Path]:
    return [assignment.public.parent, assignment.secret.parent]


def _would_change(staged: Path, out: Path, replaced: list[Path]) -> list[Path]:
    at_stake = {path.relative_to(staged) for path in staged.rglob("*")}
    at_stake |= {path.relative_to(out) for top in replaced for path in (out / top).rglob("*")}
    return sorted(
        path
        for path in at_stake
        if (out / path).is_file()
        and "__pycache__" not in path.parts
        and not ((staged / path).is_file() and filecmp.cmp(staged / path, out / path, False))
    )


def _extend_config(path: Path, assignment: Assignment) -> None:
    """Append what is missing, and keep whatever the instructor has set."""
    text = path.read_bytes() if path.is_file() else b"c = get_config()  # noqa: F821\n"
    if b"autograder.platforms.nbgrader.steps" not in text:
        text += b"\n" + AUTOGRADE_STEPS.encode()
    if b"exporter_class" not in text:
        text += ANY_NAME.encode()
    modules = {assignment.name: sorted(assignment.reference_sources())}
    keep_modules = f"c.Autograde.exclude_overwriting.update({modules!r})".encode()
    if keep_modules not in text:
        text += b"\n" + keep_modules + b"\n"
    write_atomically(path, text)
