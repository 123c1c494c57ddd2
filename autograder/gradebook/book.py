"""All that reports and exports need of an output folder."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from autograder.errors import UserError
from autograder.gradebook.attention import Attention, AttentionKind, by_urgency
from autograder.gradebook.late import POLICY_FILE, Policy, read_policy
from autograder.gradebook.matching import NOBODY, WHOSE, Directory, best_id, id_key, match
from autograder.gradebook.register import (
    Entry,
    FindingLabel,
    Register,
    ResultSummary,
    is_current,
    load_outcome,
    load_register,
)
from autograder.gradebook.scoring import ScoreStep, bonus_steps, earned_steps, late_step, total
from autograder.gradebook.sheet import (
    COMMENT,
    DAYS_LATE,
    OVERRIDE,
    ROSTER_ID,
    SHEET_FILE,
    Decision,
    Sheet,
    group_key,
    pitfall_key,
    read_sheet,
)
from autograder.grading.results import Finding, Result, load_result, result_path
from autograder.intake.handin import Handin, Person
from autograder.text import squash

Status = Literal["graded", "staff-error", "held", "pending", "missing"]


@dataclass
class Student:
    id: str  # the name of their result, unless they handed in nothing
    person: Person  # from the download and the roster together
    entry: Entry | None = None  # None if they handed in nothing
    outcome: ResultSummary | None = None  # None unless their result is up to date
    decision: Decision = field(default_factory=Decision)
    steps: list[ScoreStep] = field(default_factory=list)  # these add up to `final`
    final: float | None = None  # None while there is no grade to give out

    @property
    def name(self) -> str:
        return self.person.name or self.id

    @property
    def handin(self) -> Handin | None:
        return self.entry.handin if self.entry else None

    @property
    def comment(self) -> str:
        return self.decision.texts.get(COMMENT, "")

    @property
    def left_out(self) -> bool:
        """Staff said that this work is no student's, such as a test account's."""
        return id_key(self.decision.texts.get(ROSTER_ID, "")) == NOBODY

    @property
    def status(self) -> Status:
        """How grading went. Staff can give a final score whatever it is."""
        if self.entry is None:
            return "missing"
        if self.outcome is None:
            return "held" if self.entry.refusal else "pending"
        return "graded" if self.outcome.status == "graded" else "staff-error"

    @property
    def question_scores(self) -> dict[str, float]:
        """With staff's overrides of single questions. Empty unless graded."""
        if self.outcome is None or self.status != "graded":
            return {}
        return {q.id: self.decision.numbers.get(q.id, q.score) for q in self.outcome.questions}


@dataclass
class Gradebook:
    out: Path
    register: Register
    sheet: Sheet
    policy: Policy | None
    students: list[Student]  # those who handed in work by id, then the rest of the roster
    attention: list[Attention] = field(default_factory=list)  # most pressing first

    @property
    def assignment(self) -> str:
        return self.register.assignment

    @property
    def title(self) -> str:
        return self.register.title

    @property
    def max_score(self) -> float:
        """Of final scores: the autograded points, and each written answer that staff mark."""
        return round(sum(self.register.questions.values()) + sum(self.sheet.written.values()), 6)

    def result(self, student: Student) -> Result | None:
        """The whole result, read from disk at each call."""
        return load_result(result_path(self.out, student.id)) if student.outcome else None

    def comment_on(self, finding: Finding | FindingLabel) -> str:
        """What staff wrote for everyone with this pitfall, or in this group."""
        return self.sheet.comments.get(squash(shared_key(finding)), "")


def shared_key(finding: Finding | FindingLabel) -> str:
    if finding.pitfall:
        return pitfall_key(finding.pitfall)
    return group_key(finding.question, finding.fingerprint) if finding.fingerprint else ""


def load_gradebook(out: Path) -> Gradebook:
    register = load_register(out)
    sheet = read_sheet(out, register.questions)
    students, attention = enrol(register, sheet)
    book = Gradebook(out, register, sheet, read_policy(out), students)
    for student in students:
        if student.entry:
            outcome = load_outcome(result_path(out, student.id))
            student.outcome = outcome if is_current(outcome, student.entry, register) else None
        needs = [*_grading_needs(student), *_score(book, student)]
        attention += [Attention(kind, student.id, message) for kind, message in needs]
    book.attention = by_urgency(attention + list(_class_needs(book)))
    return book


def enrol(register: Register, sheet: Sheet) -> tuple[list[Student], list[Attention]]:
    """Join the download, the roster and the staff sheet into one list of students."""
    students = {
        entry.handin.student: Student(entry.handin.student, entry.handin.person, entry)
        for entry in register.entries
    }
    # A row that names a submission may say whose it is, so it is read before the roster.
    undecided = _attach(list(students.values()), sheet.decisions, by_id_only=True)
    attention = _join_roster(students, register.roster) if register.roster else []
    for decision in _attach(list(students.values()), undecided, by_id_only=False):
        close = difflib.get_close_matches(decision.who, students, n=1)
        raise UserError(
            f"{decision.where}: {decision.who!r} is not exactly one student of this class. "
            + (f"Did you mean {close[0]}?" if close else "Use a name from grades.csv.")
        )
    return list(students.values()), attention


def chosen_ids(students: list[Student]) -> dict[str, str]:
    return {s.id: s.decision.texts[ROSTER_ID] for s in students if ROSTER_ID in s.decision.texts}


