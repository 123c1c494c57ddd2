import shutil

import pytest

from autograder.reports.pages import write_reports

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on the PATH")


@pytest.fixture
def page():
    """A phone-sized tab that is offline, and must log no error."""
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
        errors = []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", errors.append)
        yield page
        browser.close()
    assert errors == []


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_sort_search_and_follow_links(graded, page):
    page.goto(write_reports(graded).as_uri())
    assert fits(page)
    names = page.locator("#students tbody tr:visible th a")

    page.get_by_role("button", name="Final").click()
    assert names.all_inner_texts()[:2] == ["raw", "Zoë #1 50%"]
    page.get_by_role("button", name="Final").click()
    assert names.first.inner_text() == "perfect"
    page.get_by_role("button", name="Student").click()
    assert names.first.inner_text() == "hostile"

    page.fill("#search", "wrong-normaliser")
    assert names.all_inner_texts() == ["raw", "Zoë #1 50%"]
    page.fill("#search", "ZOE normaliser")
    assert page.inner_text("#shown") == "1 of 7 shown"
    names.click()
    assert page.inner_text("#score") == "96 / 100"

    page.go_back()
    page.fill("#search", "zoe")
    page.locator("#students tr:visible").get_by_role("link", name="trace").click()
    assert "test_mse_cost" in page.inner_text("body")

    for path in sorted((graded / "feedback").iterdir()):
        page.goto(path.as_uri())
        assert fits(page), path.name
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
