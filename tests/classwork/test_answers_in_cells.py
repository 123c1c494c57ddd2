"""Which code is taken from a notebook, and what its student is told."""

import json
import zipfile

import pytest

from autograder.course import bundled_course
from autograder.errors import UserError
from autograder.files import write_sources
from autograder.intake.archives import Refused
from autograder.intake.layouts import open_download
from autograder.intake.made_up import class_files, read_made_up
from autograder.intake.opening import open_upload, read_submission
from autograder.intake.wanted import Wanted
from autograder.reports.listing import listings
from autograder.reports.text import findings_text

LINEAR = bundled_course().assignment("linear_regression")
RIGHT = LINEAR.reference_sources()
STUBS = {name: (LINEAR.public / name).read_bytes() for name in RIGHT}
CELLS = [RIGHT[f"{module}.py"].decode() for module in LINEAR.modules]
WRONG_MAE = "def mae(a, b):\n    return np.mean(a - b)"
RIGHT_MAE = "def mae(a, b):\n    return np.abs(a - b).mean()"


def notebook(*sources):
    cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": WRONG_MAE}, *cells]}).encode()


@pytest.fixture
def graded(tmp_path, grader_for):
    def grade(files):
        write_sources(tmp_path / "ada", files)
        return grader_for(LINEAR.name).grade(read_submission(tmp_path / "ada", LINEAR)).result

    return grade


@pytest.mark.parametrize(
    "cells",
    [
        ["!pip install numpy\n%matplotlib inline\nfrom google.colab import drive", "x = !ls"],
        ["oops(", "1 / 0", "while True: pass", "import os; os._exit(1)", "np.mean?", "\ud83d"],
        ["mse = mse(y, y)\nfor predict in range(3): pass", "r2 = best\nnp = 4"],
        [
            "from numpy import gradient as slope\nfrom math import *",
            "from cost import gradient, predict",
        ],
        ["def mae(a, b:\n    return 0", f"{WRONG_MAE}\nnot python here"],
        ["def mae(a, b):\n    raise NotImplementedError"],
        [f"%%bash\n{WRONG_MAE}", f"%%writefile notes.txt\n{WRONG_MAE}"],
        [WRONG_MAE, f"%%time\n{RIGHT_MAE}"],
        [
            WRONG_MAE,
            "  def mae(a, b):\n      !echo\n      %time e = a - b\n      return abs(e).mean()",
        ],
        ["def mae(a, b):\n    return abs(a - b).mean() * (7\n% 6)"],
        [
            "def mae(a, b):\n    return size(a - b) * K[0]",
            "K = []\nK.append(1)",
            "size = lambda e: abs(e).mean()",
        ],
        ["from functools import wraps\n@wraps(abs)\n" + RIGHT_MAE, "from functools import wraps"],
        [WRONG_MAE, RIGHT_MAE + "\n    raise NotImplementedError"],
        [WRONG_MAE, RIGHT_MAE.replace("mae", "mine"), "mae = mine"],
        [
            "def f(e): return abs(e)\nold = f\ndef f(e): return old(e).mean()",
            "def mae(a, b): return f(a - b)",
        ],
        [
            "%%writefile helper.py\nsize = abs",
            "import helper\ndef mae(a, b): return helper.size(a - b).mean()",
        ],
        [
            WRONG_MAE,
            f"%%writefile /content/metrics.py\n{RIGHT['metrics.py'].decode()}{WRONG_MAE}",
            f"%%writefile -a metrics.py\n{RIGHT_MAE}",
        ],
    ],
)
def test_right_answers_among_other_cells_lose_nothing(graded, cells):
    result = graded({"my work.ipynb": notebook(*CELLS, *cells)})
    assert result.score == 100
    assert result.notes[0].startswith("Your answers were graded from the cells of my work.ipynb")
    assert not [note for note in result.notes if "skipped" in note]


def test_a_function_made_by_a_call_outlasts_its_stub_and_scratch_work(graded):
    stubs = STUBS["metrics.py"].decode()
    made = "def mean_of(f): return lambda a, b: f(a - b).mean()\nmse = mean_of(np.square)"
    cells = stubs, made, "def rmse(a, b): return mse(a, b) ** 0.5", "mse = 3", "mse = mse(1, 2)"
    assert graded(STUBS | {"a.ipynb": notebook(*cells)}).score == 5


def test_the_last_definition_counts_and_findings_name_its_cell(graded):
    crash = (
        "x = 1\n\ndef r2(a, b):\n    return helper(a)",
        "%%time\ndef helper(a):\n    return a[99]",
    )
    result = graded(STUBS | {"lab.ipynb": notebook(*CELLS, "\n" + WRONG_MAE, *crash)})
    assert result.score == 94
    assert "The function starts at lab.ipynb, cell 8, line 2." in findings_text(
        result, "metrics.mae"
    )
    assert "lab.ipynb, cell 10, line 3, in helper:\n    return a[99]" in findings_text(
        result, "metrics.r2"
    )
    assert "Look at lab.ipynb, cell 10, line 3." in result.findings[-1].diagnosis
    assert (
        "mae is defined in several cells. The one in lab.ipynb, cell 8 was graded." in result.notes
    )


def test_a_page_lists_code_under_its_cell_with_the_cells_line_numbers(graded):
    cells = "x = 1\n\ndef r2(a, b):\n    return helper(a)", "def helper(a):\n    return a[99]"
    result = graded({"a.ipynb": notebook(*CELLS, *cells)})
    shown = listings(result, "metrics.r2", result.findings[0].evidence.frames)
    assert [(part.file, [(n.number, n.blamed) for n in part.lines]) for part in shown] == [
        ("a.ipynb, cell 8", [(3, False), (4, False)]),
        ("a.ipynb, cell 9", [(1, False), (2, True)]),
    ]


