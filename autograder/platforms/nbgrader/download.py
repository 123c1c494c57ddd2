"""nbgrader's `submitted` folder, as a download."""

import contextlib
from datetime import datetime

from autograder.errors import UserError
from autograder.intake.archives import Node, Refused
from autograder.intake.folders import read_students
from autograder.intake.handin import Handin
from autograder.intake.opening import TIMESTAMP
from autograder.intake.times import parse_utc
from autograder.intake.upload import Download, DownloadFolder, Upload, student_name
from autograder.intake.wanted import Wanted


def read_download(top: DownloadFolder) -> Download | None:
    inner = {node.name: node for node in top.nodes if node.kind == "folder" or node.is_archive}
    if not {"submitted", "source"} <= set(inner):
        return _read_submitted(*top)
    nodes = _inside(inner["submitted"])  # this is a whole nbgrader course
    return _read_submitted("submitted", nodes, top.wanted) or read_students(nodes)


def _read_submitted(top: str, nodes: list[Node], wanted: Wanted) -> Download | None:
    """`submitted/<student>/<assignment>/`. A student without this assignment handed in nothing."""
    students = [node for node in nodes if node.kind == "folder" and not node.climbs]
    work: dict[str, dict[str, Node]] = {}  # by assignment and student
    stamped = True
    for student in students:
        for folder in _inside(student):
            if wanted.module(folder) or folder.is_archive:
                return None
            if folder.kind == "folder":
                work.setdefault(folder.name, {})[student.name] = folder
            stamped = stamped and any(node.name == TIMESTAMP for node in _inside(folder))
    named = top == "submitted" and wanted.assignment in work
    if not (work and (named or stamped)):
        return None
    uploads = []
    for name, folder in work[_assignment(work, wanted)].items():
        upload = Upload(Handin(student_name(name), "nbgrader", downloaded=[name]))
        upload.add(folder, None, _timestamp(folder))
        uploads.append(upload)
    active = {name for folders in work.values() for name in folders}
    return Download(uploads, [node for node in nodes if node.name not in active])


def _assignment(work: dict[str, dict[str, Node]], wanted: Wanted) -> str:
    if wanted.assignment in work:
        return wanted.assignment
    for answered in wanted.within, wanted.answered_within:  # modules are the surer sign
        if fitting := [
            name for name, theirs in work.items() if any(map(answered, theirs.values()))
        ]:
            break
    if len(fitting) != 1:
        raise UserError(
            f"This nbgrader folder holds {', '.join(sorted(work))}, and it is not clear that "
            f"exactly one of them is {wanted.assignment}."
        )
    return fitting[0]


def _inside(folder: Node) -> list[Node]:
    try:
        return folder.children()
    except Refused:  # its student is told when the folder is opened in earnest
        return []


def _timestamp(folder: Node) -> datetime | None:
    for node in _inside(folder):
        if node.name == TIMESTAMP and node.size < 100:
            with contextlib.suppress(Refused, ValueError):
                return parse_utc(node.read().decode())
    return None
