"""Recognises what kind of download this is, and shares it out among its students."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import archives, folders
from autograder.intake.archives import MAX_DEPTH, Node, Refused, open_tree
from autograder.intake.labels import MOST_BACKUPS, person_in
from autograder.intake.merging import merged
from autograder.intake.unknown_layouts import refuse_unknown
from autograder.intake.upload import Download, DownloadFolder, DownloadReader, Recogniser
from autograder.intake.wanted import Wanted


@contextlib.contextmanager
def open_download(
    path: Path,
    wanted: Wanted,
    readers: Sequence[DownloadReader],
    whose: Recogniser = lambda label: "",
) -> Iterator[Download]:
    with contextlib.ExitStack() as opened:
        root = opened.enter_context(open_tree(path))
        layouts = _Layouts(wanted, readers, whose, opened)
        download = layouts.as_class(root) or layouts.as_few(root, packed=not path.is_dir())
        refuse_unknown(download, path, wanted, whose)
        download = merged([download])
        yield Download(download.uploads, download.strays, root.name)


@dataclass
class _Layouts:
    wanted: Wanted
    readers: Sequence[DownloadReader]
    whose: Recogniser
    opened: contextlib.ExitStack

    def as_class(self, root: Node) -> Download | None:
        """None unless it is plainly a class, perhaps inside a folder or a zip of its own."""
        known = False  # whether a folder on the way down is named after a known student
        for folder, nodes in self._unwrap(root):
            known = known or bool(self.whose(folder.stem))
            if download := self._from_lms(folder, nodes):
                inside, strays = self._lms_downloads(download.strays)
                return merged([Download(download.uploads, strays), *inside.values()])
            if download := self._from_sections(nodes):
                return download
            if self._holds_students(nodes, by_notebooks=not known):
                return self._from_names(nodes)
        return None

    def as_few(self, root: Node, packed: bool) -> Download:
        """One submission alone, or a class in which at most one student has readable answers."""
        if root.kind == "file" and not root.is_archive:
            named = root.stem != root.name and self.whose(root.stem)
            is_work = self.wanted.module(root) or root.is_notebook or named
            return folders.read_single(root) if is_work else self._from_names([root])
        layers = list(self._unwrap(root))
        owners: dict[str, int] = {}  # the outermost layer that is named after each known student
        for at, (folder, _) in enumerate(layers):
            if owner := self.whose(folder.stem):
                owners.setdefault(owner, at)
        if len(owners) > 1:
            names = " and ".join(layers[at][0].name for at in sorted(owners.values()))
            raise UserError(f"{names} are named after different students. Rename the wrong one.")
        # Such as late.zip, which is named for what it is and holds a folder named for its student.
        personal = (at for at, (f, _) in enumerate(layers) if person_in(f.stem, self.wanted))
        depth = min(owners.values(), default=next(personal, 0) if packed else 0)
        nodes = layers[0][1]
        if depth:
            return self._from_names(layers[depth - 1][1])
        students = self._from_names(nodes)
        own_zip = packed and len(students.uploads) == 1
        sources = (node for node in nodes if node.name in ("src", self.wanted.assignment))
        if any(map(self.wanted.module, nodes)) or any(map(self.wanted.answered_within, sources)):
            return folders.read_single(root)
        if self._is_one_notebook(nodes):
            return folders.read_single(root)
        others = any(self.whose(upload.handin.student) for upload in students.uploads)
        theirs = owners and (len(layers) > 1 or not others) and self.wanted.answered_within(root)
        return folders.read_single(root) if own_zip or theirs else students

    def _unwrap(self, root: Node) -> Iterator[tuple[Node, list[Node]]]:
        """`root` with what it holds, and so on down while that is just one folder or archive."""
        nodes = root.children()
        for _ in range(MAX_DEPTH):
            yield root, nodes
            inner = _inner(nodes)
            if len(inner) != 1 or any(map(self.wanted.module, nodes)):
                return
            try:
                root = self._open(inner[0])
                nodes = root.children()
            except Refused:
                return

    def _open(self, node: Node) -> Node:
        """A zip on the disk that is too large for one student's may be a class's download."""
        if node.path and node.size > archives.MAX_BYTES and node.name.lower().endswith(".zip"):
            return self.opened.enter_context(open_tree(Path(node.path)))
        return node

    def _from_lms(self, folder: Node, nodes: list[Node]) -> Download | None:
        readings = (read(DownloadFolder(folder.name, nodes, self.wanted)) for read in self.readers)
        return next(filter(None, readings), None)

    def _from_names(self, nodes: list[Node]) -> Download:
        packed = folders.read_students(nodes)
        loose = folders.read_loose(packed.strays, self.wanted, self.whose)
        return Download(packed.uploads + loose.uploads, loose.strays)

    def _holds_students(self, nodes: list[Node], by_notebooks: bool = True) -> bool:
        """Two make a class. Beside most of the answer modules, a few more copies are backups."""
        own = len(set(map(self.wanted.module, nodes)) - {None})
        enough = MOST_BACKUPS + 1 if own * 2 > len(self.wanted.functions) else 2
        loose = len(folders.read_loose(nodes, self.wanted, self.whose).uploads)
        beside_code = any(node.name == "src" for node in nodes)  # as one student's notebooks are
        has_work = self._has_work if by_notebooks and not beside_code else self.wanted.within
        with_work = itertools.islice(filter(has_work, _inner(nodes)), enough)
        return loose + len(list(with_work)) >= enough

    def _has_work(self, node: Node) -> bool:
        """A notebook in `old/` or `notebooks/` does not make that folder a student's."""
        named = self.whose(node.stem) or person_in(node.stem, self.wanted)
        return self.wanted.answered_within(node) if named else self.wanted.within(node)

    def _is_one_notebook(self, nodes: list[Node]) -> bool:
        """Whether answers are in a notebook here, with nothing beside it that is another's work."""
        if not any(map(self.wanted.in_notebook, nodes)):
            return False
        loose = folders.read_loose(nodes, self.wanted, self.whose).uploads
        return not (loose or any(map(self._has_work, _inner(nodes))))

    def _lms_downloads(self, nodes: list[Node]) -> tuple[dict[str, Download], list[Node]]:
        """The nodes that are each an LMS's download, by name, and the rest."""
        found = {}
        for node in _inner(nodes):
            with contextlib.suppress(UserError):  # a student's own file may be named like anything
                readings = itertools.starmap(self._from_lms, self._unwrap(self._open(node)))
                if download := next(filter(None, readings), None):
                    found[node.name] = download
        return found, [node for node in nodes if node.name not in found]

    def _from_sections(self, nodes: list[Node]) -> Download | None:
        """Several downloads side by side, such as one for each section."""
        if len(_inner(nodes)) < 2:
            return None
        downloads, rest = self._lms_downloads(nodes)
        downloads |= self._plain_sections(_inner(rest))
        classes = {name for name, download in downloads.items() if len(download.uploads) > 1}
        all_zips = all(node.is_archive and node.name in downloads for node in _inner(nodes))
        everyone = {u.handin.student for download in downloads.values() for u in download.uploads}
        if not (classes or (all_zips and len(everyone) > 1)):
            return None
        rest = [node for node in nodes if node.name not in downloads]
        empty = {node.name for node in rest if node.kind == "folder" and not self._is_student(node)}
        students = self._from_names([node for node in rest if node.name not in empty])
        if len(downloads) >= len(students.uploads):
            students.strays += [node for node in rest if node.name in empty]
            return merged([*downloads.values(), students])
        # Among so many students' folders it may be one student's, who must not speak for others.
        students = self._from_names(nodes)
        for upload in students.uploads:
            if name := next((n for n in upload.handin.downloaded if n in classes), None):
                upload.refusal = f"{name} holds a whole download. Grade it on its own."
        return students

    def _is_student(self, node: Node) -> bool:
        return bool(self.whose(node.stem)) or self._has_work(node)

    def _plain_sections(self, inner: list[Node]) -> dict[str, Download]:
        """The nodes that hold folders named for people, where a student would have `v1` or `src`.

        One student's two folders can look like that too. So either every node with work looks like
        a section, or a section has many folders, or the folders of known students.
        """
        sections = {node.name: section for node in inner if (section := self._plain_section(node))}
        others = (node for node in inner if node.name not in sections)
        classes = sum(len(section.uploads) > 1 for section in sections.values())
        if classes * 2 >= len(sections) and not any(map(self._is_student, others)):
            return sections
        return {
            name: section
            for name, section in sections.items()
            if len(section.uploads) > MOST_BACKUPS
            or len({self.whose(upload.handin.student) for upload in section.uploads} - {""}) > 1
        }

    def _plain_section(self, root: Node) -> Download | None:
        if self.whose(root.stem):
            return None
        try:
            layers = [nodes for _, nodes in self._unwrap(self._open(root))]
        except Refused:
            return None
        nodes = next(filter(self._holds_students, layers), layers[0])
        if any(map(self.wanted.module, nodes)):
            return None
        section = self._from_names(nodes)
        people = {person_in(upload.handin.student, self.wanted) for upload in section.uploads}
        if len(people - {"", person_in(root.stem, self.wanted)}) < max(1, len(section.uploads)):
            return None
        return section if len(people) == 1 or self._holds_students(nodes) else None


def _inner(nodes: list[Node]) -> list[Node]:
    return [n for n in nodes if (n.kind == "folder" or n.is_archive) and not n.climbs]
