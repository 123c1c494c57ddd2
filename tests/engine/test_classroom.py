"""Grades do not depend on the number of jobs, on load, or on a process being killed."""

import contextlib
import multiprocessing
import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from autograder.course import bundled_course
from autograder.grading.classroom import grade_class
from autograder.grading.grader import open_grader
from autograder.intake.made_up import class_files, read_made_up
from autograder.intake.submission import Submission

ASSIGNMENT = bundled_course().assignment("linear_regression")


@pytest.fixture(scope="module")
def alone(grader_for):
    """A small class, and each one's result when graded by itself."""
    members = read_made_up(class_files(ASSIGNMENT)[0])
    submissions = [submission for label, submission in members if label.demo][:12]
    grader = grader_for(ASSIGNMENT.name)
    return submissions, {each.student: grader.grade(each).result for each in submissions}


@pytest.mark.parametrize("victims", ["nobody", "a worker", "every warm process"])
def test_several_jobs_give_the_same_results_whatever_is_killed(alone, victims):
    submissions, expected = alone
    results = {}
    with open_grader(ASSIGNMENT) as grader:
        warm = psutil.Process(grader.sandbox._process.pid)
        for result, _ in grade_class(grader, reversed(submissions), jobs=3):
            results[result.student] = result
            if len(results) == 4 and victims == "a worker":
                multiprocessing.active_children()[0].kill()
            if len(results) == 4 and victims == "every warm process":
                for process in *warm.children(), warm:
                    process.kill()
    assert results == expected


def with_mae(body):
    sources = ASSIGNMENT.reference_sources()
    sources["metrics.py"] += f"\nimport time\ndef mae(a, b):\n {body}\n".encode()
    sources["metrics.py"] += b" return np.abs(a - b).mean()"
    return Submission("made-up", sources)


def test_a_students_process_killed_from_outside_costs_nothing(grader_for):
    grader = grader_for(ASSIGNMENT.name)
    warm = psutil.Process(grader.sandbox._process.pid)
    standing, killed = set(warm.children()), []

    def kill_one():
        for _ in range(2000):
            time.sleep(0.005)
            for process in set(warm.children()) - standing:
                time.sleep(0.1)
                process.kill()
                return killed.append(process)
        return None

    killer = threading.Thread(target=kill_one)
    killer.start()
    result = grader.grade(with_mae("time.sleep(0.1)")).result
    killer.join()
    assert killed
    assert result.score == 100


def test_waiting_for_a_core_is_not_charged(grader_for):
    """Half a second of work, on a core that is shared five ways, against a limit of one."""
    grader = grader_for(ASSIGNMENT.name)
    warm, cores = grader.sandbox._process.pid, os.sched_getaffinity(0)
    spin = "import time\nwhile time.process_time() < 5: pass"
    work = (
        "end = time.process_time() + 0.5 * (len(a) == 150)\n while time.process_time() < end: pass"
    )
    with contextlib.ExitStack() as stack:
        hogs = [stack.enter_context(subprocess.Popen([sys.executable, "-c", spin])) for _ in "1234"]
        stack.callback(lambda: [hog.kill() for hog in hogs])
        stack.callback(os.sched_setaffinity, warm, cores)
        for pid in warm, *(hog.pid for hog in hogs):
            os.sched_setaffinity(pid, {min(cores)})
        assert grader.grade(with_mae(work)).result.score == 100
