"""Final grades as one table, with all that went into them."""

from autograder.gradebook.book import Gradebook
from autograder.gradebook.students import Student
from autograder.gradebook.tables import spreadsheet

ID_COLUMNS = {
    "username": "username",
    "email": "email",
    "sid": "student number",
    "canvas": "canvas id",
    "moodle": "moodle participant",
}
Cells = dict[str, str | float | None]


def grade_table(book: Gradebook) -> bytes:
    needs: dict[str, list[str]] = {}
    for item in book.attention:
        needs.setdefault(item.student, []).append(f"{item.heading}: {item.message}".strip(": "))
    ids = [kind for kind in ID_COLUMNS if any(kind in s.person.ids for s in book.students)]
    explained = {step.label for s in book.students for step in s.steps if step.explanation}
    awaited = [f"Not final: nobody has a mark for {', '.join(book.awaited)}."] * bool(book.awaited)
    rows = [_row(book, s, ids, explained, awaited + needs.get(s.id, [])) for s in book.students]
    return spreadsheet([list(rows[0]), *(list(row.values()) for row in rows)])


def _row(
    book: Gradebook, student: Student, ids: list[str], explained: set[str], needs: list[str]
) -> Cells:
    def points(kind: str) -> float | None:
        amounts = [step.points for step in student.steps if step.kind == kind]
        return sum(amounts) if amounts else None

    scores, marks = student.question_scores, student.decision.numbers
    reasons = {step.label: step.explanation for step in student.steps}
    submitted = student.person.submitted
    return {
        "student": student.id,
        "name": student.person.name,
        **{ID_COLUMNS[kind]: student.person.ids.get(kind) for kind in ids},
        "status": student.status,
        "score": student.final,
        "max_score": book.max_score,
        "autograded": points("autograded"),
        "change by staff": points("override"),
        "written": points("written"),
        "late penalty": points("late"),
        "bonus": points("bonus"),
        **{question: scores.get(question) for question in book.register.questions},
        **{f"{name} (written)": marks.get(name) for name in book.sheet.written},
        **{f"{q} (reasons)": reasons.get(q) for q in book.sheet.written if q in explained},
        "handed in": submitted.isoformat(" ", "seconds") if submitted else None,
        "late arithmetic": " ".join(s.detail for s in student.steps if s.kind == "late"),
        "comment": student.comment,
        "needs attention": " | ".join(needs),
    }
