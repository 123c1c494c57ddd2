"""Recognises what kind of download this is, and shares it out among its students."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import folders
from autograder.intake.archives import MAX_DEPTH, Node, Refused, open_tree
from autograder.intake.upload import Download, DownloadFolder, DownloadReader, Upload
from autograder.intake.wanted import Wanted

MOST_BACKUPS = 4


@contextlib.contextmanager
def open_download(
    path: Path, wanted: Wanted, readers: Sequence[DownloadReader]
) -> Iterator[Download]:
    with open_tree(path) as root:
        download = _as_class(root, wanted, readers, MAX_DEPTH)
        if download is None:
            download = _as_few(root, wanted, packed=not path.is_dir())
        if not download.uploads:
            modules = ", ".join(f"{module}.py" for module in wanted.functions)
            raise UserError(
                f"{path} holds no submission. Give an LMS's download, a folder with a folder "
                f"for each student, or one student's {modules}."
            )
        yield Download(_one_each(download.uploads), download.strays, root.name)


def _as_class(
    root: Node, wanted: Wanted, readers: Sequence[DownloadReader], depth: int
) -> Download | None:
    """None unless it is plainly a class, perhaps inside a folder or a zip of its own."""
    nodes = root.children()
    for read in readers:
        if download := read(DownloadFolder(root.name, nodes, wanted)):
            return download
    inner = [node for node in nodes if node.kind == "folder" or node.is_archive]
    if _holds_students(inner, wanted, nodes):
        return folders.read_students(nodes)
    if len(inner) == 1 and depth and not inner[0].climbs and not any(map(wanted.module, nodes)):
        with contextlib.suppress(Refused):
            return _as_class(inner[0], wanted, readers, depth - 1)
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
    own_zip = packed and len(students.uploads) == 1
    if own_zip or any(n.name in ("src", wanted.assignment) and wanted.within(n) for n in nodes):
        return folders.read_single(root)
    return students


def _one_each(uploads: list[Upload]) -> list[Upload]:
    """Where a download names one student twice, neither submission is picked."""
    by_student = defaultdict(list)
    for upload in uploads:
        by_student[upload.handin.student].append(upload)
    for student, (first, *others) in by_student.items():
        if others:
            names = ", ".join(name for p in (first, *others) for name in p.handin.downloaded)
            first.refusal = f"The download has several submissions for {student}: {names}."
    return [by_student[student][0] for student in sorted(by_student)]
