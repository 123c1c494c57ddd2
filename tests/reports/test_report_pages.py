import html
import json
import os
import re
import subprocess
import sys

import msgspec
import pytest

from autograder.checking.failure import Frame
from autograder.gradebook.book import load_gradebook
from autograder.grading.results import load_result, result_path
from autograder.reports import pages, text
from autograder.reports.fixes import chosen_plots, fixes
from autograder.reports.listing import MAX_LINES, listings
from autograder.reports.overview import Overview, QuestionTally
from autograder.reports.pages import write_reports
from autograder.reports.summary import summary

MARKUP = "<img src=x onerror=alert(1)>"


def result_of(out, student):
    return load_result(result_path(out, student))


def raw_page(out, student):
    return pages.feedback_path(out, student).read_text(encoding="utf-8")


def seen(markup):
    """What a reader sees."""
    body = re.sub(r"</?(span|wbr|bdi)[^>]*>", "", markup.partition("<body")[2])
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def edit_result(out, student, **changes):
    path = result_path(out, student)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_fixes_are_ordered_by_points_lost(graded):
    found = [(fix.questions[0].id, fix.lost) for fix in fixes(result_of(graded, "raw"))]
    assert found == [("experiment.run_experiment", 10), ("cost.gradient", 6), ("cost.mse_cost", 4)]


def test_one_syntax_error_is_one_fix_that_shows_its_line(graded):
    (fix,) = fixes(result_of(graded, "unreadable"))
    assert (len(fix.questions), fix.lost) == (1, 2)
    write_reports(graded)
    blamed = re.search(r'class="line blamed".*', raw_page(graded, "unreadable"))[0]
    assert "def mae(:" in seen(f"<body><span {blamed}")


def test_a_page_has_the_evidence_the_code_and_the_follow_through(graded):
    write_reports(graded)
    page = seen(raw_page(graded, "Zoë #1 50%"))
    assert "96 / 100" in page
    assert "theta = [0, 1] Expected 0.5 Got 1 " in page
    assert "return np.mean((X @ theta - y) ** 2)" in page
    assert "Follow-through credit: right once cost.mse_cost is fixed" in page
    assert "def gradient" not in page


def test_only_the_two_pictures_that_matter_most_are_drawn(graded):
    result = result_of(graded, "raw")
    assert sum(len(finding.plots) for finding in result.findings) == 3
    titles = [plot.title for plot in chosen_plots(result)]
    assert titles == ["Your loss curve beside a healthy one", "Where your gradient leads"]
    write_reports(graded)
    page = raw_page(graded, "raw")
    assert page.count("<img") == 2
    assert len(page.encode()) < 200_000


def test_no_page_has_a_classmate_a_hidden_number_or_a_link_out(graded):
    write_reports(graded)
    page = raw_page(graded, "twin-a")
    hidden = re.findall(r"expected (\d+\.\d{3,})", (graded / "staff/traces/twin-a.txt").read_text())
    assert hidden and not any(number in page for number in hidden)
    assert "twin-b" not in page
    assert all(url.startswith(("#", "data:")) for url in re.findall('(?:href|src)="(.*?)"', page))


def test_what_people_wrote_stays_text(graded):
    register = json.loads((graded / "class.json").read_bytes())
    for entry in register["entries"]:
        entry["handin"]["person"] = {"name": f"</title>{MARKUP}"}
    (graded / "class.json").write_text(json.dumps(register))
    (graded / "staff.csv").write_text(f"student,comment\nhostile,{MARKUP}\n")
    class_page = write_reports(graded).read_text(encoding="utf-8")
    page = raw_page(graded, "hostile")
    # The name, the comment, the exception, the print, and two lines of code.
    assert seen(page).count(MARKUP) == 6
    assert MARKUP in seen(class_page)
    assert "<img" not in page + class_page


