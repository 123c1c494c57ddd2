"""Writes a graded class into nbgrader's gradebook, as `nbgrader autograde` would have."""

import warnings
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import api
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import chdir

from autograder.course import Assignment
from autograder.errors import UserError
from autograder.files import as_json, write_atomically
from autograder.gradebook.archive import AttemptArchive
from autograder.gradebook.book import Gradebook, load_gradebook
from autograder.gradebook.deadlines import remember_deadlines
from autograder.gradebook.students import Student
from autograder.intake.archives import Refused, open_tree
from autograder.intake.folders import read_single
from autograder.intake.opening import STAMPS
from autograder.intake.wanted import Wanted
from autograder.intake.written_answers import WrittenAnswer, read_answers
from autograder.platforms.nbgrader.marked import (
    marked_cells,
    read_work,
    released_notebook,
    submitted_folder,
    unreadable_notebooks,
)
from autograder.release.lab_notebook import NOTEBOOK, answer_id, check_id
from autograder.reports.text import points

LAB = Path(NOTEBOOK).stem


@dataclass
class Exported:
    written: int = 0
    waiting: int = 0  # marks that a person has to give or confirm
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason


class LeftOut(Exception):
    pass


def export_class(book: Gradebook, assignment: Assignment, course: Path) -> Exported:
    exported = Exported()
    with chdir(course), warnings.catch_warnings():  # nbgrader's settings are relative to it
        # nbgrader's own way of adding a submission draws this from SQLAlchemy.
        warnings.filterwarnings("ignore", "Object of type .* not in session")
        app = NbGrader()
        app.load_config_file()
        directories = CourseDirectory(parent=app)
        released = released_notebook(directories, book.assignment)
        with api.Gradebook(directories.db_url, directories.course_id) as gradebook:
            if remember_deadlines(book.out, _extended_deadlines(gradebook, book)):
                book = load_gradebook(book.out)
            writer = _Writer(book, Wanted.of(assignment), directories, gradebook, released)
            for student in filter(lambda student: student.handin, book.students):
                try:
                    exported.waiting += writer.write(student)
                    exported.written += 1
                except LeftOut as reason:
                    exported.left_out[student.id] = str(reason)
    return exported


def _extended_deadlines(gradebook: api.Gradebook, book: Gradebook) -> dict[str, datetime]:
    """Of those whom staff gave an extension in nbgrader, which keeps its times in UTC."""
    return {
        work.student_id: work.duedate.replace(tzinfo=timezone.utc)
        for work in gradebook.assignment_submissions(book.assignment)
        if work.extension and work.assignment.duedate
    }


