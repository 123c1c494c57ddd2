import json

from autograder.reports.pages import write_reports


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
    assert (page.input_value("#search"), names.count()) == ("ZOE normaliser", 1)
    page.locator("#students tr:visible").get_by_role("link", name="trace").click()
    trace = page.inner_text("body")
    assert "test_mse_cost" in trace and "#1 50%" in trace and "theta = [0, 1]" in trace
    assert "last call cost.mse_cost([[1, " in trace

    for path in sorted((graded / "feedback").iterdir()):
        page.goto(path.as_uri())
        assert fits(page), path.name
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_search_takes_names_and_questions_as_people_type_them(graded, page):
    register = json.loads((graded / "class.json").read_bytes())
    for entry, name in zip(register["entries"][1:], ["Amara Okafor", "Jo O'Neil"], strict=False):
        entry["handin"]["person"] = {"name": name}
    (graded / "class.json").write_text(json.dumps(register))
    page.goto(write_reports(graded).as_uri())
    names = page.locator("#students tbody tr:visible th a")
    for typed, found in {
        "okafor, amara": ["Amara Okafor"],
        "O\u2019Neil": ["Jo O'Neil"],
        "mse_cost": ["Zoë #1 50%", "raw"],
    }.items():
        page.fill("#search", typed)
        assert names.all_inner_texts() == found
    page.click("[data-question='metrics.mae']")
    assert names.all_inner_texts() == ["twin-a", "twin-b", "unreadable"]


def test_a_phone_shows_the_fixes_first_each_line_whole_and_the_handout(graded, page):
    write_reports(graded)
    page.goto((graded / "feedback" / "raw.html").as_uri())
    last = page.locator("nav a").last.bounding_box()
    assert page.locator("nav a").count() == 3 and last["y"] < 600
    assert page.eval_on_selector_all(
        ".listing pre", "s => s.every(e => e.scrollWidth <= e.clientWidth)"
    )
    assert not page.is_visible("#handout-0")
    page.click("[href='#handout-0']")
    assert page.is_visible("#handout-0") and fits(page)
