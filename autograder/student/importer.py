"""What `import` means inside a submission: the same on every machine, and as on the student's.

The student's own modules come first, under the names that they had before we moved or renamed them.
"""

import importlib
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from autograder.student.placeholders import PLACEHOLDERS
from autograder.student.sources import SubmittedCode, is_provided


class Importer:
    def __init__(
        self,
        code: SubmittedCode,
        run_module: Callable[[ModuleType, str], None],
        placeholder: Callable[[str], ModuleType],
    ) -> None:
        self._run_module, self._placeholder = run_module, placeholder
        self.modules: dict[str, ModuleType] = {}  # by path
        # An answer module always imports, so that its callers can still be graded.
        self._paths = {m: f"{m}.py" for m in (q.partition(".")[0] for q in code.questions)}
        by_origin = {code.origins.get(path, path): path for path in self._paths.values()}
        for path in code.sources:
            self._paths.setdefault(_dotted(path), by_origin.get(code.origins.get(path, path), path))
        for name in list(self._paths):
            while name := name.rpartition(".")[0]:
                self._paths.setdefault(name, f"{name.replace('.', '/')}/__init__.py")
        for path, origin in code.origins.items():
            name = PurePosixPath(origin).stem
            if "/" not in path and not _is_library(name):
                self._paths.setdefault(name, path)
        # Stands for any folder around the student's files, such as the `src` of `src.cost`.
        self._outer = ModuleType("submission")
        vars(self._outer).update(__getattr__=self._inside_outer, __all__=[])

    def __call__(
        self,
        name: str,
        globals: dict[str, Any] | None = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """Takes the place of `__import__`."""
        parts = name.split(".") if name else []
        if level:
            package = list(filter(None, ((globals or {}).get("__package__") or "").split(".")))
            parts = package[: max(0, len(package) + 1 - level)] + parts
        elif parts[0] not in self._paths and _is_library(parts[0]):
            return self._library(name, fromlist or ())
        outside = next((n for n, part in enumerate(parts) if part in self._paths), len(parts))
        if not parts[outside:] and self._paths.keys().isdisjoint(fromlist or ()):
            raise ModuleNotFoundError(f"No module named {name.partition('.')[0] or '.'!r}")
        module = self._outer
        for end in range(outside + 1, len(parts) + 1):
            module = self.own(".".join(parts[outside:end]))
        for item in fromlist or ():
            inner = ".".join([*parts[outside:], item])
            if inner in self._paths and item not in vars(module):
                self.own(inner)
        return module if fromlist else self._outer if outside else self.own(parts[0])

    def own(self, name: str) -> ModuleType:
        if name not in self._paths:
            raise ModuleNotFoundError(f"No module named {name!r}")
        path = self._paths[name]
        is_new = path not in self.modules
        if is_new:
            # A helper called statistics.py must not become the one that libraries import.
            hides = _is_library(name.partition(".")[0])
            self.modules[path] = ModuleType("submission." * hides + _dotted(path))
            self.modules[path].__package__ = ".".join(path.split("/")[:-1])
        if "." in name:
            package, _, last = name.rpartition(".")
            vars(self.own(package)).setdefault(last, self.modules[path])
        if is_new:
            self._run_module(self.modules[path], path)
        return self.modules[path]

    def _inside_outer(self, name: str) -> ModuleType:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.own(name) if name in self._paths else self._outer

    def _library(self, name: str, fromlist: Sequence[str]) -> ModuleType:
        if (library := name.partition(".")[0]) in PLACEHOLDERS:
            return self._placeholder(library)
        module = __import__(name, fromlist=fromlist)
        if module is importlib:
            module = ModuleType(module.__name__)
            vars(module).update(vars(importlib), reload=lambda m: m, import_module=self._by_name)
        return module

    def _by_name(self, name: str, package: str | None = None) -> ModuleType:
        level = len(name) - len(name.lstrip("."))
        return self(name[level:], {"__package__": package}, None, ["__name__"], level)


def _is_library(name: str) -> bool:
    return is_provided(name) or name in PLACEHOLDERS


def _dotted(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".").removesuffix(".__init__")
