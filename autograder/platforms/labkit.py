"""Helpers for lab.ipynb. You need not read or change this file."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def skip_if_unwritten() -> Iterator[None]:
    """Name the function that an experiment waits for, in place of a traceback."""
    try:
        yield
    except NotImplementedError as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        name = Path(frame.filename).name
        print(f"Not yet: write {frame.name} in {name}, then run this cell again.")
