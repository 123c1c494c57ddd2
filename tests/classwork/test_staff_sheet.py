from datetime import datetime, timezone

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import SCORES_98, inside, table_of, write

from autograder.errors import UserError
from autograder.gradebook.book import load_gradebook, shared_key
from autograder.gradebook.late import read_policy
from autograder.gradebook.sheet import Decision
from autograder.text import decode

POLICY = 'due = "2026-10-31 20:00"\nzone = "America/New_York"\npercent_per_day = 10\n'


def decide(out, sheet, encoding="utf-8"):
    (out / "staff.csv").write_bytes(sheet.encode(encoding))
    return load_gradebook(out)


def finals(book):
    return [student.final for student in book.students]


def kinds(book):
    return [(item.kind, item.student) for item in book.attention]


def test_the_blank_sheet_and_policy_change_nothing(out):
    book = load_gradebook(out)
    assert (finals(book), book.max_score, book.attention) == ([100, 98, 96], 100, [])


def test_overrides_bonuses_and_lateness_add_up(out):
    (out / "late.toml").write_text(POLICY)
    book = decide(
        out,
        "student,override,bonus,metrics.mae,days late,extension\n"
        "aokafor,80,3,,2,\nb_lindqvist,,,1.5,3,2\nmtanaka,0,-5,,0,\n",
    )
    assert finals(book) == [80 - 20 + 3, 99.5 - 10, 0]
    assert [(step.kind, step.points) for step in book.students[0].steps] == [
        ("autograded", 100),
        ("override", -20),
        ("late", -20),
        ("bonus", 3),
    ]


def test_a_written_answer_counts_once_anyone_is_marked_and_holds_back_the_unmarked(out):
    book = decide(out, "student,a (out of 5),b (out of 2)\naokafor,4,\nb_lindqvist,0,\n")
    assert (finals(book), book.max_score) == ([104, 98, None], 105)
    assert kinds(book) == [("unmarked", "mtanaka"), ("unmarked", "")]  # nobody has b


def test_one_comment_reaches_a_whole_pitfall_or_group(out):
    finding = load_gradebook(out).students[1].outcome.findings[0]
    book = decide(out, f"student,comment\n{shared_key(finding)},Come by\npitfall:typo,Lost\n")
    assert book.comment_on(finding) == "Come by"
    assert "'Lost'" in book.attention[0].message


@pytest.mark.parametrize(
    "sheet, encoding",
    [
        ("student;override;comment\r\nmtanaka;92,5;Très bien\r\n", "cp1252"),
        ("student\toverride\tcomment\nmtanaka\t92.5\tTrès bien\n", "utf-16"),
        ("Marks,,\n\nComment, Student ,OVERRIDE\n,,\nTrès bien, MTanaka ,92.50\n", "utf-8-sig"),
        ("student,override,comment,# TA\nmtanaka,92.5,,Jo\nmtanaka,,Très bien,\n", "utf-8"),
    ],
)
def test_a_sheet_as_people_save_it(out, sheet, encoding):
    mei = decide(out, sheet, encoding).students[2]
    assert (mei.final, mei.comment) == (92.5, "Très bien")


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(st.text("AaàÃ©ë’ßΩ田 ,\n"))
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert decode(f"student\n{text}".encode()) == (f"student\n{text}", "utf-8")


def test_a_column_of_remarks_is_pointed_out_but_one_of_numbers_is_refused(out):
    book = decide(out, "student,override,TA\nmtanaka,5,Jo\n")
    assert finals(book)[2] == 5 and "'TA' of staff.csv is not read" in book.attention[0].message
    with pytest.raises(UserError, match="'style': no such column"):
        decide(out, "student,style\nmtanaka,5\n")


def test_a_sheet_saved_as_a_workbook(out):
    workbook = openpyxl.Workbook()
    workbook.active.append(["student", "override"])
    workbook.active.append(["mtanaka", 50])
    workbook.save(out / "staff.xlsx")
    with pytest.raises(UserError, match="staff.csv and staff.xlsx"):
        load_gradebook(out)
    (out / "staff.csv").unlink()
    assert finals(load_gradebook(out)) == [100, 98, 50]
    workbook.active["B2"], workbook.active["B2"].number_format = 0.9, "0%"
    workbook.save(out / "staff.xlsx")
    with pytest.raises(UserError, match="not a number"):
        load_gradebook(out)


