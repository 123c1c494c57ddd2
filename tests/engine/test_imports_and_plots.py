"""Imports work as on the student's machine, and plotting and printing are free."""

import textwrap

import pytest

from autograder.files import write_sources
from autograder.intake.opening import read_submission

MAE = "    return np.abs(a - b).mean()"


@pytest.fixture
def grade_files(grader_for, tmp_path):
    """Grades a folder as it was handed in. `change` takes and returns the reference's texts."""
    grader = grader_for("linear_regression")

    def run(change):
        texts = {n: source.decode() for n, source in grader.assignment.reference_sources().items()}
        write_sources(tmp_path / "ada", {n: text.encode() for n, text in change(texts).items()})
        return grader.grade(read_submission(tmp_path / "ada", grader.assignment)).result

    return run


@pytest.mark.parametrize("folder", ["src/", "hw/src/", ""])
@pytest.mark.parametrize(
    "line",
    [
        "from src.cost import gradient, mse_cost",
        "from .cost import gradient, mse_cost",
        "from . import cost; gradient, mse_cost = cost.gradient, cost.mse_cost",
        "from hw.src import cost; gradient, mse_cost = cost.gradient, cost.mse_cost",
        "import src.cost; gradient, mse_cost = src.cost.gradient, src.cost.mse_cost",
        "from src.tools import *",
    ],
)
def test_modules_in_a_package(grade_files, folder, line):
    def change(texts):
        usual = "from cost import gradient, mse_cost"
        texts["gradient_descent.py"] = texts["gradient_descent.py"].replace(usual, line)
        texts["tools.py"] = "from .cost import *"
        texts["cost.py"] += "def mse_cost(X, y, t): return np.mean((X @ t - y) ** 2)"
        return {folder + name: text for name, text in texts.items()}

    assert grade_files(change).score == 96  # and so follow-through sees these calls too


@pytest.mark.parametrize("name", ["cost__20261104104101", "Cost", "my_cost"])
@pytest.mark.parametrize("imported_so", [False, True])
def test_work_under_another_name_beside_the_stub(grade_files, grader_for, name, imported_so):
    def change(texts):
        stub = (grader_for("linear_regression").assignment.public / "cost.py").read_text()
        texts |= {f"{name}.py": texts["cost.py"], "cost.py": stub}
        return {
            n: t.replace("from cost ", f"from {name} ") for n, t in texts.items() if imported_so
        } or texts

    assert grade_files(change).score == 100


def test_a_helper_with_the_name_of_a_standard_module(grade):
    helper = "import dataclasses\n@dataclasses.dataclass\nclass A: a: int\nsize = abs"
    code = (
        "import statistics, random\ndef mae(a, b): return statistics.size(random.gap(a, b)).mean()"
    )
    assert grade(statistics=helper, random="def gap(a, b): return a - b", metrics=code).lost == {}


