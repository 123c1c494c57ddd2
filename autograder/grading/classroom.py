"""Grades a class on every core. Each submission is a self-contained job."""

import gc
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from autograder.errors import UserError
from autograder.grading.grader import Graded, Grader
from autograder.intake.submission import Submission
from autograder.sandbox.process import CloseCall

MAX_FRUITLESS_POOLS = 5

_grader: Grader  # a worker's own, inherited warm from the process that forked it


def grade_class(grader: Grader, submissions: Iterable[Submission], jobs: int) -> Iterator[Graded]:
    """Yield each result as it ends. `submissions` is read only as fast as it is graded."""
    if jobs == 1:
        yield from map(grader.grade, submissions)
        return
    gc.freeze()  # or a collection in a worker would copy every page
    waiting = iter(submissions)
    unfinished: dict[str, Submission] = {}
    close_calls: list[Submission] = []
    fruitless = 0
    while fruitless < MAX_FRUITLESS_POOLS:
        try:
            queue = itertools.chain(list(unfinished.values()), waiting)
            for graded in _run_pool(grader, queue, jobs, unfinished, close_calls):
                fruitless = 0
                yield graded
            yield from map(grader.grade, close_calls)  # alone, now that the workers have ended
            return
        except BrokenProcessPool:  # a worker was killed: grade its submission afresh
            fruitless += 1
    raise UserError("The grading processes keep being killed. Is memory short? Try fewer --jobs.")


def _run_pool(
    grader: Grader,
    queue: Iterator[Submission],
    jobs: int,
    unfinished: dict[str, Submission],
    close_calls: list[Submission],
) -> Iterator[Graded]:
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (grader,))
    running: dict[Future[Graded], Submission] = {}
    try:
        while True:
            for submission in itertools.islice(queue, 2 * jobs - len(running)):
                unfinished[submission.student] = submission
                running[pool.submit(_grade, submission)] = submission
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                if isinstance(future.exception(), CloseCall):
                    close_calls.append(unfinished.pop(running.pop(future).student))
                else:
                    graded = future.result()
                    del unfinished[running.pop(future).student]
                    yield graded
    finally:
        if running:  # interrupted: do not wait for submissions that hang
            for worker in multiprocessing.active_children():
                worker.kill()
        pool.shutdown(cancel_futures=True)


def _start_worker(grader: Grader) -> None:
    global _grader
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _grader = grader
    _grader.after_fork()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _grade(submission: Submission) -> Graded:
    return _grader.grade(submission)
