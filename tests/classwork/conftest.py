import shutil

import pytest
from click.testing import CliRunner
from made_up import FOLDERS, write

from autograder.cli import main


@pytest.fixture(scope="session")
def _graded_once(tmp_path_factory, autograder):
    home = tmp_path_factory.mktemp("graded")
    autograder("grade", "linear_regression", write(home / "class", FOLDERS), "--out", home / "out")
    return home


@pytest.fixture
def out(_graded_once, tmp_path):
    """An output folder in which aokafor has 100, b_lindqvist 98 and mtanaka 96."""
    shutil.copytree(_graded_once, tmp_path, dirs_exist_ok=True)
    return tmp_path / "out"


@pytest.fixture
def command():
    """Runs a command that starts no sandbox, in this process, and returns what it printed."""

    def run(*arguments, status=0):
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return run
