"""Finds all that staff should know: what stands in a grade's way, and what has no effect."""

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from autograder.gradebook.attempts import ROLL_BACK, handed_in
from autograder.gradebook.attention import Attention, AttentionKind
from autograder.gradebook.late import POLICY_FILE
from autograder.gradebook.register import Entry, Register
from autograder.gradebook.rulings import Ruling
from autograder.gradebook.sheet import (
    DAYS_LATE,
    EXTENSION,
    OVERRIDE,
    ROSTER_ID,
    SHEET_FILE,
    USE_FILES,
    Decision,
)
from autograder.gradebook.students import Student
from autograder.intake.times import is_before

if TYPE_CHECKING:
    from autograder.gradebook.book import Gradebook

Need = tuple[AttentionKind, str]


def student_needs(book: "Gradebook", student: Student) -> Iterator[Need]:
    if not student.left_out:
        yield from (("lms", remark) for remark in student.person.remarks)
    yield from _decision_needs(book.register, student)
    if student.entry is None:
        if OVERRIDE not in student.decision.numbers:
            yield "missing", student.person.name
        if student.listed_time and student.final is None:
            came = _show(student.listed_time)
            yield "check", f"The roster dates their work {came}, but no download held it."
        return
    if not student.entry.downloaded and student.outcome:
        yield "kept", f"To drop this student, delete results/{student.work}.json and grade again."
    if not student.left_out:
        yield from _attempt_needs(student, student.entry)
        yield from _lateness_needs(book, student)
        yield from _grading_needs(student, student.entry)


def replaced_cells(decision: Decision) -> Iterator[str]:
    """Whoever reads the staff sheet should know which of its cells no longer count."""
    for column, rulings in decision.rulings.items():
        for cell in filter(lambda ruling: ruling.is_typed, rulings):
            now = decision.standing(column)
            if cell not in now and all(ruling.value != cell.value for ruling in now):
                yield (
                    f"{cell.marker} gives {cell.shown} for {column!r}, which was replaced on the "
                    "marking page. Empty that cell."
                )


def is_stale(entry: Entry | None, decision: Decision, column: str, rulings: list[Ruling]) -> bool:
    """Whether these standing rulings were made on other work than the present."""
    if entry is None:
        return False
    if seen := [ruling.work for ruling in rulings if not ruling.is_typed]:
        return not any(work and entry.work_hash.startswith(work) for work in seen)
    if set(entry.decided_on.values()) <= {entry.work_hash}:
        return False
    stamps = (stamp for stamp, marked in decision.stamps().items() if marked == column)
    return any(entry.decided_on.get(stamp) not in (None, entry.work_hash) for stamp in stamps)


def _decision_needs(register: Register, student: Student) -> Iterator[Need]:
    entry, decision = student.entry, student.decision
    yield from (("disputed", f"{column}: {why}") for column, why in decision.disputes.items())
    yield from (("check", note) for note in replaced_cells(decision))
    confirm = "Edit it or the comment to confirm."
    stamps = decision.stamps()
    standing = {column: decision.standing(column) for column in stamps.values()}
    if stale := [c for c, rulings in standing.items() if is_stale(entry, decision, c, rulings)]:
        typed = all(ruling.is_typed for column in stale for ruling in standing[column])
        how = confirm if typed else "Confirm it on the marking page."
        yield "stale", f"Still applied: {', '.join(stale)}. {how}"
    for stamp, column in stamps.items():
        then, now = register.out_of.get(f"{student.id}/{stamp}"), register.maximum(column)
        if then is not None and now is not None and then != now:
            given = f"{column} {decision.numbers[column]:g} was given out of {then:g}"
            yield "rescaled", f"The {given}, and now counts out of {now:g}. {confirm}"
    if OVERRIDE in decision.numbers:
        if idle := [question for question in register.questions if question in decision.numbers]:
            yield "check", f"The override takes the place of their mark for {', '.join(idle)}."
        if (
            decision.numbers[OVERRIDE] == 0
            and any(student.question_scores.values())
            and not student.comment
        ):
            yield "check", "They have graded work, and an override of 0. Add a comment to confirm."
    elif student.status != "graded" and (decision.numbers.keys() - {DAYS_LATE}):
        yield "check", "Their marks count once they have a score or an override."
    elif not entry and student.comment:
        yield "check", "Their comment is handed back once they have a score or an override."
    if not entry and USE_FILES in decision.texts:
        yield "check", f"They have no work for {USE_FILES!r} to choose from."
    if not entry and ROSTER_ID in decision.texts and student.final is None:
        yield "check", f"They have no work. Put {ROSTER_ID!r} in the row of the work itself."
    if entry and entry.used_files not in (None, decision.preferred_files):
        yield (
            "check",
            f"{USE_FILES!r} has changed. It counts once {entry.download} is graded again.",
        )


