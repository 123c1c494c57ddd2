import pytest

from autograder.errors import UserError
from autograder.gradebook.matching import match
from autograder.gradebook.roster import read_roster
from autograder.intake.handin import Person


def logins(*names):
    return [Person(ids={"username": name}) for name in names]


def folders(*names):
    return dict.fromkeys(names, Person())


def test_a_second_repository_is_a_conflict_until_staff_settle_it():
    clones = folders("hw1-mei", "hw1-mei-1", "hw1-ann-1", "hw1-bo", "starter")
    roster = logins("mei", "mei-1", "ann", "bo")
    found = match(clones, roster, {})
    assert found.lines == {"hw1-ann-1": [2], "hw1-bo": [3]}
    assert found.problems["hw1-mei-1"] == "It may be the work of mei or mei-1."
    settled = match(clones, roster, {"hw1-mei-1": "mei-1", "starter": "None"})
    assert (settled.lines["hw1-mei"], settled.lines["hw1-mei-1"]) == ([0], [1])
    assert settled.problems == {}


def test_two_students_with_one_name_are_never_told_apart_by_guessing():
    students = {f"s{n}": Person("Mei Tanaka", {"brightspace": str(n)}) for n in (1, 2)}
    roster = [Person("Tanaka, Mei", {"sid": str(n)}) for n in (2, 1)]
    assert match(students, roster, {}).lines == {}
    assert match(students, roster, {"s1": "1", "s2": "2"}).lines == {"s1": [1], "s2": [0]}


def test_a_roster_id_carries_over_to_a_gradebook_that_lacks_it_but_a_typo_does_not():
    student = {"hw1-mei-1": Person("Mei Tanaka", {"github": "mei-1", "sid": "5"})}
    gradebook = [Person("Mei Tanaka", {"sid": "5"})]
    assert match(student, gradebook, {"hw1-mei-1": "mei-1"}).lines == {"hw1-mei-1": [0]}
    assert match(student, gradebook, {"hw1-mei-1": "mie-1"}).lines == {}


def test_a_name_does_not_outweigh_an_id_that_differs():
    student = {"s": Person("Mei Tanaka", {"moodle": "1"})}
    assert match(student, [Person("Mei Tanaka", {"moodle": "2"})], {}).lines == {}


def test_a_moodle_group_reaches_its_members_and_not_the_participant_with_its_number():
    roster = [Person("Ann", {"moodle": "311", "group": "Elm"})]
    roster += [Person(name, {"moodle": name, "group": "Team Oak"}) for name in "12"]
    assert match({"oak": Person("Team Oak", {"moodle": "311"})}, roster, {}).lines == {
        "oak": [1, 2]
    }


@pytest.mark.parametrize("folder", ["zlee", "ZLee", "007", "7", "lee_zoe", "Zoë Lee"])
def test_a_folder_may_be_named_by_any_id_or_the_name(tmp_path, folder):
    (tmp_path / "roster.csv").write_text(
        "STAT 301\n\nSurname;First name;E-mail;Student ID\n"
        "Ng;Bo;bng@x.edu;8\nLee;Zoë;zlee@x.edu;007\nLee;Zoë;zlee@x.edu;007\n",
        encoding="cp1252",
    )
    assert match(folders(folder), read_roster(tmp_path / "roster.csv"), {}).lines == {folder: [1]}


def test_ids_that_a_spreadsheet_took_for_numbers(tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text('Student ID,Email\n"2,026,010,203",\n2.02601E+11,bo@x.edu')
    assert [p.ids for p in read_roster(path)] == [{"sid": "2026010203"}, {"email": "bo@x.edu"}]
    path.write_text("Student ID,Name\n2.02601E+11,Bo")
    with pytest.raises(UserError, match="row 2, column 'Student ID': a spreadsheet has rounded"):
        read_roster(path)
