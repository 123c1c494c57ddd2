"""Recognises what kind of download this is, and shares it out among its students."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import blackboard, brightspace, canvas, folders, gradescope, moodle
from autograder.intake.files import MAX_DEPTH, Node, Refused, open_tree
from autograder.intake.names import Wanted
from autograder.intake.parcel import Download, Parcel

SYSTEMS = (gradescope, moodle, blackboard, brightspace, canvas)
MOST_BACKUPS = 4


@contextlib.contextmanager
def open_download(path: Path, wanted: Wanted) -> Iterator[Download]:
    with open_tree(path) as root:
        download = _as_class(root, wanted, MAX_DEPTH)
        if download is None:
            download = _as_few(root, wanted, packed=not path.is_dir())
        if not download.parcels:
            modules = ", ".join(f"{module}.py" for module in wanted.functions)
            raise UserError(
                f"{path} holds no submission. Give an LMS's download, a folder with a folder "
                f"for each student, or one student's {modules}."
            )
        yield Download(_one_each(download.parcels), download.strays, root.name)


def _as_class(root: Node, wanted: Wanted, depth: int) -> Download | None:
    """None unless it is plainly a class, perhaps inside a folder or a zip of its own."""
    nodes = root.children()
    for system in SYSTEMS:
        if download := system.read(nodes):
            return download
    if download := folders.read_nbgrader(root, nodes, wanted):
        return download
    inner = [node for node in nodes if node.kind == "folder" or node.is_archive]
    if {"submitted", "source"} <= {node.name for node in inner}:  # a whole nbgrader course
        inner = [node for node in inner if node.name == "submitted"]
    elif _holds_students(inner, wanted, nodes):
        return folders.read_students(nodes)
    if len(inner) == 1 and depth and not inner[0].climbs and not any(map(wanted.module, nodes)):
        with contextlib.suppress(Refused):
            return _as_class(inner[0], wanted, depth - 1)
    return None


def _holds_students(inner: list[Node], wanted: Wanted, nodes: list[Node]) -> bool:
    """Beside most of the answer modules, a few more copies are one student's backups."""
    own = len(set(map(wanted.module, nodes)) - {None})
    enough = MOST_BACKUPS + 1 if own * 2 > len(wanted.functions) else 2
    return len(list(itertools.islice(filter(wanted.within, inner), enough))) == enough


def _as_few(root: Node, wanted: Wanted, packed: bool) -> Download:
    """One submission alone, or a class in which at most one student has readable answers."""
    nodes = root.children()
    alone = root.kind == "file" and not root.is_archive
    if wanted.module(root) if alone else any(map(wanted.module, nodes)):
        return folders.read_single(root)
    students = folders.read_students(nodes)
    own_zip = packed and len(students.parcels) == 1
    if own_zip or any(n.name in ("src", wanted.assignment) and wanted.within(n) for n in nodes):
        return folders.read_single(root)
    return students


def _one_each(parcels: list[Parcel]) -> list[Parcel]:
    """Where a download names one student twice, neither submission is picked."""
    by_student = defaultdict(list)
    for parcel in parcels:
        by_student[parcel.handin.student].append(parcel)
    for student, (first, *others) in by_student.items():
        if others:
            names = ", ".join(name for p in (first, *others) for name in p.handin.downloaded)
            first.refusal = f"The download has several submissions for {student}: {names}."
    return [by_student[student][0] for student in sorted(by_student)]
