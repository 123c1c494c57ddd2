"""Stand-ins for libraries that students import but that are no part of an answer.

They import at once and behave the same on every machine, whatever is installed there.
"""

import importlib.abc
import importlib.machinery
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import numpy as np

FORBIDDEN = {"sklearn": "scikit-learn", "scipy": "SciPy"}
IGNORED = {"matplotlib", "seaborn", "tqdm"}


class Inert:
    """Accepts any use, does nothing, and reports calls."""

    def __init__(self, on_call: Callable[[], None], name: str) -> None:
        self._on_call, self._name = on_call, name

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert(self._on_call, name)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        self._on_call()
        if self._name == "trange":
            return ProgressBar(range(*args))
        if self._name == "tqdm":
            return ProgressBar(args[0] if args else keywords.get("iterable", ()))
        if self._name == "subplots":
            grid = dict(zip(("nrows", "ncols"), args, strict=False)) | keywords
            axes = np.empty((grid.get("nrows", 1), grid.get("ncols", 1)), dtype=object)
            axes.fill(blank := Inert(self._on_call, ""))
            return blank, axes.squeeze() if axes.size > 1 else blank
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter((self, self))

    def __getitem__(self, key: Any) -> "Inert":
        return self

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return ()


class ProgressBar(Inert):
    def __init__(self, items: Any) -> None:
        super().__init__(lambda: None, "")
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)


class PlaceholderFinder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, on_forbidden_call: Callable[[str], None]) -> None:
        self._on_forbidden_call = on_forbidden_call

    def find_spec(
        self, name: str, path: Any = None, target: Any = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] not in {*FORBIDDEN, *IGNORED}:
            return None
        return importlib.machinery.ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        library = module.__name__.partition(".")[0]

        def on_call() -> None:
            if library in FORBIDDEN:
                self._on_forbidden_call(library)

        vars(module)["__getattr__"] = Inert(on_call, library).__getattr__
