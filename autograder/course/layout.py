"""Where a course and its assignments live."""

import re
from dataclasses import dataclass
from pathlib import Path

from autograder.course.settings import (
    AssignmentSettings,
    CourseSettings,
    QuestionSettings,
    convert_settings,
    read_settings,
)
from autograder.errors import UserError
from autograder.files import ENGINE

COURSE_FILE = Path("solutions", "course.toml")
COURSE_FOLDERS = ("assignments", "solutions", "datasets")
CLASSES_FOLDER = "classes"  # of made-up submissions, beside the reference


@dataclass(frozen=True)
class Assignment:
    name: str
    root: Path  # the course's folder
    seed: int
    settings: AssignmentSettings
    questions: dict[str, QuestionSettings]  # in teaching order, with those switched off

    @property
    def is_bundled(self) -> bool:
        return self.root == bundled_course().root

    @property
    def public(self) -> Path:
        return self.root / "assignments" / self.name

    @property
    def secret(self) -> Path:
        return self.root / "solutions" / self.name

    @property
    def hidden(self) -> Path:
        return self.secret / "hidden"

    @property
    def graded(self) -> dict[str, QuestionSettings]:
        return {name: question for name, question in self.questions.items() if question.enabled}

    @property
    def modules(self) -> list[str]:
        """The modules that students hand in."""
        return list(dict.fromkeys(question.partition(".")[0] for question in self.questions))

    def seconds(self, question: str) -> float:
        return self.questions[question].seconds or self.settings.limits.seconds

    def reference_sources(self) -> dict[str, bytes]:
        paths = sorted(self.secret.glob("*.py"))
        return {path.name: path.read_bytes() for path in paths if path.name != "mistakes.py"}


@dataclass(frozen=True)
class Course:
    root: Path

    @property
    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.root.glob("solutions/*/assignment.toml"))

    def assignment(self, name: str) -> Assignment:
        if name not in self.names:
            known = ", ".join(self.names) or "none"
            raise UserError(f"{self.root} has no assignment {name!r}. It has: {known}.")
        path = self.root / "solutions" / name / "assignment.toml"
        settings = read_settings(path, AssignmentSettings)
        questions = {}
        for question, table in settings.questions.items():
            where = f"{path}, question {question}"
            if not re.fullmatch(r"\w+\.\w+", question):
                raise UserError(f'{where}: write its id as "module.function", with the quotes.')
            questions[question] = convert_settings(table, QuestionSettings, where)
            if unknown := set(questions[question].may_call) - set(settings.questions):
                raise UserError(f"{where}: `may_call` names {min(unknown)}, which is no question.")
        if not any(question.enabled for question in questions.values()):
            raise UserError(f"{path}: `questions` holds no question that is switched on.")
        seed = read_settings(self.root / COURSE_FILE, CourseSettings).seed
        return Assignment(name, self.root, seed, settings, questions)


def bundled_course() -> Course:
    installed = ENGINE / "bundled"
    return Course(installed if installed.is_dir() else ENGINE.parent)


def find_course(folder: Path | None = None) -> Course:
    """The course in `folder`, else the one that holds the working folder, else the bundled one."""
    if folder is not None:
        if not (folder / COURSE_FILE).is_file():
            raise UserError(f"{folder} is not a course: it has no {COURSE_FILE}.")
        return Course(folder.resolve())
    here = Path.cwd()
    inside = (Course(path) for path in (here, *here.parents) if (path / COURSE_FILE).is_file())
    return next(inside, None) or bundled_course()
