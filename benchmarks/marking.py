"""Times the marking page in Chromium on a large made-up class. See docs/marking.md."""

import base64
import json
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import click
from playwright.sync_api import Page, sync_playwright

from autograder.course import bundled_course
from autograder.files import write_sources
from autograder.gradebook.book import load_gradebook
from autograder.gradebook.marking_log import Sitting
from autograder.gradebook.rulings import Ruling
from autograder.release.lab_notebook import lab_cells, notebook, role
from benchmarks.speed import AUTOGRADER, LINEAR, autograder

ASSIGNMENT = bundled_course().assignment(LINEAR)
ANSWER = (
    "Made-up answer {}. The **valley** is narrow, so $\\alpha < 2/\\lambda_{{max}}$ is too small "
    "for $\\theta_0$:\n\n$$J(\\theta) = \\frac{{1}}{{2m}} \\sum_i (x_i^T \\theta - y_i)^2$$"
)
# From the key to the first frame that shows its result.
TIME_A_KEY = """key => new Promise((done) => {
  const started = performance.now();
  const drawn = () => requestAnimationFrame(() => done(performance.now() - started));
  const watcher = new MutationObserver(() => { watcher.disconnect(); drawn(); });
  watcher.observe(document.querySelector("main"), { childList: true });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def _graded_class(home: Path, size: int) -> Path:
    """Each notebook has answers of its own and 200 KB of plots. The code does not bear on this."""
    cells = lab_cells(ASSIGNMENT)
    plot = base64.b64encode(random.Random(0).randbytes(15_000)).decode()
    for cell in [cell for cell in cells if cell["cell_type"] == "code"][-10:]:
        cell["outputs"] = [{"output_type": "display_data", "data": {"image/png": plot}}]
    for number in range(size):
        for cell in filter(lambda cell: role(cell).get("solution"), cells):
            cell["source"] = ANSWER.format(number)
        work = {"cost.py": b"", "lab.ipynb": json.dumps(notebook(cells)).encode()}
        write_sources(home / "class" / f"s{number:04}", work)
    autograder("grade", LINEAR, home / "class", "--out", home / "out")
    return home / "out"


def _mark_nearly_all(out: Path) -> None:
    """As at the end of the marking, when the record is longest."""
    book, sitting = load_gradebook(out), Sitting(out, "earlier")
    for student in book.students[100:]:
        work = student.entry.work_hash if student.entry else ""
        marks = [Ruling(student.id, q.id, 1, q.points, work=work) for q in book.texts.written]
        sitting.save(sitting.signed(marks))


def _time_keys(page: Page, address: str) -> None:
    page.goto(f"{address}#answer?question=scaling")
    page.wait_for_selector("#answer")
    keys = {"1": "apply an item", "Enter": "next answer"}
    rounds = [[page.evaluate(TIME_A_KEY, key) for key in keys] for _ in range(60)]
    for what, times in zip(keys.values(), zip(*rounds, strict=True), strict=True):
        slow = statistics.quantiles(times, n=20)[-1]
        click.echo(f"  {what}: median {statistics.median(times):.0f} ms, 95% in {slow:.0f} ms")


@click.command()
@click.option("--students", default=3000, type=click.IntRange(200))
def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as driver:
        out = _graded_class(Path(home), students)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for stage in "no marks yet", "nearly all marked":
            started = time.perf_counter()
            command = [str(AUTOGRADER), "mark", str(out), "--as", "timed", "--no-browser"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    assert server.stdout
                    address = server.stdout.readline().strip()
                    click.echo(f"{stage}: starts in {time.perf_counter() - started:.1f} s")
                    _time_keys(browser.new_page(), address)
                finally:
                    server.kill()
            shutil.rmtree(out / "marks")
            _mark_nearly_all(out)


if __name__ == "__main__":
    main()