def _attach(students: list[Student], rows: list[Decision], by_id_only: bool) -> list[Decision]:
    """Give each row to its student, and return the rows that name no one student."""
    if not rows:
        return []
    exact = {student.id: {position} for position, student in enumerate(students)}
    loose: dict[str, set[int]] = {}
    for position, student in enumerate(students):
        loose.setdefault(id_key(student.id), set()).add(position)
    directory = Directory([] if by_id_only else [student.person for student in students])
    left = []
    for row in rows:
        found = exact.get(row.who) or loose.get(id_key(row.who)) or directory.known_as(row.who)
        if len(found) == 1:
            students[min(found)].decision.absorb(row)
        else:
            left.append(row)
    return left


def _join_roster(students: dict[str, Student], roster: list[Person]) -> list[Attention]:
    people = {name: student.person for name, student in students.items()}
    matches = match(people, roster, chosen_ids(list(students.values())))
    for name, (first, *others) in matches.lines.items():
        own, listed = people[name], roster[first]
        known = own if others else Person(listed.name or own.name, listed.ids | own.ids)
        students[name].person = Person(known.name, known.ids, own.submitted or listed.submitted)
    for line, person in enumerate(roster):
        if line not in matches.claimed:
            name = best_id(person) or person.name
            name = f"{name} (roster entry {line + 1})" if name in students else name
            students[name] = Student(name, person)
    return [Attention("unmatched", s, f"{why} {WHOSE}") for s, why in matches.problems.items()]


def _grading_needs(student: Student) -> Iterator[tuple[AttentionKind, str]]:
    entry, overridden = student.entry, OVERRIDE in student.decision.numbers
    if entry is None:
        if not overridden:
            yield "missing", student.person.name
        return
    stale = [
        column
        for stamp, column in student.decision.stamps().items()
        if entry.decided_on.get(stamp, entry.work_hash) != entry.work_hash
    ]
    if stale:
        yield "stale", f"Still applied: {', '.join(stale)}. Edit it or the comment to confirm."
    if not entry.downloaded and student.outcome:
        yield "kept", f"To drop this student, delete results/{student.id}.json and grade again."
    if overridden or student.left_out:
        return
    yield from (("check", warning) for warning in entry.warnings)
    if student.status == "held":
        yield "held", entry.refusal
    elif student.status == "pending":
        yield "pending", "Run `autograder grade` on a download that holds this work."
    elif student.status == "staff-error":
        yield "staff-error", f"See staff/traces/{student.id}.txt, fix the fault and grade again."
    if student.outcome and (
        slow := [f.question for f in student.outcome.findings if f.kind == "timed-out"]
    ):
        yield "timeout", ", ".join(dict.fromkeys(slow))


def _score(book: Gradebook, student: Student) -> list[tuple[AttentionKind, str]]:
    """Fill in the steps and the final score, and return what stands in their way."""
    decision, needs = student.decision, list[tuple[AttentionKind, str]]()
    lateness = book.policy and book.policy.lateness(student.person.submitted, decision)
    if student.status != "graded" and OVERRIDE not in decision.numbers:
        if decision.numbers.keys() - {DAYS_LATE}:
            needs.append(("check", "Their marks count once they have a score or an override."))
        return needs
    steps = student.steps = earned_steps(student.outcome, decision, book.sheet.written)
    if book.policy and lateness:
        steps.append(late_step(book.policy, lateness, steps, book.max_score))
    elif book.policy and student.handin and student.handin.marked_late:
        advice = f"Fill in {DAYS_LATE!r} in {SHEET_FILE}; until then nothing is deducted."
        needs.append(("late", f"{student.handin.layout} says late, but not by how much. {advice}"))
    steps += bonus_steps(decision, steps)
    unmarked = [name for name in book.sheet.written if name not in decision.numbers]
    if unmarked and student.entry:
        return [*needs, ("unmarked", f"No final score without: {', '.join(unmarked)}.")]
    student.final = total(steps)
    return needs


def _class_needs(book: Gradebook) -> Iterator[Attention]:
    yield from (Attention("stray", "", stray) for stray in book.register.strays)
    for heading in book.sheet.unread:
        advice = "Start its heading with # if that is meant."
        yield Attention("check", "", f"Column {heading!r} of {SHEET_FILE} is not read. {advice}")
    handed_in = [student for student in book.students if student.handin]
    counted = {s.id for s in book.students if DAYS_LATE in s.decision.numbers}
    timeless = [s for s in handed_in if not s.person.submitted and s.id not in counted]
    # A system that marks some work as late knows the deadline, so its other work is on time.
    marking = {s.handin.layout for s in handed_in if s.handin and s.handin.marked_late}
    timeless = [s for s in timeless if s.handin and s.handin.layout not in marking]
    if book.policy and timeless:
        advice = f"fill in {DAYS_LATE!r} in {SHEET_FILE}"
        if any(s.handin and s.handin.layout == "Moodle" for s in timeless):
            advice = f"grade with Moodle's grading worksheet as --roster, or {advice}"
        some = f"{len(timeless)} of {len(handed_in)} submissions"
        some += f" ({', '.join(s.id for s in timeless)})" if len(timeless) <= 5 else ""
        message = f"The download gives no time for {some}, so they lose nothing. To change that, "
        yield Attention("late", "", f"{message}{advice}.")
    elif not book.policy and counted:
        yield Attention(
            "late", "", f"{DAYS_LATE!r} costs nothing until {POLICY_FILE} is filled in."
        )
    findings = (f for student in handed_in if student.outcome for f in student.outcome.findings)
    reached = set(map(squash, set(map(shared_key, findings))))
    for key, comment in book.sheet.comments.items():
        if key not in reached:
            yield Attention("check", "", f"Nobody is in the pitfall or group for {comment!r}.")