@dataclass
class _Writer:
    book: Gradebook
    wanted: Wanted
    directories: CourseDirectory
    gradebook: api.Gradebook
    released: nbformat.NotebookNode

    def __post_init__(self) -> None:
        name = self.book.assignment
        try:
            self.gradebook.find_notebook(LAB, name)
        except api.MissingEntry as error:
            raise UserError(
                f"The gradebook has no {name}. Run `nbgrader generate_assignment {name} --force`."
            ) from error

    def write(self, student: Student) -> int:
        """Return how many of their marks wait for a person."""
        name, result = self.book.assignment, self.book.result(student)
        if result is None or student.status != "graded":
            raise LeftOut(f"no final score ({student.status}). `autograder grade` says why.")
        if disputed := ", ".join(student.decision.disputes):
            raise LeftOut(f"in dispute: {disputed}. Settle that with `autograder mark`.")
        if all(member.id != student.work for member in self.book.team(student)):
            raise LeftOut(f"name the partners in {student.work} by their ids in nbgrader.")
        folder = submitted_folder(self.directories, student.work, name)
        if not folder.is_dir():
            raise LeftOut(f"there is no {folder}.")
        try:
            answers = self._answers(student, folder, result.source_hash)
        except Refused as error:
            raise LeftOut(str(error)) from error

        changes = [step for step in student.steps if step.kind != "autograded" and step.points]
        result.notes += [f"{s.label}: {points(s.points)}. {s.detail}".strip() for s in changes]
        result.notes += [f"{s.label}:\n{s.explanation}" for s in student.steps if s.explanation]
        result.notes += [student.comment] if student.comment else []
        marked = self.released | {"cells": marked_cells(self.released.cells, result, answers)}
        scores: dict[str, float | None] = {cell: None if a else 0 for cell, a in answers.items()}
        scores |= {check_id(question): score for question, score in student.question_scores.items()}
        scores |= {answer_id(s.label): s.points for s in student.steps if s.kind == "written"}
        waiting = self._record(student, folder, scores, answers)

        if student.id != student.work:
            return waiting  # nbgrader hands feedback back only to the partner who submitted

        # The formgrader and generate_feedback read this folder, and autograde then skips it.
        target = self.directories.format_path(
            self.directories.autograded_directory, student.id, name
        )
        write_atomically(Path(target, NOTEBOOK), as_json(marked))
        for stamp in STAMPS:  # release_feedback finds the student by these
            if (folder / stamp).is_file():
                write_atomically(Path(target, stamp), (folder / stamp).read_bytes())
        return waiting

    def _answers(
        self, student: Student, folder: Path, source_hash: str
    ) -> dict[str, WrittenAnswer]:
        """Their written answers, provided that `folder` still holds the work that was graded."""
        assert student.entry
        with open_tree(folder) as root:
            files = read_single(root).uploads[0].as_attempt().files
        # Any recorded attempt will do, since staff may have mended it or gone back to another.
        if any(files == attempt.files for attempt in student.entry.attempts):
            notebooks = AttemptArchive(self.book.out, student.work).notebooks()
            return read_answers(self.released.cells, notebooks or unreadable_notebooks(folder))
        choices = student.decision.preferred_files
        submission, answers = read_work(folder, self.wanted, self.released.cells, choices)
        if submission.source_hash != source_hash:
            raise LeftOut(f"the work in {folder} is not what was graded. Grade again.")
        return answers

    def _record(
        self,
        student: Student,
        folder: Path,
        scores: dict[str, Any],
        answers: dict[str, WrittenAnswer],
    ) -> int:
        name, gradebook = self.book.assignment, self.gradebook
        timestamp = self.directories.get_existing_timestamp(str(folder))
        gradebook.update_or_create_student(student.id)
        handed_in = gradebook.update_or_create_submission(name, student.id)
        resubmitted, handed_in.timestamp = handed_in.timestamp != timestamp, timestamp
        notebook = gradebook.find_submission_notebook(LAB, name, student.id)
        waiting, placed = 0, 0.0
        for grade in notebook.grades:
            score = scores.get(grade.name)
            if grade.manual_score is None:
                grade.needs_manual_grade = score is None
            elif resubmitted or score != grade.auto_score:
                grade.needs_manual_grade = True  # it stands, but was given for something else
            grade.auto_score = score
            waiting += grade.needs_manual_grade
            placed += score or 0
        for comment in notebook.comments:
            blank = comment.name in answers and not answers[comment.name]
            comment.auto_comment = "No response." if blank else None
        notebook.late_submission_penalty = None
        if not self.book.policy and handed_in.total_seconds_late > 0:
            self._apply_nbgraders_late_policy(student)
        # nbgrader has one number for all that belongs to no cell: lateness, a bonus, an override.
        rest = round(placed - sum(step.points for step in student.steps), 4)
        if rest:
            notebook.late_submission_penalty = (notebook.late_submission_penalty or 0) + rest
        gradebook.db.commit()
        return waiting

    def _apply_nbgraders_late_policy(self, student: Student) -> None:
        self.gradebook.db.commit()
        names = {"notebook": LAB, "assignment": self.book.assignment, "student": student.id}
        resources = {"nbgrader": names | {"db_url": self.directories.db_url}}
        AssignLatePenalties(config=self.directories.config).preprocess(self.released, resources)
        self.gradebook.db.expire_all()
