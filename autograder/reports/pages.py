"""The HTML pages. Each is one file that needs nothing else. Jinja2 escapes all that they show."""

import base64
import functools
import hashlib
import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from urllib.parse import quote

import jinja2

from autograder.files import on_disk, write_atomically
from autograder.gradebook.book import Gradebook, load_gradebook
from autograder.gradebook.sheet import SHEET_FILE, pitfall_key
from autograder.gradebook.students import Student
from autograder.grading.results import trace_path
from autograder.plots import Plot
from autograder.reports import rich_text, text
from autograder.reports.class_answers import marked_answers
from autograder.reports.fixes import as_decided, chosen_plots, fixes, handout_topic, pitfall_name
from autograder.reports.listing import listings
from autograder.reports.overview import Overview
from autograder.text import squash

# Each process takes half a second to import matplotlib, so it must have this much to do.
STUDENTS_A_PROCESS = 40
GENERATOR = "autograder report"
CLASS_PAGE, SIMILAR_PAGE = "class.html", "staff/similar.html"


def feedback_path(out: Path, student: str) -> Path:
    return out / "feedback" / on_disk(f"{student}.html")


def write_reports(out: Path, jobs: int | None = None) -> Path:
    return write_pages(load_gradebook(out), jobs)


def write_pages(book: Gradebook, jobs: int | None) -> Path:
    """Write every student's page and the class page, and return the path of the class page."""
    students = [student for student in book.students if student.entry]
    paths = [feedback_path(book.out, student.id) for student in students]
    _remove_pages(set(feedback_path(book.out, "any").parent.glob("*.html")) - set(paths))
    for path, page in zip(paths, feedback_pages(book, students, jobs), strict=True):
        write_atomically(path, page)
    return write_class_page(book)


def write_class_page(book: Gradebook) -> Path:
    write_atomically(book.out / CLASS_PAGE, _class_page(book))
    return book.out / CLASS_PAGE


def feedback_pages(
    book: Gradebook, students: Sequence[Student], jobs: int | None
) -> Iterator[bytes]:
    render = functools.partial(_feedback_page, book)
    processes = min(jobs or os.cpu_count() or 1, len(students) // STUDENTS_A_PROCESS)
    if processes < 2:
        yield from map(render, students)
        return
    with ProcessPoolExecutor(processes) as pool:
        yield from pool.map(render, students, chunksize=math.ceil(len(students) / processes / 4))


def _feedback_page(book: Gradebook, student: Student) -> bytes:
    graded = book.result(student)
    result = graded and as_decided(graded, student)
    handout = _handout_sections(book.texts.handout)
    topics = map(handout_topic, result.findings if result else [])
    return render_page(
        "feedback.html",
        book=book,
        student=student,
        graded=graded,
        result=result,
        written=marked_answers(book, student),
        readings={topic: handout[topic] for topic in topics if topic in handout},
        fixes=fixes(result) if result else [],
        images={plot: _image(plot) for plot in chosen_plots(result)} if result else {},
    )


def _class_page(book: Gradebook) -> bytes:
    def link(path: Path) -> str:
        return quote(os.fsencode(path.relative_to(book.out).as_posix()))

    def trace_link(student: Student) -> str:
        path = trace_path(book.out, student.work)
        return link(path) if student.outcome and path.is_file() and path.stat().st_size else ""

    script = templates().get_template("table.js").render()
    return render_page(
        "class.html",
        book=book,
        overview=Overview(book),
        by_id={student.id: student for student in book.students},
        page_link=lambda student: link(feedback_path(book.out, student.id)),
        trace_link=trace_link,
        similar_link=SIMILAR_PAGE if (book.out / SIMILAR_PAGE).is_file() else "",
        script=script,
        script_hash=script_hash(script),
        pitfall_key=pitfall_key,
        in_sheet=lambda key: squash(key) in book.sheet.rows,
    )


def script_hash(script: str) -> str:
    """For a content security policy that lets this script run, and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


_handout_sections = functools.lru_cache(maxsize=1)(rich_text.sections)


@functools.lru_cache(maxsize=512)
def _image(plot: Plot) -> str:
    """Students who make one mistake often get one picture, which is then drawn once."""
    from autograder.reports.drawing import draw  # a class without pictures skips matplotlib

    return f"data:image/svg+xml;base64,{base64.b64encode(draw(plot)).decode()}"


def _remove_pages(paths: set[Path]) -> None:
    """Pages of students who have left the class. Files that staff put beside them stay."""
    for path in paths:
        if path.is_file() and f'content="{GENERATOR}"'.encode() in path.read_bytes():
            path.unlink()


def render_page(template: str, **values: object) -> bytes:
    return templates().get_template(template).render(values).encode()


@functools.cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        points=text.points,
        pitfall_name=pitfall_name,
        handout_topic=handout_topic,
        with_code=rich_text.with_code,
        staff_html=rich_text.staff_html,
        answer_html=rich_text.answer_html,
        outputs_html=rich_text.outputs_html,
    )
    environment.globals.update(text=text, listings=listings, sheet=SHEET_FILE, generator=GENERATOR)
    return environment
