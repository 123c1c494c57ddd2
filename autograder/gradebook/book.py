"""All that reports and exports need of an output folder."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.gradebook.attention import Attention, by_urgency
from autograder.gradebook.course_texts import CourseTexts, load_texts
from autograder.gradebook.deadlines import load_deadlines
from autograder.gradebook.decisions import read_decisions
from autograder.gradebook.late import Policy, read_policy
from autograder.gradebook.needs import class_needs, replaced_cells, student_needs
from autograder.gradebook.register import (
    FindingLabel,
    Register,
    is_current,
    load_outcome,
    load_register,
)
from autograder.gradebook.rulings import Ruling
from autograder.gradebook.scoring import bonus_steps, earned_steps, late_step, total
from autograder.gradebook.sheet import (
    EXTENSION,
    OVERRIDE,
    Sheet,
    group_key,
    pitfall_key,
)
from autograder.gradebook.students import Student, enrol
from autograder.grading.results import Finding, Result, load_result, notebook_folder, result_path
from autograder.intake.times import latest
from autograder.text import squash

__all__ = ["Gradebook", "Student", "load_gradebook", "shared_key"]

UNLISTED_DEADLINE = (
    "Another worksheet gave them a later deadline than the roster does, and that counts. "
    f"To take it back, put 0 under {EXTENSION!r}."
)


@dataclass
class Gradebook:
    out: Path
    register: Register
    sheet: Sheet
    policy: Policy | None
    students: list[Student]  # those who handed in work by id, then the rest of the roster
    texts: CourseTexts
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

    @functools.cached_property
    def awaited(self) -> dict[str, float]:
        """Written questions that nobody has a mark for yet. Until then, no score is final."""
        if not any(notebook_folder(self.out, "").glob("*/*")):  # there is nothing to mark
            return self.sheet.unmarked if self.sheet.written else {}
        known = {*map(squash, self.sheet.written | self.sheet.unmarked), *self.sheet.waived}
        unlisted = {q.id: q.points for q in self.texts.written if squash(q.id) not in known}
        return self.sheet.unmarked | unlisted

    def result(self, student: Student) -> Result | None:
        """The whole result, read from disk at each call."""
        return load_result(result_path(self.out, student.work)) if student.outcome else None

    def team(self, student: Student) -> list[Student]:
        """All who share this student's work, as partners or as a group, themselves included."""
        return self._teams.get(_team_key(student), [student])

    @functools.cached_property
    def _teams(self) -> dict[tuple[str, ...], list[Student]]:
        teams: dict[tuple[str, ...], list[Student]] = {}
        for student in filter(lambda student: student.entry, self.students):
            teams.setdefault(_team_key(student), []).append(student)
        return teams

    def comment_on(self, finding: Finding | FindingLabel) -> str:
        """What staff wrote for everyone with this pitfall, or in this group."""
        comments = map(self.sheet.comment, _keys_that_reach(finding))
        return "\n".join(dict.fromkeys(filter(None, comments)))


def shared_key(finding: Finding | FindingLabel) -> str:
    """Names all who made this mistake in this question."""
    if finding.pitfall:
        return pitfall_key(finding.pitfall, finding.question)
    return group_key(finding.question, finding.fingerprint) if finding.fingerprint else ""


def _keys_that_reach(finding: Finding | FindingLabel) -> list[str]:
    return [shared_key(finding), *([pitfall_key(finding.pitfall)] if finding.pitfall else [])]


def load_gradebook(out: Path, pending: Sequence[Ruling] = ()) -> Gradebook:
    """With `pending`, as it would be if the marking page saved those rulings."""
    register = load_register(out)
    sheet, deadlines = read_decisions(out, register.questions, pending), load_deadlines(out)
    students, attention = enrol(register, sheet.decisions)
    book = Gradebook(out, register, sheet, read_policy(out), students, load_texts(out))
    sheet.unmarked |= book.awaited
    for student in students:
        if student.entry:
            outcome = load_outcome(result_path(out, student.work))
            student.outcome = outcome if is_current(outcome, student.entry, register) else None
        due = latest([student.person.due, deadlines.get(student.id)])
        if (
            due != student.person.due
            and student.listed_time
            and EXTENSION not in student.decision.texts
        ):
            attention.append(Attention("check", student.id, UNLISTED_DEADLINE))
        student.person.due = due
        unmarked = _score(book, student)
        attention += [
            Attention(kind, student.id, why) for kind, why in student_needs(book, student)
        ]
        if unmarked and not student.left_out:
            waiting = f"No final score without: {', '.join(unmarked)}."
            attention.append(Attention("unmarked", student.id, waiting))
    book.attention = by_urgency([*attention, *class_needs(book), *_comment_needs(book)])
    return book


def _score(book: Gradebook, student: Student) -> list[str]:
    """Fill in the steps and the final score, and return the written answers that it waits for."""
    decision, entry, policy = student.decision, student.entry, book.policy
    after = entry.came_after if entry else None
    lateness = policy and policy.lateness(
        student.person.submitted, decision, student.person.due, after
    )
    if student.status != "graded" and OVERRIDE not in decision.numbers:
        return []
    steps = student.steps = earned_steps(student.outcome, decision, book.sheet.written)
    if policy and lateness:
        steps.append(late_step(policy, lateness, steps, book.max_score))
    steps += bonus_steps(decision, steps)
    unmarked = [name for name in book.sheet.written if entry and name not in decision.numbers]
    student.final = None if unmarked or decision.disputes else total(steps)
    return [name for name in unmarked if name not in decision.disputes]


def _team_key(student: Student) -> tuple[str, ...]:
    """Gradescope gives each member an entry of their own, so the files say who shares work."""
    return (student.handin.layout, *student.handin.downloaded) if student.handin else ()


def _comment_needs(book: Gradebook) -> Iterator[Attention]:
    findings = (f for student in book.students if student.outcome for f in student.outcome.findings)
    reached = set(map(squash, {key for finding in findings for key in _keys_that_reach(finding)}))
    for key, row in book.sheet.shared.items():
        for why in row.disputes.values():
            yield Attention("disputed", "", f"The comment for {row.who} is not shown: {why}")
        yield from (Attention("check", "", note) for note in replaced_cells(row))
        if key not in reached and (comment := book.sheet.comment(key)):
            yield Attention("check", "", f"Nobody is in the pitfall or group for {comment!r}.")
