"""An id has a kind, and work belongs to one student or several. All students are made up."""

import unicodedata

import pytest
from made_up import (
    RIGHT,
    SCORES_96,
    SCORES_98,
    SUBMITTED,
    from_canvas,
    from_moodle,
    inside,
    october,
    table_of,
    take_in,
    unzipped,
    uploaded,
    worksheet,
    write,
    zipped,
)

from autograder.gradebook.matching import match
from autograder.gradebook.roster import read_roster
from autograder.intake.handin import Person

TEAMS = worksheet(
    (311, "Odo Brandt", {"Group": "Solo"}),
    (312, "Lio Marsh", {"Group": "Idle", "Status": "No submission"}),
    (313, "Mei Lin", {"Group": "Team Oak", SUBMITTED: october(4)}),
    (314, "Jo Ash", {"Group": "Team Oak", SUBMITTED: october(4)}),
)
BY_TEAMS = from_moodle("Solo_312", RIGHT) | from_moodle("Team Oak_311", SCORES_98)
CANVAS = """\
Student,ID,SIS Login ID,Section,HW (7)
Points Possible,,,,100
"Admin, Al",1,al,A,
"Brandt, Odo",48213,odo,A,
"Marsh, Lio",48214,lio,A,
"""
GROUPS = (
    "name,canvas_user_id,group_name\nAl Admin,1,\nOdo Brandt,48213,Team_1\nLio Marsh,48214,Team_1"
)


def in_moodle(term):
    grades = uploaded(term.out / "exports/moodle.csv")
    return {int(who.split()[1]): grade for who, grade in grades.items()}


def in_canvas(term):
    return uploaded(term.out / "exports/canvas.csv", "ID", "HW (7)")


@pytest.mark.parametrize("roster", [TEAMS, None])
def test_a_groups_number_is_never_a_participants(term, roster):
    term.grade("teams.zip", BY_TEAMS, roster=roster)
    said = term.export("moodle", TEAMS)
    assert in_moodle(term) == {311: "100", 313: "98", 314: "98"}
    assert "Upload the grades before the feedback" in said


@pytest.mark.parametrize(
    "sheet", [TEAMS.replace("Solo", "Renamed"), TEAMS.replace(",Group", ",Notes")], ids=range(2)
)
def test_a_group_that_the_worksheet_does_not_name_is_nobodys(term, sheet):
    term.grade("teams.zip", from_moodle("Solo_312", RIGHT), roster=sheet)
    assert list(term.told("unmatched")) == ["solo_312"]
    assert "Nobody in" in term.export("moodle", sheet, status=1)
    term.decide("student,roster id\nsolo_312,odo@example.edu")
    term.export("moodle", sheet)
    assert in_moodle(term) == {311: "100"}


@pytest.mark.parametrize("name", ["Participant", "Brandt Odo", "obrandt Odo Brandt", "Odo Eze"])
def test_a_participants_number_matches_under_any_form_of_their_name(name):
    lines = [Person("Odo Brandt", {"moodle": "311"})]
    assert match({"s": Person(name, {"moodle": "311"})}, lines, {}).lines == {"s": [0]}


def test_a_moodle_groups_feedback_has_the_groups_number_and_nothing_personal(term):
    term.grade("teams.zip", BY_TEAMS, roster=TEAMS)
    term.decide("student,bonus,comment\nteam_oak_311,1,For you both\nJo Ash,-20,For Jo alone")
    assert "Upload the grades before" in term.export("moodle-feedback")
    files = unzipped(term.out / "exports/moodle-feedback.zip")
    assert [name.split("_assign")[0] for name in files] == ["Solo_312", "TeamOak_311"]
    page = files["TeamOak_311_assignsubmission_file/feedback.html"].decode()
    assert "Mei Lin, Jo Ash" in page and "For you both" in page and "not shown here" in page
    assert "For Jo alone" not in page and "Deduction" not in page


def test_each_member_has_a_row_a_page_and_an_extension_of_their_own(term):
    term.grade("teams.zip", BY_TEAMS, roster=TEAMS)
    assert table_of(term.out / "staff.csv")["team_oak_311"]["name"] == "Mei Lin; Jo Ash"
    term.charge_from("2026-10-02 23:59")
    term.decide("student,bonus,extension\nteam_oak_311,1,\njo@example.edu,,2")
    assert term.finals == {
        "solo_312": 100,
        "mei@example.edu": 79,
        "jo@example.edu": 99,
        "lio@example.edu": None,
    }
    term.command("report", term.out)
    assert "Jo Ash" in (term.out / "feedback/jo@example.edu.html").read_text("utf-8")
    book = term.book
    teams = [[member.name for member in book.team(student)] for student in book.students]
    assert teams == [["Odo Brandt"], *[["Mei Lin", "Jo Ash"]] * 2, ["Lio Marsh"]]


