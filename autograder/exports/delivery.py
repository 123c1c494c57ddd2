"""Writes an export, and says what is in it and what is not."""

from pathlib import Path

import click

from autograder.errors import UserError
from autograder.exports.gradebook import Upload
from autograder.files import write_atomically
from autograder.results import GRADES_FILE
from autograder.staff import SHEET_FILE, Attention, ClassBook
from autograder.staff.attention import announce, echo_list
from autograder.staff.late import POLICY_FILE
from autograder.staff.register import REGISTER_FILE
from autograder.tables import show_number

EXPORTS = "exports"
_NOT_FOR_EXPORTS = (
    SHEET_FILE,
    "staff.xlsx",
    POLICY_FILE,
    REGISTER_FILE,
    GRADES_FILE,
    "results",
    "staff",
)


def write_export(book: ClassBook, content: bytes, name: str, chosen: Path | None) -> Path:
    path = chosen or book.out / EXPORTS / name
    if any(path.resolve().is_relative_to(book.out.resolve() / own) for own in _NOT_FOR_EXPORTS):
        raise UserError(f"{path} belongs to grading or to staff. Choose another --out.")
    write_atomically(path, content)
    return path


def tell_table(book: ClassBook, path: Path) -> bool:
    """Return whether everyone who handed in work has a grade in it."""
    _tell_class(book, book.attention)
    final = sum(student.final is not None for student in book.students)
    click.echo(f"\n{final} of {len(book.students)} have a final score, out of {book.max_score:g}.")
    click.echo(f"Wrote {path}")
    return _all_final(book)


def tell_upload(book: ClassBook, upload: Upload, path: Path) -> bool:
    """Return whether everyone who handed in work has a grade in it."""
    attention = [item for item in book.attention if item.kind not in ("unmatched", "missing")]
    attention += [Attention("unmatched", *problem) for problem in upload.unmatched.items()]
    _tell_class(book, attention)
    echo_list("Grades that this replaces", upload.replaced, "yellow")
    echo_list("Special cases", upload.remarks)
    echo_list("Left as they are in the LMS", upload.untouched, rest="see grades.csv")
    points, top = show_number(upload.points), show_number(book.max_score)
    scaled = f", scaled from {top}" if points != top else ""
    click.echo(f"\n{upload.written} grades in {upload.item.title!r}, out of {points}{scaled}.")
    click.echo(f"Upload {path}")
    return _all_final(book) and not upload.unmatched


def _tell_class(book: ClassBook, attention: list[Attention]) -> None:
    steps = ((s, step) for s in book.students for step in s.steps if step.kind == "late")
    late = [f"{student.id}: {step.detail}" for student, step in steps if step.points]
    echo_list("Late penalties", late, rest="`autograder export csv` has them all")
    announce([item for item in attention if item.kind != "timeout"])
    if unmarked := ", ".join(book.sheet.unmarked):
        click.echo(f"\nNot counted, since nobody has a mark for them in {SHEET_FILE}: {unmarked}.")


def _all_final(book: ClassBook) -> bool:
    return all(s.final is not None for s in book.students if s.entry and not s.left_out)
