import pytest

from autograder.course import bundled_course

SMALL_COURSE = {
    "solutions/course.toml": "seed = 918273645\n",
    "solutions/warm_up/assignment.toml": """
title = "Warm-up"
[questions]
"spread.width" = { points = 2.5 }
""",
    "solutions/warm_up/spread.py": '''
def width(x):
    """The largest value less the smallest."""
    ### BEGIN SOLUTION
    return float(max(x) - min(x))
    ### END SOLUTION
''',
    "solutions/warm_up/hidden/test_width.py": '''
import pytest

@pytest.mark.points("spread.width", 3)
def test_positive(student, rng):
    """Positive values."""
    student.spread.width.check(rng.uniform(1, 9, 7))

@pytest.mark.points("spread.width", 1)
def test_negative(student, rng):
    """Negative values."""
    student.spread.width.check(-rng.uniform(1, 9, 7))
''',
    "assignments/warm_up/handout.md": "# Warm-up\n\n## Spread\n",
    "assignments/warm_up/checks.py": """
from autograder.checking import Example, Question, floats

QUESTIONS = [Question("spread.width", "Spread", [Example(floats([1, 4, 2]))])]
""",
}


@pytest.fixture
def small_course(tmp_path):
    """An instructor's own course: one function, and no lab or datasets."""
    root = tmp_path / "own course"
    for name, text in SMALL_COURSE.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture(scope="session")
def linear():
    return bundled_course().assignment("linear_regression")


@pytest.fixture(scope="session")
def work(linear):
    """The modules of three made-up students. The faulty one earns partial credit, and warns."""
    right = linear.reference_sources()
    faulty = dict(right)
    faulty["cost.py"] = right["cost.py"].replace(b"(2 * len(y))", b"len(y)")
    faulty["normal_eq.py"] = right["normal_eq.py"].replace(b"=None)[0]", b"=None)[0][:, None]")
    faulty["metrics.py"] = right["metrics.py"].replace(
        b"    error = mse", b"    import warnings; warnings.warn('careful')\n    error = mse"
    )
    assert sum(faulty[name] != right[name] for name in right) == 3
    untouched = {name: (linear.public / name).read_bytes() for name in right}
    return {"right": right, "faulty": faulty, "untouched": untouched}
