import shutil

import pytest

from autograder.course import bundled_course

MARKUP = "<img src=x onerror=alert(1)>"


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
