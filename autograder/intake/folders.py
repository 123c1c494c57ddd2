"""Downloads whose only clue to the student is a name: a folder or archive each, or one alone."""

import contextlib
from datetime import datetime

from autograder.errors import UserError
from autograder.intake.files import CLOSED_ARCHIVES, Node, Refused
from autograder.intake.names import Wanted
from autograder.intake.parcel import Download, Parcel, student_name
from autograder.submission import Handin
from autograder.times import parse_utc

TIMESTAMP = "timestamp.txt"


def read_students(nodes: list[Node]) -> Download:
    parcels: dict[str, Parcel] = {}
    strays = []
    for node in nodes:
        packed = node.is_archive or node.name.lower().endswith(CLOSED_ARCHIVES)
        if node.climbs or (node.kind == "file" and not packed):
            strays.append(node)
            continue
        student = student_name(node.stem)
        parcel = parcels.setdefault(student, Parcel(Handin(student, "folders")))
        parcel.handin.downloaded.append(node.name)
        parcel.add(node, None)
    return Download(list(parcels.values()), strays)


def read_single(root: Node) -> Download:
    name = root.stem.removesuffix(".py")
    parcel = Parcel(Handin(student_name(name), "single", downloaded=[root.name]))
    parcel.add(root, None)
    return Download([parcel], [])


def read_nbgrader(root: Node, nodes: list[Node], wanted: Wanted) -> Download | None:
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
    named = root.name == "submitted" and wanted.assignment in work
    if not (work and (named or stamped)):
        return None
    parcels = []
    for name, folder in work[_assignment(work, wanted)].items():
        parcel = Parcel(Handin(student_name(name), "nbgrader", downloaded=[name]))
        parcel.add(folder, None, _timestamp(folder))
        parcels.append(parcel)
    active = {name for folders in work.values() for name in folders}
    return Download(parcels, [node for node in nodes if node.name not in active])


def _assignment(work: dict[str, dict[str, Node]], wanted: Wanted) -> str:
    if wanted.assignment in work:
        return wanted.assignment
    fitting = [name for name, folders in work.items() if any(map(wanted.within, folders.values()))]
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