def test_the_score_is_worked_out_on_the_page(graded):
    (graded / "late.toml").write_text('due="2026-10-31 20:00"\nzone="UTC"\npercent_per_day=5\n')
    (graded / "staff.csv").write_text("student,bonus,days late,comment\ntwin-a,1,2,See me.\n")
    write_reports(graded)
    page = seen(raw_page(graded, "twin-a"))
    assert re.search(r"Autograded 98 Late .*2 days x 5%.* −10 Bonus \+1 Your score 89", page)
    assert "See me." in page and "See me." not in raw_page(graded, "twin-b")
    book = load_gradebook(graded)
    lines = summary(book, next(s for s in book.students if s.id == "twin-a")).splitlines()
    assert lines[0] == "Score: 89 / 100" and lines[-1] == "From staff: See me."
    assert lines[2].startswith("Late: -10.") and lines[4].startswith("1. metrics.mae (-2): ")


def test_one_comment_reaches_a_whole_group_or_pitfall(graded):
    overview = Overview(load_gradebook(graded))
    (group,), commonest = overview.groups, overview.pitfalls[0]
    assert list(group.students) == ["twin-a", "twin-b"]
    assert commonest.key == "pitfall:wrong-normaliser"
    rows = f"student,comment\n{group.key},Why seven?\n{commonest.key},Mind the half.\n"
    (graded / "staff.csv").write_text(rows)
    assert "Why seven?" in write_reports(graded).read_text(encoding="utf-8")
    written = {p.stem: p.read_text(encoding="utf-8") for p in (graded / "feedback").iterdir()}
    assert {who for who in written if "Why seven?" in written[who]} == {"twin-a", "twin-b"}
    assert {who for who in written if "Mind the half." in written[who]} == {"raw", "Zoë #1 50%"}


def test_work_without_a_final_grade_shows_no_score_and_comes_first(graded):
    edit_result(graded, "twin-a", status="staff-error")
    result_path(graded, "perfect").unlink()
    class_page = seen(write_reports(graded).read_text(encoding="utf-8"))
    first = class_page.partition("Autograded scores")[0]
    assert re.search("Graded 5 / 7.*STAFF ERROR.*twin-a.*Not graded yet.*perfect", first)
    for student in ("twin-a", "perfect"):
        page = seen(raw_page(graded, student))
        assert "No final score yet" in page and "/ 100" not in page


def test_a_class_with_no_result_still_gets_its_page(graded):
    for path in (graded / "results").iterdir():
        path.unlink()
    assert "Graded 0 / 7" in seen(write_reports(graded).read_text(encoding="utf-8"))


def test_a_case_that_nearly_everyone_fails_is_flagged(graded):
    assert "The test may be wrong" not in write_reports(graded).read_text(encoding="utf-8")
    for path in (graded / "results").iterdir():
        questions = json.loads(path.read_bytes())["questions"]
        questions[0]["cases"][0] |= {"outcome": "failed", "title": "A bad case."}
        edit_result(graded, path.stem, questions=questions)
    assert "7 of 7 fail: A bad case." in write_reports(graded).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("failing", "attempted", "students", "flagged"),
    [(9, 10, 10, True), (8, 10, 10, False), (4, 4, 4, False), (6, 6, 30, True), (0, 0, 9, True)],
)
def test_who_counts_as_nearly_everyone(failing, attempted, students, flagged):
    tally = QuestionTally("q", 1, [0] * students, attempted)
    tally.failed_attempts["case"] = failing
    tally.failed["case"] = failing + students - attempted
    assert bool(tally.suspect_cases()) == flagged


def test_the_histogram_counts_everyone_once(graded):
    bins = dict(Overview(load_gradebook(graded)).histogram())
    assert {low: n for low, n in bins.items() if n} == {80: 1, 95: 5, 100: 1}


def test_old_pages_go_and_other_files_stay(graded):
    write_reports(graded)
    pages.feedback_path(graded, "left").write_text(raw_page(graded, "raw"), encoding="utf-8")
    pages.feedback_path(graded, "notes").write_text("By a TA.")
    write_reports(graded)
    assert not pages.feedback_path(graded, "left").exists()
    assert raw_page(graded, "notes") == "By a TA."


