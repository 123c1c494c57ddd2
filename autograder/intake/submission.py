"""What intake hands on: the code to grade."""

from dataclasses import dataclass, field

from autograder.files import content_hash


@dataclass(frozen=True)
class Submission:
    student: str  # unique in the class, and usable as a file name
    sources: dict[str, bytes]  # answer modules and their helpers, by relative POSIX path
    notes: tuple[str, ...] = ()  # for the student, about how their files were read
    origins: dict[str, str] = field(default_factory=dict)  # each source's path as handed in

    @property
    def source_hash(self) -> str:
        return content_hash(*sorted(self.sources.items()))

    @property
    def intake_hash(self) -> str:
        """Covers all that a result takes from the submission."""
        return content_hash(self.source_hash, self.notes)