@pytest.mark.parametrize(
    "code",
    [
        f"def mae(a, b):\n    import pandas as pd, ssl\n    from numpy import mat\n{MAE}",
        f"def mae(a, b):\n    try: import pandas\n    except ImportError: raise\n{MAE}",
        "try:\n    import pandas as pd\n    import numpy as n\nexcept ImportError:\n    exit()\n"
        "def main(): pd.DataFrame()\ndef mae(a, b): return n.abs(a - b).mean()",
        "try:\n    from numba import njit\nexcept ImportError:\n    njit = lambda f: f\n"
        f"@njit\ndef mae(a, b):\n{MAE}",
        "def mae(a, b):\n    try:\n        import torch\n        return torch.mae(a, b)\n"
        f"    except ImportError:\n    {MAE}",
        "import importlib\ntools = importlib.reload(importlib.import_module('cost'))\n"
        f"def mae(a, b):\n    tools.predict\n{MAE}",
        "import sys\nsys.setrecursionlimit(9000)\ndef down(n): return n and down(n - 1)\n"
        f"def mae(a, b):\n    down(3000)\n{MAE}",
        "np.seterr(all='raise')\nimport warnings\nwarnings.simplefilter('error')",
    ],
)
def test_these_imports_and_settings_are_free(grade, code):
    assert grade(metrics=code).lost == {}


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import pandas as pd\ndef mae(a, b): return pd.Series(a)", "No module named 'pandas'"),
        ("def mae(a, b):\n import pandas as pd\n return pd.Series(a)", "No module named 'pandas'"),
        ("from numpy import matt\ndef mae(a, b): return matt(a)", "has no such name"),
        ("import torch\nsize = torch.abs\ndef mae(a, b): return size(a)", "named 'torch'"),
        ("from torch import *\ndef mae(a, b): return tensor(a)", "named 'torch'"),
        ("from cost import predcit\ndef mae(a, b): return predcit(a)", "defines no such name"),
    ],
)
def test_an_import_that_is_the_cause_is_named(grade, code, said):
    marked = grade(metrics=code)
    assert marked.lost == {"metrics.mae": 0}
    assert said in marked.messages and "site-packages" not in marked.messages


@pytest.mark.parametrize(
    "plotting",
    [
        "(line,) = plt.plot(a); line.set_color('r')",
        "low, high = plt.ylim(); plt.text(0, low + 0.9 / (high - low), f'{high:.2f}')",
        "plt.plot(np.linspace(*plt.xlim(), 5) * 2, np.array(plt.gca().get_ylim()) + 1)",
        "n, edges, bars = plt.hist(a); plt.plot((edges[:-1] + np.diff(edges) / 2)[0], n.max())",
        "first, *rest = plt.plot(a, b, a, b); label = 'at ' + str(round(first.get_x(), 2))",
        "fig, ((p, q), (r, s)) = plt.subplots(2, 2); p.plot(a); fig.axes[0].grid()",
        "fig, axes = plt.subplots(1, 1, squeeze=False); axes[0, 0].plot(a)",
        "p, q, r = plt.figure().subplots(3); lines = p.plot(a) + q.plot(b); lines += [r]",
        "for i, bar in enumerate(plt.bar(a, b)): plt.text(bar.get_x() / 2, a[i], int(bar.get_y()))",
        "a = np.array([v for v, _ in zip(a, plt.cm.viridis(np.linspace(0, 1, len(a))))])",
        "colours = plt.rcParams['c'].by_key()['color']; plt.plot(a, c=colours[5 % len(colours)])",
        "with plt.style.context('x'): plt.gcf().get_size_inches() * plt.gcf().dpi > 3",
        "from mpl_toolkits.mplot3d import Axes3D; from IPython.display import display; display(a)",
        "import pylab; pylab.plot(pylab.arange(3)); import plotly.express as px; px.line(a).show()",
        "from tqdm.auto import tqdm; a = np.array([v for v, _ in zip(tqdm(a), b)])",
        "for _ in range(3000): print(f'{np.arange(900.0)}', 'is ' + str(np.arange(900.0)))",
    ],
)
def test_plotting_and_printing_are_free(grade, plotting):
    code = f"import matplotlib.pyplot as plt\ndef mae(a, b):\n{textwrap.indent(plotting, '    ')}\n"
    marked = grade(metrics=code + MAE)
    assert (marked.lost, marked.messages) == ({}, "")


def test_nodes_may_link_to_their_parents_and_siblings(grade):
    marked = grade(
        "regression_tree",
        tree="""
        def link(node):
            if "left" in node:
                node["left"] |= {"parent": node, "sibling": node["right"]}
                node["right"] |= {"parent": node, "sibling": node["left"]}
                link(node["left"]), link(node["right"])
            return node
        def build_tree(X, y, *limits, plain=build_tree): return link(plain(X, y, *limits))
        """,
    )
    assert marked.lost == {}