def test_several_processes_write_the_same_pages(graded, monkeypatch):
    book = load_gradebook(graded)
    alone = list(pages.feedback_pages(book, book.students, jobs=1))
    monkeypatch.setattr(pages, "STUDENTS_A_PROCESS", 1)
    assert list(pages.feedback_pages(book, book.students, jobs=2)) == alone


def test_links_hold_under_an_ascii_locale(autograder, graded):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    autograder("report", graded, env=os.environ | ascii_only)
    assert b'href="feedback/Zo%C3%AB%20%231%2050%25.html"' in (graded / "class.html").read_bytes()
    assert "Zoë" in raw_page(graded, "Zoë #1 50%")


def test_a_folder_that_was_not_graded_is_refused(autograder, tmp_path):
    assert "autograder grade" in autograder("report", tmp_path, status=1).stderr


@pytest.mark.parametrize(
    ("source", "frames", "numbers"),
    [
        ('def mae(a, b):\n    """Ours.\n    """\n    return 1\n', [], [1, 4]),
        ("def _h():\n    pass\ndef mse():\n    pass\ndef mae():\n    _h(mse)\n", [], [1, 2, 5, 6]),
        ("def mae():\n    pass\n\x0c\ndef mae():\n    return 2\n", [], [4, 5]),
        ("x = 1\nmae = lambda a, b: 0\n", [], [2]),
        ("\n" * 9 + "def (:\n", [Frame("metrics.py", 10, "")], [7, 8, 9, 10]),
        ("def mae():\n" + "    pass\n" * 500, [], list(range(1, MAX_LINES + 1))),
        ("mae = " + "-" * 5000 + "1\0", [Frame("other.py", 1, "f")], []),
    ],
)
def test_which_lines_are_listed(graded_once, source, frames, numbers):
    result = msgspec.structs.replace(result_of(graded_once, "raw"), sources={"metrics.py": source})
    found = listings(result, "metrics.mae", frames)
    assert [line.number for listing in found for line in listing.lines] == numbers


def test_a_helper_in_a_module_of_its_own_is_listed(graded_once):
    sources = {
        "metrics.py": "def mae(a, b):\n    return my.gap(a)",
        "my.py": "def gap(a):\n    pass",
    }
    result = msgspec.structs.replace(result_of(graded_once, "raw"), sources=sources)
    assert [listing.file for listing in listings(result, "metrics.mae", [])] == list(sources)


def test_a_probe_shows_before_and_after(autograder, work, tmp_path):
    folder, out = tmp_path / "in" / "leaky", tmp_path / "out"
    folder.mkdir(parents=True)
    for name, source in work().items():
        (folder / name).write_bytes(source.replace(b"fit_scaler(X[train_idx])", b"fit_scaler(X)"))
    autograder("grade", "linear_regression", folder.parent, "--out", out)
    write_reports(out)
    page = seen(raw_page(out, "leaky"))
    assert re.search(r"Before \[.*\] After \[", page) and "Expected" not in page
    assert re.search(r"before \[.*\]\s+after +\[", plain_text(result_of(out, "leaky")))


def plain_text(result):
    return "\n".join(text.question_text(result, question) for question in result.questions)


def test_plain_text(graded_once):
    lines = plain_text(result_of(graded_once, "Zoë #1 50%")).splitlines()
    start = lines.index("✗ cost.mse_cost   0 / 4")
    assert lines[start + 1 : start + 6] == [
        "  X = [[1, 2], [1, 3]]",
        "  y = [1, 2]",
        "  theta = [0, 1]",
        "  expected 0.5",
        "  got      1",
    ]
    forgiven = "batch_gradient_descent   10 / 10   right once cost.mse_cost is fixed"
    assert f"✓ gradient_descent.{forgiven}" in lines


def test_plain_text_imports_nothing_heavy():
    code = "import sys, autograder.reports.text; print({'jinja2', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
