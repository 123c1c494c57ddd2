import numpy as np
import pytest

from autograder.checking import Hint
from autograder.checking.failure import Separate
from checks.splits import DUPLICATES, LEAF_LIMIT
from tables import contested, distinct, repeated

points = pytest.mark.points
THRESHOLD, SPLIT = "split_search.best_threshold", "split_search.best_split"


@points("split_search.sse", 4)
def test_sse(student, rng):
    """Targets of several sizes, with repeats, and far from zero."""
    for y in (
        rng.normal(2, 3, 9),
        rng.integers(0, 4, 30) * 1.5,
        900 + rng.uniform(2, 4) * np.array([-1, 1]),
    ):
        student.split_search.sse.check(y)
    student.split_search.sse.check(rng.normal(0, 0.2, 5))


@points("split_search.sse", 1, edge=True)
def test_sse_edges(student):
    """No rows, one row, and constant targets."""
    for y in [], [3.5], [2.25] * 6:
        student.split_search.sse.check(np.array(y, dtype=float))


def column(table):
    return table[0][:, 0], table[1]


@pytest.fixture(scope="session")
def columns(seed):
    rng = np.random.default_rng([seed, 1])
    tables = [column(distinct(rng, m, 1)) for m in (9, 23, 40, 130)]
    tables += map(column, contested(rng, 1))
    return [*tables, (tables[1][0] / 256, tables[1][1] * 1e5)]


@points(THRESHOLD, 6.5)
def test_threshold(student, columns):
    """The best midpoint of an unsorted column."""
    for x, y in columns:
        student.split_search.best_threshold.check(x, y, 1, only="best_cut")


@points(THRESHOLD, 4)
def test_total(student, columns):
    """The total SSE of that split."""
    for x, y in columns:
        student.split_search.best_threshold.check(x, y, 1, only="lowest_total")


def with_outlier(rng, end):
    x, y = column(distinct(rng, 12, 1))
    y[np.argsort(x)[end]] += 90
    return x, y


@pytest.fixture(scope="session")
def crowded(seed):
    rng = np.random.default_rng([seed, 7])
    return [distinct(rng, m, 1) for m in (310, 400)]


@points(THRESHOLD, 0.5, edge=True)
def test_many_candidates(student, crowded):
    """Every one of several hundred cuts is tried."""
    for table in crowded:
        student.split_search.best_threshold.check(*column(table), 1, only="best_cut")


@points(THRESHOLD, 1, edge=True)
def test_ends(student, rng):
    """The best cut is the first or the last, and min_samples_leaf has its default."""
    for end in 0, -1:
        student.split_search.best_threshold.check(*with_outlier(rng, end))
    student.split_search.best_threshold.check(np.array([1.0, -1]), rng.normal(0, 3, 2))


@points(THRESHOLD, 2.5, edge=DUPLICATES)
def test_repeats(student, rng):
    """Repeated values of x and of y."""
    for m, limit in (8, 1), (15, 1), (30, 1), (20, 4):
        student.split_search.best_threshold.check(*column(repeated(rng, m, 1)), limit)
    x = np.array([1.0, 2, 2, 2, 2, 3])
    for y in np.sort(rng.normal(0, 1, 6)) + [0, 0, 0, 9, 9, 9], np.array([9.0, 0, 9, 0, 9, 1]):
        student.split_search.best_threshold.check(x, y, 1)


@points(THRESHOLD, 2.5, edge=LEAF_LIMIT)
def test_leaf_limit(student, rng):
    """min_samples_leaf on either side, met exactly, and impossible to meet."""
    for end in 0, -1:
        x, y = with_outlier(rng, end)
        for limit in 2, 3, 6, 7:
            student.split_search.best_threshold.check(x, y, limit)
    student.split_search.best_threshold.check(np.array([1.0, 1, 1, 2]), rng.normal(0, 1, 4), 2)


