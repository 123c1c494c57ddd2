"""The parts of the marking page, as HTML. Its script only swaps them in and sends their forms."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import urlencode

import jinja2

from autograder.errors import UserError
from autograder.gradebook.book import Gradebook, shared_key
from autograder.gradebook.directory import best_id
from autograder.gradebook.needs import is_stale
from autograder.gradebook.rubric import FROM_GUIDE, RUBRIC, guide_remarks
from autograder.gradebook.rulings import Ruling, dispute
from autograder.gradebook.sheet import TEXTS, Decision, is_shared_key
from autograder.gradebook.students import Student
from autograder.grading.results import NEVER_RAN, trace_path
from autograder.reports.class_answers import answers_of
from autograder.reports.listing import whole_listing
from autograder.reports.marking.desk import MarkingDesk, handle
from autograder.reports.marking.piles import piles_of
from autograder.reports.pages import templates
from autograder.text import squash

Query = Mapping[str, str]


def route(view: str, **query: str) -> str:
    return f"{view}?{urlencode(query)}"


def route_to(ruling: Ruling) -> str:
    """Where a ruling can be seen. Empty for a rubric item, which is beside every answer."""
    if ruling.student.startswith(RUBRIC):
        return ""
    if is_shared_key(ruling.student):
        return route("mistake", key=ruling.student)
    if ruling.out_of is not None:
        return route("answer", question=ruling.column, work=handle(ruling.student))
    return route("student", id=ruling.student)


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


def _home(desk: MarkingDesk, query: Query) -> str:
    book = desk.current_book()
    return render(
        "home.html",
        book=book,
        questions=[piles_of(desk, question) for question in desk.questions],
        attention=[item for item in book.attention if item.kind != "unmarked"],
        known={name for student in book.students for name in (student.id, student.work)},
        mistakes=_mistakes(book),
    )


def _answer(desk: MarkingDesk, query: Query) -> str:
    """`go` moves on from `work`: to the `next` pile, the `previous`, or one that is `to-do`."""
    name, work, go = query.get("question", ""), query.get("work", ""), query.get("go", "")
    alone = "alone" in query and not go
    piles = piles_of(desk, name, work if alone else "")
    at = piles.place(work) if work else -1
    if go == "to-do" or not work:
        place = piles.next_to_do(at)
    else:
        place = (at + {"next": 1, "previous": -1}.get(go, 0)) % len(piles.piles)
    if place is None:
        following = list(desk.questions)[list(desk.questions).index(name) + 1 :]
        return render("done.html", piles=piles, following=following)
    pile = piles.piles[place]
    shown = next((other for other in pile.works if other.handle == work), pile.works[0])
    show, student = query.get("show", ""), shown.owners[0]
    return render(
        "answer.html",
        book=desk.book,
        piles=piles,
        place=place,
        pile=pile,
        here={"question": name, "work": shown.handle} | ({"alone": "1"} if alone else {}),
        student=student,
        answer=answers_of(desk.book, student).get(name),
        show=show,
        result=desk.book.result(student) if show == "code" else None,
        targets=[_target(w.owners[0].work, pile.given, w.owners[0]) for w in pile.works],
    )


def _student(desk: MarkingDesk, query: Query) -> str:
    """A name that is a piece of work's stands for all who share it, as in the staff sheet."""
    book, name = desk.current_book(), query.get("id", "")
    owners = [student for student in book.students if student.work == name]
    if not (students := owners or [student for student in book.students if student.id == name]):
        raise UserError(f"There is no student {name!r} in this class.")
    first = students[0]
    trace = trace_path(book.out, first.work)
    return render(
        "student.html",
        book=book,
        name=name,
        students=students,
        is_work=bool(owners and first.entry),
        decision=(first.team_decision or first.decision) if owners else first.own_decision,
        result=book.result(first),
        trace=trace.read_text("utf-8", "replace") if first.outcome and trace.is_file() else "",
        attention=[a for a in book.attention if a.student in {name, *(s.id for s in students)}],
        questions=desk.questions if first.entry and not first.left_out else {},
        roster=[(best_id(person) or person.name, person.name) for person in book.register.roster],
    )


def _mistake(desk: MarkingDesk, query: Query) -> str:
    book, key = desk.current_book(), query.get("key", "")
    students = _mistakes(book).get(key)
    if not (result := students and book.result(students[0])):
        raise UserError("Nobody has this mistake any longer.")
    return render(
        "mistake.html",
        book=book,
        key=key,
        students=students,
        result=result,
        finding=next(finding for finding in result.findings if shared_key(finding) == key),
        decision=book.sheet.shared.get(squash(key), Decision()),
    )


VIEWS: dict[str, Callable[[MarkingDesk, Query], str]] = {
    "home": _home,
    "answer": _answer,
    "student": _student,
    "mistake": _mistake,
}


def _mistakes(book: Gradebook) -> dict[str, list[Student]]:
    """Who has each mistake, the commonest first."""
    having = defaultdict(list)
    for student in book.students:
        findings = student.outcome.findings if student.outcome else []
        for key in {shared_key(f) for f in findings if f.pitfall or f.kind not in NEVER_RAN} - {""}:
            having[key].append(student)
    return dict(sorted(having.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def _target(name: str, seen: Iterable[Ruling], owner: Student | None = None) -> dict[str, object]:
    work = owner.entry.work_hash[:12] if owner and owner.entry else ""
    return {"student": name, "work": work, "seen": [ruling.id for ruling in seen]}


@functools.cache
def _templates() -> jinja2.Environment:
    loaders = [jinja2.PackageLoader(__package__), jinja2.PackageLoader("autograder.reports")]
    environment = templates().overlay(loader=jinja2.ChoiceLoader(loaders))
    environment.globals = environment.globals | {
        "route": route,
        "handle": handle,
        "target": _target,
        "dispute": dispute,
        "is_stale": is_stale,
        "shared_key": shared_key,
        "guide_remarks": guide_remarks,
        "whole_listing": whole_listing,
        "from_guide": FROM_GUIDE,
        "text_columns": TEXTS,
    }
    return environment
