import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from made_up import ASSIGNMENT, CANVAS, RIGHT, SCORES_94, SCORES_98, inside, table_of, write

from autograder.cli.grading_run import grade_folder
from autograder.course import Course
from autograder.course.layout import COURSE_FOLDERS
from autograder.errors import UserError
from autograder.gradebook.book import load_gradebook
from autograder.gradebook.output_folder import lock_output
from autograder.gradebook.suite_hash import suite_hash


def again(out, *options):
    return "grade", "linear_regression", out.parent / "class", "--out", out, *options


def scores(out):
    return {s: (row["status"], row["score"]) for s, row in table_of(out / "grades.csv").items()}


def contents(out):
    paths = [*out.glob("results/*"), *out.glob("*.*")]
    return {str(path.relative_to(out)): path.read_bytes() for path in paths}


@pytest.fixture
def course(tmp_path):
    for folder in COURSE_FOLDERS:
        shutil.copytree(ASSIGNMENT.root / folder, tmp_path / "course" / folder)
    return tmp_path / "course"


def test_a_rerun_changes_no_byte_and_starts_no_grader(out, autograder):
    before = contents(out)
    done = autograder(*again(out), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "Graded 0" in done.stdout and contents(out) == before
    assert "autograder.gradebook" in done.stderr
    assert "_pytest." not in done.stderr and "autograder.sandbox" not in done.stderr


def test_a_rerun_grades_what_changed_and_says_why_scores_moved(out, autograder):
    write(out.parent / "class", inside("aokafor/", SCORES_98) | {"empty/": ""})
    (out / "results" / "mtanaka.json").write_text("{cut")
    said = autograder(*again(out)).stdout
    assert "Graded 3 in" in said and "1 unchanged" in said
    assert "aokafor: 100 -> 98. The submission changed (metrics.py). metrics.mae 2 -> 0" in said
    assert (scores(out)["empty"], scores(out)["mtanaka"]) == (("graded", "0"), ("graded", "96"))


def test_held_work_has_no_grade_until_staff_choose(out, autograder, command):
    write(out.parent / "class", {"mtanaka/metrics (1).py": RIGHT["metrics.py"]})
    assert "Several files could be metrics.py" in command(*again(out), status=1)
    assert scores(out)["mtanaka"] == ("held", "")
    assert not (out / "results" / "mtanaka.json").exists()
    (out / "staff.csv").write_text("student,use files\nmtanaka,metrics (1).py\n")
    assert "mtanaka: 96 -> 100" in autograder(*again(out)).stdout


def test_a_late_submission_joins_the_class_and_loses_nobody(out, autograder, command):
    late = write(out.parent / "noor.zip", SCORES_94)
    autograder("grade", "linear_regression", late, "--out", out)
    assert [score for _, score in scores(out).values()] == ["100", "98", "96", "94"]
    assert "noor: " in command(*again(out))
    (out / "results" / "noor.json").unlink()
    command(*again(out))
    assert list(scores(out)) == ["aokafor", "b_lindqvist", "mtanaka"]


def test_a_student_who_changes_their_name_stays_one_student(tmp_path, autograder, command):
    theirs = {name: content for name, content in CANVAS.items() if name.startswith("okafor")}
    out = tmp_path / "out"
    autograder("grade", "linear_regression", write(tmp_path / "a.zip", theirs), "--out", out)
    renamed = write(tmp_path / "b.zip", {n.replace("okafor", "eze"): c for n, c in theirs.items()})
    assert "Graded 0" in command("grade", "linear_regression", renamed, "--out", out)
    assert scores(out) == {"okaforamara_48213": ("graded", "100")}


def test_a_staff_error_is_loud_never_exported_and_graded_again(out, course, autograder, command):
    tests = course / "solutions" / "linear_regression" / "hidden" / "test_metrics.py"
    sound = tests.read_text()
    tests.write_text(sound + FAULTY_FIXTURE)
    for _ in range(2):
        done = autograder(*again(out, "--course", course), status=1)
        assert "Graded 3 in" in done.stdout and "STAFF ERROR" in done.stderr
    assert scores(out)["aokafor"] == ("staff-error", "")
    (out / "staff.csv").write_text("student,override\nmtanaka,91\n")
    command("export", "csv", out, status=1)
    exported = table_of(out / "exports" / "final-grades.csv")
    assert [row["score"] for row in exported.values()] == ["", "", "91"]
    tests.write_text(sound)
    autograder(*again(out, "--course", course))
    assert [student.final for student in load_gradebook(out).students] == [100, 98, 91]


FAULTY_FIXTURE = """
import pytest

@pytest.fixture(autouse=True)
def faulty():
    raise KeyError("a fault of ours")
"""


@pytest.mark.parametrize(
    "path, matters",
    [
        ("solutions/linear_regression/assignment.toml", True),
        ("solutions/linear_regression/hidden/test_cost.py", True),
        ("solutions/linear_regression/hidden/new.csv", True),
        ("assignments/linear_regression/checks/cost.py", True),
        ("datasets/new.py", True),
        ("assignments/linear_regression/handout.md", False),
        ("solutions/regression_tree/assignment.toml", False),
    ],
)
def test_the_suites_hash_covers_what_bears_on_grades(course, path, matters):
    with (course / path).open("a") as file:
        file.write("\n# edited\n")
    edited = suite_hash(Course(course).assignment(ASSIGNMENT.name))
    assert (edited != suite_hash(ASSIGNMENT)) == matters


def test_the_suites_hash_covers_the_seed(course):
    (course / "solutions" / "course.toml").write_text("seed = 1")
    assert suite_hash(Course(course).assignment(ASSIGNMENT.name)) != suite_hash(ASSIGNMENT)


def test_a_name_that_the_locale_cannot_spell(out, autograder):
    write(out.parent / "class", inside("Zoë 田/", SCORES_94) | {"Zoë 田/läb.ipynb": "{}"})
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    autograder(*again(out), env=os.environ | ascii_only)
    assert scores(out)["Zoë 田"] == ("graded", "94")
    assert (out / "results" / "Zoë 田.json").exists()


def test_an_output_folder_takes_one_run_and_one_assignment(out, autograder, command):
    before = contents(out)
    with lock_output(out, ASSIGNMENT):
        assert "Another `autograder grade`" in autograder(*again(out), status=1).stderr
    said = command("grade", "regression_tree", out.parent / "class", "--out", out, status=1)
    assert "holds grades for linear_regression" in said and contents(out) == before


def test_grading_writes_over_nothing_of_the_users(out, command):
    source, own = out.parent / "class", write(out.parent / "own", {"grades.csv": "mine"})
    for folder in (source / "out", own):
        command("grade", "linear_regression", source, "--out", folder, status=1)
    assert not (source / "out").exists() and contents(own) == {"grades.csv": b"mine"}


def test_a_full_disk_loses_nothing(out, monkeypatch, autograder):
    fresh, real = out.parent / "fresh", Path.write_bytes

    def write_bytes(path, content):
        if path.parent.name == "results" and any(path.parent.glob("*.json")):
            real(path, content[:100])
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, content)

    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space left"):
        patch.setattr(Path, "write_bytes", write_bytes)
        grade_folder(ASSIGNMENT, out.parent / "class", fresh, jobs=1)
    assert [student.final for student in load_gradebook(fresh).students] == [100, None, None]
    assert "Graded 2 in" in autograder(*again(fresh)).stdout
    assert contents(fresh) == contents(out)


