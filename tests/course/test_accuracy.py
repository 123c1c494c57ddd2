import pytest

from autograder.course import bundled_course
from autograder.intake.made_up import class_files
from benchmarks.accuracy import TARGETS, score_class

# Its mse returns a constant, and a wrapper around an empty function earns nothing.
BY_THE_RULES = {("contained", "n-pasted-output")}
CLASSES = [
    pytest.param(name, path, id=f"{name}-{path.stem}")
    for name in bundled_course().names
    for path in class_files(bundled_course().assignment(name))
]


@pytest.mark.parametrize(("name", "path"), CLASSES)
def test_made_up_classes_meet_the_targets(grader_for, name, path):
    for figure, verdicts in score_class(grader_for(name), path).items():
        misses = [submission for submission, holds in verdicts if not holds]
        misses = [name for name in misses if (figure, name) not in BY_THE_RULES]
        assert 1 - len(misses) / len(verdicts) >= TARGETS[figure], (figure, misses)
