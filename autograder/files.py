"""Listing, copying and writing our own files. Those of students are read by `intake`."""

import hashlib
import io
import os
import shutil
import time
import zipfile
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

import msgspec

ENGINE = Path(__file__).resolve().parent


def list_files(folder: Path) -> list[str]:
    """Sorted relative paths, less caches and dot files."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path.as_posix() for path in paths if not any(map(_is_clutter, path.parts)))


def read_files(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in list_files(folder)}


def copy_folder(source: Path, target: Path, without: frozenset[Path] = frozenset()) -> None:
    """Copy a folder, less caches, dot files and the paths in `without`."""

    def ignored(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if _is_clutter(name) or Path(folder, name) in without]

    shutil.copytree(source, target, ignore=ignored, copy_function=shutil.copy, dirs_exist_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def on_disk(name: str) -> str:
    """A name for a file that is spelt in UTF-8, whatever the locale."""
    return os.fsdecode(name.encode())


def as_json(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"


def zipped(files: Iterable[tuple[str, bytes]], executable: Container[str] = ()) -> bytes:
    content, now = io.BytesIO(), time.localtime()[:6]
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files:
            entry = zipfile.ZipInfo(name, now)
            entry.create_system = 3  # Unix, so that the modes count
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"


def content_hash(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()


def write_sources(folder: Path, sources: dict[str, bytes]) -> None:
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(source)


def own_requirements() -> str:
    """The libraries that the kit needs, as a requirements file."""
    import importlib.metadata

    lines = importlib.metadata.requires("regression-course-kit") or []
    return "".join(f"{line}\n" for line in lines if "extra ==" not in line)
