"""Makes sure that the course's own code imports only what students will have."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.student.local.plotting import PLOTS
from autograder.student.sources import is_provided


def require_imports_that_ship(path: Path, name: str) -> None:
    if path.suffix != ".py":
        return
    allowed = [["checks"], ["autograder", "checking"], *([["matplotlib"]] if name == PLOTS else [])]
    tree = read_code(path.read_bytes(), path)
    for parts in _dotted_imports(tree, name.split("/")[:-1]):
        if not is_provided(parts[0]) and not any(parts[: len(ok)] == ok for ok in allowed):
            raise UserError(
                f"{path} imports {'.'.join(parts)}, which students will not have. It may import "
                "numpy, the standard library, autograder.checking and checks."
            )


def read_code(source: str | bytes, path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source, str(path))
    except SyntaxError as error:
        raise UserError(f"{path} is not valid Python: {error}") from error


def _dotted_imports(tree: ast.AST, package: Sequence[str]) -> Iterator[list[str]]:
    """The dotted name of everything that the code imports, in parts."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = list(package[: len(package) + 1 - node.level]) if node.level else []
            start += node.module.split(".") if node.module else []
            yield from (start + [alias.name] * (alias.name != "*") for alias in node.names)
