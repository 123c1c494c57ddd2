import ast
import contextlib
import functools
import json
import re
from types import SimpleNamespace

import pytest

from autograder.course import bundled_course
from autograder.release.folder import write_release

SMALL_COURSE = {
    "solutions/course.toml": "seed = 918273645\n",
    "solutions/warm_up/assignment.toml": """
title = "Warm-up"
[questions]
"spread.width" = { points = 2.5 }
""",
    "solutions/warm_up/spread.py": '''
def width(x):
    """The largest value less the smallest."""
    ### BEGIN SOLUTION
    return float(max(x) - min(x))
    ### END SOLUTION
''',
    "solutions/warm_up/hidden/test_width.py": '''
import pytest

@pytest.mark.points("spread.width", 3)
def test_positive(student, rng):
    """Positive values."""
    student.spread.width.check(rng.uniform(1, 9, 7))

@pytest.mark.points("spread.width", 1)
def test_negative(student, rng):
    """Negative values."""
    student.spread.width.check(-rng.uniform(1, 9, 7))
''',
    "assignments/warm_up/handout.md": "# Warm-up\n\n## Spread\n",
    "assignments/warm_up/checks.py": """
from autograder.checking import Example, Question, floats

QUESTIONS = [Question("spread.width", "Spread", [Example(floats([1, 4, 2]))])]
""",
}


@pytest.fixture
def small_course(tmp_path):
    """An instructor's own course: one function, and no lab or datasets."""
    root = tmp_path / "own course"
    for name, text in SMALL_COURSE.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture(scope="session")
def linear():
    return bundled_course().assignment("linear_regression")


@pytest.fixture(scope="session")
def work(linear):
    """The modules of three made-up students. The faulty one earns partial credit, and warns."""
    right = linear.reference_sources()
    faulty = dict(right)
    faulty["cost.py"] = right["cost.py"].replace(b"(2 * len(y))", b"len(y)")
    faulty["normal_eq.py"] = right["normal_eq.py"].replace(b"=None)[0]", b"=None)[0][:, None]")
    faulty["metrics.py"] = right["metrics.py"].replace(
        b"    error = mse", b"    import warnings; warnings.warn('careful')\n    error = mse"
    )
    assert sum(faulty[name] != right[name] for name in right) == 3
    untouched = {name: (linear.public / name).read_bytes() for name in right}
    return {"right": right, "faulty": faulty, "untouched": untouched}


@pytest.fixture(scope="session")
def single(tmp_path_factory):
    """`single(name)` has the single notebook's bytes: `blank`, and `solved` in its stub cells."""

    @functools.cache
    def release(name):
        assignment, out = bundled_course().assignment(name), tmp_path_factory.mktemp("single")
        write_release(assignment, out / "folder", notebook=out / "one.ipynb")
        functions = {
            node.name: ast.get_source_segment(source.decode(), node)
            for source in assignment.reference_sources().values()
            for node in ast.parse(source).body
            if isinstance(node, ast.FunctionDef)
        }
        book = json.loads(blank := (out / "one.ipynb").read_bytes())
        for cell in book["cells"]:
            if cell["source"].endswith("raise NotImplementedError"):
                answer = functions[cell["source"].partition("(")[0].removeprefix("def ")]
                helpers = [t for n, t in functions.items() if n[0] == "_" and f"{n}(" in answer]
                cell["source"] = "\n\n".join([answer, *helpers])
        return SimpleNamespace(blank=blank, solved=json.dumps(book).encode())

    return release


class Kernel:
    """Runs cells as JupyterLab does. `run` returns what was printed, and any traceback."""

    def __init__(self, client):
        self.client, self.count, self.figures = client, 0, 0

    def run(self, source, cell=None):
        self.count += 1
        session, text = self.client.session, ""
        content = {"code": source, "silent": False, "allow_stdin": False, "stop_on_error": False}
        request = session.msg("execute_request", content, metadata={"cellId": cell})
        self.client.shell_channel.send(request)
        while True:
            message = self.client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") != request["msg_id"]:
                continue
            said = message["content"]
            if said.get("execution_state") == "idle":
                return re.sub(r"\x1b\[[\d;]*m", "", text)
            text += said.get("text", "") + "\n".join(said.get("traceback", ()))
            self.figures += "image/png" in said.get("data", {})


@pytest.fixture
def kernel_in():
    manager = pytest.importorskip("jupyter_client.manager", reason="Jupyter comes with nbgrader")
    with contextlib.ExitStack() as running:
        yield lambda folder: Kernel(running.enter_context(manager.run_kernel(cwd=str(folder))))
