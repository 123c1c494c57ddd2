"""Folders and archives as one kind of tree. Nothing is unpacked to disk, and no link followed."""

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Literal

from autograder.errors import UserError
from autograder.intake.file_names import is_garbled, printable, spell

MAX_BYTES = 200 * 2**20  # of a submission, unpacked
MAX_FILES = 5_000
MAX_ARCHIVE_ENTRIES = 100_000  # with those of virtual environments, which are skipped
MAX_DEPTH = 20
MAX_ARCHIVE_DEPTH = 3

_DECOMPRESSORS: dict[tuple[str, ...], Callable[[IO[bytes]], IO[bytes] | io.BufferedIOBase]] = {
    (".tar",): lambda stream: stream,
    (".tar.gz", ".tgz"): lambda stream: gzip.GzipFile(fileobj=stream),
    (".tar.bz2",): bz2.BZ2File,
    (".tar.xz",): lzma.LZMAFile,
}
ARCHIVES = (".zip", *(ending for endings in _DECOMPRESSORS for ending in endings))
CLOSED_ARCHIVES = (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst")
NOTEBOOKS = (".ipynb", ".ipynb.txt", ".ipynb.json")  # some browsers add an ending
_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "site-packages", "node_modules"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
)

Kind = Literal["file", "folder", "link"]


class Refused(UserError):
    """One submission cannot be graded as it is. The text is fit for its student to read."""


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    kind: Kind
    size: int = 0
    content: Callable[[], bytes] = bytes
    listing: Callable[[], list["Node"]] = list
    path: str = ""  # of a file that is on the disk

    @property
    def is_archive(self) -> bool:
        return self.kind == "file" and self.name.lower().endswith(ARCHIVES)

    @property
    def is_notebook(self) -> bool:
        return self.kind == "file" and self.name.lower().endswith(NOTEBOOKS)

    @property
    def climbs(self) -> bool:
        return self.name in ("..", "/")

    @property
    def is_clutter(self) -> bool:
        hidden = self.name.startswith((".", "~$")) and not self.climbs
        return hidden or self.name.lower() in _CLUTTER

    @property
    def stem(self) -> str:
        return without_ending(self.name) if self.kind == "file" else self.name

    def renamed(self, name: str) -> "Node":
        return replace(self, name=name)

    def read(self) -> bytes:
        with _refusing_damage(self.name):
            return self.content()

    def children(self) -> list["Node"]:
        """Of a folder or an archive, without clutter."""
        with _refusing_damage(self.name):
            nodes = _unpack(self) if self.is_archive else self.listing()
        return sorted((node for node in nodes if not node.is_clutter), key=lambda n: n.name)


def without_ending(name: str) -> str:
    """`name` without a notebook's or an archive's ending, whether or not we can open that kind."""
    endings = (e for e in (*ARCHIVES, *CLOSED_ARCHIVES, *NOTEBOOKS) if name.lower().endswith(e))
    return name[: len(name) - len(next(endings, ""))]


def folder_of(name: str, nodes: list[Node]) -> Node:
    return Node(name, "folder", listing=lambda: nodes)


@contextlib.contextmanager
def open_tree(path: Path) -> Iterator[Node]:
    """A zip stays on disk, since a whole class may be far larger than one submission."""
    (name,) = _spelt([Path(os.path.normpath(path.absolute())).name])
    if path.is_dir():
        yield Node(name, "folder", listing=functools.partial(_on_disk, str(path)))
    elif name.lower().endswith(".zip"):
        with _refusing_damage(name):
            archive = zipfile.ZipFile(path)
        with archive:
            with _refusing_damage(name):
                nodes = _tree(_zip_members(archive))
            yield folder_of(Node(name, "file").stem, nodes)
    else:
        yield Node(name, "file", path.stat().st_size, path.read_bytes)


def walk(nodes: list[Node]) -> list[tuple[str, Node]]:
    """Every file of one submission with its path, looking inside archives."""
    files: list[tuple[str, Node]] = []
    count = size = 0

    def visit(level: list[Node], folder: str, archives: int) -> None:
        nonlocal count, size
        if _ENVIRONMENT_MARKS.intersection(node.name for node in level):
            level = [node for node in level if node.kind == "file"]  # it may be the working folder
        for node in level:
            path, count, size = folder + node.name, count + 1, size + node.size
            if node.climbs:
                raise Refused(f"A path leads out of the submission: {path.rstrip('/')}/...")
            if node.kind == "link":
                raise Refused(f"{path} is a link or a device. Hand in the file itself.")
            if count > MAX_FILES:
                raise Refused(f"There are more than {MAX_FILES:,} files and folders.")
            if size > MAX_BYTES:
                raise Refused(f"With {path}, it is larger than {MAX_BYTES >> 20} MB unpacked.")
            if folder.count("/") > MAX_DEPTH:
                raise Refused(f"Folders are nested more than {MAX_DEPTH} deep.")
            if node.is_archive and archives == MAX_ARCHIVE_DEPTH:
                raise Refused(f"Archives are nested more than {MAX_ARCHIVE_DEPTH} deep: {path}.")
            if node.kind == "file" and not node.is_archive:
                files.append((path, node))
            else:
                visit(node.children(), f"{path}/", archives + node.is_archive)

    visit(nodes, "", 0)
    return files


