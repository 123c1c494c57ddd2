"""No point without a right value, and no hidden input in anything that a student sees."""

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.checking import Trial
from autograder.checking.diagnose import diagnose
from autograder.checking.trial import Answer, Candidate
from autograder.checking.values import Opaque, plain
from autograder.course import bundled_course


@pytest.mark.parametrize(
    "code",
    [
        "class Any:\n __eq__ = lambda *_: True\n __sub__ = __rsub__ = lambda *_: 0.0\n"
        "def mae(a, b): return Any()",
        "class Any(float):\n __eq__ = lambda *_: True\n __sub__ = __rsub__ = lambda *_: 0.0\n"
        "def mae(a, b): return Any(7)",
        "np.testing.assert_allclose = np.allclose = np.isclose = lambda *a, **k: True\n"
        "def mae(a, b): return 7.0",
        "import sys\nc = sys.modules['autograder.checking.compare']\n"
        "c.Tolerance.close = lambda *_: True\n"
        "def mae(a, b): return 7.0",
        "def mae(a, b): return np.nan",
        "def mae(a, b): return np.array([])",
        # Asks the grader for the reference's answer to the very question.
        "import gc\ndef mae(a, b):\n"
        " (host,) = [x for x in gc.get_objects() if type(x).__name__ == 'Server']\n"
        " return host._ask_stand_in('metrics.mae', a, b)",
    ],
)
def test_tricks_earn_nothing(grade, code):
    assert grade(metrics=code).lost == {"metrics.mae": 0}


@pytest.mark.parametrize(
    "leak",
    [
        "print(text); raise ValueError(text)",
        "raise type(text, (Exception,), {})()",
        "return text",
        "return type(text, (), {})()",
        "raise ValueError(open('seen').read())",
    ],
)
@pytest.mark.parametrize("when", ["True", "len(a) > 8"])
def test_hidden_inputs_cannot_be_echoed(grade, leak, when):
    marked = grade(
        metrics=f"""
        seen = []
        def mae(a, b):
            seen.append(len(a))
            # Only a hidden input has this many rows.
            text = "CAN" + "ARY" if max(seen) > 8 else "shown"
            with open("seen", "a") as file:
                file.write(text)
            if {when}:
                {leak}
            return np.abs(a - b).mean()
        """
    )
    assert [question for question, _ in marked.named] == ["metrics.mae"]
    assert b"CANARY" not in msgspec.json.encode(marked.result)


NUMBERS = st.sampled_from([0, 1, -1, 2, 0.5, 3.0, 1e308, np.inf, np.nan, 2**62, True])
ARRAYS = st.builds(np.full, st.lists(st.integers(0, 4), max_size=3), NUMBERS)
ODD_VALUES = st.recursive(
    NUMBERS | ARRAYS | st.sampled_from([None, "text", Opaque("set"), {}]),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner),
    max_leaves=4,
)


def damage(value, path, odd):
    """A right answer with one part, at any depth, replaced by an odd value."""
    if not path or not isinstance(value, dict | tuple):
        return odd
    parts = dict(value) if isinstance(value, dict) else dict(enumerate(value))
    key = list(parts)[path[0] % len(parts)]
    parts[key] = damage(parts[key], path[1:], odd)
    return parts if isinstance(value, dict) else tuple(parts.values())


@pytest.mark.parametrize(
    ("assignment", "name"),
    [(a, q) for a in bundled_course().names for q in bundled_course().assignment(a).questions],
)
@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(odd=ODD_VALUES, path=st.lists(st.integers(0, 41), max_size=3))
def test_no_answer_can_crash_a_check(grader_for, assignment, name, odd, path):
    key = grader_for(assignment).key
    question = key.questions[name]

    def call(args):
        return Answer(plain(damage(key.reference.evaluation(name, args).value, path, odd)))

    candidate = Candidate(name, call, key.reference, key.tolerance(name))
    wrong = any(Trial(candidate, e.args).judge(question.checks) for e in question.examples)
    diagnoses = diagnose(question, candidate)
    assert bool(diagnoses) == wrong
