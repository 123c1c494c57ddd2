"""Records one upload in the register and the archive, as the latest attempt or an earlier one."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.files import content_hash, on_disk
from autograder.gradebook.archive import AttemptArchive
from autograder.gradebook.attempts import ListedTime, handed_in, place
from autograder.gradebook.register import Entry
from autograder.gradebook.sheet import SHEET_FILE, USE_FILES
from autograder.grading.results import load_result, result_path
from autograder.intake.archives import Node, Refused
from autograder.intake.handin import AttemptRecord, Handin, precedes
from autograder.intake.notebooks import EARLIER_NOTEBOOK
from autograder.intake.opening import notebooks_in, open_upload
from autograder.intake.selection import Ambiguous
from autograder.intake.submission import Submission
from autograder.intake.upload import Upload
from autograder.intake.wanted import Wanted


@dataclass
class UploadContents:
    """What an upload holds, or why it cannot be graded."""

    submission: Submission | None = None
    notebooks: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    refusal: str = ""

    @property
    def work_hash(self) -> str:
        if not self.submission:
            return content_hash(self.refusal)
        return content_hash(self.submission.source_hash, sorted(self.notebooks.values()))


@dataclass(frozen=True)
class UploadRecorder:
    out: Path
    wanted: Wanted
    download: str  # its name
    source: str  # its path, from `out`
    editable: bool  # it is a folder on the disk

    def record(
        self,
        upload: Upload,
        before: Entry | None,
        preferred: list[str],
        listed: ListedTime,
        forced: bool,
    ) -> Entry:
        """The student's new entry. With `forced`, this upload counts even if it is an older one."""
        handin, archive = upload.handin, AttemptArchive(self.out, upload.handin.student)
        history = [replace(attempt) for attempt in before.attempts] if before else []
        new = replace(upload.as_attempt(), source=self.source)
        new.mended = before is not None and _is_mend(handin, before.handin)
        self._adopt(history, upload, new, preferred)
        # nbgrader's folders are edited too, which leaves their times as they were.
        same_time = bool(history and new.time and new.time == history[-1].time)
        at = place(history, new, listed, self.editable and (handin.is_plain or same_time), forced)

        attempt, own = history[at], handed_in(history)
        earlier = archive.as_handed_in([old for old in history[:at] if old.files != new.files])
        contents = self._read(upload, preferred, earlier)
        if contents.submission:
            archive.keep_code(attempt, contents.submission)
        self._keep_notebooks(archive, contents, history, at)

        # Only the student's own latest attempt says which files the LMS holds for them.
        if before and (attempt is not own or precedes(new, attempt)):
            handin = before.handin
        if before is None or attempt is history[-1]:
            return Entry(
                handin,
                self.download,
                contents.submission.intake_hash if contents.submission else "",
                contents.work_hash,
                contents.refusal,
                contents.warnings,
                attempts=history,
                used_files=preferred,
            )
        entry = replace(before, handin=handin, attempts=history, downloaded=True)
        entry.passed_over = "" if attempt is own else self.download
        if (kept := archive.code(history[-1])) and kept.intake_hash == entry.intake_hash:
            entry.work_hash = UploadContents(kept, archive.notebooks()).work_hash
        return entry

    def _read(
        self, upload: Upload, preferred: list[str], earlier: Sequence[list[Node]] = ()
    ) -> UploadContents:
        contents = UploadContents()
        try:
            # The notebooks of held work are kept too: staff may mend the code, or override it.
            notebooks, _ = notebooks_in(upload, self.wanted, preferred)
            contents.notebooks = {
                on_disk(name): file.node.read() for name, file in notebooks.items()
            }
            opened = open_upload(upload, self.wanted, preferred, earlier)
            contents.submission, contents.warnings = opened.submission, opened.warnings
        except Refused as refusal:
            advice = f" Name one under {USE_FILES!r} in {SHEET_FILE}, and grade again."
            contents.refusal = str(refusal) + (advice if isinstance(refusal, Ambiguous) else "")
        return contents

    def _keep_notebooks(
        self,
        archive: AttemptArchive,
        contents: UploadContents,
        history: list[AttemptRecord],
        at: int,
    ) -> None:
        """Staff mark those of the last attempt that has any. No notebook is ever deleted."""
        history[at].has_notebook = bool(contents.notebooks)
        if any(later.has_notebook for later in history[at + 1 :]):
            shown = archive.notebooks()
            archive.shelve(
                {n: book for n, book in contents.notebooks.items() if shown.get(n) != book}
            )
            return
        if contents.notebooks and not history[at].mended:
            archive.show_notebooks(contents.notebooks)
            return
        kept = archive.notebooks()
        if kept and not contents.notebooks and not history[at].mended:
            contents.warnings.append(EARLIER_NOTEBOOK)
        contents.notebooks = kept | contents.notebooks
        archive.show_notebooks(contents.notebooks)

    def _adopt(
        self, history: list[AttemptRecord], upload: Upload, new: AttemptRecord, preferred: list[str]
    ) -> None:
        """Fill in what `first_attempt` could not know, if this upload is that attempt.

        If it is another, keep the code of the old result, which this one may replace.
        """
        old = next((attempt for attempt in history if not attempt.source), None)
        if old is None:
            return
        unordered = not (precedes(new, old) or precedes(old, new))
        same = self._read(upload, preferred).work_hash == old.files if old.files else unordered
        student, archive = upload.handin.student, AttemptArchive(self.out, upload.handin.student)
        if same and not new.mended:
            old.files, old.source = new.files, new.source
        elif old is history[-1] and not archive.code(old):
            with contextlib.suppress(UserError):  # it was never graded
                sources = load_result(result_path(self.out, student)).sources
                code = {path: text.encode() for path, text in sources.items()}
                archive.keep_code(old, Submission(student, code))


def first_attempt(out: Path, entry: Entry, time: datetime | None) -> AttemptRecord:
    """For an entry that was written before attempts were kept, and has only its work's hash."""
    attempt = AttemptRecord(
        "" if entry.refusal else entry.work_hash, time, late=entry.handin.marked_late
    )
    return replace(
        attempt, has_notebook=bool(AttemptArchive(out, entry.handin.student).notebooks())
    )


def _is_mend(new: Handin, before: Handin) -> bool:
    """Whether staff put these files in place of the work that a class's download held."""
    alone_now = new.layout == "single" and before.layout != "single"
    return alone_now or (new.is_plain and not before.is_plain)
