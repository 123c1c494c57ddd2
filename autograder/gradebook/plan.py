"""Reads a download once, to record who is in it and to find whose result is out of date."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from autograder.course import Assignment
from autograder.errors import UserError
from autograder.gradebook.archive import AttemptArchive
from autograder.gradebook.attempts import ROLL_BACK, ListedTime, date_from_roster, handed_in
from autograder.gradebook.changes import is_set_aside, set_aside
from autograder.gradebook.deadlines import remember_deadlines
from autograder.gradebook.decisions import read_decisions
from autograder.gradebook.identity import keep_names
from autograder.gradebook.late import read_policy
from autograder.gradebook.recording import UploadRecorder, first_attempt
from autograder.gradebook.register import Entry, Register, is_current, load_outcome, save_register
from autograder.gradebook.sheet import Decision
from autograder.gradebook.students import Student, enrol
from autograder.gradebook.suite_hash import suite_hash
from autograder.grading.results import NEVER_RAN, Result, result_path, save_result, trace_path
from autograder.intake.file_names import printable
from autograder.intake.handin import Person
from autograder.intake.submission import Submission
from autograder.intake.upload import Download
from autograder.intake.wanted import Wanted
from autograder.text import inert


class GradingPlan:
    def __init__(
        self, assignment: Assignment, wanted: Wanted, out: Path, earlier: Register | None
    ) -> None:
        self.assignment, self.out, self._wanted = assignment, out, wanted
        self._entries: dict[str, Entry] = {}
        self._students: list[Student] = []
        self._owners = defaultdict[str, list[Student]](list)
        self.outdated: list[str] = []
        points = {name: question.points for name, question in assignment.graded.items()}
        self.register = Register(
            assignment.name, assignment.settings.title, points, suite_hash(assignment), []
        )
        self.register.course = "" if assignment.is_bundled else printable(str(assignment.root))
        self._earlier = earlier or replace(self.register)

    def record(
        self,
        download: Download,
        source: Path,
        roster: list[Person] | None = None,
        roll_back: Sequence[str] = (),
    ) -> None:
        """Fill in the register. A fault in a staff file is raised now, before any grading."""
        register = self.register
        read_policy(self.out)
        rows = read_decisions(self.out, register.questions).decisions
        register.roster = roster or self._earlier.roster
        register.strays = [node.name + "/" * (node.kind == "folder") for node in download.strays]
        before = {entry.handin.student: entry for entry in self._earlier.entries}
        # Other rows may be about students whom only this download brings.
        self._recognise(download, [row for row in rows if row.who in before])
        uploads = {upload.handin.student: upload for upload in download.uploads}
        if strangers := set(roll_back) - set(uploads):
            raise UserError(f"{ROLL_BACK} {min(strangers)}: {source} holds no work of that name.")
        entries = {name: Entry(upload.handin, download.name) for name, upload in uploads.items()}
        for name, entry in before.items():
            if name in uploads or self._stays(entry, download.name):
                entries[name] = replace(entry, downloaded=name in uploads, passed_over="")
        register.entries = [entries[name] for name in sorted(entries)]
        self._students, _ = enrol(register, rows)
        owners = self._owners
        for student in self._students:
            owners[student.work].append(student)

        path = printable(os.path.relpath(source.resolve(), self.out.resolve()))
        recorder = UploadRecorder(self.out, self._wanted, download.name, path, source.is_dir())
        for name, (owner, *_) in owners.items():
            if (current := owner.entry) is None:
                continue
            if name in uploads:
                listed = ListedTime(owner.listed_time, remembered=not roster)
                choices, forced = owner.decision.preferred_files, name in roll_back
                current = recorder.record(uploads[name], before.get(name), choices, listed, forced)
                self.outdated += [name] if self._is_outdated(current) else []
            _date_work(current, owner)
            # A mark for a student whose work arrives only now was given for no work at all.
            nothing = Entry(current.handin, "") if before else current
            _date_decisions(current, before.get(name, nothing), owners[name])
            self._entries[name] = current
        register.entries = list(self._entries.values())
        register.out_of = self._maximums()

    def commit(self) -> None:
        """From here on, `results/` holds no result for work that has since changed."""
        remember_deadlines(self.out, {student.id: student.person.due for student in self._students})
        save_register(self.out, self.register)
        held = [name for name, entry in self._entries.items() if entry.refusal]
        for name in (*held, *self.outdated):
            set_aside(self.out, name)

    def submissions(self) -> Iterator[Submission]:
        """Those to grade, read back one by one so that no class is too large for memory."""
        return filter(None, (self._code(self._entries[name]) for name in self.outdated))

    def save(self, result: Result, trace: str) -> None:
        result.intake_hash = self._entries[result.student].intake_hash
        result.suite_hash = self.register.suite_hash
        owners = self._owners[result.student]
        save_result(self.out, result, inert(trace and _headed(trace, result, owners)))

    def _recognise(self, download: Download, rows: list[Decision]) -> None:
        """Tie the download's uploads to the entries of earlier runs."""
        if not all(entry.attempts for entry in self._earlier.entries):
            for student in enrol(self._earlier, rows)[0]:  # dated by the roster that was in force
                if (entry := student.entry) and not entry.attempts:
                    entry.attempts = [first_attempt(self.out, entry, student.person.submitted)]
        known, _ = enrol(replace(self._earlier, roster=self.register.roster), rows)
        keep_names(download.uploads, known, bool(self.register.roster))

    def _stays(self, entry: Entry, download: str) -> bool:
        """Whether work that this download lacks stays in the class."""
        name = entry.handin.student
        if entry.decided_on or result_path(self.out, name).exists():
            return True
        if entry.refusal:  # staff drop held work by taking it out of their own folder
            return entry.download != download or not entry.handin.is_plain
        # It still waits to be graded, unless staff have deleted the result beside its trace.
        return is_set_aside(self.out, name) or not trace_path(self.out, name).exists()

    def _is_outdated(self, entry: Entry) -> bool:
        outcome = load_outcome(result_path(self.out, entry.handin.student))
        graded = outcome and outcome.status == "graded"
        up_to_date = graded and is_current(outcome, entry, self.register)
        return not up_to_date and self._code(entry) is not None

    def _code(self, entry: Entry) -> Submission | None:
        code = AttemptArchive(self.out, entry.handin.student).code(entry.attempts[-1])
        return code if code and code.intake_hash == entry.intake_hash else None

    def _maximums(self) -> dict[str, float]:
        """A score that is new since the last run was given out of that run's points."""
        maximums = {}
        for student in self._students:
            for stamp, column in student.decision.stamps().items():
                key, top = f"{student.id}/{stamp}", self._earlier.maximum(column)
                if top is not None:
                    maximums[key] = self._earlier.out_of.get(key, top)
        return maximums


def _headed(trace: str, result: Result, owners: list[Student]) -> str:
    """The trace under its owners' names, and with the inputs on which each fault was shown."""
    names = ", ".join(owner.name for owner in owners)
    heading = names if names == result.student else f"{names} ({result.student})"
    shown = [
        "\n  ".join(
            [f"{f.question}, on an input that they see:", *f.evidence.lines(result.sources)]
        )
        for f in result.findings
        if f.evidence.inputs and f.kind not in NEVER_RAN
    ]
    return "\n\n".join([f"{result.title}: {heading}", *shown, "The hidden cases:", trace])


def _date_work(entry: Entry, owner: Student) -> None:
    date_from_roster(entry.attempts, owner.listed_time)
    if last := handed_in(entry.attempts):
        entry.handin.person.submitted = last.time


def _date_decisions(entry: Entry, before: Entry, owners: list[Student]) -> None:
    """A decision that is new since the last run was made on the work of that run."""
    entry.decided_on = {
        stamp: before.decided_on.get(stamp, before.work_hash)
        for owner in owners
        for stamp in owner.decision.stamps()
    }
