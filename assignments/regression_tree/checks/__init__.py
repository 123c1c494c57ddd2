"""How each question is judged, and the small inputs on which faults are shown."""

from . import experiment, growing, pruning, reading, splits

QUESTIONS = [
    *splits.QUESTIONS,
    *growing.QUESTIONS,
    *reading.QUESTIONS,
    *pruning.QUESTIONS,
    *experiment.QUESTIONS,
]
