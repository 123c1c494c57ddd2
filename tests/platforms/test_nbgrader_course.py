"""Drives the real nbgrader commands. They are slow, so a few long tests share one course."""

import copy
import csv
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from autograder.intake.submission import Submission
from autograder.release.lab_notebook import NO_ANSWER, check_id, new_cell, notebook, role

api = pytest.importorskip("nbgrader.api", reason="nbgrader needs Python 3.11 or later")

NAME = "linear_regression"
ANSWER = "answer-scaling"
MARKUP = "<script>alert(1)</script>\n\nA **valley**: $\\frac12$ ![](data:image/gif;base64,R0lG)"


def nbgrader(course, *arguments, status=0):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # nbgrader calls `alembic` by name, and the environment may not be activated.
    env = os.environ | {"PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=course, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def gradebook(course):
    return api.Gradebook(f"sqlite:///{course}/gradebook.db")


def grades(course, student):
    with gradebook(course) as book:
        lab = book.find_submission_notebook("lab", NAME, student)
        return {g.name: (g.auto_score, g.needs_manual_grade) for g in lab.grades}


def exported(course):
    nbgrader(course, "export")
    with (course / "grades.csv").open() as table:
        return {row["student_id"]: float(row["score"]) for row in csv.DictReader(table)}


def hand_in(course, name, student, modules):
    folder = shutil.copytree(course / "release" / name, course / "submitted" / student / name)
    for file, content in modules.items():
        (folder / file).write_bytes(content)
    (folder / "timestamp.txt").write_text("2026-10-02 21:14:07.000000 UTC")
    return folder


def damage(path, planted):
    """Answer one question, mangle the test cells, and add a cell that must never run."""
    lab = json.loads(path.read_bytes())
    cells = {role(cell).get("grade_id"): cell for cell in lab["cells"]}
    cells[ANSWER]["source"] = MARKUP
    cells["check-cost-mse_cost"]["source"] = "4.0"
    role(cells["check-cost-predict"])["grade_id"] = "renamed"
    role(cells["check-normal_eq-normal_equation"])["points"] = 700
    lab["cells"].remove(cells["check-cost-gradient"])
    lab["cells"].append(copy.deepcopy(cells["check-metrics-mse"]) | {"id": "copy"})
    lab["cells"].insert(0, {"id": "own"} | new_cell("code", f"open({str(planted)!r}, 'w')"))
    path.write_text(json.dumps(lab))


@pytest.fixture(scope="module")
def collected(autograder, tmp_path_factory, work):
    course = tmp_path_factory.mktemp("nbgrader") / "course"
    autograder("package", "nbgrader", NAME, "--out", course)
    nbgrader(course, "generate_assignment", NAME)
    for student, modules in work.items():
        hand_in(course, NAME, student, modules)
    damage(course / "submitted/faulty" / NAME / "lab.ipynb", course.parent / "planted")
    return course


@pytest.fixture
def course(collected, tmp_path):
    return shutil.copytree(collected, tmp_path / "my course")


@pytest.fixture(scope="module")
def ours(work, grader_for):
    return {s: grader_for(NAME).grade(Submission(s, code)).result for s, code in work.items()}


def assert_our_scores(course, ours):
    assert (ours["right"].score, ours["untouched"].score) == (100, 0)
    assert any(0 < question.score < question.max_score for question in ours["faulty"].questions)
    for student, result in ours.items():
        recorded = grades(course, student)
        for question in result.questions:
            assert recorded.pop(check_id(question.id)) == (question.score, False)
        assert recorded.pop(ANSWER) == ((None, True) if student == "faulty" else (0, False))
        assert set(recorded.values()) == {(0, False)}


def assert_feedback_is_safe(course):
    nbgrader(course, "generate_feedback", NAME)
    page = (course / "feedback/faulty" / NAME / "lab.html").read_text(encoding="utf-8")
    assert "expected 0.5" in page and "right once cost.mse_cost is fixed" in page
    assert "<strong>valley" in page and "<script>alert" not in page
    assert "<mfrac>" in page and 'src="data:image/gif;base64,R0lG"' in page
    assert_no_secret(course / "feedback" / "untouched")


def assert_no_secret(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    for secret in b"BEGIN SOLUTION", b"np.linalg.lstsq(X, y", b"def test_ordinary", b"1 point:":
        assert not [path for path in files if secret in path.read_bytes()]


def test_stock_commands_give_our_scores(collected, course, ours, work):
    assert_no_secret(course / "release")
    nbgrader(course, "autograde", NAME)
    assert_our_scores(course, ours)
    assert not (collected.parent / "planted").exists()
    kept = course / "autograded/faulty" / NAME / "cost.py"
    assert kept.read_bytes() == work["faulty"]["cost.py"]
    assert_feedback_is_safe(course)
    assert exported(course) == pytest.approx({s: result.score for s, result in ours.items()})


def test_validate_passes_right_work_and_explains_a_fault(course, work):
    lab = f"submitted/right/{NAME}/lab.ipynb"
    answered = (course / lab).read_bytes().replace(NO_ANSWER.encode(), b"An answer.")
    (course / lab).write_bytes(answered)
    assert "Success!" in nbgrader(course, "validate", lab)
    (course / lab).with_name("cost.py").write_bytes(work["faulty"]["cost.py"])
    report = nbgrader(course, "validate", lab)
    assert "VALIDATION FAILED" in report and "wrong-normaliser" in report


def test_the_fast_route_gives_our_scores_and_keeps_manual_ones(autograder, course, ours):
    folder = course / "submitted/faulty" / NAME
    (folder / "lab.ipynb").rename(folder / "lab-Copy1.ipynb")
    (course / "submitted/untouched" / NAME / "lab.ipynb").unlink()
    autograder("grade", NAME, "submitted", "--out", "out", cwd=course)
    autograder("export", "nbgrader", "out", cwd=course)
    assert_our_scores(course, ours)
    assert "<strong>valley" in (course / "out/staff/answers.html").read_text(encoding="utf-8")
    assert_feedback_is_safe(course)

    with gradebook(course) as book:
        for cell, score in (ANSWER, 1.5), ("check-cost-mse_cost", 1):
            grade = book.find_grade(cell, "lab", NAME, "faulty")
            grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()
    sheet = "student,bonus,cost.predict,leakage (out of 2)\nuntouched,3,2,0.5\n"
    (course / "out/staff.csv").write_text(sheet)
    (course / "submitted/right" / NAME / "cost.py").write_text("# handed in since\n")
    done = autograder("export", "nbgrader", course / "out", "--course", course, status=1)
    assert "NOT WRITTEN, right" in done.stderr and "Grade again" in done.stderr
    assert grades(course, "faulty")[ANSWER] == (None, False)
    scores = {"right": 100, "faulty": ours["faulty"].score + 2.5, "untouched": 5.5}
    assert exported(course) == pytest.approx(scores)


@pytest.fixture
def own(autograder, small_course, tmp_path):
    """An instructor's nbgrader course, with settings of their own, that gains our assignment."""
    course = tmp_path / "existing"
    course.mkdir()
    config = 'c = get_config()\nc.LateSubmissionPlugin.penalty_method = "zero"'
    (course / "nbgrader_config.py").write_text(config)
    autograder("package", "nbgrader", "warm_up", "--course", small_course, "--out", course)
    return course


def test_an_own_assignment_joins_an_existing_course(autograder, own):
    lab = json.loads((own / "source/warm_up/lab.ipynb").read_bytes())
    essay = new_cell("markdown", "A model answer.", "essay", grade=True, solution=True, points=3)
    lab["cells"].append({"id": "essay"} | essay)
    (own / "source/warm_up/lab.ipynb").write_text(json.dumps(lab))
    lab["cells"] = [{"id": "a"} | new_cell("code", "0.25 * 2", "theirs", grade=True, points=1)]
    (own / "source/plain").mkdir()
    (own / "source/plain/lab.ipynb").write_text(json.dumps(lab))
    nbgrader(own, "generate_assignment", "*")
    hand_in(own, "plain", "ada", {})
    folder = hand_in(
        own, "warm_up", "ada", {"spread.py": b"def width(x): return max(0, *x) - min(x)"}
    )
    answered = (folder / "lab.ipynb").read_text().replace(NO_ANSWER, "Mine.")
    (folder / "lab.ipynb").write_text(answered)
    (folder / ".notes").symlink_to(own / "solutions/warm_up/spread.py")
    nbgrader(own, "autograde", "*")
    assert not (own / "autograded/ada/warm_up/.notes").exists()
    with gradebook(own) as book:
        assert book.find_submission("plain", "ada").score == 0.5  # its cell was run as usual
        assert book.find_submission("warm_up", "ada").score == 1.875
        assert book.find_grade("essay", "lab", "warm_up", "ada").needs_manual_grade
        book.update_or_create_assignment("warm_up", duedate="2026-10-01 00:00:00 UTC")

    autograder("grade", "warm_up", "submitted", "--out", "out", cwd=own)
    autograder("export", "nbgrader", "out", cwd=own)
    with gradebook(own) as book:
        assert book.find_submission("warm_up", "ada").late_submission_penalty == 1.875


def test_without_our_settings_nbgrader_fails_and_records_no_marks(own):
    nbgrader(own, "generate_assignment", "warm_up")
    hand_in(own, "warm_up", "ada", {"spread.py": b"def width(x): return 3"})
    (own / "nbgrader_config.py").write_text("")
    assert "NOT GRADED" in nbgrader(own, "autograde", "warm_up", status=1)
    with gradebook(own) as book:
        assert book.find_grade("check-spread-width", "lab", "warm_up", "ada").auto_score is None


def test_packaging_again_loses_no_edit_and_stale_points_are_refused(autograder, own, small_course):
    package = "package", "nbgrader", "warm_up", "--course", small_course, "--out", own
    config = (own / "nbgrader_config.py").read_text()
    autograder(*package)
    nbgrader(own, "generate_assignment", "warm_up")
    settings = small_course / "solutions/warm_up/assignment.toml"
    settings.write_text(settings.read_text().replace("2.5", "4"))
    assert "--force" in autograder(*package, status=1).stderr
    assert "2.5" in (own / "solutions/warm_up/assignment.toml").read_text()
    autograder(*package, "--force")
    assert (own / "nbgrader_config.py").read_text() == config

    hand_in(own, "warm_up", "ada", {})
    autograder("grade", "warm_up", "submitted", "--out", "out", cwd=own)
    refusal = autograder("export", "nbgrader", "out", cwd=own, status=1).stderr
    assert "generate_assignment warm_up --force" in refusal


@pytest.mark.parametrize("route, in_cells", [("stock", False), ("fast", False), ("stock", True)])
def test_from_submit_to_fetch_feedback(autograder, own, tmp_path, route, in_cells):
    """The student packed a zip and went on editing, or worked in a notebook of another name."""
    laptop, exchange = tmp_path / "laptop", tmp_path / "exchange"
    laptop.mkdir()
    exchange.mkdir()
    exchange.chmod(0o777)
    settings = (
        f"\nc.CourseDirectory.course_id = 'made-up'\nc.Exchange.root = {str(exchange)!r}"
        f"\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    )
    for folder in own, laptop:
        with (folder / "nbgrader_config.py").open("a") as config:
            config.write(settings)
    nbgrader(own, "generate_assignment", "warm_up")
    nbgrader(own, "release_assignment", "warm_up")
    nbgrader(laptop, "fetch_assignment", "warm_up")
    answer = "def width(x): return max(0, *x) - min(x)"
    if in_cells:
        (laptop / "warm_up/lab.ipynb").unlink()
        (laptop / "warm_up/week 1.ipynb").write_text(
            json.dumps(notebook([new_cell("code", answer)]))
        )
    else:
        with zipfile.ZipFile(laptop / "warm_up/submission.zip", "w") as packed:
            packed.writestr("spread.py", "def width(x): return 3")
        (laptop / "warm_up/spread.py").write_text(answer)
    nbgrader(laptop, "submit", "warm_up")
    nbgrader(own, "collect", "warm_up")
    if route == "stock":
        nbgrader(own, "autograde", "warm_up")
    else:
        autograder("grade", "warm_up", "submitted", "--out", "out", cwd=own)
        autograder("export", "nbgrader", "out", cwd=own)
    nbgrader(own, "generate_feedback", "warm_up")
    nbgrader(own, "release_feedback", "warm_up")
    nbgrader(laptop, "fetch_feedback", "warm_up")
    (page,) = (path.read_text("utf-8") for path in laptop.glob("warm_up/feedback/*/*.html"))
    assert "Score: 1.88 / 2.5" in page
    assert ("week 1.ipynb, cell 1" if in_cells else "beside submission.zip were graded") in page
    assert "submission_secret" not in page


def test_extensions_mends_and_partners_reach_nbgraders_gradebook(autograder, own):
    nbgrader(own, "generate_assignment", "warm_up")
    for student in "ada", "bo":
        hand_in(own, "warm_up", student, {"spread.py": b"def width(x): return 3"})
    (own / "mended/ada").mkdir(parents=True)
    shutil.copy(own / "solutions/warm_up/spread.py", own / "mended/ada")
    for download in "submitted", "mended":
        autograder("grade", "warm_up", download, "--out", "out", cwd=own)
    (own / "out/late.toml").write_text(
        'due = "2026-10-01 00:00"\nzone = "UTC"\npercent_per_day = 10'
    )
    (own / "out/staff.csv").write_text("student,roster id\nada,ada;cy")
    autograder("export", "nbgrader", "out", cwd=own)
    with gradebook(own) as book:
        book.update_or_create_assignment("warm_up", duedate="2026-10-01 00:00:00 UTC")
        book.grant_extension("warm_up", "ada", days=2)
    autograder("export", "nbgrader", "out", cwd=own)
    assert exported(own) == {"ada": 2.5, "bo": 0, "cy": 2}
