"""The students of a class: the downloads, the roster and the staff sheet, joined."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from autograder.errors import UserError
from autograder.gradebook.attention import Attention
from autograder.gradebook.directory import Directory, best_id, id_key
from autograder.gradebook.matching import NOBODY, PERSON_OR_GROUP, WHOSE, Matches, match
from autograder.gradebook.register import Entry, Register, ResultSummary
from autograder.gradebook.scoring import ScoreStep
from autograder.gradebook.sheet import COMMENT, ROSTER_ID, USE_FILES, Decision, split_list
from autograder.intake.handin import Handin, Person
from autograder.intake.times import latest
from autograder.intake.upload import student_name

Status = Literal["graded", "staff-error", "held", "pending", "missing"]


@dataclass
class Student:
    """One person. Partners and the members of a group have one `entry` between them."""

    id: str  # unique in the class; that of their work, unless they share it
    person: Person  # from the download and the roster together
    entry: Entry | None = None  # None if they handed in nothing
    outcome: ResultSummary | None = None  # None unless their result is up to date
    decision: Decision = field(default_factory=Decision)  # about their work, and about them
    steps: list[ScoreStep] = field(default_factory=list)  # these add up to `final`
    final: float | None = None  # None while there is no grade to give out
    listed_time: datetime | None = None  # when the roster says that the work came
    in_lms_group: bool = False  # the LMS knows the work as a group's
    team_decision: Decision | None = None  # of shared work: what counts for all who share it
    own_decision: Decision = field(default_factory=Decision)  # and what counts for them alone

    @property
    def name(self) -> str:
        return self.person.name or self.id

    @property
    def handin(self) -> Handin | None:
        return self.entry.handin if self.entry else None

    @property
    def work(self) -> str:
        """The name of their result, trace and notebook folder."""
        return self.entry.handin.student if self.entry else self.id

    @property
    def comment(self) -> str:
        return self.decision.texts.get(COMMENT, "")

    @property
    def team_comment(self) -> str:
        return self.team_decision.texts.get(COMMENT, "") if self.team_decision else ""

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


def enrol(register: Register, rows: list[Decision]) -> tuple[list[Student], list[Attention]]:
    """Those who handed in work, then the rest of the roster; and the work that is nobody's."""
    works = {
        entry.handin.student: Student(entry.handin.student, entry.handin.person, entry)
        for entry in register.entries
    }
    # A row that names a piece of work may say whose it is, so it is read before the roster.
    find_work, personal = _finder(list(works.values()), by_id_only=True), []
    for row in rows:
        if work := find_work(row.who):
            work.decision.absorb(row)
        else:
            personal.append(row)
    students, attention = _owners(works, register.roster)
    if naming := [row for row in personal if ROSTER_ID in row.texts]:
        find = _finder(students)
        for row in naming:
            if (student := find(row.who)) and student.id in works:
                works[student.id].decision.absorb(row)
                personal.remove(row)
        students, attention = _owners(works, register.roster)
    return students, attention + _add_personal(students, personal)


def chosen_ids(students: Iterable[Student]) -> dict[str, str]:
    return {s.id: s.decision.texts[ROSTER_ID] for s in students if ROSTER_ID in s.decision.texts}


def _owners(
    works: dict[str, Student], roster: list[Person]
) -> tuple[list[Student], list[Attention]]:
    people = {name: work.person for name, work in works.items()}
    matches = match(people, roster, chosen_ids(works.values())) if roster else Matches()
    students, taken = [], set(works)

    def unique(name: str, suffix: str) -> str:
        name = f"{name} ({suffix})" if name in taken else name
        taken.add(name)
        return name

    for name, work in works.items():
        labels = split_list(work.decision.texts.get(ROSTER_ID, ""))
        listed = [roster[line] for line in matches.lines.get(name, [])]
        if not roster and len(labels) > 1:
            own = Directory([work.person])
            listed = [work.person if own.known_as(n) else Person(ids={"other": n}) for n in labels]
        owners = list(_share(work, listed, labels, name in matches.groups))
        kept = Directory(listed).known_as(name) if len(owners) > 1 else {0}
        for position, owner in enumerate(owners):
            if kept != {position}:
                owner.id = unique(student_name(best_id(owner.person) or owner.person.name), name)
        students += owners
    for line, person in enumerate(roster):
        if line not in matches.claimed:
            name = unique(best_id(person) or person.name, f"roster entry {line + 1}")
            students.append(Student(name, person, listed_time=person.submitted))
    attention = [Attention("unmatched", s, f"{why} {WHOSE}") for s, why in matches.problems.items()]
    return students, attention + [Attention("check", *doubt) for doubt in matches.doubts.items()]


