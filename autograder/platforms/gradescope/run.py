"""Grades the one submission in Gradescope's folder. What it prints, only staff see."""

from pathlib import Path

from autograder.course import Course
from autograder.files import as_json, write_atomically
from autograder.grading.grader import open_grader
from autograder.intake.archives import Refused
from autograder.intake.opening import read_submission
from autograder.platforms.gradescope import results_file
from autograder.platforms.gradescope.public import public_tests


def run(root: Path) -> None:
    def save(results: results_file.Json) -> None:
        write_atomically(root / "results" / "results.json", as_json(results))

    course = Course(root / "source" / "course")
    assignment = course.assignment(*course.names)
    try:
        submission = read_submission(root / "submission", assignment)
    except Refused as reason:
        save(results_file.refused(str(reason)))
        return
    with open_grader(assignment) as grader:
        print(f"Student code is confined by {grader.sandbox.method}.", flush=True)
        public = public_tests(grader, submission)
        save(results_file.unfinished(public))
        result, trace = grader.grade(submission)
        save(results_file.finished(result, public))
    print(trace)


if __name__ == "__main__":
    run(Path.cwd())
