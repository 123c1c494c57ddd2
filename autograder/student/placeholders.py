"""Placeholders for libraries that students import but that are no part of an answer.

They import at once and behave the same on every machine, whatever is installed there.
"""

import builtins
import dis
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

FORBIDDEN = {"sklearn": "scikit-learn", "scipy": "SciPy"}
_PLOTTING = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "graphviz"}
_PRINTING = {"tqdm", "IPython", "rich", "tabulate", "colorama", "termcolor"}
PLACEHOLDERS = {*FORBIDDEN, *_PLOTTING, *_PRINTING}
# What `from matplotlib.pyplot import *` gives.
_PYPLOT = """
    annotate axhline axis axvline bar barh clf close cm colorbar contour contourf draw errorbar
    figure fill_between gca gcf grid hist hlines imshow ion legend loglog pause plot rcParams
    savefig scatter semilogx semilogy show step style subplot subplots suptitle text tight_layout
    title vlines xlabel xlim xscale xticks ylabel ylim yscale yticks
"""


class Inert(float):
    """Accepts any use and does nothing. It is a number too, so that code can calculate with it."""

    _name = ""  # the attribute that it was reached by
    _is_result = False  # it comes from a call, as a figure does and a module does not
    _on_call: Callable[[], None] | None = None

    def _another(self, name: str, is_result: bool) -> "Inert":
        other = Inert(1)
        vars(other).update(_name=name, _is_result=is_result, _on_call=self._on_call)
        return other

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self._another(name, self._is_result)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if self._on_call:
            self._on_call()
        result = self._another("", True)
        if len(args) == 1 and isinstance(args[0], FunctionType):  # it is used as a decorator
            return args[0]
        if self._name in ("trange", "tnrange"):
            return ProgressBar.over(range(*args))
        if self._name in ("tqdm", "tqdm_notebook", "track"):
            return ProgressBar.over(args[0] if args else keywords.get("iterable", ()))
        if self._name.endswith(("xlim", "ylim", "zlim", "bound")):
            return 1.0, 2.0
        if self._name == "subplots":
            grid = dict(zip(("nrows", "ncols"), args, strict=False)) | keywords
            axes: Any = np.empty((grid.get("nrows", 1), grid.get("ncols", 1)), dtype=object)
            axes.fill(result)
            axes = axes.squeeze()[()] if grid.get("squeeze", True) else axes
            return axes if self._is_result else (result, axes)
        return result

    def __iter__(self) -> Iterator[Any]:
        """As many items as the caller unpacks, and otherwise one."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        count = {"UNPACK_SEQUENCE": count, "UNPACK_EX": 16}.get(dis.opname[operation], 1)
        return iter([self._another("", True)] * count)

    def __add__(self, other: Any) -> Any:
        return other if isinstance(other, str | list | tuple) else self

    def _itself(self, *args: Any, **keywords: Any) -> "Inert":
        return self

    def _nothing(self, *args: Any) -> None:
        pass

    __radd__ = __add__
    __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __neg__ = _itself
    __matmul__ = __rmatmul__ = __array_function__ = __array_ufunc__ = _itself
    __getitem__ = __enter__ = __next__ = _itself
    __setitem__ = __delitem__ = __exit__ = _nothing

    def __len__(self) -> int:
        return 1

    def __index__(self) -> int:
        return 0

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return ()


class ProgressBar(Inert):
    _items: Any = ()

    @classmethod
    def over(cls, items: Any) -> "ProgressBar":
        bar = cls(1)
        bar._items = items
        return bar

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


def placeholder(library: str, on_forbidden_call: Callable[[], None]) -> ModuleType:
    module, root = ModuleType(library), Inert(1)
    root._on_call = on_forbidden_call if library in FORBIDDEN else None
    starred = _PYPLOT.split() if library in ("matplotlib", "pylab") else []
    if library == "pylab":  # it offers numpy's names too
        numpy_names = {name: getattr(np, name) for name in np.__all__ if name not in vars(builtins)}
        vars(module).update(numpy_names, np=np)
        starred += [*numpy_names, "np", "plt"]
    vars(module).update(__getattr__=root.__getattr__, __all__=starred, __version__="0")
    return module


def zip_with_placeholders(*iterables: Iterable[Any], strict: bool = False) -> Iterator[Any]:
    """A placeholder, such as a list of colours, must not cut short what it is zipped with."""
    if Inert not in map(type, iterables) or all(type(each) is Inert for each in iterables):
        return zip(*iterables, strict=strict)
    endless = (itertools.repeat(each) if type(each) is Inert else each for each in iterables)
    return zip(*endless, strict=False)
