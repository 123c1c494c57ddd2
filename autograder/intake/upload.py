"""One student's share of a download, before it is opened."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from autograder.files import content_hash
from autograder.intake.archives import Node, Refused, walk
from autograder.intake.file_names import printable
from autograder.intake.handin import AttemptRecord, Handin
from autograder.intake.wanted import Wanted, module_key

MAX_NAME_BYTES = 150


@dataclass
class Upload:
    handin: Handin
    attempts: dict[datetime | None, list[Node]] = field(default_factory=dict)
    refusal: str = ""
    earlier: list[list[Node]] = field(default_factory=list)  # from other downloads, newest first

    def attempt(self, time: datetime | None) -> list[Node]:
        """The files of the attempt made at `time`, under the student's own names."""
        person = self.handin.person
        if time and (person.submitted is None or time > person.submitted):
            person.submitted = time
        return self.attempts.setdefault(time, [])

    def add(self, node: Node, name: str | None, time: datetime | None = None) -> None:
        """Add an entry of the download under `name`. A folder without one adds what it holds."""
        try:
            unwrap = node.kind == "folder" and not name and not node.climbs
            self.attempt(time).extend(
                node.children() if unwrap else [node.renamed(name or node.name)]
            )
        except Refused as refusal:
            self.refusal = str(refusal)

    def newest_first(self) -> list[list[Node]]:
        times = sorted(self.attempts, key=lambda time: (time is not None, time), reverse=True)
        return ([self.attempts[time] for time in times] or [[]]) + self.earlier

    def as_attempt(self) -> AttemptRecord:
        said, faulty = self.handin, bool(self.refusal)
        return AttemptRecord(
            self._files_hash(), said.person.submitted, said.serial, said.marked_late, faulty=faulty
        )

    def _files_hash(self) -> str:
        """Equal for one attempt in any download, however that packs and names its files."""
        latest = self.newest_first()[0]
        try:
            work = (n for _, n in walk(latest) if module_key(n.name) or n.is_notebook)
            return content_hash(self.refusal, sorted(content_hash(node.read()) for node in work))
        except Refused as refusal:
            return content_hash(str(refusal), [node.size for node in latest])


@dataclass
class Download:
    uploads: list[Upload]
    strays: list[Node]
    name: str = ""


class DownloadFolder(NamedTuple):
    """A folder or archive that may be the top of a class's download."""

    name: str
    nodes: list[Node]
    wanted: Wanted


# A platform's reader returns None for a folder that is not laid out as its downloads are.
DownloadReader = Callable[[DownloadFolder], Download | None]

# Gives the one known student whom the name of a file or folder points to, or else nothing.
Recogniser = Callable[[str], str]


def student_name(label: str) -> str:
    """`label` if it can be a file's name, else something like it that is as distinct."""
    label = unicodedata.normalize("NFC", label)
    name = re.sub(r"[/\\]|^\.", "_", printable(label))
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    return name if name and name == label else f"{name}-{content_hash(label)[:6]}"


def slug(name: str, number: str) -> str:
    """The number keeps two students of one name apart."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).lower())
    return student_name("_".join([*words, number]))


def recognise(
    nodes: Iterable[Node], pattern: re.Pattern[str]
) -> tuple[list[tuple[Node, re.Match[str]]], list[Node]]:
    """The nodes whose names match, and the rest. Matches count only if at least half match."""
    tried = [(node, pattern.fullmatch(node.name)) for node in nodes]
    fitting = [(node, found) for node, found in tried if found]
    rest = [node for node, found in tried if not found and node.name != "index.html"]
    return (fitting if len(fitting) >= len(rest) else []), rest
