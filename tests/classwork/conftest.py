import copy
import shutil

import pytest
from click.testing import CliRunner
from made_up import ASSIGNMENT, FOLDERS, write

from autograder.cli import grading_run, main
from autograder.gradebook.book import load_gradebook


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


@pytest.fixture(scope="session")
def _marked():
    return {}


@pytest.fixture
def term(tmp_path, command, monkeypatch, grader_for, _marked):
    """The real commands on one output folder, but each distinct code is graded once a session."""

    def grade_outdated(plan, jobs, confined):
        plan.commit()
        for submission in plan.submissions():
            if submission.source_hash not in _marked:
                _marked[submission.source_hash] = grader_for(ASSIGNMENT.name).grade(submission)
            result, trace = copy.deepcopy(_marked[submission.source_hash])
            result.student = submission.student
            plan.save(result, trace)
        return len(plan.outdated)

    monkeypatch.setattr(grading_run, "_grade_outdated", grade_outdated)
    return Term(tmp_path, command)


class Term:
    def __init__(self, home, command):
        self.home, self.out, self.command = home, home / "graded", command

    def grade(self, name, files, *options, roster=None, status=0):
        """Write a download, unless `files` is None, and grade it. Returns what was printed."""
        path = self.home / name if files is None else write(self.home / name, files)
        options += ("--roster", self.save("roster.csv", roster)) if roster else ()
        arguments = ASSIGNMENT.name, path, "--out", self.out, *options
        return self.command("grade", *arguments, status=status)

    def export(self, system, gradebook=None, status=0):
        given = [self.save("gradebook.csv", gradebook)] if gradebook else []
        return self.command("export", system, self.out, *given, status=status)

    def save(self, name, content):
        (self.home / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.home / name

    def decide(self, sheet):
        self.save("graded/staff.csv", sheet)

    def charge_from(self, due):
        self.save("graded/late.toml", f'due = "{due}"\nzone = "UTC"\npercent_per_day = 10')

    @property
    def book(self):
        return load_gradebook(self.out)

    @property
    def finals(self):
        return {student.id: student.final for student in self.book.students}

    def told(self, kind):
        return {item.student: item.message for item in self.book.attention if item.kind == kind}

    def notebooks(self, work):
        folder = self.out / "staff" / "notebooks" / work
        return {path.name: path.read_text() for path in folder.glob("*")}
