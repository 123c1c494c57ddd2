"""Compares the works of an output folder, and writes the table and the page for staff."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course.stubs import BEGIN
from autograder.errors import UserError
from autograder.files import write_atomically
from autograder.gradebook.book import Gradebook, load_gradebook
from autograder.gradebook.course_texts import graded_assignment
from autograder.gradebook.tables import spreadsheet
from autograder.reports.pages import CLASS_PAGE, SIMILAR_PAGE, render_page, write_class_page
from autograder.reports.similarity.pairs import SimilarPair, find_pairs
from autograder.reports.similarity.scoring import Overlap, RarityIndex
from autograder.reports.similarity.side_by_side import sides
from autograder.reports.similarity.works import ComparedWork, WorkReader

SIMILAR_TABLE = "staff/similar.csv"
MAX_OVERLAPS = 12  # that are spelt out for one pair


@dataclass
class SimilarityReport:
    book: Gradebook
    students: list[ComparedWork]
    earlier: list[ComparedWork]
    pairs: list[SimilarPair]

    @property
    def groups(self) -> dict[int, list[SimilarPair]]:
        groups: dict[int, list[SimilarPair]] = {}
        for pair in self.pairs:
            groups.setdefault(pair.group, []).append(pair)
        return groups

    @property
    def unread(self) -> list[ComparedWork]:
        return [work for work in (*self.students, *self.earlier) if work.unread]


def compare_class(
    out: Path, earlier: Sequence[Path] = (), course: Path | None = None, least: float = 1.0
) -> SimilarityReport:
    book = load_gradebook(out)
    terms = _earlier_terms(book, earlier)
    reader = WorkReader(graded_assignment(book.out, book.register, course))
    students = list(reader.students(book))
    past = [work for label, term in terms.items() for work in reader.students(term, f"{label}/")]
    index = RarityIndex([*students, reader.reference(), *past], reader.given())
    return SimilarityReport(book, students, past, find_pairs(index, len(students), least))


def write_similarity(report: SimilarityReport, most_shown: int) -> None:
    out = report.book.out
    rows: list[list[str | float]] = [["first", "second", "strength", "group", "shared"]]
    for pair in report.pairs:
        shared = " ".join([*map(describe, pair.overlaps[:MAX_OVERLAPS]), *remarks(pair)])
        rows.append([pair.first.id, pair.second.id, round(pair.strength, 1), pair.group, shared])
    write_atomically(out / SIMILAR_TABLE, spreadsheet(rows))
    page = render_page(
        "similar.html",
        report=report,
        shown=_to_show(report.pairs, most_shown),
        members=members,
        describe=describe,
        remarks=remarks,
        sides=sides,
        max_overlaps=MAX_OVERLAPS,
    )
    write_atomically(out / SIMILAR_PAGE, page)
    if (out / CLASS_PAGE).is_file():
        write_class_page(report.book)  # which now links to the page


def members(pairs: list[SimilarPair]) -> list[ComparedWork]:
    return list(dict.fromkeys(work for pair in pairs for work in (pair.first, pair.second)))


def describe(overlap: Overlap) -> str:
    title, alike = overlap.passage.title[:80], f"{overlap.share:.0%} alike"
    shared = {
        "code": f"Code of {title}: {alike}",
        "answer": f"Written answer on {title}: {alike}",
        "output": f"The same wrong outputs from {title}",
        "pitfall": f"The same wrong outputs from {title}, a known mistake",
    }[overlap.passage.kind]
    if not overlap.others:
        return f"{shared}; in no other submission."
    return f"{shared}; also in {overlap.others} other{'s' * (overlap.others > 1)}."


def remarks(pair: SimilarPair) -> list[str]:
    more = len(pair.overlaps) - MAX_OVERLAPS
    return [f"And {more} more, each of less weight."] * (more > 0) + [
        f"The submission holds the line {BEGIN}, which the reference has and the stubs do not."
    ] * pair.fenced


def _to_show(pairs: list[SimilarPair], most: int) -> set[SimilarPair]:
    """Pairs that bring in someone new go first, so that one large ring cannot fill the page."""
    first_of: dict[ComparedWork, SimilarPair] = {}
    for pair in pairs:
        first_of.setdefault(pair.first, pair)
        first_of.setdefault(pair.second, pair)
    leaders = {pair.group: pair for pair in reversed(pairs)}
    news = set(first_of.values())
    return set(sorted(pairs, key=lambda p: (p is not leaders[p.group], p not in news))[:most])


def _earlier_terms(book: Gradebook, folders: Sequence[Path]) -> dict[str, Gradebook]:
    terms = {}
    for place, folder in {folder.resolve(): folder for folder in folders}.items():
        if place == book.out.resolve():
            raise UserError(f"--earlier {folder} is the class itself. Give another term's folder.")
        term = terms[os.fsencode(folder).decode(errors="replace")] = load_gradebook(folder)
        if term.assignment != book.assignment:
            raise UserError(f"--earlier {folder} holds {term.assignment}, not {book.assignment}.")
    return terms
