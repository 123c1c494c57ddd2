"""Reads a download once, to record who is in it and to find whose result is out of date."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from autograder.course import Assignment
from autograder.files import content_hash, on_disk, write_atomically
from autograder.gradebook.book import enrol
from autograder.gradebook.changes import set_aside
from autograder.gradebook.late import read_policy
from autograder.gradebook.register import Entry, Register, is_current, load_outcome, save_register
from autograder.gradebook.sheet import SHEET_FILE, USE_FILES, Decision, read_sheet
from autograder.gradebook.suite_hash import suite_hash
from autograder.grading.results import Result, notebook_folder, result_path, save_result
from autograder.intake.archives import Refused
from autograder.intake.file_names import printable
from autograder.intake.handin import Handin, Person
from autograder.intake.opening import Opened, open_upload
from autograder.intake.selection import Ambiguous
from autograder.intake.submission import Submission
from autograder.intake.upload import Download, Upload
from autograder.intake.wanted import Wanted
from autograder.text import inert

# An LMS's own number for a student, which outlasts a change of name.
LASTING_IDS = ("canvas", "moodle", "brightspace")


class GradingPlan:
    def __init__(
        self, assignment: Assignment, wanted: Wanted, out: Path, earlier: Register | None
    ) -> None:
        self.assignment, self.out, self._wanted = assignment, out, wanted
        self._earlier = {e.handin.student: e for e in earlier.entries} if earlier else {}
        self._decisions: dict[str, Decision] = {}
        self._intake_hashes: dict[str, str] = {}
        self.outdated: list[Upload] = []
        points = {name: question.points for name, question in assignment.graded.items()}
        self.register = Register(
            assignment.name, assignment.settings.title, points, suite_hash(assignment), []
        )
        self.register.course = "" if assignment.is_bundled else printable(str(assignment.root))
        self.register.roster = earlier.roster if earlier else []

    def record(self, download: Download, roster: list[Person] | None) -> None:
        """Fill in the register. A fault in a staff file is raised now, before any grading."""
        register, name = self.register, download.name
        self._keep_identities(download.uploads)
        entries = {p.handin.student: Entry(p.handin, name) for p in download.uploads}
        for student, entry in self._earlier.items():
            elsewhere = entry.download != name and (entry.refusal or not entry.intake_hash)
            graded = result_path(self.out, student).exists()
            if student not in entries and (graded or elsewhere or entry.decided_on):
                entries[student] = msgspec.structs.replace(entry, downloaded=False)
        register.entries = [entries[student] for student in sorted(entries)]
        register.strays = [node.name + "/" * (node.kind == "folder") for node in download.strays]
        register.roster = roster or register.roster
        read_policy(self.out)
        students, _ = enrol(register, read_sheet(self.out, register.questions))
        self._decisions = {student.id: student.decision for student in students}
        for upload in download.uploads:
            self._inspect(upload, entries[upload.handin.student])
        for entry in register.entries:
            self._date_decisions(entry)

    def commit(self) -> None:
        """From here on, `results/` holds no result for work that has since changed."""
        save_register(self.out, self.register)
        held = [e.handin for e in self.register.entries if e.refusal]
        for handin in (*held, *(upload.handin for upload in self.outdated)):
            set_aside(self.out, handin.student)

    def submissions(self) -> Iterator[Submission]:
        """Those to grade, read again one by one so that no class is too large for memory."""
        for upload in self.outdated:
            # Work that has changed since it was recorded stays ungraded until a rerun.
            with contextlib.suppress(Refused):
                submission = self._open(upload).submission
                if submission.intake_hash == self._intake_hashes[submission.student]:
                    yield submission

    def save(self, result: Result, trace: str) -> None:
        result.intake_hash = self._intake_hashes[result.student]
        result.suite_hash = self.register.suite_hash
        save_result(self.out, result, inert(trace))

    def _open(self, upload: Upload) -> Opened:
        preferred = self._decisions[upload.handin.student].preferred_files
        return open_upload(upload, self._wanted, preferred)

    def _inspect(self, upload: Upload, entry: Entry) -> None:
        student = upload.handin.student
        try:
            submission, notebooks, entry.warnings = self._open(upload)
            contents = {on_disk(name): node.read() for name, node in notebooks.items()}
        except Refused as refusal:
            advice = f" Name one under {USE_FILES!r} in {SHEET_FILE}, and grade again."
            entry.refusal = str(refusal) + (advice if isinstance(refusal, Ambiguous) else "")
            entry.work_hash = content_hash(entry.refusal)
            return
        entry.intake_hash = self._intake_hashes[student] = submission.intake_hash
        entry.work_hash = content_hash(submission.source_hash, sorted(contents.values()))
        self._keep_notebooks(student, contents)
        outcome = load_outcome(result_path(self.out, student))
        if not (
            outcome and outcome.status == "graded" and is_current(outcome, entry, self.register)
        ):
            self.outdated.append(upload)

    def _keep_notebooks(self, student: str, contents: dict[str, bytes]) -> None:
        folder = notebook_folder(self.out, student)
        if {path.name: path.read_bytes() for path in folder.glob("*.ipynb")} != contents:
            shutil.rmtree(folder, ignore_errors=True)
            for name, content in contents.items():
                write_atomically(folder / name, content)

    def _date_decisions(self, entry: Entry) -> None:
        """A decision that is new since the last run was made on the work of that run."""
        before = self._earlier.get(entry.handin.student, entry)
        entry.decided_on = {
            stamp: before.decided_on.get(stamp, before.work_hash)
            for stamp in self._decisions[entry.handin.student].stamps()
        }

    def _keep_identities(self, uploads: list[Upload]) -> None:
        known = {_identity(entry.handin): student for student, entry in self._earlier.items()}
        present = {upload.handin.student for upload in uploads}
        for upload in uploads:
            handin = upload.handin
            before = known.get(_identity(handin))
            if _identity(handin) and before and before not in present:
                handin.student = before
                present.add(before)
            elif handin.layout == "single" and handin.student in self._earlier:
                upload.handin = self._earlier[handin.student].handin  # staff mended their files


def _identity(handin: Handin) -> tuple[tuple[str, str], ...]:
    return tuple(item for item in handin.person.ids.items() if item[0] in LASTING_IDS)
