"""What intake hands to grading."""

import hashlib
from dataclasses import dataclass

import msgspec


@dataclass(frozen=True)
class Submission:
    student: str  # unique in the class, and usable as a file name
    sources: dict[str, bytes]  # answer modules and their helpers, by relative POSIX path
    notes: tuple[str, ...] = ()  # for the student, about how their files were read

    @property
    def source_hash(self) -> str:
        return hashlib.sha256(msgspec.msgpack.encode(sorted(self.sources.items()))).hexdigest()
