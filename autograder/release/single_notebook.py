"""Builds the single notebook: the handout, the stubs, the checks and the lab in one file.

It is the lab's own cells with more between them, so written answers are read from both alike.
"""

import ast
import base64
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.course import Assignment
from autograder.course.stubs import make_stubs
from autograder.files import as_json, content_hash, read_files, zipped
from autograder.release.handout import Handout, template
from autograder.release.lab_notebook import (
    SET_UP_ID,
    TEMPLATES,
    Cell,
    check_id,
    lab_cells,
    new_cell,
    notebook,
    role,
)
from autograder.release.lessons import Lessons
from autograder.student.local.folder import CHECKER, HANDOUT

SEAL = "released_as"  # in the notebook's metadata: a hash of its cells
# Lets `import cost` find the functions that the cells define.
_ALIAS = """import sys

def __getattr__(name):
    cells = vars(sys.modules["__main__"])
    if name.startswith("__") or name not in cells:
        raise AttributeError(name)
    return cells[name]
"""


def name_clash(assignment: Assignment) -> str:
    """A name that two modules define, if there is one. Cells share all their names."""
    stubs = make_stubs(assignment)
    names = Counter(
        name
        for module in assignment.modules
        for name in {getattr(node, "name", "") for node in ast.parse(stubs[f"{module}.py"]).body}
    )
    return min((name for name, count in names.items() if name and count > 1), default="")


def single_notebook(assignment: Assignment, handout: Handout, folder: Path) -> bytes:
    """`folder` is the students' folder, once it has been searched for secrets."""
    lessons, stubs, lab = Lessons(handout), _StubCells(assignment), lab_cells(assignment)
    checks = {check_id(question): question for question in assignment.graded}
    files = read_files(folder)
    cells = [_text(lessons.title), _text(template("single_notebook.md"))]
    cells.append(_set_up(assignment, files, "\n".join(cell["source"] for cell in lab)))
    cells += [*map(_text, lessons.opening), *_helper_cells(assignment, files)]
    for cell in lab:
        name = role(cell).get("grade_id")
        if name in checks:
            tasks = stubs.due_by(checks[name])
            _insert(cells, [c for q in tasks for c in [*map(_text, lessons.of(q)), *stubs.of(q)]])
        if cell["cell_type"] == "code" and not name:
            cell["source"] = _without_imports_of(assignment.modules, cell["source"])
        if name != SET_UP_ID and cell["source"]:
            cells.append(cell)
    rest = stubs.due_by(None)
    closing = [c for q in rest for c in [*map(_text, lessons.of(q)), *stubs.of(q)]]
    closing += [_text("## All checks"), new_cell("code", "check()"), *map(_text, lessons.closing)]
    _insert(cells, closing)
    made = notebook([{"id": f"single-{number}"} | cell for number, cell in enumerate(cells)])
    made["metadata"][SEAL] = content_hash(made["cells"])
    return as_json(made)


def is_as_released(path: Path) -> bool:
    try:
        found = json.loads(path.read_bytes())
        return found["metadata"][SEAL] == content_hash(found["cells"])
    except (ValueError, LookupError, TypeError, OSError):
        return False


class _StubCells:
    """Cuts the stubs into a cell for each question, after one for what else their module holds."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._stubs = assignment, make_stubs(assignment)
        self._waiting, self._begun = list(assignment.questions), set[str]()

    def due_by(self, question: str | None) -> list[str]:
        """The question, after any that are switched off and that it may need. None for the rest."""
        end = self._waiting.index(question) + 1 if question else len(self._waiting)
        due = [q for q in self._waiting[:end] if q == question or q not in self._assignment.graded]
        self._waiting = [q for q in self._waiting if q not in due]
        return due

    def of(self, question: str) -> Iterator[Cell]:
        module, _, function = question.partition(".")
        stub = self._stubs[f"{module}.py"]
        lines, tree = stub.split("\n"), ast.parse(stub)
        own, given, start = "", [], 0
        for node in tree.body:
            text, start = "\n".join(lines[start : node.end_lineno]), node.end_lineno or start
            name = getattr(node, "name", "")
            if name == function:
                own = text.strip()
            elif f"{module}.{name}" not in self._assignment.questions:
                given.append(text)
        if module not in self._begun:
            self._begun.add(module)
            if about := ast.get_docstring(tree):
                given[0] = "\n".join(f"# {line}".rstrip() for line in about.split("\n"))
            if text := _without_imports_of(self._assignment.modules, "\n".join(given)):
                yield new_cell("code", text)
        yield new_cell("code", own)


def _set_up(assignment: Assignment, files: dict[str, bytes], lab_text: str) -> Cell:
    """One cell that carries the checker, and the data that the lab names."""
    tools = {n: data for n, data in files.items() if n.startswith((f"{CHECKER}/", "datasets/"))}
    tools["labkit.py"] = (TEMPLATES / "labkit.py").read_bytes()
    tools |= {f"{module}.py": _ALIAS.encode() for module in assignment.modules}
    for name, data in files.items():
        top = name.partition("/")[0]
        is_data = name not in tools and not top.endswith((".py", ".ipynb")) and name != HANDOUT
        if is_data and re.search(rf"""["'/]{re.escape(top)}["'/]""", lab_text):
            tools[f"beside/{name}"] = data
    packed = base64.b64encode(zipped(tools.items())).decode()
    cell = new_cell("code", template("set_up.txt", packed=packed).strip(), SET_UP_ID)
    cell["metadata"] |= {"cellView": "form", "jupyter": {"source_hidden": True}}
    return cell


def _helper_cells(assignment: Assignment, files: dict[str, bytes]) -> Iterator[Cell]:
    """Modules that hold no question are written out, so that they are handed in too."""
    public = {path.name for path in assignment.public.glob("*.py")}
    for name in sorted({*public, *assignment.reference_sources()} & files.keys()):
        if name.removesuffix(".py") not in assignment.modules:
            yield new_cell("code", f"%%writefile {name}\n{files[name].decode('utf-8-sig')}")


def _without_imports_of(modules: list[str], source: str) -> str:
    """Cells define these functions, and most of them further down."""
    names = r"(?:\((?:\s*\w+\s*,)*\s*\w*\s*\)|\w+(?: *, *\w+)* *$|\*)"
    pattern = rf"(?m)^from (?:{'|'.join(modules)}) import {names}.*\n?"
    return re.sub(r"\n{4,}", "\n\n\n", re.sub(pattern, "", source)).strip()


def _insert(cells: list[Cell], more: list[Cell]) -> None:
    """At the end, but not just below a written answer, since they would be read as part of it."""
    at = len(cells)
    while role(cells[at - 1]).get("solution"):
        at -= 2  # its prompt too
    cells[at:at] = more


def _text(markdown: str) -> Cell:
    return new_cell("markdown", markdown.strip())
