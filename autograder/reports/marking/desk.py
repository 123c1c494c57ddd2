"""One marker's view of an output folder, which others may be changing meanwhile."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UserError
from autograder.files import content_hash
from autograder.gradebook.book import Gradebook, load_gradebook
from autograder.gradebook.marking_log import MarkingLog, Sitting, Stamp, file_stamp
from autograder.gradebook.rubric import RUBRIC, Rubric, guide_items
from autograder.gradebook.rulings import Ruling
from autograder.gradebook.students import Student
from autograder.release.lab_source import WrittenQuestion
from autograder.reports.class_answers import answers_of, likeness
from autograder.text import squash


class HandedIn(NamedTuple):
    """One piece of work, as far as marking its written answers goes."""

    handle: str  # stands for it in addresses, which would otherwise give the name away
    owners: list[Student]
    likeness: dict[str, str]  # by question
    typed: dict[str, list[Ruling]]  # its marks in the staff sheet, by question


def handle(work: str) -> str:
    return content_hash(work)[:12]


class MarkingDesk:
    """Reading a whole gradebook takes too long to do between two answers, so `book` may lag."""

    def __init__(self, out: Path, marker: str) -> None:
        self.out, self.sitting, self.log = out, Sitting(out, marker), MarkingLog(out)
        self._likeness: dict[tuple[str, str], dict[str, str]] = {}
        self._load()

    @property
    def version(self) -> tuple[object, ...]:
        """Differs whenever the marks or the class may have changed."""
        return self._reading, *self.log.stamps

    def refresh(self) -> None:
        self.log.refresh()
        if self._folder_stamps() != self._stamps:
            self._load()

    def current_book(self) -> Gradebook:
        if self.log.stamps != self._log_stamps:
            self._load()
        return self.book

    def question(self, name: str) -> WrittenQuestion:
        if name not in self.questions:
            raise UserError(f"There is no written question {name!r} to mark.")
        return self.questions[name]

    def heading(self, question: str) -> str:
        """What the staff sheet calls it, which may differ in case."""
        names = self.book.sheet.written | self.book.sheet.unmarked
        return next((name for name in names if squash(name) == squash(question)), question)

    def rubric(self, question: str) -> Rubric:
        return Rubric(self.log, question, self.question(question).points)

    def save(self, rulings: Sequence[Ruling], try_first: bool) -> None:
        """With `try_first`, a ruling that would stop every export is refused with that error."""
        signed = self.sitting.signed(rulings)
        stamps = self._folder_stamps(), self.log.stamps
        book = load_gradebook(self.out, signed) if try_first else None
        self.sitting.save(signed)
        self.log.refresh()
        if book and len(set(self.log.stamps) - set(stamps[1])) == 1:  # nobody else has saved
            self._take(book, stamps[0], self.log.stamps)

    def _folder_stamps(self) -> list[Stamp]:
        return [file_stamp(path) for path in sorted(self.out.glob("[!.~]*.*"))]

    def _load(self) -> None:
        stamps = self._folder_stamps(), self.log.stamps  # first, so that no change goes unseen
        self._take(load_gradebook(self.out), *stamps)
        for question in self.questions.values():
            if not self.log.columns(RUBRIC + question.id):
                guide = self.book.texts.guide.get(question.id, "")
                self.sitting.save(guide_items(question.id, guide, question.points))
                self.log.refresh()

    def _take(self, book: Gradebook, stamps: list[Stamp], log_stamps: list[Stamp]) -> None:
        self.book, self._stamps, self._log_stamps = book, stamps, log_stamps
        self._reading = object()
        headed = book.sheet.unmarked | book.sheet.written
        self.questions = {
            q.id: WrittenQuestion(q.id, headed.get(self.heading(q.id), q.points), q.prompt)
            for q in book.texts.written
            if squash(q.id) not in book.sheet.waived
        }
        owners: dict[str, list[Student]] = {}
        for student in book.students:
            if student.entry and not student.left_out:
                owners.setdefault(student.work, []).append(student)
        headings = {question: self.heading(question) for question in self.questions}
        works = sorted((self._read(team, headings) for team in owners.values()), key=lambda w: w[0])
        # Each marker starts at another place, so that two seldom have the same answer open.
        start = int(content_hash(self.sitting.marker), 16) % (len(works) or 1)
        self.works = works[start:] + works[:start]

    def _read(self, owners: list[Student], headings: dict[str, str]) -> HandedIn:
        first = owners[0]
        assert first.entry
        # Held work has one hash whatever its notebook says.
        key = first.work, content_hash(first.entry.work_hash, first.entry.attempts, list(headings))
        if key not in self._likeness:
            answers = answers_of(self.book, first)
            written = self.book.texts.written
            self._likeness[key] = {q.id: likeness(first, answers.get(q.id)) for q in written}
        said = (first.team_decision or first.decision).rulings
        typed = {q: [r for r in said.get(name, ()) if r.is_typed] for q, name in headings.items()}
        return HandedIn(handle(first.work), owners, self._likeness[key], typed)
