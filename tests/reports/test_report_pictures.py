"""The assignments' pictures.py, given the answers of known mistakes and then ruined ones."""

import copy
import math

import msgspec
import numpy as np
import pytest

from autograder.checking.diagnose import diagnose
from autograder.checking.trial import Answer, Candidate, Trial
from autograder.course import bundled_course
from autograder.plots import Plot

JUNK = [None, "text", [], [[1, 2], [3]], {}, math.nan, 1e308, -1, np.full(3, math.inf), np.eye(2)]
EXPERIMENT = "experiment.run_experiment"


def candidate(key, question, function):
    def call(args):
        return Answer(function(*args))

    return Candidate(question, call, key.reference, key.tolerance(question))


def pictures_of(key, question, pitfall):
    """The pictures for each known form of a mistake."""
    drawn = []
    for known in key.reference.mistakes:
        if (known.question, known.hint.pitfall) == (question, pitfall):
            student = candidate(key, question, lambda *a, name=known.name: key.reference(name, *a))
            found = [d for d in diagnose(key.questions[question], student) if d.pitfall == pitfall]
            with np.errstate(all="ignore"):
                drawn += [key.pictures(pitfall, diagnosis.trial) for diagnosis in found]
    assert drawn
    return drawn


def ruined(value):
    """The value with junk in place of the whole, or of one part."""
    yield from JUNK
    if isinstance(value, dict):
        yield from ({**value, name: junk} for name in value for junk in JUNK)
    if isinstance(value, tuple):
        yield from ((*value[:i], junk, *value[i + 1 :]) for i in range(len(value)) for junk in JUNK)


def test_raw_columns_give_a_loss_curve_and_a_zigzag(grader_for):
    for curve, valley in pictures_of(
        grader_for("linear_regression").key, EXPERIMENT, "unscaled-features"
    ):
        theirs, healthy, _ = curve.series
        assert theirs.y[-1] is None or theirs.y[-1] > 1.01 * healthy.y[-1]
        wide = np.array(valley.series[0].y) - 1
        assert (wide[1:] * wide[:-1] < 0).all()


def test_no_zigzag_is_drawn_for_a_student_who_did_not_make_it(grader_for):
    key = grader_for("linear_regression").key
    scaled = candidate(key, EXPERIMENT, lambda *args: key.reference(EXPERIMENT, *args))
    trial = Trial(scaled, key.questions[EXPERIMENT].examples[0].args)
    assert key.pictures("unscaled-features", trial) == []


def test_every_known_leak_shows_as_a_model_that_moved(grader_for):
    for (plot,) in pictures_of(grader_for("linear_regression").key, EXPERIMENT, "data-leakage"):
        assert plot.series[0].y != plot.series[1].y


@pytest.mark.parametrize("assignment", bundled_course().names)
def test_no_answer_makes_pictures_raise(grader_for, assignment):
    key, count = grader_for(assignment).key, 0
    for question in key.questions.values():
        args = question.examples[0].args
        right = key.reference(question.id, *args)
        for value in ruined(right):
            # Ruined from the start, or only when probed.
            for first in (value, right):
                answers = iter([first])
                student = candidate(key, question.id, lambda *_, a=answers, v=value: next(a, v))
                trial = Trial(student, copy.deepcopy(args))
                for pitfall in (None, "data-leakage", "unscaled-features"):
                    with np.errstate(all="ignore"):
                        plots = key.pictures(pitfall, trial)
                    assert msgspec.json.decode(msgspec.json.encode(plots), type=list[Plot]) == plots
                    count += len(plots)
    assert count


def test_a_split_is_placed_on_the_error_curve(grader_for):
    key, question = grader_for("regression_tree").key, "split_search.best_threshold"
    for (plot,) in pictures_of(key, question, "wrong-criterion"):
        theirs, best, curve, *_ = plot.series
        assert best.y[0] == min(curve.y)
        assert (theirs.x, theirs.y) != (best.x, best.y)


def test_errors_by_depth_are_sorted_and_mark_the_choice(grader_for):
    key = grader_for("regression_tree").key
    plots = pictures_of(key, EXPERIMENT, "scored-on-training-data")
    (plot,) = next(found for found in plots if found and "You choose" in found[0].caption)
    validation, training = plot.series
    assert plot.x.names == ("1", "2", "3 (chosen)")
    assert min(training.y) == training.y[-1] and min(validation.y) != validation.y[-1]