@pytest.mark.parametrize(
    "sheet, cause",
    [
        ("student,override\nmtanka,5", "row 2: 'mtanka' .* Did you mean mtanaka"),
        ("student,overide\nmtanaka,5", "'overide': no such column"),
        ("student,override\nmtanaka,950", "not between 0 and 100"),
        ("student,override\nmtanaka,nan", "not a number"),
        ("student,override\nmtanaka,90%", "not a number"),
        ("student,override\nmtanaka,92,5", "more cells than the header"),
        ("student;bonus\nmtanaka;1,234", "thousands or decimals"),
        ("student,override\n,5", "Whom is this row about"),
        ("student,override\nmtanaka,5\nmtanaka,6", "two different values"),
        ("student,bonus,Bonus\nmtanaka,5,6", "two columns"),
        ('student,comment,bonus\nmtanaka,"Good,\naokafor,,5', "quotation mark"),
        ("student,bonus\npitfall:data-leakage,5", "only a comment"),
        ("", "no header row"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_its_cause(out, sheet, cause):
    with pytest.raises(UserError, match=cause):
        decide(out, sheet)


def test_decisions_survive_a_regrade_and_are_flagged_until_confirmed(out, autograder, command):
    grade = ("grade", "linear_regression", out.parent / "class", "--out", out)
    sheet = "student,override,comment\naokafor,70,\nmtanaka,90,=Appeal\n"
    decide(out, sheet)
    write(out.parent / "class", inside("mtanaka/", SCORES_98))
    assert "changed after staff marked it" in autograder(*grade).stdout
    command(*grade)
    book = load_gradebook(out)
    assert (out / "staff.csv").read_text() == sheet
    assert (finals(book), kinds(book)) == ([70, 98, 90], [("stale", "mtanaka")])
    command("export", "csv", out)
    assert table_of(out / "exports" / "final-grades.csv")["mtanaka"]["comment"] == "'=Appeal"
    assert kinds(decide(out, sheet.replace("Appeal", "Seen again"))) == []


def test_a_new_notebook_is_kept_and_makes_marks_stale_without_a_regrade(out, command):
    decide(out, "student,bonus\nmtanaka,1\n")
    write(out.parent / "class", {"mtanaka/hw/lab.ipynb": "{}"})
    assert "Graded 0" in command("grade", "linear_regression", out.parent / "class", "--out", out)
    assert (out / "staff" / "notebooks" / "mtanaka" / "lab.ipynb").read_text() == "{}"
    assert kinds(load_gradebook(out)) == [("unmarked", ""), ("stale", "mtanaka")]


@pytest.mark.parametrize(
    "submitted, extra, extension, lost",
    [
        (datetime(2026, 10, 31, 20, 0), "", "0", 0),
        (datetime(2026, 10, 31, 20, 0, 1), "", "0", 10),
        (datetime(2026, 10, 31, 23, 59, tzinfo=timezone.utc), "", "0", 0),
        (datetime(2026, 11, 1, 19, 30), "", "0", 10),  # 24.5 hours on, as the clocks went back
        (datetime(2026, 11, 2, 0, 30, tzinfo=timezone.utc), "", "0", 10),
        (datetime(2026, 11, 1, 20, 1), "", "0", 20),
        (datetime(2026, 10, 31, 20, 15), "grace_minutes = 15", "0", 0),
        (datetime(2026, 11, 9, 12, 0), "cap_percent = 30", "0", 30),
        (datetime(2026, 11, 9, 12, 0), "", "0", 80),
        (datetime(2026, 11, 1, 12, 0), 'percent_of = "score"', "0", 8),
        (datetime(2026, 11, 2, 20, 0), "", "2 days", 0),
        (datetime(2026, 11, 3, 19, 0), "", "2026-11-03", 0),
        (datetime(2026, 11, 3, 19, 0), "", "3 Nov 2026 12:00", 10),
        (datetime(2026, 11, 13, 19, 0), "", "11/13/2026", 0),
    ],
)
def test_late_arithmetic(tmp_path, submitted, extra, extension, lost):
    (tmp_path / "late.toml").write_text(POLICY + extra)
    policy = read_policy(tmp_path)
    lateness = policy.lateness(submitted, Decision(texts={"extension": extension}))
    points, working = policy.penalty(lateness, 80, 100)
    assert points == lost
    assert "2026-10-31 20:00 EDT" in working


@pytest.mark.parametrize(
    "extension, cause",
    [
        ("11/3/2026", "more than one date"),
        ("3 Nov", "more than one date"),
        ("46329", "more than 366 days"),
        ("2026-10-01", "before the deadline"),
        ("2026-11-03 12:00 CST", "not a date"),
    ],
)
def test_a_doubtful_extension_is_refused(out, extension, cause):
    (out / "late.toml").write_text(POLICY)
    with pytest.raises(UserError, match=cause):
        decide(out, f"student,extension\nmtanaka,{extension}\n")


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("America/New_York", "EST", "Name a place"),
        ('zone = "America/New_York"', "", "zone"),
        (" 20:00", "", "no time of day"),
        ('"2026-10-31 20:00"', "2026-10-31T20:00:00Z", "offset"),
        ("= 10", "= 110", "percent_per_day"),
    ],
)
def test_a_doubtful_policy_is_refused(tmp_path, old, new, cause):
    (tmp_path / "late.toml").write_text(POLICY.replace(old, new))
    with pytest.raises(UserError, match=cause):
        read_policy(tmp_path)
