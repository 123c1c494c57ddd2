"""`autograder similar`, on folders that the real grader wrote."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest

from autograder.course import bundled_course
from autograder.files import read_files, write_sources
from autograder.gradebook.course_texts import read_guide
from autograder.release.lab_notebook import answer_id, lab_cells, notebook, role
from autograder.release.lab_source import written_questions
from benchmarks.disguises import disguised
from benchmarks.planted import EVERY_STEP, bundled_authors

LINEAR = bundled_course().assignment("linear_regression")
STYLES = [versions[0] for versions in bundled_authors(LINEAR).values()]
RELEASED = Path(__file__).parents[1] / "released" / "format_1" / "out"
MARKUP = "<img src=x onerror=alert(1)>"
COPIER = "=Zoë <b>"
ANSWER = (
    "The bowl is stretched like a canoe because area dwarfs the other column, so my steps bounce "
    f"from wall to wall and crawl along the keel. {MARKUP} After scaling it is more of a soup "
    "plate, and one rate will do for both weights."
)
OTHER_ANSWER = (
    "Without scaling the cost is a long narrow valley, so a rate that is safe for area is far too "
    "small for the other column. After scaling the contours are round, and one rate will do."
)
ODD_METRICS = [
    "def mse(a, b): return float(np.mean((a - b) ** 2 + np.abs(a)))\n"
    "def rmse(a, b): return float(np.abs(a - b).max() + 7)\n"
    "def mae(a, b): return float(np.abs(a - b).max() * 3 + a[0])\n"
    "def r2(a, b): return float(np.abs(a + b).min() + 2)\n",
    "def mse(a, b): return sum((p - q) * (p - q) + abs(p) for p, q in zip(a, b)) / len(a)\n"
    "def rmse(a, b): return 3 + sorted(abs(p - q) for p, q in zip(a, b))[-1] + 4\n"
    "def mae(a, b): return a[0] + max(3 * abs(q - p) for p, q in zip(a, b))\n"
    "def r2(a, b): return min(2 + abs(p + q) for p, q in zip(a, b))\n",
]


def with_answers(files, **answers):
    by_id = {answer_id(name): text for name, text in answers.items()}
    cells = [
        cell | {"source": by_id.get(role(cell).get("grade_id"), cell["source"])}
        for cell in lab_cells(LINEAR)
    ]
    return files | {"lab.ipynb": json.dumps(notebook(cells))}


def grade_class(autograder, folder, students, *options, **extra_files):
    for name, files in (students | {"": extra_files}).items():
        write_sources(folder / "in" / name, {file: text.encode() for file, text in files.items()})
    autograder("grade", LINEAR.name, folder / "in", "--out", folder / "out", "-j", 1, *options)
    return folder / "out"


def table(out):
    with (out / "staff" / "similar.csv").open(encoding="utf-8-sig", newline="") as file:
        return {(row["first"], row["second"]): row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def compared(tmp_path_factory, autograder):
    """A class with one pair of each kind, and its files from before the comparison."""
    fixed = [question.partition(".")[2] for question in LINEAR.questions]
    original = STYLES[0]
    copy = disguised(original, EVERY_STEP, fixed, random.Random(0))
    copy = {name: text.replace("checked by hand", f"</pre>{MARKUP}") for name, text in copy.items()}
    prompts = {question.id: question.prompt for question in written_questions(LINEAR)}
    lazy = {
        f"{module}.py": "".join(
            f"def {question.partition('.')[2]}(*a): return a[0]\n"
            for question in LINEAR.questions
            if question.startswith(f"{module}.")
        )
        for module in LINEAR.modules
    }
    students = {
        "ada": original,
        COPIER: copy,
        "leak": {name: text.decode() for name, text in LINEAR.reference_sources().items()},
        "guide": with_answers(STYLES[1], scaling=read_guide(LINEAR)["scaling"]),
        "own-words": with_answers(STYLES[2], scaling=OTHER_ANSWER),
    }
    for n in 0, 1:
        students |= {
            f"words-{n}": with_answers(STYLES[3 + n], scaling=ANSWER.upper() if n else ANSWER),
            f"odd-{n}": STYLES[5 + n] | {"metrics.py": f"import numpy as np\n{ODD_METRICS[n]}"},
            f"quotes-{n}": with_answers(STYLES[7 + n], **prompts),
            f"damaged-{n}": STYLES[9 + n] | {"lab.ipynb": '{"cells": [{"source": 3}]}'},
            f"lazy-{n}": lazy,
        }
    out = grade_class(autograder, tmp_path_factory.mktemp("similar"), students)
    autograder("report", out, "-j", 1)
    before = read_files(out)
    autograder("similar", out)
    return out, before


def test_each_kind_of_evidence_lists_a_pair_and_nothing_else_does(compared):
    rows = table(compared[0])
    expected = {
        (f"'{COPIER}", "ada"): "Code of minibatch_gradient_descent: 100% alike; in no other",
        ("leak", "(reference)"): "holds the line ### BEGIN SOLUTION",
        ("guide", "(reference)"): "Written answer on scaling: 100% alike",
        ("words-0", "words-1"): "Written answer on scaling: 100% alike; in no other submission.",
        ("odd-0", "odd-1"): "The same wrong outputs from metrics.mae; in no other submission.",
    }
    assert rows.keys() == expected.keys()
    for pair, statement in expected.items():
        assert statement in rows[pair]["shared"]
    strengths = [float(row["strength"]) for row in rows.values()]
    assert strengths == sorted(strengths, reverse=True)


def test_only_staff_files_change_and_a_new_report_tells_students_nothing(compared, autograder):
    out, before = compared
    autograder("report", out, "-j", 1)
    changed = {name for name, content in read_files(out).items() if before.get(name) != content}
    assert changed == {"class.html", "staff/similar.csv", "staff/similar.html"}
    assert b"similar.html" not in before["class.html"]


def test_the_page_shows_text_as_text_and_accuses_nobody(compared):
    page = (compared[0] / "staff" / "similar.html").read_text("utf-8")
    assert "&lt;img src=x" in page and "<img" not in page.lower() and COPIER not in page
    assert "A notebook cannot be read." in page
    assert not any(word in page.lower() for word in ("cheat", "plagiar", "copied"))


def test_the_class_page_leads_to_pairs_side_by_side(compared):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.goto((compared[0] / "class.html").as_uri())
        page.get_by_role("link", name="Submissions that are alike").click()
        left, right = (page.locator(".listing").nth(n).bounding_box() for n in (0, 1))
        assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_show_limits_the_page_but_not_the_table(compared, autograder, tmp_path):
    out = shutil.copytree(compared[0], tmp_path / "out")
    autograder("similar", out, "--show", 1)
    page = (out / "staff" / "similar.html").read_text("utf-8")
    assert page.count('class="likeness"') == 1 and "words-1" in page
    assert table(out) == table(compared[0])


def test_earlier_terms_are_compared_with_this_one_alone(compared, autograder, tmp_path):
    out = grade_class(autograder, tmp_path, {"ada": STYLES[20], "bao": STYLES[3]})
    autograder("similar", out, "--earlier", compared[0], "--earlier", RELEASED)
    assert ("bao", f"{compared[0]}/words-0") in table(out)
    assert len(table(out)) == 1


def test_a_released_folder_works(autograder, tmp_path):
    out = shutil.copytree(RELEASED, tmp_path / "out")
    assert "Submissions compared: 2\n" in autograder("similar", out).stdout
    assert (out / "staff" / "similar.csv").read_text().startswith("first,second,")


def test_gradescope_partners_are_no_pair_but_each_pairs_with_an_outsider(autograder, tmp_path):
    teams = {
        "submission_1": ["ada", "bao"],
        "submission_2": ["cleo"],
        "submission_3": ["dev", "eli"],
    }
    records = {
        name: {":submitters": [{":name": who, ":email": who} for who in team]}
        for name, team in teams.items()
    }
    students = dict(zip(teams, [STYLES[0], STYLES[0], STYLES[1]], strict=True))
    metadata = {"submission_metadata.yml": json.dumps(records)}
    out = grade_class(autograder, tmp_path, students, **metadata)
    autograder("similar", out)
    assert table(out).keys() == {("ada", "cleo"), ("bao", "cleo")}
    assert "also in" not in table(out)["ada", "cleo"]["shared"]


@pytest.mark.parametrize("moodle", [True, False])
def test_a_rosters_group_makes_partners_only_on_moodle(autograder, tmp_path, moodle):
    (tmp_path / "roster.csv").write_text(
        "Identifier,Full name,Group\nParticipant 1,Ada Ash,Red\nParticipant 2,Bao Bay,Red\n"
    )
    folders = ["Red_7_assignsubmission_file"] if moodle else ["Ada Ash", "Bao Bay"]
    students = dict.fromkeys(folders, STYLES[0])
    out = grade_class(autograder, tmp_path, students, "--roster", tmp_path / "roster.csv")
    autograder("similar", out)
    assert len(table(out)) == (0 if moodle else 1)


@pytest.mark.parametrize(
    "change, as_earlier, message",
    [
        ({"assignment": "regression_tree"}, True, "holds regression_tree, not linear_regression"),
        ({"course": "moved-away"}, False, "no longer there. Give its folder with --course."),
    ],
)
def test_a_folder_that_does_not_fit_is_named(autograder, tmp_path, change, as_earlier, message):
    out, other = (shutil.copytree(RELEASED, tmp_path / name) for name in ("out", "other"))
    register = json.loads((other / "class.json").read_text())
    (other / "class.json").write_text(json.dumps(register | change))
    arguments = [out, "--earlier", other] if as_earlier else [other]
    assert message in autograder("similar", *arguments, status=1).stderr


def test_a_class_is_not_its_own_earlier_term(autograder, tmp_path):
    out = shutil.copytree(RELEASED, tmp_path / "out")
    assert "the class itself" in autograder("similar", out, "--earlier", out, status=1).stderr
    assert "no class.json" in autograder("similar", out, "--earlier", tmp_path, status=1).stderr
