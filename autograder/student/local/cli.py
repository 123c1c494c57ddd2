"""`python check.py`: the local check and its small comforts."""

import bdb
import io
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from autograder.checking.values import show
from autograder.student.local import report
from autograder.student.local.folder import CommandError, StudentFolder
from autograder.student.local.packing import pack
from autograder.student.local.plotting import plot
from autograder.student.local.verdicts import PASSED, Checker, failing_trial, state
from autograder.student.reply import describe_error

USAGE = """\
python check.py [NAME ...]        run the public tests, as pytest does
python check.py watch [NAME ...]  run them again whenever you save a file
python check.py hint [NAME]       a hint for one question, or for the next one
python check.py debug NAME        step through a question on its failing input
python check.py plot [PLOT ...]   draw pictures of your own work (needs matplotlib)
python check.py pack [--force]    check your files, and zip them for handing in

NAME is a question (module.function), a function or a module."""
DEBUGGER_KEYS = "n: next line   s: step into   p NAME: print a value   c: continue   q: quit"


def main(folder: Path, arguments: list[str]) -> int:
    tolerate_any_console()
    if {"-h", "--help", "help"} & set(arguments):
        print(USAGE)
        return 0
    command = COMMANDS.get(arguments[0]) if arguments else None
    try:
        return (
            command(StudentFolder(folder), arguments[1:])
            if command
            else check(StudentFolder(folder), arguments)
        )
    except (CommandError, OSError) as error:
        print(f"{error}\n\nFor the commands: python check.py --help", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def tolerate_any_console() -> None:
    for stream in sys.__stdout__, sys.__stderr__:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def check(folder: StudentFolder, names: list[str]) -> int:
    questions = folder.select(names)
    checker = Checker(folder)
    verdicts = [checker.verdict(question) for question in questions]
    print(report.report(checker, verdicts))
    return 0 if all(state(verdict) == PASSED for verdict in verdicts) else 1


def watch(folder: StudentFolder, names: list[str]) -> int:
    folder.select(names)
    checked = None
    while True:
        try:
            sources = folder.code().sources
        except OSError:  # an editor is in the middle of saving
            sources = checked or {}
        if sources != checked:
            checked = sources
            print(f"\n{time.strftime(' %H:%M:%S '):=^60}\n", flush=True)
            # A new process each time, so that nothing of the old code is left.
            command = [sys.executable, str(folder.path / "check.py"), *names]
            subprocess.run(command, stdin=subprocess.DEVNULL)
            print("\nWaiting for you to save a file. Ctrl+C stops.", flush=True)
        time.sleep(0.3)


def hint(folder: StudentFolder, names: list[str]) -> int:
    checker = Checker(folder)
    print(report.hint(checker, _first_open(checker, names)))
    return 0


def debug(folder: StudentFolder, names: list[str]) -> int:
    checker = Checker(folder)
    question = _first_open(checker, names)
    trial = failing_trial(checker.verdict(question))
    args = trial.args if trial else folder.scheme.questions[question].examples[0].args
    if checker.runner.line_of(question) is None:
        raise CommandError(report.explanation(checker, checker.verdict(question)))
    print(f"Stepping through {question}. At the (Pdb) prompt, type\n{DEBUGGER_KEYS}\n", flush=True)
    try:
        value = checker.runner.step_through(question, args)
    except bdb.BdbQuit:
        pass
    except BaseException as error:
        print(f"It raised {describe_error(error)}")
    else:
        print("Done." if value is None else f"It returned {show(value)}")
    return 0


def _first_open(checker: Checker, names: list[str]) -> str:
    questions = checker.folder.select(names)
    failing = (name for name in questions if state(checker.verdict(name)) != PASSED)
    return next(failing, questions[0])


COMMANDS: dict[str, Callable[[StudentFolder, list[str]], int]] = {
    command.__name__: command for command in (watch, hint, debug, plot, pack)
}
