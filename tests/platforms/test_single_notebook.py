"""The single notebook, from `release` through a real kernel to every way of grading."""

import base64
import io
import json
import re
import zipfile

import pytest

from autograder.course import Course, bundled_course
from autograder.errors import UserError
from autograder.files import read_files, write_sources
from autograder.intake.written_answers import read_answers
from autograder.release.folder import write_release
from autograder.release.lab_notebook import NO_ANSWER, lab_cells
from autograder.release.leaks import find_leaks

OFFLINE = """
import os, socket, sys
os.environ["SCIKIT_LEARN_DATA"] = os.path.abspath("no-cache")
def no_network(*args, **options):
    raise socket.gaierror("offline")
socket.getaddrinfo = no_network
sys.modules["autograder"] = None
"""
each_assignment = pytest.mark.parametrize("name", bundled_course().names)


@each_assignment
def test_it_runs_alone_and_offline(name, single, kernel_in, tmp_path):
    kernel = kernel_in(tmp_path)
    kernel.run(OFFLINE)
    cells = json.loads(single(name).solved)["cells"]
    pytest.importorskip("nbformat").validate(json.loads(single(name).solved))
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    # Checking them all at the end covers each one's own cell.
    text = "".join(kernel.run(source) for source in code if not source.startswith('check("'))
    assert text.count("passed ") == len(bundled_course().assignment(name).graded)
    assert "Not yet" not in text and "Error" not in text and kernel.figures >= 6


def test_its_checks_follow_the_cells_as_they_are_edited(single, kernel_in, tmp_path):
    kernel = kernel_in(tmp_path)
    cells = json.loads(single("linear_regression").blank)["cells"]
    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    kernel.run(code[0])
    assert "Run the cell that defines it" in kernel.run('check("metrics.mae")')
    waiting = [kernel.run(source) for source in code if not source.startswith("check(")]
    assert "Not yet: write add_intercept and run its cell" in "".join(waiting)
    assert "Error" not in "".join(waiting)

    def check(source):
        kernel.run(source, cell="mine")
        return " ".join(kernel.run('check("metrics.mae")').split())

    assert "passes" in check("def size(e): return abs(e)\ndef mae(a, b): return size(a - b).mean()")
    crash = check("def mae(a, b):\n    return size(a - b).mean()")  # the helper is gone
    assert f"cell [{kernel.count - 1}], line 2, in mae: return size(a - b).mean()" in crash
    assert "cannot read cell [" in check("def mae(a, b)\n    return abs(a - b).mean()")
    assert "line 2) never runs" in check("def mae(a, b):\n raise NotImplementedError\n return 1")
    assert "[wrong-normaliser]" in check("def mae(a, b): return abs(a - b).sum()")
    assert "stopped after 1 s" in check("def mae(a, b):\n    while True: pass")


@each_assignment
def test_it_teaches_every_task_and_holds_no_secret(name, single, tmp_path):
    assignment, blank = bundled_course().assignment(name), single(name).blank
    texts = [cell["source"] for cell in json.loads(blank)["cells"]]
    for question in assignment.graded:
        at = texts.index(f'check("{question}")')
        assert texts[at - 1].startswith(f"def {question.partition('.')[2]}(")
    for wanted in *(f"Hint for {q}" for q in assignment.graded), "data:image/png", "$$":
        assert wanted in "".join(texts)
    assert not [text for text in texts if "pytest" in text or "<!--" in text or "figures/" in text]
    packed = base64.b64decode(re.search(r'_set_up\("(.*)"\)', texts[2])[1])
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path)
    assert find_leaks(assignment, tmp_path) == []


@each_assignment
@pytest.mark.parametrize("keeps_ids", [True, False])
def test_its_written_answers_are_read_and_nothing_else(name, keeps_ids, single):
    book = json.loads(single(name).blank.replace(NO_ANSWER.encode(), b"Mine."))
    for cell in [] if keeps_ids else book["cells"]:
        cell.update(id=None, metadata={})
    released = lab_cells(bundled_course().assignment(name))
    answers = read_answers(released, {"a.ipynb": json.dumps(book).encode()})
    assert [answer.text for answer in answers.values()] == ["Mine."] * 5


@each_assignment
def test_it_scores_100_and_canvas_gets_it_back_with_feedback(name, single, autograder, tmp_path):
    work = {"ada_48213_9917345_hw.ipynb": single(name).solved}
    write_sources(tmp_path / "in", work | {"bo_48214_9917346_hw.ipynb": single(name).blank})
    autograder("grade", name, tmp_path / "in", "--out", tmp_path / "out")
    results = map(json.loads, read_files(tmp_path / "out/results").values())
    assert [(result["score"], len(result["notes"])) for result in results] == [(100, 1), (0, 1)]
    autograder("export", "canvas-feedback", tmp_path / "out")
    with zipfile.ZipFile(next(tmp_path.glob("out/**/canvas-feedback.zip"))) as handed_back:
        feedback, *own = json.loads(handed_back.read("ada_48213_9917345_feedback.ipynb"))["cells"]
    assert "100" in feedback["source"] and own == json.loads(single(name).solved)["cells"]


def test_an_own_assignment_brings_its_data_and_helpers(small_course, kernel_in, tmp_path):
    lab = "```python\nimport given\nprint(given.K, open('data/x.txt').read())\n```\n"
    files = {
        "lab.md": lab + "```written why 1\nWhy?\n```\n",
        "data/x.txt": "7",
        "given.py": "K = 5",
    }
    write_sources(small_course / "assignments/warm_up", {n: t.encode() for n, t in files.items()})
    assignment, path = Course(small_course).assignment("warm_up"), tmp_path / "one.ipynb"
    write_release(assignment, tmp_path / "folder", notebook=path)
    answers = read_answers(lab_cells(assignment), {"a": path.read_bytes()})
    assert {cell: answer.text for cell, answer in answers.items()} == {"answer-why": ""}
    (tmp_path / "empty").mkdir()
    kernel, cells = kernel_in(tmp_path / "empty"), json.loads(path.read_bytes())["cells"]
    text = "".join(kernel.run(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert "5 7" in text and "spread.width: to do" in text

    write_release(assignment, tmp_path / "folder", notebook=path)
    path.write_bytes(path.read_bytes().replace(b"raise NotImplementedError", b"return 1"))
    with pytest.raises(UserError, match="one.ipynb exists, and is not as"):
        write_release(assignment, tmp_path / "folder", notebook=path)


def test_modules_that_share_a_name_get_no_single_notebook(small_course, tmp_path):
    secret = small_course / "solutions/warm_up"
    (secret / "other.py").write_bytes((secret / "spread.py").read_bytes())
    with (secret / "assignment.toml").open("a") as settings:
        settings.write('"other.width" = { points = 1 }\n')
    with (small_course / "assignments/warm_up/checks.py").open("a") as checks:
        checks.write('QUESTIONS += [Question("other.width", "Spread", QUESTIONS[0].examples)]\n')
    assignment = Course(small_course).assignment("warm_up")
    (warning,) = write_release(assignment, tmp_path / "out", notebook=tmp_path / "out.ipynb")
    assert "two modules define width" in warning and not (tmp_path / "out.ipynb").exists()