def test_a_run_killed_at_ten_random_moments_ends_like_one_left_alone(tmp_path, autograder):
    work = [RIGHT, SCORES_98, SCORES_94, {}, {"cost.py": b"def ("}]
    for number in range(40):
        write(tmp_path / "class" / f"s{number:02}", work[number % len(work)])
    calm, rough, rng = tmp_path / "calm", tmp_path / "rough", random.Random(0)
    autograder(*again(calm, "--jobs", 1))
    arguments = [sys.executable, "-m", "autograder", *map(str, again(rough, "--jobs", 2))]
    environment = os.environ | {"TMPDIR": str(tmp_path)}  # a killed run cannot tidy up
    for moment in range(10):
        with subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL) as run:
            goal = len(list(rough.glob("results/*.json"))) + rng.randrange(3)
            while run.poll() is None and len(list(rough.glob("results/*.json"))) < goal:
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.05 if goal else 0.5))
            run.send_signal(signal.SIGKILL if moment % 3 else signal.SIGINT)
        assert all(json.loads(path.read_bytes()) for path in rough.glob("results/*.json"))
    assert any(rough.glob("results/*.json"))
    autograder(*again(rough))
    assert contents(rough) == contents(calm)


def test_the_bundled_course_does_not_replace_an_own_one(out, course, autograder, command):
    assert f"Course: {course}" in autograder(*again(out, "--course", course)).stdout
    before = contents(out)
    assert f"graded with the course in {course}" in command(*again(out), status=1)
    assert contents(out) == before