@points(THRESHOLD, 1, edge=True)
def test_nothing_to_gain(student, rng):
    """None for constant x or one row, but a split when it only gains nothing."""
    check = student.split_search.best_threshold.check
    check(np.full(5, 2.5), rng.normal(0, 1, 5), 1)
    check(np.array([1.0]), np.array([2.0]), 1)
    check(np.array([3.0, 1, 2, 5]), np.full(4, 1.5), 1)
    check(np.array([1.0, 2, 1, 2]), np.array([0.0, 6, 6, 0]), 1)
    check(np.array([-1.0, 1, -3, 2]), np.array([4.0, 7, 4, 7]), 1)


SHORT, LONG = 150, 600
# From SHORT rows to LONG, the work for a row grows 1.3 times in a sort, and up to 4 times in a
# quadratic search.
MOST_GROWTH = 1.5
QUADRATIC = Hint(
    "quadratic-search",
    "Your search takes time in proportion to the square of the number of rows. Do you work out "
    "both sides' errors from scratch at each threshold, where running sums would do?",
    "Sort once and sweep",
)


def with_best_cuts_at_the_ends(rng, rows):
    """A sweep from either end then finds its best at once, so luck plays no part in its work."""
    x, y = rng.permutation(rows) / 4, rng.normal(0, 1, rows)
    y[x.argmin()], y[x.argmax()] = 60, -50
    return x, y, 1


@points(THRESHOLD, 2, edge=True)
def test_speed(student, rng):
    """It takes O(m log m) time."""
    search = student.split_search.best_threshold
    search(np.arange(9.0), rng.normal(0, 1, 9), 1)  # one that hangs or raises is not quadratic
    short = search.work(*with_best_cuts_at_the_ends(rng, SHORT))
    allowed = MOST_GROWTH * LONG / SHORT * max(short, 20 * SHORT)
    if search.work(*with_best_cuts_at_the_ends(rng, LONG), limit=allowed) > allowed:
        raise Separate("The search is too slow on a long column.", QUADRATIC)


@pytest.fixture(scope="session")
def tables(seed):
    rng = np.random.default_rng([seed, 3])
    tables = []
    for m, n, winner in (20, 4, 0), (14, 3, 1), (25, 4, 3), (5, 7, 5), (18, 1, 0):
        X, y = distinct(rng, m, n)
        y += 12 * (y > np.median(y))
        X[:, winner] = np.argsort(np.argsort(y + rng.normal(0, 0.1, m))) * 0.75
        tables.append((X, y))
    return [*tables, *contested(rng, 2), (tables[1][0], tables[1][1] * 1e5)]


@points(SPLIT, 4)
def test_split(student, tables):
    """The best feature and threshold, in whichever column they are."""
    for X, y in tables:
        student.split_search.best_split.check(X, y, 1, only="best_cut")


@points(SPLIT, 2.5)
def test_split_total(student, tables):
    """The total SSE of that split."""
    for X, y in tables:
        student.split_search.best_split.check(X, y, 1, only="lowest_total")


@points(SPLIT, 1.5, edge=True)
def test_split_leaf_limit(student, rng):
    """min_samples_leaf: its default, met exactly, and impossible to meet."""
    X, y = distinct(rng, 12, 3)
    for row in X[:, 1].argmax(), X[:, 2].argmin():
        outlier = y + 90 * (np.arange(12) == row)
        for limit in (), (2,), (6,), (7,):
            student.split_search.best_split.check(X, outlier, *limit)


@points(SPLIT, 2, edge=True)
def test_split_edges(student, rng):
    """Constant, repeated and identical columns, a perfect split, and one that gains nothing."""
    check = student.split_search.best_split.check
    X, y = repeated(rng, 16, 2)
    for place in 0, 1, 2:
        check(np.insert(X, place, 1.5, axis=1), y, 1)
    check(np.column_stack([X[:, 0], X[:, 0]]), y, 2)
    check(np.full((5, 2), 3.0), y[:5], 1)
    check(np.array([[-1.0, 1], [1, 2], [-1, 3], [1, 4]]), np.array([2.0, 5, 2, 5]), 1)
    check(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0.0, 4, 4, 0]), 1)
    check(X[:6] + np.arange(6)[:, None] * 8, np.full(6, 2.0), 1)
    check(np.array([[1.0], [2], [2], [2], [2], [3]]), np.array([0.0, 1, 2, 9, 10, 12]), 1)
