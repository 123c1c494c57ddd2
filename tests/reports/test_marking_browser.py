"""The marking page as a TA uses it: the real command, and keys in Chromium."""

import shutil
import subprocess
import sys

import psutil
import pytest

from autograder.gradebook.book import load_gradebook
from autograder.reports.marking.desk import handle
from autograder.reports.pages import write_reports


class Marker:
    def __init__(self, browser, server):
        self.server, self.address = server, server.stdout.readline().strip()
        self.page = browser.new_page(viewport={"width": 1200, "height": 800})
        self.page.set_default_timeout(20_000)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))

    def open(self, route):
        self.page.goto("about:blank")
        self.page.goto(f"{self.address}#{route}")
        return self.press()

    def answer_of(self, student):
        return self.open(f"answer?question=scaling&work={handle(student)}")

    def press(self, *keys):
        """With no pause between the keys."""
        for key in keys:
            self.page.keyboard.press(key)
        self.page.wait_for_selector("main[aria-busy=false]", state="attached")
        return self

    def fill(self, label, text):
        self.page.get_by_label(label).first.fill(text)
        return self.press("Enter")

    def sees(self, selector="body"):
        return " ".join(self.page.inner_text(selector).split())


@pytest.fixture
def start(browser, answered):
    servers, markers = [], []

    def marker(name, out=answered):
        command = [sys.executable, "-m", "autograder", "mark", out, "--as", name, "--no-browser"]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        markers.append(Marker(browser, servers[-1]))
        return markers[-1]

    yield marker
    for server in servers:
        server.kill()
        server.communicate()
    for each in markers:
        each.page.close()
    assert [error for each in markers for error in each.errors] == []


def marks(out, column="scaling"):
    students = load_gradebook(out).students
    return {s.id: s.decision.numbers[column] for s in students if column in s.decision.numbers}


def test_a_class_is_marked_by_keyboard_and_students_read_why(start, answered):
    jo = start("Jo").answer_of("ada")
    assert "the same from 2" in jo.sees() and "ada" not in jo.sees() + jo.page.url.split("#")[1]
    assert jo.page.locator("#answer strong, #answer math mfrac").count() == 2
    assert "ada" in jo.press("n").sees(".names")
    assert "def mse_cost" in jo.press("c").sees("#shown")
    jo.press("c", "1", "m", *"Say 2 more", "Enter")
    assert marks(answered) == {"ada": 1, "bao": 1}
    jo.press(*["Enter", "a"] * 4, "Enter")
    assert "6 of 6 marked" in jo.sees() and "Every answer" in jo.sees()
    assert marks(answered) == dict.fromkeys(["cleo", "dev", "eli", "farah"], 2) | {
        "ada": 1,
        "bao": 1,
    }
    assert "5 of 6 marked" in jo.press("u").sees()
    assert jo.press("0").sees("#points") == "0 / 2 by Jo"
    assert jo.answer_of("cleo").press("p").page.locator("#shown img").count() == 1

    write_reports(answered)
    jo.page.goto((answered / "feedback" / "bao.html").as_uri())
    assert jo.sees("#score") == "So far 101 / 102"
    for said in "Use the contours", "A valley", "+1 The raw cost", "Not earned (1): Sc", "2 more":
        assert said in jo.sees()
    assert "No point for" not in jo.sees()  # the rest of the guide is for staff


def test_a_rubric_change_reaches_everyone_who_has_the_item(start, answered):
    jo = start("Jo").answer_of("ada").press("a").answer_of("dev").press("1", "r")
    jo.fill("Points of item 1", "0.5")
    assert marks(answered) == {"ada": 1.5, "bao": 1.5, "dev": 0.5}
    jo.page.get_by_label("Points of a new item").fill("-0,25")
    jo.fill("Words of a new item", "=No units").press("3")
    assert marks(answered)["dev"] == 0.25 and "=No units" in jo.sees("#mark")
    jo.fill("Points of item 2", "7")
    assert "Not saved. 7 is not between -2 and 2" in jo.sees("#problem")
    jo.page.get_by_label("Remove item 1").click()
    jo.press()
    assert marks(answered) == {"ada": 1, "bao": 1, "dev": 0}
    jo.press("u", "u", "u", "u")
    assert marks(answered) == {"ada": 2, "bao": 2, "dev": 1}


@pytest.mark.parametrize("on_a_copy", [False, True])
def test_two_markers_disagree_and_neither_is_overwritten(start, answered, on_a_copy):
    copy = shutil.copytree(answered, answered.with_name("copy")) if on_a_copy else answered
    jo, sam = start("Jo").answer_of("dev"), start("Sam", copy).answer_of("dev")
    jo.press("1")
    sam.press("a")
    assert on_a_copy or "another marker has decided otherwise" in sam.sees("#problem")
    sam.press("Escape", "1", "1").answer_of("eli").press("2")  # no key can settle a dispute
    if on_a_copy:
        shutil.copytree(copy / "marks", answered / "marks", dirs_exist_ok=True)
    assert marks(answered) == {"eli": 1}
    assert "Jo gave 1, Sam gave 2" in jo.open("home").sees() and "1 in dispute" in jo.sees()
    jo.answer_of("dev").page.locator(".choice", has_text="Sam: 2").get_by_role("button").click()
    jo.press()
    assert marks(answered) == {"dev": 2, "eli": 1}
    assert "In dispute" in jo.press("u").sees()


