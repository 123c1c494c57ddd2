"""Whatever staff decided is applied, or else they are told."""

import shutil

import pytest
from made_up import ASSIGNMENT, RIGHT, inside

from autograder.course.layout import COURSE_FOLDERS


@pytest.mark.parametrize(
    "sheet, said",
    [
        ("student,extension\nann,2", "'extension' changes nothing"),
        ("student,override,metrics.mae\nann,80,1", "takes the place of their mark for metrics.mae"),
        ("student,comment\nbo,See me", "handed back once they have a score"),
        ("student,roster id\nbo,ann", "in the row of the work itself"),
        ("student,use files\nann,v2", "It counts once class is graded again"),
    ],
)
def test_a_decision_without_effect_is_pointed_out(term, sheet, said):
    term.grade("class", inside("ann/", RIGHT), roster="username\nann\nbo")
    term.decide(sheet)
    assert said in term.export("csv")


def test_a_score_whose_maximum_has_changed_is_flagged_until_confirmed(out, autograder, command):
    course = out.parent / "course"
    for folder in COURSE_FOLDERS:
        shutil.copytree(ASSIGNMENT.root / folder, course / folder)
    settings = course / "solutions/linear_regression/assignment.toml"
    text = settings.read_text().replace("points = 17", "enabled = false, points = 17")
    settings.write_text(text.replace('mae" = { points = 2', 'mae" = { points = 1'))
    sheet = "student,override,metrics.mae,comment\naokafor,80,,{0}\nmtanaka,,1,{0}\n"
    (out / "staff.csv").write_text(sheet.format(""))
    for _ in range(2):
        autograder("grade", ASSIGNMENT.name, out.parent / "class", "--out", out, "--course", course)
    said = command("export", "csv", out)
    assert "aokafor: The override 80 was given out of 100, and now counts out of 82" in said
    assert "mtanaka: The metrics.mae 1 was given out of 2, and now counts out of 1" in said
    (out / "staff.csv").write_text(sheet.format("Seen"))
    assert "was given out of" not in command("export", "csv", out)


def test_a_zero_for_missing_work_is_pointed_out_once_there_is_work(term):
    term.grade("class", inside("ann/", RIGHT), roster="username\nann\nbo\ncy")
    term.decide("student,override,roster id\nbo,40,\ncy,0,\nann,,ann;cy")
    term.grade("late.zip", inside("bo/", RIGHT))
    assert "Still applied: override" in term.told("stale")["bo"]
    assert "an override of 0" in term.told("check")["cy"]
