"""What the marking page saves, and what becomes of it in grades and feedback."""

import csv
import html
import json
import random
import re
import shutil
from pathlib import Path

import pytest

from autograder.errors import UserError
from autograder.gradebook import marking_log
from autograder.gradebook.book import load_gradebook
from autograder.gradebook.course_texts import graded_assignment, keep_texts
from autograder.gradebook.final_grades import grade_table
from autograder.gradebook.register import load_register
from autograder.gradebook.rubric import guide_items
from autograder.reports.marking.changes import FormChange, Target, save_change, undo_last
from autograder.reports.marking.desk import MarkingDesk, handle
from autograder.reports.marking.piles import QuestionPiles
from autograder.reports.marking.server import marking_app
from autograder.reports.pages import write_reports
from autograder.reports.rich_text import markdown_html, with_code
from autograder.reports.summary import letter, summary

ONE, TWO = "guide-01", "guide-02"


def pile_of(desk, name):
    desk.refresh()
    piles = QuestionPiles(desk, "scaling")
    return piles.piles[piles.place(handle(name))]


def mark(desk, name, *items, **said):
    """As the page does it, having seen the present marks."""
    pile = pile_of(desk, name)
    seen = tuple(ruling.id for ruling in pile.given)
    targets = [Target(w.owners[0].work, w.owners[0].entry.work_hash, seen) for w in pile.works]
    save_change(desk, FormChange("scaling", targets, items=items, **said))


def student(out, name):
    return next(each for each in load_gradebook(out).students if each.id == name)


def told(out, kind):
    return " ".join(item.message for item in load_gradebook(out).attention if item.kind == kind)


def page_text(out, name):
    write_reports(out)
    page = (out / name).read_text(encoding="utf-8").partition("<body")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def test_only_identical_answers_share_a_pile(answered):
    piles = QuestionPiles(MarkingDesk(answered, "Jo"), "scaling").piles
    names = sorted(sorted(work.owners[0].id for work in pile.works) for pile in piles)
    assert names == [["ada", "bao"], ["cleo"], ["dev"], ["eli"], ["farah"]]


def test_answers_that_cannot_be_read_to_the_end_are_never_marked_together(answered, lab):
    for name, content in {"ada": b"{", "bao": b"{", "dev": lab("x" * 30_000 + "a")}.items():
        (answered / "staff/notebooks" / name / "lab.ipynb").write_bytes(content)
    (answered / "staff/notebooks/eli/lab.ipynb").write_bytes(lab("x" * 30_000 + "b"))
    assert len(QuestionPiles(MarkingDesk(answered, "Jo"), "scaling").piles) == 6


def test_no_score_is_called_final_while_written_answers_wait(answered, autograder):
    assert "Nothing needs you" not in page_text(answered, "class.html")
    assert "So far 100 / 100 This is not your final" in page_text(answered, "feedback/bao.html")
    (answered / "staff.csv").write_text("student,scaling (out of 2)\nbao,2\n")
    book = load_gradebook(answered)
    assert summary(book, book.students[1]).startswith("So far: 102 / 102. This is not your final")
    assert b"Not final: nobody has a mark for collinearity, leakage" in grade_table(book)
    said = autograder("report", answered).stdout
    assert "Score withheld (5)" in said and "ada: No final score without: scaling." in said
    left_out = ",".join(f"# {name} (out of 2)" for name in book.awaited)
    (answered / "staff.csv").write_text(f"student,scaling (out of 2),{left_out}\nbao,2\n")
    assert "So far" not in page_text(answered, "feedback/bao.html")


def test_the_staff_sheet_and_the_page_never_overwrite_each_other(answered):
    def type_in(value):
        (answered / "staff.csv").write_text(f"student,Scaling (out of 2)\nDEV,{value}\n")

    desk = MarkingDesk(answered, "Jo")
    mark(desk, "dev", ONE)
    type_in(1)
    assert student(answered, "dev").final == 101
    type_in(2)
    assert student(answered, "dev").final is None and pile_of(desk, "dev").state == "disputed"
    assert "staff.csv gave 2, Jo gave 1" in told(answered, "disputed")
    mark(desk, "dev", number="0.5")
    assert student(answered, "dev").final == 100.5
    assert "staff.csv gives 2 for 'Scaling', which was replaced" in told(answered, "check")
    type_in(1.5)
    assert student(answered, "dev").final is None