def _share(
    work: Student, owners: list[Person], labels: list[str], of_group: bool
) -> Iterator[Student]:
    """The work once for each of its owners, with what the roster says of them."""
    assert work.entry
    own, shared = work.person, len(owners) > 1
    listed_time = latest(owner.submitted for owner in owners if owner is not own)
    # Once grading has recorded an attempt, it has settled which of the roster's times is its own.
    submitted = own.submitted or (None if work.entry.attempts else listed_time)
    for position, listed in enumerate(owners or [own]):
        ids = listed.ids if shared else listed.ids | own.ids
        if owners and not shared and (labels or of_group):  # its number may be a group's
            ids = {k: v for k, v in own.ids.items() if k != PERSON_OR_GROUP} | listed.ids
        name = listed.name if shared else listed.name or own.name
        remarks = list(dict.fromkeys(own.remarks + listed.remarks))
        decision = Decision()
        decision.absorb(work.decision)
        if shared and labels:
            decision.texts[ROSTER_ID] = (
                labels[position] if len(labels) == len(owners) else best_id(listed)
            )
        yield replace(
            work,
            person=Person(name, ids, submitted, listed.due, remarks),
            decision=decision,
            listed_time=listed_time,
            in_lms_group=of_group,
            team_decision=work.decision if shared else None,
        )


def _add_personal(students: list[Student], rows: list[Decision]) -> list[Attention]:
    """A member's own row comes before the row of the work that they share."""
    if not rows:
        return []
    lost = []
    find, own = _finder(students), defaultdict[str, Decision](Decision)
    by_id, owners = {s.id: s for s in students}, Counter(s.work for s in students)
    for row in rows:
        student = find(row.who)
        if not student and row.from_page:  # as an error, it would keep that page from opening
            if row.numbers or row.texts or row.disputes:
                unused = "is not exactly one student of this class, so their marks are not used."
                lost.append(Attention("check", "", f"{row.where}: {row.who!r} {unused}"))
            continue
        if not student:
            close = difflib.get_close_matches(row.who, by_id, n=1)
            raise UserError(
                f"{row.where}: {row.who!r} is not exactly one student of this class. "
                + (f"Did you mean {close[0]}?" if close else "Use a name from grades.csv.")
            )
        if owners[student.work] == 1:
            student.decision.absorb(row)
        elif columns := row.texts.keys() & {ROSTER_ID, USE_FILES}:
            raise UserError(
                f"{row.where}: {row.who} shares their work. Put {min(columns)!r} in a row for "
                f"{student.work}."
            )
        else:
            own[student.id].absorb(row)
    for name, row in own.items():
        shared = by_id[name].decision
        texts = shared.texts | row.texts
        if COMMENT in shared.texts and COMMENT in row.texts:
            texts[COMMENT] = f"{shared.texts[COMMENT]}\n{row.texts[COMMENT]}"
        said = {c: row.rulings[c] for c in (*row.numbers, *row.texts, *row.disputes)}
        sources = shared.rulings | said, shared.disputes | row.disputes
        numbers = shared.numbers | row.numbers
        by_id[name].decision = Decision(numbers, texts, row.who, row.where, *sources)
        by_id[name].own_decision = row
    return lost


def _finder(students: list[Student], by_id_only: bool = False) -> Callable[[str], Student | None]:
    """Finds the one student whom a row of the staff sheet means."""
    exact = {student.id: {position} for position, student in enumerate(students)}
    loose = defaultdict[str, set[int]](set)
    for position, student in enumerate(students):
        loose[id_key(student.id)].add(position)
    directory = Directory([] if by_id_only else [student.person for student in students])

    def find(who: str) -> Student | None:
        found = exact.get(who) or loose.get(id_key(who)) or directory.known_as(who)
        return students[min(found)] if len(found) == 1 else None

    return find