def test_a_failed_import_names_its_cell(graded):
    cells = "x = 1\nimport nowhere", "def r2(a, b):\n    return nowhere.r2(a, b)"
    result = graded({"a.ipynb": notebook(*CELLS, *cells)})
    assert "so a.ipynb, cell 8, line 2 did not set nowhere" in result.findings[0].message


def test_slips_that_stop_a_function_name_their_cell(graded):
    result = graded(
        {
            "a.ipynb": notebook(
                "def mse(a, b)\n    return 1",
                "%%writefile cost.py\ndef predict(X, t):\n raise NotImplementedError\n return X",
                "def rmse(a, b):\n    e = a - b\nprint(e)\n    return e",
            )
        }
    )
    said = {finding.question: finding.message for finding in result.findings}
    assert "cannot read a.ipynb, cell 2, line 1" in said["metrics.mse"]
    assert "(a.ipynb, cell 3, line 3) never runs" in said["cost.predict"]
    assert "a.ipynb, cell 4, line 3" in said["metrics.rmse"]
    assert "a.ipynb defines no function mae" in said["metrics.mae"]


def test_a_module_with_work_in_it_wins_and_a_blank_one_does_not(graded):
    files = {"metrics.py": RIGHT["metrics.py"] + WRONG_MAE.encode(), "normal_eq.py": b""}
    result = graded(files | {"cost.py": STUBS["cost.py"] + b"# hm", "lab.ipynb": notebook(*CELLS)})
    assert result.score == 98
    assert "The answers for cost.py, normal_eq.py, gradient_descent.py" in result.notes[0]
    assert "What you wrote in metrics.py was graded, and not" in result.notes[1]


def test_made_up_students_score_the_same_in_cells(grader_for, tmp_path):
    for name in bundled_course().names:
        grader = grader_for(name)
        for label, work in read_made_up(class_files(grader.assignment)[0])[::12]:
            texts = {path: source.decode() for path, source in work.sources.items()}
            own = [f"{module}.py" for module in grader.assignment.modules]
            cells = [t if path in own else f"%%writefile {path}\n{t}" for path, t in texts.items()]
            write_sources(tmp_path / name / label.name, {"a.ipynb": notebook(*cells)})
            in_cells = read_submission(tmp_path / name / label.name, grader.assignment)
            one, other = (grader.grade(each).result for each in (work, in_cells))
            assert one.questions == other.questions, label.name
            assert [f.pitfall for f in one.findings] == [f.pitfall for f in other.findings]


def test_a_draft_gives_way_and_so_does_a_packed_copy(graded, tmp_path):
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as packed:
        packed.writestr("lab.ipynb", notebook(*CELLS, WRONG_MAE))
    files = {
        "submission.zip": (tmp_path / "old.zip").read_bytes(),
        "draft.ipynb": notebook(WRONG_MAE),
    }
    result = graded(
        files | {"lab.ipynb": notebook(*CELLS), "copy.ipynb.txt": notebook("1", *CELLS)}
    )
    assert result.score == 100 and "The code in draft.ipynb was not graded." in result.notes


@pytest.mark.parametrize(
    "files, told",
    [
        ({"a.ipynb": notebook(*CELLS)[:-9]}, "cannot be read as a notebook"),
        ({"a.ipynb": b'["def mae"]'}, "no list of cells"),
        ({"a.ipynb": notebook(*CELLS, "#" * 2**20)}, "over the limit"),
        ({"a.ipynb": notebook(*CELLS), "b.ipynb": notebook(*CELLS, WRONG_MAE)}, "they differ"),
    ],
)
def test_work_that_cannot_be_told_is_held_unless_modules_answer(graded, files, told):
    with pytest.raises(Refused, match=told):
        graded(STUBS | files)
    assert graded(RIGHT | files).score == 100


def uploads(path):
    with open_download(path, Wanted.of(LINEAR), []) as download:
        opened = (open_upload(upload, Wanted.of(LINEAR)) for upload in download.uploads)
        return {each.submission.student: len(each.submission.sources) for each in opened}


@pytest.mark.parametrize(
    "names, top, students",
    [
        (["ada.ipynb"], "ada.ipynb", ["ada"]),
        (["ada/hw.ipynb", "ada/old/hw.ipynb", "ada/backup/hw.ipynb"], "ada", ["ada"]),
        (["in/class/ada/hw.ipynb", "in/class/bo/hw.ipynb"], "in", ["ada", "bo"]),
        (["class/week3.ipynb", "class/ada/hw.ipynb"], "class", ["ada"]),
    ],
)
def test_notebooks_alone_are_shared_out(tmp_path, names, top, students):
    write_sources(tmp_path, dict.fromkeys(names, notebook(*CELLS)))
    assert uploads(tmp_path / top) == dict.fromkeys(students, 6)


def test_notebooks_beside_src_do_not_make_a_class(tmp_path):
    files = {f"ada/src/{name}": source for name, source in RIGHT.items()}
    write_sources(tmp_path, files | {"ada/trials/a.ipynb": notebook(WRONG_MAE)})
    assert uploads(tmp_path / "ada") == {"ada": 6}


def test_several_peoples_loose_notebooks_are_not_one_submission(tmp_path):
    write_sources(tmp_path, dict.fromkeys(["ada.ipynb", "bo.ipynb"], notebook(*CELLS)))
    with pytest.raises(UserError, match="several people's work.*--roster"):
        uploads(tmp_path)
