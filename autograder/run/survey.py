"""Reads a download once, to record who is in it and to find whose result is out of date."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from autograder.course import Assignment
from autograder.files import on_disk, write_atomically
from autograder.intake import Refused, Wanted, open_parcel
from autograder.intake.files import printable
from autograder.intake.opening import Opened
from autograder.intake.parcel import Download, Parcel
from autograder.intake.selection import Ambiguous
from autograder.results import notebook_folder, result_path
from autograder.run.changes import set_aside
from autograder.run.suite_hash import suite_hash
from autograder.staff.book import enrol
from autograder.staff.late import read_policy
from autograder.staff.register import Entry, Register, is_current, load_outcome, save_register
from autograder.staff.sheet import SHEET_FILE, USE_FILES, Decision, read_sheet
from autograder.submission import Handin, Person, Submission, digest

# An LMS's own number for a student, which outlasts a change of name.
LASTING_IDS = ("canvas", "moodle", "brightspace")


class Survey:
    def __init__(
        self, assignment: Assignment, wanted: Wanted, out: Path, earlier: Register | None
    ) -> None:
        self.assignment, self.out, self._wanted = assignment, out, wanted
        self._earlier = {e.handin.student: e for e in earlier.entries} if earlier else {}
        self._decisions: dict[str, Decision] = {}
        self.outdated: list[Parcel] = []
        points = {name: question.points for name, question in assignment.graded.items()}
        self.register = Register(
            assignment.name, assignment.settings.title, points, suite_hash(assignment), []
        )
        self.register.course = "" if assignment.is_bundled else printable(str(assignment.root))
        self.register.roster = earlier.roster if earlier else []

    def record(self, download: Download, roster: list[Person] | None) -> None:
        """Fill in the register. A fault in a staff file is raised now, before any grading."""
        register, name = self.register, download.name
        self._keep_identities(download.parcels)
        entries = {p.handin.student: Entry(p.handin, name) for p in download.parcels}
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
        for parcel in download.parcels:
            self._inspect(parcel, entries[parcel.handin.student])
        for entry in register.entries:
            self._date_decisions(entry)

    def commit(self) -> None:
        """From here on, `results/` holds no result for work that has since changed."""
        save_register(self.out, self.register)
        held = [e.handin for e in self.register.entries if e.refusal]
        for handin in (*held, *(parcel.handin for parcel in self.outdated)):
            set_aside(self.out, handin.student)

    def submissions(self) -> Iterator[Submission]:
        """Those to grade, read again one by one so that no class is too large for memory."""
        for parcel in self.outdated:
            try:
                yield self._open(parcel).submission
            except Refused:  # it changed since it was recorded, and stays ungraded until a rerun
                continue

    def _open(self, parcel: Parcel) -> Opened:
        preferred = self._decisions[parcel.handin.student].preferred_files
        return open_parcel(parcel, self._wanted, preferred)

    def _inspect(self, parcel: Parcel, entry: Entry) -> None:
        student = parcel.handin.student
        try:
            submission, notebooks, entry.warnings = self._open(parcel)
            contents = {on_disk(name): node.read() for name, node in notebooks.items()}
        except Refused as refusal:
            advice = f" Name one under {USE_FILES!r} in {SHEET_FILE}, and grade again."
            entry.refusal = str(refusal) + (advice if isinstance(refusal, Ambiguous) else "")
            entry.work_hash = digest(entry.refusal)
            return
        entry.intake_hash = submission.intake_hash
        entry.work_hash = digest(submission.source_hash, sorted(contents.values()))
        self._keep_notebooks(student, contents)
        outcome = load_outcome(result_path(self.out, student))
        if not (
            outcome and outcome.status == "graded" and is_current(outcome, entry, self.register)
        ):
            self.outdated.append(parcel)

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

    def _keep_identities(self, parcels: list[Parcel]) -> None:
        known = {_identity(entry.handin): student for student, entry in self._earlier.items()}
        present = {parcel.handin.student for parcel in parcels}
        for parcel in parcels:
            handin = parcel.handin
            before = known.get(_identity(handin))
            if _identity(handin) and before and before not in present:
                handin.student = before
                present.add(before)
            elif handin.layout == "single" and handin.student in self._earlier:
                parcel.handin = self._earlier[handin.student].handin  # staff mended their files


def _identity(handin: Handin) -> tuple[tuple[str, str], ...]:
    return tuple(item for item in handin.person.ids.items() if item[0] in LASTING_IDS)