def test_a_mark_on_work_that_then_changes_is_flagged_until_confirmed(answered, lab, autograder):
    desk = MarkingDesk(answered, "Jo")
    mark(desk, "dev", ONE)
    (answered.parent / "class/dev/lab.ipynb").write_bytes(lab("Second thoughts."))
    autograder("grade", "linear_regression", answered.parent / "class", "--out", answered, status=1)
    save_change(desk, FormChange(ONE, [seen_item(desk, ONE)], "1.5", "Worth more."))
    assert pile_of(desk, "dev").state == "changed" and "scaling" in told(answered, "stale")
    mark(desk, "dev", ONE)
    assert pile_of(desk, "dev").state == "marked" and not told(answered, "stale")


def seen_item(desk, item):
    return Target("rubric:scaling", seen=tuple(r.id for r in desk.rubric("scaling").items[item]))


def test_a_mark_is_withheld_while_its_rubric_item_is_in_doubt(answered):
    jo, sam = MarkingDesk(answered, "Jo"), MarkingDesk(answered, "Sam")
    mark(sam, "dev", ONE)
    seen = seen_item(jo, ONE)
    save_change(jo, FormChange(ONE, [seen], "0.5", "Half."))
    save_change(sam, FormChange(ONE, [seen], "1.5", "More."))
    assert student(answered, "dev").final is None
    assert "Jo gave 0.5, Sam gave 1.5" in told(answered, "disputed")
    undo_last(sam)
    assert student(answered, "dev").final == 100.5
    next((answered / "marks").glob("jo-*")).unlink()
    assert student(answered, "dev").final is None and "not in marks/" in told(answered, "disputed")


def test_a_mark_is_withheld_once_its_question_has_other_points(answered):
    mark(MarkingDesk(answered, "Jo"), "dev", ONE)
    (answered / "staff.csv").write_text("student,scaling (out of 5)\n")
    assert student(answered, "dev").final is None
    assert "marked out of 2, and now counts out of 5" in told(answered, "disputed")


def test_undo_never_takes_back_what_someone_else_built_on(answered):
    jo, sam = MarkingDesk(answered, "Jo"), MarkingDesk(answered, "Sam")
    mark(jo, "dev", ONE)
    mark(sam, "dev", ONE, TWO)
    jo.refresh()
    with pytest.raises(UserError, match="Sam has changed"):
        undo_last(jo)
    assert student(answered, "dev").final == 102


def test_two_markers_at_random_end_with_the_marks_that_their_pages_showed(answered, monkeypatch):
    monkeypatch.setattr(marking_log, "ROWS_A_FILE", 7)
    rng, desks = random.Random(17), [MarkingDesk(answered, name) for name in ("Jo", "Sam")]
    expected = {}
    for _ in range(60):
        desk, name = rng.choice(desks), rng.choice(["cleo", "dev", "eli"])
        items = rng.sample([ONE, TWO], rng.randint(1, 2))
        mark(desk, name, *items)
        if rng.random() < 0.3:
            undo_last(desk)
        else:
            expected[name] = len(items)
    assert {name: student(answered, name).final - 100 for name in expected} == expected
    assert {name: pile_of(desks[0], name).marks[0].number for name in expected} == expected


def test_the_record_is_text_in_a_spreadsheet_and_a_second_copy_changes_nothing(answered):
    comment = '=SUM(A1), "très"\nbien'
    mark(MarkingDesk(answered, "Zoë/.."), "dev", TWO, text=comment)
    (path,) = (answered / "marks").iterdir()
    with path.open(encoding="utf-8-sig", newline="") as file:
        row = list(csv.DictReader(file))[-1]
    assert (row["student"], row["rubric items"], row["text"]) == ("dev", TWO, f"'{comment}")
    shutil.copy(path, path.with_name("again (1).csv"))
    book, dev = load_gradebook(answered), student(answered, "dev")
    assert (dev.final, dev.steps[1].comment) == (101, comment)
    assert "+1: Scaling makes" in summary(book, dev) and "Use the contours" in letter(book, dev)
    assert b"Not earned: The raw cost" in grade_table(book)
    path.write_text(path.read_text("utf-8").replace(",,2,", ",x,2,"), "utf-8")
    with pytest.raises(UserError, match="row 12, column 'number': 'x' is not a number"):
        load_gradebook(answered)


