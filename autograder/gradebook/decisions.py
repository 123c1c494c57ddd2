"""All that staff decided: the staff sheet, joined with the rulings of the marking page."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from autograder.gradebook.marking_log import LOG_FOLDER, MarkingLog
from autograder.gradebook.rubric import RUBRIC, Rubric
from autograder.gradebook.rulings import Ruling, standing
from autograder.gradebook.sheet import TEXTS, Decision, Sheet, number_ranges, read_sheet
from autograder.text import squash


def read_decisions(
    out: Path, questions: Mapping[str, float], pending: Sequence[Ruling] = ()
) -> Sheet:
    sheet, log, ranges = (
        read_sheet(out, questions),
        MarkingLog(out, pending),
        number_ranges(questions),
    )
    headed = sheet.unmarked | sheet.written
    headings = {squash(name): name for name in headed}
    rubrics: dict[str, Rubric] = {}
    for student in log.students():
        if student.startswith(RUBRIC):
            continue
        decision = Decision(who=student, where=str(out / LOG_FOLDER), from_page=True)
        for column in log.columns(student):
            if not (rulings := log.rulings(student, column)):
                continue
            out_of = rulings[-1].out_of
            if out_of is not None and squash(column) in sheet.waived:
                continue
            if out_of is not None:
                name = headings.get(squash(column), column)
                if column not in rubrics:
                    rubrics[column] = Rubric(log, column, headed.get(name, out_of))
                decision.add(name, [rubrics[column].applied(ruling) for ruling in rulings])
                if name in decision.numbers or name in decision.disputes:
                    sheet.written.setdefault(name, rubrics[column].out_of)
                    sheet.unmarked.pop(name, None)
            elif column in TEXTS:
                decision.add(column, rulings)
            elif column in ranges:
                decision.add(column, [within(ruling, *ranges[column]) for ruling in rulings])
            elif any(ruling.value is not None for ruling in standing(rulings)):
                sheet.idle.append(f"{student}'s mark for {column} is not used: it is no question.")
        if decision.rulings:
            sheet.add(decision)
    order = {name: place for place, name in enumerate(sheet.headings)}
    sheet.written = dict(sorted(sheet.written.items(), key=lambda q: order.get(q[0], len(order))))
    return sheet


def within(ruling: Ruling, low: float, high: float) -> Ruling:
    """The points of a question may have changed since the ruling was made."""
    if ruling.number is None or low <= ruling.number <= high + 1e-9:
        return ruling
    return replace(ruling, doubt=f"{ruling.number:g} is not between {low:g} and {high:g}.")
