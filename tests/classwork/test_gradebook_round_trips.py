import made_up
import pytest
from made_up import CANVAS_GRADEBOOK, MOODLE_WORKSHEET, rows_of, table_of, write

POLICY = 'due = "2026-10-02 23:59"\nzone = "Europe/London"\npercent_per_day = 10\n'
CANVAS_UPLOAD = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Linear Regression (77120)"],
    ["Points Possible", "", "", "", "", "50.00"],
    ["Okafor, Amara", "48213", "01", "aokafor", "A", "50"],
    ["Lindqvist, Björn", "48377", "02", "b_lindqvist", "A", "49"],
    ["Tanaka, Mei", "48401", "03", "mtanaka", "B", "48"],
]


def saved(folder, text, name="gradebook.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.fixture
def grade(tmp_path, autograder):
    def run(download, *options):
        path = write(tmp_path / "download.zip", download)
        before = path.read_bytes()
        done = autograder("grade", "linear_regression", path, "--out", tmp_path / "o", *options)
        assert path.read_bytes() == before
        return tmp_path / "o", done.stdout

    return run


@pytest.mark.parametrize("download", ["CANVAS", "GRADESCOPE", "NBGRADER", "CLONES"])
def test_to_canvas(tmp_path, grade, command, download):
    out, _ = grade(getattr(made_up, download))
    said = command("export", "canvas", out, saved(tmp_path, CANVAS_GRADEBOOK))
    assert rows_of(out / "exports" / "canvas.csv") == CANVAS_UPLOAD
    assert "12.00 -> 49" in said and "Haddad" in said
    if download == "CANVAS":
        (out / "late.toml").write_text(POLICY)
        said = command("export", "canvas", out, tmp_path / "gradebook.csv")
        assert "lindqvistbjörn_48377: Canvas says late, but not by how much" in said
        assert rows_of(out / "exports" / "canvas.csv") == CANVAS_UPLOAD


def test_moodle_with_times_from_its_worksheet(tmp_path, grade, command):
    worksheet = saved(tmp_path, MOODLE_WORKSHEET, encoding="utf-8-sig")
    out, said = grade(made_up.MOODLE, "--roster", worksheet)
    assert "Handed in nothing (1)\n  nhaddad@example.edu: Noor Haddad" in said
    (out / "late.toml").write_text(POLICY)
    (out / "staff.csv").write_text("student,bonus,comment\nAmara Okafor,4,<b>Good</b>\n")
    said = command("export", "moodle", out, worksheet, "--comments")
    assert "2 days x 10% = 20% of 100 = 20 points" in said
    before, after = rows_of(worksheet), rows_of(out / "exports" / "moodle.csv")
    assert [row[4] for row in after] == ["Grade", "50", "39", "48"]
    assert [row[:4] + row[5:9] for row in after] == [row[:4] + row[5:9] for row in before[:4]]
    assert "&lt;b&gt;Good" in after[1][9] and after[2][9] == "See me"


def test_blackboard_in_its_tab_separated_form(tmp_path, grade, command):
    out, _ = grade(made_up.BLACKBOARD)
    text = made_up.BLACKBOARD_GRADEBOOK.replace('","', '"\t"')
    command("export", "blackboard", out, saved(tmp_path, text, "gc.xls", "utf-16"))
    assert rows_of(out / "exports" / "blackboard.xls", "utf-16", delimiter="\t") == [
        ["Last Name", "First Name", "Username", "HW 1 [Total Pts: 50 Score] |664901"],
        ["Okafor", "Amara", "aokafor", "50"],
        ["Lindqvist", "Björn", "b_lindqvist", "49"],
        ["Tanaka", "Mei", "mtanaka", "48"],
    ]


def test_brightspace(tmp_path, grade, command):
    out, _ = grade(made_up.BRIGHTSPACE)
    command("export", "brightspace", out, saved(tmp_path, made_up.BRIGHTSPACE_GRADEBOOK))
    assert rows_of(out / "exports" / "brightspace.csv")[1:] == [
        ["#01", "#aokafor", "50", "#"],
        ["#02", "#b_lindqvist", "49", "#"],
        ["#03", "#mtanaka", "48", "#"],
    ]


def test_semicolons_decimal_commas_excusals_and_formulas(out, command):
    text = "Student;ID;SIS Login ID;Section;HW (1)\nPoints Possible;;;;7,00\n"
    text += "A;1;aokafor;s;EX\n=1+1;2;b_lindqvist;s;\n"
    said = command("export", "canvas", out, saved(out.parent, text), status=1)
    upload = rows_of(out / "exports" / "canvas.csv", delimiter=";")
    assert upload[2:] == [["'=1+1", "2", "b_lindqvist", "s", "6,86"]]
    assert "is excused" in said and "mtanaka: Nobody matches" in said


def test_no_column_is_guessed(out, command):
    gradebook = saved(out.parent, CANVAS_GRADEBOOK.replace("Linear Regression", "HW1"))
    assert "Quiz (77119)\n  HW1 (77120)" in command("export", "canvas", out, gradebook, status=1)
    command("export", "canvas", out, gradebook, "--column", "hw1", "--points", "10")
    assert rows_of(out / "exports" / "canvas.csv")[3][-1] == "9.8"


@pytest.mark.parametrize(
    "system, text, cause",
    [
        ("canvas", MOODLE_WORKSHEET, "as Canvas's gradebook export has"),
        ("canvas", CANVAS_GRADEBOOK.replace("50.00", ""), "--points"),
        ("canvas", "Student,ID,Section,HW (1)\nPoints Possible,,,5\nX,1,s,", "Nobody in"),
        ("blackboard", "Username,Last Name\naokafor,Okafor", "no column for an assignment"),
    ],
    ids=range(4),
)
def test_the_wrong_gradebook_is_refused(out, command, system, text, cause):
    assert cause in command("export", system, out, saved(out.parent, text), status=1)
    assert not (out / "exports").exists()


def test_an_export_replaces_no_file_of_the_users(out, command):
    gradebook, sheet = saved(out.parent, CANVAS_GRADEBOOK), (out / "staff.csv").read_bytes()
    command("export", "canvas", out, gradebook, "--out", gradebook, status=1)
    command("export", "csv", out, "--out", out / "staff.csv", status=1)
    assert gradebook.read_text(encoding="utf-8") == CANVAS_GRADEBOOK
    assert (out / "staff.csv").read_bytes() == sheet


def test_the_plain_table_lists_the_whole_roster(out, command):
    roster = saved(out.parent, "name,username\n=cmd(),aokafor\nB,b_lindqvist\nNoor,nhaddad\nZ,z")
    command("grade", "linear_regression", out.parent / "class", "--out", out, "--roster", roster)
    (out / "staff.csv").write_text("student,override\nz,0\n")
    command("export", "csv", out)
    table = table_of(out / "exports" / "final-grades.csv")
    assert {student: (row["status"], row["score"]) for student, row in table.items()} == {
        "aokafor": ("graded", "100"),
        "b_lindqvist": ("graded", "98"),
        "mtanaka": ("graded", "96"),
        "nhaddad": ("missing", ""),
        "z": ("missing", "0"),
    }
    assert table["aokafor"]["name"] == table_of(out / "grades.csv")["aokafor"]["name"] == "'=cmd()"
    assert (table["mtanaka"]["metrics.r2"], table["mtanaka"]["metrics.mae"]) == ("0", "2")
    assert "Nobody matches" in table["mtanaka"]["needs attention"]


def test_unmarked_written_answers_are_not_made_up_by_scaling(out, command):
    gradebook = saved(out.parent, CANVAS_GRADEBOOK.replace("50.00", "110"))
    assert "nobody has a mark for" in command("export", "canvas", out, gradebook, status=1)
    assert not (out / "exports").exists()
    assert "Not counted" in command("export", "canvas", out, gradebook, "--points", "110")
    assert rows_of(out / "exports" / "canvas.csv")[3][-1] == "107.8"
    sheet = "student,a (out of 4),b (out of 6)\naokafor,1,{0}\nb_lindqvist,1,{0}\nmtanaka,1,{0}\n"
    (out / "staff.csv").write_text(sheet.format(""))
    assert "a mark for: b." in command("export", "canvas", out, gradebook, status=1)
    (out / "staff.csv").write_text(sheet.format(2))
    assert "Not counted" not in command("export", "canvas", out, gradebook)
    assert rows_of(out / "exports" / "canvas.csv")[3][-1] == "101"


@pytest.mark.parametrize("marks_late", [True, False])
def test_canvas_settles_who_was_on_time_only_if_it_marks_anyone_late(grade, marks_late):
    download = {n if marks_late else n.replace("_LATE", ""): c for n, c in made_up.CANVAS.items()}
    out, _ = grade(download)
    (out / "late.toml").write_text(POLICY)
    (out / "staff.csv").write_text("student,days late\nlindqvistbjörn_48377,1\n", "utf-8")
    _, said = grade(download)
    assert ("Lateness that cannot be worked out" in said) != marks_late