@contextlib.contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        reason = "it needs a password" if "password" in str(error) else printable(str(error))
        reason = getattr(error, "strerror", None) or reason[:200] or "it is cut short"
        raise Refused(f"{name} is damaged or cannot be read ({reason}).") from error


def _on_disk(folder: str) -> list[Node]:
    nodes = []
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry, name in zip(entries, _spelt([entry.name for entry in entries]), strict=True):
        if entry.is_dir(follow_symlinks=False):
            nodes.append(Node(name, "folder", listing=functools.partial(_on_disk, entry.path)))
        elif entry.is_file(follow_symlinks=False):
            read = functools.partial(_read_file, entry.path)
            nodes.append(Node(name, "file", entry.stat().st_size, read, path=entry.path))
        else:
            nodes.append(Node(name, "link"))
    return nodes


def _spelt(system_names: list[str]) -> list[str]:
    """Names on a disk or in a tar are UTF-8, but for those that came out of a Windows zip."""
    names = [printable(os.fsencode(name).decode(errors="surrogateescape")) for name in system_names]
    garbled = [at for at, name in enumerate(names) if is_garbled(name)]
    for at, name in zip(
        garbled, spell([os.fsencode(system_names[at]) for at in garbled]), strict=True
    ):
        names[at] = printable(name)
    return names


def _read_file(path: str) -> bytes:
    return Path(path).read_bytes()


def _unpack(archive: Node) -> list[Node]:
    too_large = Refused(f"{archive.name} is larger than {MAX_BYTES >> 20} MB unpacked.")
    too_many = Refused(f"{archive.name} holds more than {MAX_ARCHIVE_ENTRIES:,} entries.")
    if archive.size > MAX_BYTES:
        raise too_large
    content, name = archive.content(), archive.name.lower()
    if name.endswith(".zip"):
        if content.count(b"PK\x01\x02") > MAX_ARCHIVE_ENTRIES:  # before zipfile lists them all
            raise too_many
        opened = zipfile.ZipFile(io.BytesIO(content))
        for member in opened.infolist()[:MAX_FILES]:
            opened.open(member).close()  # or a file with a damaged name would pass for missing
        return _tree(_zip_members(opened))
    decompress = next(opener for ends, opener in _DECOMPRESSORS.items() if name.endswith(ends))
    content = decompress(io.BytesIO(content)).read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise too_large
    if content.count(b"ustar") > MAX_ARCHIVE_ENTRIES:
        raise too_many
    return _tree(_tar_members(tarfile.TarFile(fileobj=io.BytesIO(content))))


def _zip_members(archive: zipfile.ZipFile) -> Iterator[Node]:
    def read(member: zipfile.ZipInfo) -> bytes:
        # Python unpacks the other methods without a bound, whatever size the zip declares.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is packed by an unusual method; use plain zip")
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)

    members = archive.infolist()
    # A damaged length makes Python read the entries that follow as this one's comment.
    if any(b"PK\x01\x02" in member.comment for member in members):
        raise zipfile.BadZipFile("its list of files is damaged")
    # Unless a zip says that a name is UTF-8, Python takes it for cp437, which keeps the bytes.
    undeclared = [m for m in members if not m.flag_bits & 0x800 and m.filename == m.orig_filename]
    spelt = spell([member.filename.encode("cp437") for member in undeclared], western="cp437")
    names = dict(zip(undeclared, spelt, strict=True))
    for member in members:
        name = names.get(member, member.filename)
        kind: Kind = "folder" if name.endswith(("/", "\\")) else "file"
        kind = "link" if stat.S_ISLNK(member.external_attr >> 16) else kind
        yield Node(name, kind, member.file_size, functools.partial(read, member))


def _tar_members(archive: tarfile.TarFile) -> Iterator[Node]:
    def read(member: tarfile.TarInfo) -> bytes:
        return (archive.extractfile(member) or io.BytesIO()).read()

    members = archive.getmembers()
    for member, name in zip(members, _spelt([member.name for member in members]), strict=True):
        kind: Kind = "folder" if member.isdir() else "file" if member.isfile() else "link"
        yield Node(name, kind, member.size, functools.partial(read, member))


def _tree(members: Iterable[Node]) -> list[Node]:
    """From nodes that are named by their whole paths, the top level."""

    def level(entries: list[tuple[str, Node]]) -> list[Node]:
        leaves, folders = [], dict[str, list[tuple[str, Node]]]()
        for path, node in entries:
            name, _, rest = path.partition("/")
            if rest or node.kind == "folder":
                folders.setdefault(name or "/", []).extend([(rest, node)] if rest else [])
            else:
                leaves.append(node.renamed(name))
        return leaves + [
            Node(name, "folder", listing=functools.partial(level, inside))
            for name, inside in folders.items()
        ]

    entries = []
    for member in members:
        path = printable(member.name).replace("\\", "/")
        parts = [part for part in path.split("/") if part not in ("", ".")]
        rooted = path.startswith("/") or path[1:3] == ":/"
        if parts:
            entries.append(("/" * rooted + "/".join(parts), member))
    return level(entries)
