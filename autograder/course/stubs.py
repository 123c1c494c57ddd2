"""Makes the students' modules from the reference, through nbgrader's solution fences."""

import ast
import importlib.util
import re

from autograder.course import Assignment
from autograder.errors import UserError

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
_LIKE_A_FENCE = re.compile(r"#\W*(begin|end)\W*sol|##\W*\w*\W*solution", re.IGNORECASE)


def make_stubs(assignment: Assignment) -> dict[str, str]:
    """The text of each module that students start from, by file name."""
    return {
        name: _stub(assignment, name, importlib.util.decode_source(source))
        for name, source in assignment.reference_sources().items()
    }


def stale_stubs(assignment: Assignment) -> list[str]:
    return [
        name
        for name, text in make_stubs(assignment).items()
        if not (path := assignment.public / name).is_file()
        or path.read_text(encoding="utf-8") != text
    ]


def write_stubs(assignment: Assignment) -> None:
    assignment.public.mkdir(parents=True, exist_ok=True)
    for name, text in make_stubs(assignment).items():
        (assignment.public / name).write_text(text, encoding="utf-8")


def _stub(assignment: Assignment, name: str, source: str) -> str:
    path = assignment.secret / name
    kept, opened = [], 0
    for number, line in enumerate(source.splitlines(), 1):
        if line.strip() == BEGIN and not opened:
            opened = number
        elif line.strip() == END and opened:
            opened = 0
            # A fence outside any function holds private helpers, which leave no trace.
            if indent := line[: line.index("#")]:
                kept += [f"{indent}# TODO: replace the next line with your code."]
                kept += [f"{indent}raise NotImplementedError"]
        elif _LIKE_A_FENCE.search(line):
            raise UserError(f"{path}, line {number}: expected {END if opened else BEGIN} here.")
        elif not opened:
            kept.append(line)
    if opened:
        raise UserError(f"{path}, line {opened}: this {BEGIN} is never closed.")
    text = re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept)).rstrip() + "\n"
    _require_empty_questions(assignment, name, text)
    return text


def _require_empty_questions(assignment: Assignment, name: str, text: str) -> None:
    for node in ast.parse(text).body:
        if not isinstance(node, ast.FunctionDef):
            continue
        emptied = any(ast.unparse(line) == "raise NotImplementedError" for line in node.body)
        if f"{name.removesuffix('.py')}.{node.name}" in assignment.questions and not emptied:
            raise UserError(
                f"{assignment.secret / name}: the body of {node.name} is not between "
                f"{BEGIN} and {END}, so students would get the solution."
            )