def _attempt_needs(student: Student, entry: Entry) -> Iterator[Need]:
    if entry.passed_over:
        undo = f"To count that in {entry.passed_over}, grade it with {ROLL_BACK} {student.work}."
        yield "passed-over", f"The work from {entry.download} stays. {undo}"
    if not entry.attempts:
        return
    time = student.person.submitted
    if entry.attempts[-1].mended:
        kept = f"It keeps the time {_show(time)}." if time else ""
        yield "mended", f"From {entry.download}. {kept}".strip()
    elif len(entry.attempts) > 1 and entry.attempts[-2].mended:
        yield "check", "A later attempt has taken the place of the files that staff mended."
    if DAYS_LATE not in student.decision.numbers and (message := _time_doubt(student, entry)):
        yield "late", f"{message}, or fill in {DAYS_LATE!r} in {SHEET_FILE}."


def _time_doubt(student: Student, entry: Entry) -> str:
    """What is wrong with the work's time, and the start of what to do."""
    own, time = handed_in(entry.attempts), student.person.submitted
    if after := entry.came_after:
        unknown = f"The work changed after {_show(after)}, so its time is unknown"
        return f"{unknown}, and it is charged only up to then. Grade with a fresh worksheet"
    if not (own and time):
        return ""
    if own.doubt == "same-time":
        return f"The work changed, but its time is still {_show(time)}. Check that time"
    newer = "Grade a download that is as new as the roster"
    if own.doubt == "same-files":
        return f"The roster now dates it {_show(time)}, but its files are those of before. {newer}"
    if student.listed_time and is_before(time, student.listed_time) and not time.tzinfo:
        return f"The roster has a later attempt, of {_show(student.listed_time)}. {newer}"
    return ""


def _lateness_needs(book: "Gradebook", student: Student) -> Iterator[Need]:
    if not book.policy:
        return
    if note := book.policy.unused_deadline(student.decision, student.person.due):
        yield "check", note
    charged = any(step.kind == "late" for step in student.steps)
    if student.steps and not charged and student.handin and student.handin.marked_late:
        advice = f"Fill in {DAYS_LATE!r} in {SHEET_FILE}; until then nothing is deducted."
        yield "late", f"{student.handin.layout} says late, but not by how much. {advice}"


def _grading_needs(student: Student, entry: Entry) -> Iterator[Need]:
    if OVERRIDE in student.decision.numbers:
        return
    yield from (("check", warning) for warning in entry.warnings)
    if student.status == "held":
        yield "held", entry.refusal
    elif student.status == "pending":
        yield "pending", f"Run `autograder grade` on {entry.download}, which holds this work."
    elif student.status == "staff-error":
        yield "staff-error", f"See staff/traces/{student.work}.txt, fix the fault and grade again."
    if student.outcome and (
        slow := [f.question for f in student.outcome.findings if f.kind == "timed-out"]
    ):
        yield "timeout", ", ".join(dict.fromkeys(slow))


def class_needs(book: "Gradebook") -> Iterator[Attention]:
    yield from (Attention("stray", "", stray) for stray in book.register.strays)
    yield from (Attention("check", "", note) for note in book.sheet.idle)
    if book.awaited:
        yield Attention(
            "unmarked",
            "",
            f"Nobody has a mark for {', '.join(book.awaited)}, so no score is final. Run "
            f"`autograder mark`. To leave one out, start its heading in {SHEET_FILE} with #.",
        )
    for heading in book.sheet.unread:
        advice = "Start its heading with # if that is meant."
        yield Attention("check", "", f"Column {heading!r} of {SHEET_FILE} is not read. {advice}")
    if book.policy:
        yield from _timeless(book)
        dues = [student.person.due for student in book.students if student.entry]
        if note := book.policy.earlier_deadlines(dues):
            yield Attention("check", "", note)
        return
    blank = f"until {POLICY_FILE} is filled in."
    if any(DAYS_LATE in student.decision.numbers for student in book.students):
        yield Attention("late", "", f"{DAYS_LATE!r} costs nothing {blank}")
    if any(EXTENSION in student.decision.texts for student in book.students):
        yield Attention(
            "late", "", f"An {EXTENSION!r} changes nothing, since nobody is late {blank}"
        )


def _timeless(book: "Gradebook") -> Iterator[Attention]:
    handins = [(s, s.entry) for s in book.students if s.entry]
    # A system that marks some work as late knows the deadline, so its other work is on time.
    marking = {entry.handin.layout for _, entry in handins if entry.handin.marked_late}
    timeless = {
        student.id: entry.handin.layout
        for student, entry in handins
        if not (student.person.submitted or entry.came_after or entry.handin.layout in marking)
        and DAYS_LATE not in student.decision.numbers
    }
    if timeless:
        advice = f"fill in {DAYS_LATE!r} in {SHEET_FILE}"
        if "Moodle" in timeless.values():
            advice = f"grade with Moodle's grading worksheet as --roster, or {advice}"
        some = f"{len(timeless)} of {len(handins)} submissions"
        some += f" ({', '.join(timeless)})" if len(timeless) <= 5 else ""
        message = f"The download gives no time for {some}, so they lose nothing. To change that, "
        yield Attention("late", "", f"{message}{advice}.")


def _show(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M %Z}".strip()
