"""A student's final score and feedback as plain text, with what staff decided."""

import textwrap

from autograder.gradebook.book import Gradebook
from autograder.gradebook.students import Student
from autograder.grading.results import Result
from autograder.reports.class_answers import marked_answers
from autograder.reports.fixes import Fix, as_decided, fixes, pitfall_name
from autograder.reports.text import not_final, out_of, points, question_text

SUMMARY_FIXES = 3
SUMMARY_WIDTH = 220


def summary(book: Gradebook, student: Student) -> str:
    """A few lines for a gradebook's comment column. What staff wrote is never shortened."""
    result = _result(book, student)
    todo = fixes(result) if result else []
    lines = [f"{place}. {_brief(fix)}" for place, fix in enumerate(todo[:SUMMARY_FIXES], start=1)]
    if len(todo) > SUMMARY_FIXES:
        lines.append(f"And {len(todo) - SUMMARY_FIXES} more to fix.")
    return "\n".join([*_score(book, student), *lines, *_comments(book, student, result)])


def letter(book: Gradebook, student: Student) -> str:
    """All that the student's page says, but for its pictures and code."""
    result = _result(book, student)
    parts = [book.title, "\n".join(_score(book, student)), *_comments(book, student, result)]
    if result:
        parts += [*result.notes, "\n".join(question_text(result, q) for q in result.questions)]
    for step, prompt, answer in marked_answers(book, student):
        if prompt and answer:
            parts.append(f"{step.label}: {prompt}\n{textwrap.indent(answer.text, '> ')}")
    return "\n\n".join(parts) + "\n"


def _result(book: Gradebook, student: Student) -> Result | None:
    result = book.result(student)
    return result and as_decided(result, student)


def _score(book: Gradebook, student: Student) -> list[str]:
    if student.final is None:
        return ["There is no final score yet."]
    steps = [step for step in student.steps if step.points or step.kind != "late"]
    working = [
        f"{step.label}: {points(step.points)}. {step.detail}".strip()
        + textwrap.indent(f"\n{step.explanation}".rstrip(), "  ")
        for step in steps
    ]
    score = out_of(student.final, book.max_score)
    heading = f"So far: {score}. {not_final(book.awaited)}" if book.awaited else f"Score: {score}"
    return [heading, *(working if steps[1:] else [])]


def _brief(fix: Fix) -> str:
    first = fix.findings[0]
    where = first.question if len(fix.questions) == 1 else f"{len(fix.questions)} questions"
    name = f"{pitfall_name(first.pitfall)}. " if first.pitfall else ""
    # Without a name for the mistake, the failing input says most.
    shown = first.evidence.given(), first.evidence.compared()
    example = "; ".join(map(", ".join, filter(None, shown))) * (first.kind == "wrong" and not name)
    why = textwrap.shorten(f"{name}{first.diagnosis} {example}", SUMMARY_WIDTH, placeholder=" ...")
    return f"{where} ({points(-fix.lost)}): {why}"


def _comments(book: Gradebook, student: Student, result: Result | None) -> list[str]:
    shared: dict[str, str] = {}
    for finding in result.findings if result else []:
        if comment := book.comment_on(finding):
            shared.setdefault(comment, f"From staff, on {finding.question}: {comment}")
    return [*([f"From staff: {student.comment}"] if student.comment else []), *shared.values()]