def test_gradescopes_members_are_a_team_and_equal_work_is_not(term):
    metadata = "s1:\n  :submitters:\n  - :sid: a\n  - :sid: b\ns2:\n  :submitters:\n  - :sid: c\n"
    term.grade(
        "e", {"submission_metadata.yml": metadata} | inside("s1/", RIGHT) | inside("s2/", RIGHT)
    )
    book = term.book
    assert ["".join(m.id for m in book.team(s)) for s in book.students] == ["ab", "ab", "c"]


@pytest.mark.parametrize("folder", ["Default group", "Default group_0"])
def test_what_moodle_says_of_a_student_is_listed(term, folder):
    sheet = worksheet(
        (1, "Odo Brandt", {"Group": "A", "Status": "Draft (not submitted)"}),
        (2, "Lio Marsh", {"Group": "B", "Grade can be changed": "No"}),
        (3, "Mei Lin", {"Group": "Default group"}),
    )
    files = from_moodle("A_7", RIGHT) | from_moodle("B_8", RIGHT) | from_moodle(folder, RIGHT)
    term.grade("d.zip", files)
    for said in term.export("moodle", sheet, status=1), term.grade("d.zip", None, roster=sheet):
        assert "a_7: Moodle says: Draft (not submitted)" in said
        assert "b_8: Their grade is locked" in said
        assert "mei@example.edu: They are in Moodle's default group" in said
    assert in_moodle(term) == {1: "100", 2: "100"}


@pytest.mark.parametrize(
    "name, student, user",
    [
        ("team_1_48213_9917345_cost.py", "team_1_48213", "48213"),
        ("team_1_LATE_48213_9917345_cost.py", "team_1_48213", "48213"),
        ("lab_2_14_blue_48213_9917345_cost.py", "lab_2_14_blue_48213", "48213"),
        ("team_1_213_9917_cost.py", "team_1_213", "213"),
        ("team_1_48213_text.html", "team_1_48213", "48213"),
        ("odo_48213_9917345_2026010203_cost.py", "odo_48213", "48213"),
        ("odo_48213_9917345_1_2_cost.py", "odo_48213", "48213"),
    ],
)
def test_numbers_in_a_canvas_name(tmp_path, name, student, user):
    ((found, (handin, _)),) = take_in(write(tmp_path / "c.zip", {name: RIGHT["cost.py"]})).items()
    assert (found, handin.person.ids) == (student, {"canvas": user})


def test_other_files_settle_a_long_number_in_a_canvas_groups_name(tmp_path):
    files = from_canvas("team_2026_48213", 9917345, RIGHT)
    files |= {"team_2027_48214_9917400_hw.zip": zipped(RIGHT), "oak_48215_9917401_cost.py": ""}
    found = take_in(write(tmp_path / "c.zip", files))
    assert list(found) == ["oak_48215", "team_2026_48213", "team_2027_48214"]


def test_a_canvas_group_and_its_renamed_helper(term):
    uuid = "0f8fad5b-d9cb-469f-a165-70867728950e"
    files = RIGHT | {"cost.py": b"from helpers import *", f"helpers-{uuid}.py": RIGHT["cost.py"]}
    said = term.grade("c.zip", from_canvas("team_1_48213", 9917345, files), roster=CANVAS)
    assert "If that is a group's, grade with a roster that has a column 'Group'" in said
    term.grade("c.zip", None, roster=GROUPS)
    assert list(term.told("missing")) == ["1"]
    term.export("canvas", CANVAS)
    assert in_canvas(term) == {"": "100", "48213": "100", "48214": "100"}
    term.export("canvas-feedback")
    (name,) = unzipped(term.out / "exports/canvas-feedback.zip")
    assert name.endswith("_48213_9917345_feedback.py")


def test_groups_whose_names_an_lms_confuses_are_kept_apart():
    lines = [Person("A", {"canvas": "5", "group": "T 1.1"}), Person("B", {"group": "T 11"})]
    assert match({"t11_5": Person(ids={"canvas": "5"})}, lines, {}).lines == {"t11_5": [0]}
    assert match({"t11_5": Person("T 11", {"moodle": "5"})}, lines, {}).lines == {}


@pytest.mark.parametrize("roster", [CANVAS, None])
@pytest.mark.parametrize("folder", ["odo", "our work"])
def test_partners_both_get_the_grade_and_the_feedback(term, roster, folder):
    term.grade("class", inside(f"{folder}/", SCORES_98) | inside("al/", RIGHT), roster=roster)
    term.decide(f"student,roster id,bonus\n{folder},odo; lio,\nlio,,1")
    term.export("canvas", CANVAS)
    assert in_canvas(term) == {"": "100", "1": "100", "48213": "98", "48214": "99"}
    term.export("comments")
    assert list(table_of(term.out / "exports/comments.csv")) == ["al", "odo", "lio"]


