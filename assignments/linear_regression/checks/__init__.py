"""How each question is judged, and the small inputs on which faults are shown."""

from . import cost, descent, experiment, metrics, normal_eq, preprocessing

QUESTIONS = [
    *cost.QUESTIONS,
    *normal_eq.QUESTIONS,
    *descent.QUESTIONS,
    *metrics.QUESTIONS,
    *preprocessing.QUESTIONS,
    *experiment.QUESTIONS,
]
