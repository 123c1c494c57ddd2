"""The last step of setup.sh: the reference must pass every test, confined, in this image."""

import sys
from pathlib import Path

from autograder.course import Course
from autograder.grading.grader import open_grader

if __name__ == "__main__":
    course = Course(Path(sys.argv[1]).resolve())
    with open_grader(course.assignment(*course.names)) as grader:
        for case, error in grader.baseline.broken.items():
            print(f"STAFF ERROR in {case.item.nodeid}\n{error}")
        if grader.baseline.broken:
            sys.exit(1)
        print(f"The reference passes every test, confined by {grader.sandbox.method}.")
