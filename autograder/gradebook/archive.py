"""Keeps the code and the notebooks of every attempt, since a later download lacks them."""

import io
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from autograder.files import as_json, content_hash, on_disk, write_atomically, zipped
from autograder.grading.results import notebook_folder
from autograder.intake.archives import Node
from autograder.intake.handin import AttemptRecord
from autograder.intake.submission import Submission

ATTEMPTS = Path("staff", "attempts")
_NOTES = ".submission.json"  # hidden, so that intake skips it


@dataclass(frozen=True)
class AttemptArchive:
    """Of one piece of work."""

    out: Path
    work: str

    def keep_code(self, attempt: AttemptRecord, submission: Submission) -> None:
        if self.code(attempt) != submission:
            notes = as_json(replace(submission, sources={}))
            write_atomically(
                self._zip(attempt), zipped([*submission.sources.items(), (_NOTES, notes)])
            )

    def code(self, attempt: AttemptRecord) -> Submission | None:
        """None if it was never readable, or if staff have cleared it away."""
        try:
            with zipfile.ZipFile(io.BytesIO(self._zip(attempt).read_bytes())) as archive:
                sources = {name: archive.read(name) for name in archive.namelist()}
            return replace(
                msgspec.json.decode(sources.pop(_NOTES), type=Submission), sources=sources
            )
        except (FileNotFoundError, KeyError, zipfile.BadZipFile, msgspec.MsgspecError):
            return None

    def as_handed_in(self, attempts: list[AttemptRecord]) -> list[list[Node]]:
        """Their code, newest first, for intake to read like the attempts in a download."""
        paths = (path for path in map(self._zip, reversed(attempts)) if path.is_file())
        return [
            [Node("earlier attempt.zip", "file", p.stat().st_size, p.read_bytes)] for p in paths
        ]

    def notebooks(self) -> dict[str, bytes]:
        """Those that staff mark."""
        folder = notebook_folder(self.out, self.work)
        return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}

    def show_notebooks(self, contents: dict[str, bytes]) -> None:
        """Make these the ones to mark, and shelve those that they replace."""
        folder, before = notebook_folder(self.out, self.work), self.notebooks()
        self.shelve({name: old for name, old in before.items() if contents.get(name) != old})
        for name, content in contents.items():
            if before.get(name) != content:
                write_atomically(folder / name, content)
        for name in before.keys() - contents.keys():
            (folder / name).unlink()

    def shelve(self, notebooks: dict[str, bytes]) -> None:
        for name, content in notebooks.items():
            path = self._folder / f"{content_hash(content)[:12]}-{name}"
            if not path.exists():
                write_atomically(path, content)

    @property
    def _folder(self) -> Path:
        return self.out / ATTEMPTS / on_disk(self.work)

    def _zip(self, attempt: AttemptRecord) -> Path:
        return self._folder / f"{attempt.files[:12]}.zip"
