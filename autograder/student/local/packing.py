"""Zips what a student hands in."""

import json
import zipfile
from collections.abc import Iterable, Iterator

from autograder.checking.blame import Verdict
from autograder.student.local.folder import CommandError, StudentFolder
from autograder.student.local.left_in_cells import left_in_notebooks
from autograder.student.local.report import wrap
from autograder.student.local.verdicts import PASSED, Checker, state

ZIP = "submission.zip"


def pack(folder: StudentFolder, options: list[str]) -> int:
    if options not in ([], ["--force"]):
        raise CommandError("pack takes no names: it always zips all of your work.")
    checker = Checker(folder)
    verdicts = [checker.verdict(question) for question in folder.graded]
    files = {name: (folder.path / name).read_bytes() for name in checker.runner.code.sources}
    in_cells = list(left_in_notebooks(checker))
    from_cells = {question for left in in_cells if left.graded for question in left.questions}
    faults = list(dict.fromkeys(_faults(v for v in verdicts if v.question not in from_cells)))
    faults += [left.note for left in in_cells if not left.graded]
    for name in folder.recording.notebooks:
        if (folder.path / name).is_file():
            files[name] = (folder.path / name).read_bytes()
        else:
            faults.append(f"There is no file {name}, which holds your written answers.")
    for fault in faults:
        print(wrap(fault, "- ", "  "))
    if faults and not options:
        old = f" The {ZIP} here is an older one." if (folder.path / ZIP).exists() else ""
        print(wrap(f"Nothing was packed.{old} Put that right, or pack what there is with:"))
        print("python check.py pack --force")
        return 1
    with zipfile.ZipFile(folder.path / ZIP, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    passed = sum(state(verdict) == PASSED for verdict in verdicts)
    print(wrap(f"Packed {', '.join(files)}."))
    print(f"Public tests passed: {passed} of {len(verdicts)}. Hidden tests decide the grade.")
    for left in in_cells:
        if left.graded:
            print(wrap(f"Note: {left.note} Otherwise the cells are graded, unchecked."))
    for note in checker.runner.code.unreached_notes():
        print(wrap(f"Note: {note}"))
    for name, released in folder.recording.notebooks.items():
        if name in files and (note := _unanswered(name, files[name], released)):
            print(wrap(note))
    print(f"Hand in {folder.path / ZIP}")
    return 0


def answer_cells(notebook: bytes) -> dict[str, str]:
    """The text of each cell that is meant for a written answer, by its id."""
    return {
        role["grade_id"]: "".join(cell["source"]).strip()
        for cell in json.loads(notebook)["cells"]
        if (role := cell.get("metadata", {}).get("nbgrader", {})).get("solution")
    }


def _unanswered(name: str, notebook: bytes, released: dict[str, str]) -> str:
    try:
        cells = answer_cells(notebook)
    except (ValueError, LookupError, TypeError, AttributeError):
        return f"Note: {name} cannot be read as a notebook. Open it, save it, and pack again."
    numbers = [
        str(number)
        for number, (cell, blank) in enumerate(released.items(), 1)
        if cells.get(cell, "") in ("", blank)
    ]
    if not numbers:
        return ""
    return (
        f"Note: {name} has no answer in the cell for {len(numbers)} of its {len(released)} written "
        f"questions (counting from the top: {', '.join(numbers)}). They carry points. "
        "Answer them, save the notebook, and pack again."
    )


def _faults(verdicts: Iterable[Verdict]) -> Iterator[str]:
    """Slips that cost a whole file or function. A wrong answer may be handed in."""
    for verdict in verdicts:
        yield from (d.message.diagnosis for d in verdict.diagnoses if d.kind == "missing")
