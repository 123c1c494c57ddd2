"""Connects pytest to the checker. You need not read or change this file."""

import importlib.util
import os
import sys
from pathlib import Path

import pytest


def pytest_configure(config: pytest.Config) -> None:
    if sys.version_info < (3, 10):  # noqa: UP036
        raise pytest.UsageError("This course needs Python 3.10 or later.")
    if not importlib.util.find_spec("numpy"):
        raise pytest.UsageError("This needs numpy: python -m pip install numpy")
    if config.pluginmanager.has_plugin("public tests"):
        raise pytest.Collector.CollectError(
            "There are two assignments here. Go into one: cd FOLDER"
        )
    folder = Path(__file__).resolve().parent
    sys.path.insert(0, str(folder / "_checker"))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # quicker, on tables this small
    from autograder.student.local.plugin import PublicTests

    config.pluginmanager.register(PublicTests(folder, config), "public tests")
