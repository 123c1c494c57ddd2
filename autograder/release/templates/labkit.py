"""Helpers for the notebook. You need not read or change this file."""

import ast
import contextlib
import importlib
import importlib.util
import json
import linecache
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

FOLDER = Path(__file__).resolve().parent
_CHECK = (
    "import sys; sys.path[0] = sys.argv[1]; "
    "from autograder.student.local.notebook_check import main; sys.exit(main(*sys.argv[1:]))"
)
_cells_run: dict[str, tuple[str, str]] = {}  # each cell's label and latest text, the latest last
_session: "KernelSession | None" = None


def start(shell: Any, answers_in_cells: bool = False) -> None:
    """Watch the cells that are run. Running the set-up cell again does no harm."""
    global _session
    if _session is None:
        _session = KernelSession(shell, answers_in_cells)
        shell.events.register("pre_run_cell", _session.before_cell)


def check(question: str = "") -> None:
    """Run one function's public tests, or list how all of them do."""
    place = "cells" if _session and _session.answers_in_cells else "files"
    # In a process of its own, so that an endless loop or a crash spares the notebook.
    done = subprocess.run(
        [sys.executable, "-c", _CHECK, str(FOLDER / "_checker"), place, question],
        cwd=FOLDER,
        env=os.environ | {"PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"},
        input=json.dumps(list(_cells_run.values())),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    report = done.stdout.rstrip()
    # Only an error fails `nbgrader validate`. Anywhere else it would stop "Run All".
    if done.returncode and os.environ.get("NBGRADER_EXECUTION"):
        raise AssertionError(report)
    print(report)


@contextlib.contextmanager
def skip_if_unwritten() -> Iterator[None]:
    """Name the function that an experiment waits for, in place of a traceback."""
    try:
        yield
    except NotImplementedError as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        file = Path(frame.filename)
        where = f"in {file.name}" if file.is_relative_to(FOLDER) else "and run its cell"
        print(f"Not yet: write {frame.name} {where}, then run this cell again.")
    except CannotImport as error:
        print(f"Not yet: {error}")


class CannotImport(Exception):
    pass


class Unusable:
    """Stands for a module that no longer loads, and for all in it, so that no old code runs."""

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def __getattr__(self, name: str) -> "Unusable":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **keywords: Any) -> NoReturn:
        raise CannotImport(self._reason)


class KernelSession:
    """Keeps the cells for `check`, and imports the student's files afresh when one changes.

    IPython's autoreload patches functions in place, and so misses some edits.
    """

    def __init__(self, shell: Any, answers_in_cells: bool) -> None:
        self.answers_in_cells, self._shell = answers_in_cells, shell
        self._unusable: dict[str, Unusable] = {}
        self._origins: dict[str, tuple[str, str]] = {}  # a module, and a name in it
        self._saved = self._files()
        # Python trusts compiled code whose source has the same size and second of saving.
        sys.dont_write_bytecode = True
        for number, text in enumerate(shell.history_manager.input_hist_raw):
            _cells_run[str(number)] = f"cell [{number}]", text

    def before_cell(self, cell: Any) -> None:
        number = len(self._shell.history_manager.input_hist_raw)
        name = getattr(cell, "cell_id", None) or str(number)
        request = getattr(self._shell, "parent_header", None) or {}
        for gone in name, *request.get("metadata", {}).get("deletedCells", ()):
            _cells_run.pop(gone, None)
        _cells_run[name] = f"cell [{number}]", cell.raw_cell
        if not self.answers_in_cells and (files := self._files()) != self._saved:
            self._saved = files
            self._import_again()

    def _files(self) -> dict[Path, bytes]:
        loaded = (Path(module.__file__ or "") for module in self._modules().values())
        return {p: p.read_bytes() for p in {*FOLDER.glob("*.py"), *loaded} if p.is_file()}

    def _modules(self) -> dict[str, ModuleType]:
        """The student's own. A virtual environment may lie in their folder too."""
        beside = {path.stem for path in FOLDER.iterdir()} - {__name__}
        return {
            name: module
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in beside
            and Path(getattr(module, "__file__", None) or "")
            in (FOLDER / f"{name.replace('.', '/')}{end}" for end in (".py", "/__init__.py"))
        }

    def _import_again(self) -> None:
        loaded, names = self._modules(), self._shell.user_ns
        for name, module in loaded.items():
            del sys.modules[name]
            Path(importlib.util.cache_from_source(module.__file__ or "")).unlink(missing_ok=True)
        importlib.invalidate_caches()
        linecache.checkcache()
        old: dict[str, Any] = self._unusable | loaded
        new = {name: _imported(name) for name in old}
        self._unusable = {name: m for name, m in new.items() if isinstance(m, Unusable)}
        # A name that a cell has since given another meaning is left alone.
        stuck = (name for name in self._origins if isinstance(names.get(name), Unusable))
        self._origins = {name: self._origins[name] for name in stuck} | {
            name: (home, item)
            for name, home, item in self._imports(old)
            if name in names and names[name] is _item(old, home, item)
        }
        names.update({name: _item(new, *origin) for name, origin in self._origins.items()})

    def _imports(self, modules: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
        """Each name that a cell has imported from these, with its module and its name there."""
        for text in self._shell.history_manager.input_hist_parsed:
            with contextlib.suppress(SyntaxError, ValueError):
                for node in ast.walk(ast.parse(text)):
                    yield from _names_imported(node, modules)


def _names_imported(node: ast.AST, modules: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    if isinstance(node, ast.Import):
        yield from ((a.asname or a.name, a.name, "") for a in node.names if a.name in modules)
    elif isinstance(node, ast.ImportFrom) and (home := node.module or "") in modules:
        for alias in node.names:
            public = [item for item in vars(modules[home]) if not item.startswith("_")]
            items = public if alias.name == "*" else [alias.name]
            yield from ((alias.asname or item, home, item) for item in items)


def _item(modules: dict[str, Any], home: str, item: str) -> Any:
    lost = Unusable(f"{home}.py no longer defines {item}.")
    return getattr(modules[home], item, lost) if item else modules[home]


def _imported(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        said = str(error)
        if isinstance(error, SyntaxError):
            frames, said = [*frames, (error.filename or "", error.lineno)], error.msg
        own = [f"{Path(f).name}, line {n}" for f, n in frames[1:] if Path(f).is_relative_to(FOLDER)]
        where = own[-1] if own else f"{name}.py"
        return Unusable(
            f"Python stops at {where} ({type(error).__name__}: {said}). "
            "Fix that, save the file, and run this cell again."
        )


# A course that is set up rightly never runs this notebook to grade it. In any other, ending the
# kernel is the one way to make nbgrader report an error and not record wrong marks.
if os.environ.get("NBGRADER_EXECUTION") == "autograde":
    print(
        "NOT GRADED: nbgrader_config.py lacks the lines that `autograder package nbgrader` writes.",
        file=sys.__stderr__,
        flush=True,
    )
    time.sleep(0.5)  # the kernel relays that line from another thread
    os._exit(1)