def test_marks_for_nobody_are_pointed_out(answered):
    save_change(MarkingDesk(answered, "Jo"), FormChange("bonus", [Target("left")], "1"))
    assert "'left' is not exactly one student" in told(answered, "check")


def test_every_address_needs_the_token_and_this_machines_name(answered):
    client = marking_app(MarkingDesk(answered, "Jo"), "right").test_client()
    change = json.dumps({"column": "bonus", "targets": [{"student": "bao"}], "number": "1"})
    for token in "", "?token=wrong", "?token=é":
        statuses = [client.get(f"/{view}{token}").status_code for view in ("", "home", "answer")]
        statuses += [
            client.post(f"/{to}{token}", data=change).status_code for to in ("save", "undo")
        ]
        assert statuses == [403] * 5
    assert client.get("/?token=right", headers={"Host": "elsewhere.test"}).status_code == 400
    assert client.post("/save?token=right", data="{").status_code == 400
    assert student(answered, "bao").final == 100
    saved = client.post("/save?token=right", data=change)
    assert "default-src 'none'" in saved.headers["Content-Security-Policy"]
    assert student(answered, "bao").final == 101


def test_a_question_that_staff_gave_in_full_is_nothing_to_fix(answered):
    (answered / "staff.csv").write_text("student,cost.mse_cost,metrics.mse\nada,4,1\n")
    page = page_text(answered, "feedback/ada.html")
    assert "✓ cost.mse_cost Staff changed this from 0. 4 / 4" in page
    assert re.findall(r"(\S+) (\S+) points? lost", page) == [("metrics.mse", "2")]


def test_the_class_page_says_which_rows_the_sheet_lacks(answered):
    row = "staff.csv: pitfall:wrong-normaliser:cost.mse_cost"
    assert f"Its row in {row}" in page_text(answered, "class.html")
    (answered / "staff.csv").write_text("student,comment\n")
    assert f"add this row to {row}" in page_text(answered, "class.html")


def test_a_guide_becomes_a_rubric():
    guide = "Intro.\n\n- 1 point: a long\n  line.\n* 0.5 points, for both: θ.\n\nNo point for x."
    items = [(item.number, item.text) for item in guide_items("q", guide, 2)]
    assert items == [(1, "A long line."), (0.5, "For both: θ.")]
    assert [item.number for item in guide_items("q", "Use your judgement.", 2)] == [2]


@pytest.mark.parametrize(
    "latex", [r"\frac{", r"\def\a{bb}\a", r"\begin{array}{*{999}{c}}a\end{array}", "{" * 2000]
)
def test_a_formula_that_cannot_be_drawn_is_shown_as_typed(latex):
    assert f"<code>{latex}</code>" in markdown_html(f"${latex}$")


def test_backticks_become_code_and_markup_stays_text():
    assert with_code("Use `a<b` <i>") == "Use <code>a&lt;b</code> &lt;i&gt;"


def test_a_folder_of_the_first_release_opens_and_a_missing_student_can_be_scored(tmp_path):
    out = shutil.copytree(Path(__file__).parents[1] / "released/format_1/out", tmp_path / "out")
    register = json.loads((out / "class.json").read_bytes())
    register["roster"] = [{"ids": {"username": name}} for name in ("ada", "bao", "cy")]
    (out / "class.json").write_text(json.dumps(register))
    keep_texts(out, graded_assignment(out, load_register(out), None))
    desk = MarkingDesk(out, "Jo")
    client = marking_app(desk, "t").test_client()
    for view in "home?", "student?id=ada", "student?id=cy", "answer?question=leakage":
        assert client.get(f"/{view}&token=t").status_code == 200
    assert pile_of(desk, "ada").marks[0].number == 1.5
    save_change(desk, FormChange("override", [Target("cy")], "40"))
    assert [each.final for each in load_gradebook(out).students] == [8.48, 22, 40]
