"""The handout in a browser: alone, offline, on a phone and on paper."""

import shutil

import pytest

from autograder.course import bundled_course
from autograder.course.answer_key import AnswerKey
from autograder.errors import UserError
from autograder.release.handout import Handout
from autograder.release.lessons import Lessons

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
TOO_WIDE = """[...document.querySelectorAll("html, pre, table, .formulas")]
    .filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent.slice(0, 40))"""
HIDDEN = """[...document.querySelectorAll("details:not(.contents) > :not(summary)")]
    .filter(e => !e.checkVisibility()).length"""


@pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on the PATH")
def test_it_stands_alone_fits_a_phone_and_prints_whole(released, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        for name in bundled_course().names:
            alone = shutil.copy(released(name) / "handout.html", tmp_path / f"{name}.html")
            page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
            page.goto(alone.as_uri())
            assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
            assert page.locator("math").count() >= 4 and "\\" not in page.inner_text("body")
            assert page.get_by_role("link", name="Task 1").bounding_box()["y"] < 740
            links = "[...document.links].filter(a => !document.getElementById(a.hash.slice(1)))"
            assert page.evaluate(f"{links}.map(a => a.hash)") == []
            assert page.evaluate(HIDDEN) > 0
            page.emulate_media(media="print")
            page.set_viewport_size({"width": 680, "height": 1000})  # A4, less its margins
            assert (page.evaluate(HIDDEN), page.evaluate(TOO_WIDE)) == (0, [])
            page.emulate_media(media="screen")
            page.set_viewport_size({"width": 360, "height": 740})
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate(TOO_WIDE) == []
        browser.close()


def with_text(assignment, text):
    (assignment.public / "handout.md").write_text(f"# Averages\n\n{text}\n", encoding="utf-8")
    return Handout(AnswerKey(assignment))


def test_only_marked_formulas_are_typeset(small):
    handout = with_text(small, "From $5 to $9, `$x`, and $`a < b`$.\n\n```math\nx^2\n```")
    assert "From $5 to $9" in handout.page() and handout.page().count("<math") == 2
    text = Lessons(handout).opening[0]
    assert r"From \$5 to \$9, `$x`, and $a < b$." in text and "$$x^2$$" in text


@pytest.mark.parametrize(
    "text, told", [("```math\nx^\n```", "cannot be typeset.*x\\^"), ("$`\\left(`$", "typeset")]
)
def test_a_broken_formula_is_refused(small, text, told):
    with pytest.raises(UserError, match=told):
        with_text(small, text).page()


def test_a_picture_outside_the_assignment_is_not_taken_in(small):
    (small.secret / "answer.png").write_bytes(b"secret")
    assert "data:" not in with_text(small, "![](../../solutions/stats/answer.png)").page()
