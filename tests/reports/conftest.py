import json
import shutil

import pytest

from autograder.course import bundled_course
from autograder.files import write_sources
from autograder.release.lab_notebook import answer_id, lab_cells, notebook, role

MARKUP = "<img src=x onerror=alert(1)>"
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)


@pytest.fixture(scope="session")
def work():
    """`work(cost="...")` is the reference's files, with that text added to cost.py."""
    sources = bundled_course().assignment("linear_regression").reference_sources()

    def make(**added):
        return {
            name: source + f"\n\n{added.get(name.removesuffix('.py'), '')}\n".encode()
            for name, source in sources.items()
        }

    return make


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory, autograder, work):
    """A made-up class, with one student for each thing that a page has to say."""
    odd_mae = "def mae(y_true, y_pred):\n    return float(np.abs(y_true - y_pred).max() + 7)"
    double_cost = "def mse_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"
    uphill = "def gradient(X, y, theta):\n    return X.T @ (y - X @ theta) / len(y)"
    raw = work(cost=f"{double_cost}\n\n{uphill}")
    raw["experiment.py"] = (
        raw["experiment.py"]
        .replace(b"fit_scaler(X[train_idx])", b"0 * X[0], 0 * X[0] + 1")
        .replace(b"choose_learning_rate(X_train, y_train, [0.3, 0.1, 0.03], 30)", b"0.1")
    )
    hostile = (
        f"def _shout(y):\n    print('{MARKUP}', y)\n    raise ValueError('</pre>{MARKUP}' + str(y))"
        "\n\ndef r2(y_true, y_pred):\n    return _shout(y_true)"
    )
    students = {
        "perfect": work(),
        "raw": raw,
        "Zoë #1 50%": work(cost=double_cost),
        "twin-a": work(metrics=odd_mae),
        "twin-b": work(metrics=odd_mae.replace("+ 7", "+ 3 + 4")),
        "hostile": work(metrics=hostile),
        "unreadable": work(metrics="def mae(:"),
    }
    folder = tmp_path_factory.mktemp("reports")
    for student, files in students.items():
        (folder / "in" / student).mkdir(parents=True)
        for name, source in files.items():
            (folder / "in" / student / name).write_bytes(source)
    autograder("grade", "linear_regression", folder / "in", "--out", folder / "out")
    return folder / "out"


@pytest.fixture
def graded(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "out")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A phone-sized tab that is offline, and must log no error."""
    page = browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert errors == []


def _square(colour):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
    return {"image/svg+xml": f'{svg}<rect width="9" height="9" fill="{colour}"/></svg>'}


@pytest.fixture(scope="session")
def lab():
    """`lab(text)` is a notebook that answers `scaling`, perhaps with a picture and after a plot."""

    def make(text, pasted=None, output=None):
        cells = lab_cells(bundled_course().assignment("linear_regression"))
        at = [role(cell).get("grade_id") for cell in cells].index(answer_id("scaling"))
        cells[at] |= {"source": text, "attachments": {"image.png": pasted} if pasted else {}}
        experiment = [cell for cell in cells[:at] if cell["cell_type"] == "code"][-1]
        experiment["outputs"] = [{"data": data} for data in output or []]
        return json.dumps(notebook(cells)).encode()

    return make


@pytest.fixture(scope="session")
def _answered_once(tmp_path_factory, autograder, work, lab):
    home = tmp_path_factory.mktemp("answered")
    formula, sketch = r"A **valley**: $\alpha < \frac{2}{\lambda}$", "![it](attachment:image.png)"
    halved = "def mse_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"
    summed = "def mse(y_true, y_pred):\n    return float(np.sum((y_true - y_pred) ** 2))"
    students = {
        "ada": work(cost=halved, metrics=summed) | {"lab.ipynb": lab(formula)},
        "bao": work() | {"lab.ipynb": lab(formula)},
        "cleo": work() | {"lab.ipynb": lab(formula, output=[_square("green")])},
        "dev": work() | {"lab.ipynb": lab(sketch, _square("red"))},
        "eli": work() | {"lab.ipynb": lab(sketch, _square("blue"))},
        "farah": work() | {"cost (1).py": b"def predict(X, theta): return 0"},
    }
    for name, files in students.items():
        write_sources(home / "class" / name, files)
    autograder("grade", "linear_regression", home / "class", "--out", home / "out", status=1)
    return home


@pytest.fixture
def answered(_answered_once, tmp_path):
    """A made-up class with written answers, of which only ada's and bao's are identical."""
    shutil.copytree(_answered_once, tmp_path, dirs_exist_ok=True)
    return tmp_path / "out"