def test_a_kill_loses_nothing_and_the_page_says_that_it_cannot_save(start, answered):
    jo = start("Jo").answer_of("dev").press("1")
    sockets = psutil.Process(jo.server.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
    jo.server.kill()
    jo.server.wait()
    assert "Not saved" in jo.press("2", "Enter").sees("#problem")
    assert jo.page.locator("#mark :checked").count() == 1
    again = start("Jo").answer_of("dev")
    assert again.sees("#points") == "1 / 2 by Jo"
    again.press("u")
    assert marks(answered) == {}


def test_the_page_settles_what_needs_a_person(start, answered, autograder):
    (answered / "late.toml").write_text('due="2026-10-31 20:00"\nzone="UTC"\npercent_per_day=10')
    jo = start("Jo").open("student?id=ada")
    assert "return np.mean((X @ theta - y) ** 2)" in jo.sees()
    jo.fill("Score in place of 0", "3").fill("Comment, which", "On appeal.").fill("Days late", "3")
    assert "more than one date" in jo.fill("Extension", "11/3/2026").sees("#problem")
    jo.fill("Extension", "2")
    jo.page.get_by_text("Comment to everyone").first.click()
    jo.press().fill("Comment to all", "Mind the half.")
    jo.open("student?id=farah").fill("Which files count", "cost.py")
    jo.open("student?id=bao").fill("Whose work", "bao;gus").open("student?id=gus").fill(
        "Bonus", "1"
    )
    autograder("grade", "linear_regression", answered.parent / "class", "--out", answered)
    book = load_gradebook(answered)
    finals = {student.id: student.final for student in book.students}
    assert [finals[name] for name in ("ada", "farah", "bao", "gus")] == [93 + 3 - 10, 100, 100, 101]
    findings = book.students[0].outcome.findings
    assert [finding.pitfall for finding in findings] == ["wrong-normaliser"] * 2
    assert list(map(book.comment_on, findings)) == ["Mind the half.", ""]
    assert book.students[0].comment == "On appeal."
    jo.page.set_viewport_size({"width": 360, "height": 740})
    for route in "home", "student?id=ada", "answer?question=scaling":
        assert jo.open(route).page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_hostile_answers_run_nothing_and_fetch_nothing(start, answered, lab, autograder):
    """The pages' own policy is switched off, so that the cleaning is tested by itself."""
    jo = start("Jo")
    bait, run = jo.address.split("?")[0] + "bait", "window.ran=1"
    markup = f"""Visible. <script>{run}</script><img src=x onerror="{run}"><img src="{bait}">
        <iframe src="{bait}"></iframe><style>@import "{bait}"; body {{display: none}}</style>
        <svg onload="{run}"><image href="{bait}"/></svg><video poster="{bait}"></video>
        <form id=mark><button data-key=1 autofocus onfocus="{run}">x</button></form>
        <div style="background: url({bait})" id=undo><a href="javascript:{run}">a</a></div>
        <meta http-equiv=refresh content="0;url={bait}"><base href="{bait}">
        <math><mtext><table><mglyph><style><img src=x onerror="{run}"></style></table></math>"""
    markup = " ".join(markup.split())
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{run}"><image href="{bait}"/></svg>'
    text = f"![a](attachment:image.png) ![b]({bait}) [c]({bait}) $\\href{{{bait}}}{{d}}$ "
    text += f'$\\text{{<img src=x onerror="{run}">}}$\n\n{markup}'
    outputs = [{"text/html": markup}, {"image/svg+xml": svg}, {"application/javascript": run}]
    outputs += [{"text/markdown": text}, {"image/png": f'" onerror="{run}'}, {"text/plain": markup}]
    (answered / "staff/notebooks/dev/lab.ipynb").write_bytes(lab(text, outputs[1], outputs))
    jo.answer_of("dev").press("1")
    write_reports(answered)
    autograder("export", "answers", answered)

    page, fetched = jo.page.context.browser.new_page(bypass_csp=True), []
    page.on("request", lambda request: fetched.append(request.url))
    files = [(answered / name).as_uri() for name in ("feedback/dev.html", "staff/answers.html")]
    for address in jo.page.url, *files:
        page.goto(address)
        page.keyboard.press("p")
        page.wait_for_selector("#shown .answer" if address == jo.page.url else ".answer")
        page.wait_for_load_state("networkidle")
        assert "Visible." in page.inner_text("body") and page.evaluate("window.ran") is None
        active = ".answer :is(a, script, style, iframe, svg, form, button, [id], [style], [href])"
        assert page.locator(active).count() == 0
    page.close()
    assert [url for url in fetched if url.endswith(("/bait", "/x"))] == []
