"""The lab, the marking guide and the handout, kept in the output folder so that it stands alone."""

import re
from pathlib import Path

import msgspec

from autograder.course import Assignment, bundled_course, find_course
from autograder.errors import UserError
from autograder.files import as_json, write_atomically
from autograder.gradebook.register import Register
from autograder.release.lab_notebook import Cell, lab_cells
from autograder.release.lab_source import WrittenQuestion, written_questions

TEXTS_FILE, GUIDE = Path("staff", "course-texts.json"), "marking_guide.md"


class CourseTexts(msgspec.Struct):
    written: list[WrittenQuestion] = []
    cells: list[Cell] = []  # of the released notebook
    guide: dict[str, str] = {}
    handout: str = ""


def keep_texts(out: Path, assignment: Assignment) -> CourseTexts:
    handout = _text(assignment.public / "handout.md")
    lab = written_questions(assignment), lab_cells(assignment)
    texts = CourseTexts(*lab, read_guide(assignment), handout)
    write_atomically(out / TEXTS_FILE, as_json(texts))
    return texts


def load_texts(out: Path) -> CourseTexts:
    try:
        return msgspec.json.decode((out / TEXTS_FILE).read_bytes(), type=CourseTexts)
    except FileNotFoundError:
        return CourseTexts()
    except (msgspec.MsgspecError, UnicodeError) as error:
        advice = "Delete it and grade again."
        raise UserError(f"{out / TEXTS_FILE} is damaged ({error}). {advice}") from error


def graded_assignment(out: Path, register: Register, course: Path | None) -> Assignment:
    """From `course`, or else from the course that graded this folder."""
    if course is None and register.course:
        course = Path(register.course)
        if not course.is_dir():
            raise UserError(
                f"{out} was graded with the course in {course}, which is no longer there. "
                "Give its folder with --course."
            )
    return (find_course(course) if course else bundled_course()).assignment(register.assignment)


def read_guide(assignment: Assignment) -> dict[str, str]:
    """The guide's Markdown under each `## id` heading, and under "" what comes before the first."""
    text = _text(assignment.secret / GUIDE)
    before, *sections = re.split(r"(?m)^## +(.*?) *$", re.sub(r"\A# .*", "", text))
    headed = zip(sections[::2], sections[1::2], strict=True)
    return {"": before.strip()} | {heading.lower(): body.strip() for heading, body in headed}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
