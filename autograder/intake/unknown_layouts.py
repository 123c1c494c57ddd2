"""Refuses a download that cannot be shared out safely, with what it holds and what to do."""

from pathlib import Path

from autograder.errors import UserError
from autograder.intake.file_names import is_garbled
from autograder.intake.labels import crowd_in
from autograder.intake.selection import listed
from autograder.intake.upload import Download, Recogniser
from autograder.intake.wanted import Wanted

KNOWN_LAYOUTS = (
    "Give an LMS's download as it came, or a folder with a folder or zip for each student. Files "
    "that have their students' ids in their names can be shared out with --roster."
)


def refuse_unknown(download: Download, path: Path, wanted: Wanted, whose: Recogniser) -> None:
    if not download.uploads:
        modules = ", ".join(f"{module}.py" for module in wanted.functions)
        seen = listed([node.name for node in download.strays], 5) or "nothing"
        raise UserError(
            f"{path} holds no submission in a layout that is known. It holds {seen}. "
            f"{KNOWN_LAYOUTS} One student's work is a notebook, or a folder with {modules}."
        )
    _refuse_crowds(download, path, wanted, whose)
    _refuse_garbled(download, path)


def _refuse_crowds(download: Download, path: Path, wanted: Wanted, whose: Recogniser) -> None:
    """What looks like one student's folder may hold a class in a layout that we do not know."""
    plain = [upload for upload in download.uploads if upload.handin.is_plain]
    crowds = [(upload, crowd_in(upload.newest_first()[0], wanted)) for upload in plain]
    found = [(u, c) for u, c in crowds if c and (c.certain or not whose(u.handin.student))]
    if found and len(found) == len(download.uploads):
        raise UserError(
            f"{path} seems to hold several people's work, in a layout that is not known: "
            f"{listed(found[0][1].files, 5)}. {KNOWN_LAYOUTS} If it is one student's, take out "
            "their spare copies."
        )
    for upload, crowd in found:
        if crowd.certain:
            upload.refusal = f"It seems to hold several people's work: {listed(crowd.files, 5)}."


def _refuse_garbled(download: Download, path: Path) -> None:
    if names := [n for u in download.uploads for n in u.handin.downloaded if is_garbled(n)]:
        raise UserError(
            f"It is not clear which encoding the names in {path} are in, such as {names[0]}. "
            "Unpack it on the computer that packed it and grade that folder, or pack it again "
            "with UTF-8 names."
        )
