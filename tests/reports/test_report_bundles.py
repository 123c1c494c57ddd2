import ast
import csv
import io
import json
import shutil
import zipfile

import pytest


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def grade(autograder, tmp_path_factory):
    def run(files, *options):
        folder = tmp_path_factory.mktemp("lms")
        (folder / "download.zip").write_bytes(zipped(files))
        arguments = folder / "download.zip", "--out", folder / "out", *options
        autograder("grade", "linear_regression", *arguments)
        return folder / "out"

    return run


@pytest.fixture(scope="module")
def canvas(grade, work):
    escaping = work(cost="def predict(X, theta):\n    raise ValueError('a\\rimport os\\0')")
    files = {
        f"okaforamara_LATE_48213_{9000 + place}_{name}": source
        for place, (name, source) in enumerate(sorted(escaping.items()))
    }
    files["team7oak_48377_9100_hw1.zip"] = zipped(work())
    files["anon_x7Kq2_9200_hw1.zip"] = zipped(work())
    return grade(files)


def test_canvas_feedback_has_the_ids_and_the_type_of_an_upload(autograder, canvas):
    autograder("export", "canvas-feedback", canvas)
    files = unzipped((canvas / "exports/canvas-feedback.zip").read_bytes())
    by_ids = {name.partition("_")[2]: content for name, content in files.items()}
    assert sorted(by_ids) == [
        "48213_9000_feedback.py",
        "48377_9100_feedback.zip",
        "x7Kq2_9200_feedback.zip",
    ]
    assert "anon_x7Kq2_9200_feedback.zip" in files
    assert b"Nothing to fix" in unzipped(by_ids["48377_9100_feedback.zip"])["feedback.html"]

    annotated = by_ids["48213_9000_feedback.py"].decode()
    result = json.loads((canvas / "results/okaforamara_48213.json").read_bytes())
    assert "# Score: 97 / 100" in annotated and "import os" in annotated
    assert ast.dump(ast.parse(annotated)) == ast.dump(ast.parse(result["sources"]["cost.py"]))


def test_canvas_can_be_sent_bare_pages(autograder, canvas, tmp_path):
    autograder("export", "canvas-feedback", canvas, "--html", "--out", tmp_path / "f.zip")
    files = unzipped((tmp_path / "f.zip").read_bytes())
    assert [name.rpartition("_")[2] for name in files] == ["feedback.html"] * 3
    assert all(page.startswith(b"<!doctype html>") for page in files.values())


def test_those_whom_canvas_cannot_reach_are_named(autograder, canvas, tmp_path):
    out = shutil.copytree(canvas, tmp_path / "out")
    register = (out / "class.json").read_text()
    register = register.replace("9100_hw1.zip", "text.html").replace("9200_hw1.zip", "9200_hw1.tgz")
    (out / "class.json").write_text(register)
    done = autograder("export", "canvas-feedback", out, status=1)
    assert "for 1 student:" in done.stdout
    assert "48377: they uploaded no file" in done.stderr and "try --html" in done.stderr


def test_moodle_gets_each_page_under_its_participant_number(autograder, grade, work):
    no_mae = work(metrics="def mae(y_true, y_pred):\n    pass")
    people = {"Mei Lin_11": work(), "Mei Lin_12": no_mae, "Jo Ash_13": work()}
    out = grade(
        {
            f"{person}_assignsubmission_file/{name}": source
            for person, files in people.items()
            for name, source in files.items()
        }
    )
    (unfinished,) = (out / "results").glob("*13.json")
    unfinished.unlink()
    assert "no final score" in autograder("export", "moodle-feedback", out, status=1).stderr
    files = unzipped((out / "exports/moodle-feedback.zip").read_bytes())
    names = [f"MeiLin_{number}_assignsubmission_file/feedback.html" for number in (11, 12)]
    assert list(files) == names
    assert b'"score">100 ' in files[names[0]] and b'"score">98 ' in files[names[1]]


def test_a_moodle_group_s_page_has_the_group_s_number(autograder, grade, work, tmp_path):
    (tmp_path / "worksheet.csv").write_text(
        "Identifier,Full name,Group,Grade,Last modified (grade)\n"
        "Participant 21,Mei Lin,Team Oak,,-\n"
        "Participant 22,Jo Ash,Team Oak,,-\n"
        "Participant 3,Bo Elm,Team Fir,,-\n"
    )
    files = {f"Team Oak_3_assignsubmission_file/{name}": code for name, code in work().items()}
    out = grade(files, "--roster", tmp_path / "worksheet.csv")
    autograder("export", "moodle-feedback", out)
    names = unzipped((out / "exports/moodle-feedback.zip").read_bytes())
    assert [name.split("_")[1] for name in names] == ["3"]


def test_a_zip_needs_the_download_of_its_lms(autograder, canvas):
    refusal = autograder("export", "moodle-feedback", canvas, status=1).stderr
    assert "not graded from a Moodle download" in refusal


def test_comments_are_short_and_replace_only_an_earlier_export(autograder, graded):
    for _ in range(2):
        autograder("export", "comments", graded)
    with (graded / "exports/comments.csv").open(encoding="utf-8-sig", newline="") as file:
        comments = {row["student"]: row["comment"] for row in csv.DictReader(file)}
    assert comments["perfect"] == "Score: 100 / 100"
    assert "1. experiment.run_experiment (-10): Unscaled features." in comments["raw"]
    assert comments["twin-a"].endswith("y_pred = [2, 2]; expected 4, got 14")
    assert max(map(len, comments.values())) < 1000

    sheet = (graded / "staff.csv").read_bytes()
    autograder("export", "comments", graded, "--out", graded / "staff.csv", status=1)
    assert (graded / "staff.csv").read_bytes() == sheet