def test_partners_in_moodle_are_each_reached_and_in_canvas_the_one_left_out_is_named(term):
    sheet = worksheet((1, "Odo Brandt", {}), (2, "Lio Marsh", {}))
    term.grade("m.zip", from_moodle("Odo Brandt_1", RIGHT), roster=sheet)
    term.decide("student,roster id\nOdo Brandt,odo;lio")
    term.export("moodle-feedback")
    names = unzipped(term.out / "exports/moodle-feedback.zip")
    assert [name.split("_assign")[0] for name in names] == ["OdoBrandt_1", "LioMarsh_2"]
    term.out = term.home / "other"
    term.grade("c.zip", from_canvas("brandtodo_48213", 9917345, RIGHT), roster=CANVAS)
    term.save("other/staff.csv", "student,roster id\nbrandtodo_48213,odo;lio")
    assert "only the one who uploaded" in term.export("canvas-feedback", status=1)


@pytest.mark.parametrize("partners, cause", [("odo;loi", "'loi'"), ("odo;al", "so does al")])
def test_a_doubtful_partner_gives_nobody_that_grade(term, partners, cause):
    term.grade("class", inside("odo/", SCORES_98) | inside("al/", RIGHT), roster=CANVAS)
    term.decide(f"student,roster id\nodo,{partners}")
    assert cause in term.told("unmatched")["odo"]


ROSTER = """学号,姓名,邮箱
2026010203,林小禾,xhlin@x.edu
2026010205,Odo Brandt,odo@x.edu
1,Al Admin,ann.odo@x.edu
312,Lio Marsh,lio@x.edu
"""


@pytest.mark.parametrize(
    "name, line",
    [
        ("2026010203-林小禾", 0),
        ("林小禾2026010203作业1", 0),
        ("OdoBrandt-2026010205", 1),
        ("OdoBrandt2026010205 (1)", 1),
        ("hw1_Odo@x.edu_final", 1),
        ("hw1 ann.odo@x.edu", 2),
        ("hw1 bo.lio@x.edu", None),
        ("2026010203_2026010205", None),
        ("2026010205-林小禾", None),
        ("20260102031", None),
        ("homework-1", None),
        ("Group 312", None),
    ],
)
def test_a_name_that_holds_exactly_one_id(tmp_path, name, line):
    (tmp_path / "roster.csv").write_text(ROSTER, "utf-8")
    found = match({name: Person()}, read_roster(tmp_path / "roster.csv"), {})
    assert found.lines == ({} if line is None else {name: [line]})


def test_zips_named_by_id_and_one_that_cannot_be_opened(term):
    files = {"2026010203.rar": "Rar!", "OdoBrandt-2026010205.zip": zipped(SCORES_96)}
    term.grade("class", files, roster=ROSTER, status=1)
    rows = table_of(term.out / "grades.csv").values()
    assert [(row["name"], row["status"], row["score"]) for row in rows] == [
        ("林小禾", "held", ""),
        ("Odo Brandt", "graded", "96"),
        ("Al Admin", "missing", ""),
        ("Lio Marsh", "missing", ""),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "student,name\nodo,Odo Brandt",
        "Name,Student\nodo,Odo Brandt",
        "Name,Full name\nodo,Odo Brandt",
        "Student,First name,Last name\nodo,Odo,Brandt",
    ],
)
def test_names_come_from_the_column_that_holds_names(tmp_path, table):
    (tmp_path / "roster.csv").write_text(table)
    assert read_roster(tmp_path / "roster.csv") == [Person("Odo Brandt", {"other": "odo"})]


@pytest.mark.parametrize("forms", [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_is_one_student_however_its_accents_are_stored(term, forms):
    first, second = (unicodedata.normalize(form, "Zoë") for form in forms)
    term.grade("a.zip", inside(f"{first}/", SCORES_96) | inside("bo/", RIGHT))
    term.decide(f"student,bonus\n{first},1")
    term.grade("b.zip", inside(f"{second}/", SCORES_98) | inside("bo/", RIGHT))
    assert term.finals == {"Zoë": 99, "bo": 100}


def test_a_groups_download_does_not_replace_the_participant_with_its_number(term):
    term.grade("alone.zip", from_moodle("Lio Marsh_312", SCORES_96))
    term.grade("teams.zip", from_moodle("Solo_312", RIGHT))
    assert term.finals == {"lio_marsh_312": 96, "solo_312": 100}
