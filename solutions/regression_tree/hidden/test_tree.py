import numpy as np
import pytest

from checks.nodes import fork, leaf
from tables import chain, distinct, random_tree, repeated

points = pytest.mark.points
BUILD = "tree.build_tree"


@pytest.fixture(scope="session")
def tables(seed):
    rng = np.random.default_rng([seed, 4])
    # Steadily rising targets split evenly, so no limit but max_depth comes into play.
    sizes = (24, 3, 1), (36, 3, 2), (32, 2, 2)
    tables = [(*distinct(rng, m, n), max_depth) for m, n, max_depth in sizes]
    return [(X / 256, y + X[:, -1], max_depth, 6, 3) for X, y, max_depth in tables]


@points(BUILD, 6)
def test_splits(student, tables):
    """Every inner node makes a best split, down to max_depth."""
    for table in tables:
        student.tree.build_tree.check(*table, only="right_splits")


@points(BUILD, 4)
def test_statistics(student, tables):
    """Every node holds the value, n_samples and sse of its rows."""
    for table in tables[1:]:
        student.tree.build_tree.check(*table, only="right_statistics")


@points(BUILD, 1, edge=True)
def test_small_nodes(student, rng):
    """Several levels, down to nodes of one or two rows."""
    student.tree.build_tree.check(*distinct(rng, 22, 3), 4, 2, 1)


def ladder(m):
    """Each split peels off as few rows as it may, so the tree is as deep as it can be."""
    return np.arange(float(m)).reshape(-1, 1), np.where(np.arange(m) % 2, 1.0, -1) * np.arange(m)


def blocks(*sizes):
    """Runs of rows that are split apart first, which gives nodes of exactly these sizes."""
    y = np.concatenate([200.0 * place + np.arange(size) ** 1.5 for place, size in enumerate(sizes)])
    return np.arange(float(len(y))).reshape(-1, 1), y


@points(BUILD, 2.5, edge=True)
def test_size_limits(student, rng):
    """Nodes just above, at and below min_samples_split and min_samples_leaf, on either side."""
    build = student.tree.build_tree
    for sizes in (4, 5, 6), (6, 5, 4):
        build.check(*blocks(*sizes), 8, 5, 1, only="right_splits")
    build.check(*blocks(7, 8, 9), 8, 2, 4, only="right_splits")
    build.check(*blocks(5), 8, 6, 1, only="right_splits")
    X, y = distinct(rng, 24, 2)
    y[X[:, 0].argmin()] += 60
    y[X[:, 0].argmax()] -= 50
    build.check(X, y, 4, 3, 2, only="right_splits")


@points(BUILD, 1.5, edge=True)
def test_depth_limits(student, tables):
    """max_depth of 0, and of None."""
    student.tree.build_tree.check(*tables[0][:2], 0, 2, 1)
    student.tree.build_tree.check(*ladder(24), None, 2, 1, only="right_splits")


@points(BUILD, 1, edge=True)
def test_defaults(student):
    """The default limits."""
    student.tree.build_tree.check(*blocks(5, 6, 7), only="right_splits")
    X = np.arange(30.0).reshape(-1, 1)
    student.tree.build_tree.check(X, 3.0 ** (X[:, 0] // 3), only="right_splits")


@points(BUILD, 2, edge=True)
def test_nothing_to_gain(student, rng):
    """Equal or nearly equal targets, identical rows, repeats, and splits that gain nothing."""
    build = student.tree.build_tree
    X = np.arange(8.0).reshape(-1, 1)
    build.check(X, np.array([2.5] * 4 + [7.0] * 4), 4, 2, 1)
    build.check(X - 3.5, np.array([2.0, 3, 1, 2, 7, 8, 7.5, 7]) / 16, 4, 2, 1)
    build.check(X, np.full(8, 3.0), 4, 2, 1)
    # np.isclose takes the last two targets for equal, and their sse for 0. Every sum is exact.
    build.check(X[:4], np.array([1.0, 1, 32, 32 + 2.0**-13]), 4, 2, 1)
    build.check(X // 4, rng.normal(0, 2, 8), 4, 2, 1)
    build.check(X[:1], np.array([1.5]), 4, 2, 1)
    build.check(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0.0, 4, 4, 0]), 3, 2, 1)
    build.check(*repeated(rng, 20, 2), 4, 2, 1)


@pytest.fixture(scope="session")
def trees(seed):
    rng = np.random.default_rng([seed, 5])
    small, large = random_tree(rng, 3, 3), random_tree(rng, 9, 3)
    return [fork(2, 0.5, small, large), fork(0, -0.5, large, small), random_tree(rng, 17, 4)]


def between_thresholds(rng, m):
    return rng.integers(-6, 6, (m, 4)) / 2 + 0.25


@points("tree.predict", 7)
def test_predict(student, rng, trees):
    """Rows that reach many leaves of uneven trees."""
    for tree, m in zip(trees, (40, 4, 60), strict=True):
        student.tree.predict.check(tree, between_thresholds(rng, m))


@points("tree.predict", 1, edge=True)
def test_predict_on_threshold(student, rng, trees):
    """Rows exactly on a threshold, and just above one."""
    X = rng.integers(-4, 5, (50, 4)) / 2
    X[0], X[1] = 0.5, 0.5 + 2.0**-12
    student.tree.predict.check(trees[0], X)
    untidy = rng.uniform(0.1, 0.9)
    rows = untidy + np.array([[-1e-4], [0], [1e-4]])
    student.tree.predict.check(fork(0, untidy, leaf(1.5), leaf(4)), rows)


@points("tree.predict", 1, edge=True)
def test_predict_edges(student, rng, trees):
    """A lone leaf, one row, zeros in the tree, and a deep tree."""
    student.tree.predict.check(leaf(2.5), between_thresholds(rng, 3))
    student.tree.predict.check(trees[2], between_thresholds(rng, 1))
    student.tree.predict.check(fork(0, 0, leaf(0), leaf(1.5)), np.array([[-1.0], [2]]))
    student.tree.predict.check(chain(30, "zigzag"), np.arange(-8, 9.0).reshape(-1, 1) * 2.1)


def for_size(weight, edge=False):
    names = "depth", "n_leaves"
    cases = [pytest.param(n, marks=points(f"tree.{n}", weight, edge=edge)) for n in names]
    return pytest.mark.parametrize("name", cases)


@for_size(3)
def test_size(student, trees, name):
    """Uneven trees."""
    for tree in *trees, chain(1, "left"), chain(4, "zigzag"):
        getattr(student.tree, name).check(tree)


@for_size(1, edge=True)
def test_size_edges(student, name):
    """A lone leaf, and long chains."""
    for tree in leaf(0), chain(12, "left"), chain(30, "right"), fork(0, 0, leaf(4), leaf(4)):
        getattr(student.tree, name).check(tree)


@points("tree.feature_importances", 6)
def test_importances(student, trees):
    """Trees that use a feature more than once."""
    for tree, n_features in zip(trees, (3, 3, 4), strict=True):
        student.tree.feature_importances.check(tree, n_features)


@points("tree.feature_importances", 1, edge=True)
def test_unused_features(student, trees):
    """Features that no split uses, and splits that remove very little."""
    student.tree.feature_importances.check(trees[0], 6)
    student.tree.feature_importances.check(fork(1, 0, leaf(1), leaf(1.25)), 3)


@points("tree.feature_importances", 1, edge=True)
def test_nothing_removed(student):
    """A lone leaf, and splits that remove no error."""
    hidden_gain = fork(0, 1, fork(1, 1, leaf(0), leaf(4)), fork(1, 1, leaf(4), leaf(0)))
    for tree in leaf(3), leaf(3, 2, 0), fork(1, 2, leaf(4), leaf(4)), hidden_gain:
        student.tree.feature_importances.check(tree, 2)


@points("tree.prune", 4)
def test_prune(student, rng):
    """Splits that get weaker with depth, and penalties that cut one, two or all levels."""

    def tapering(levels, value):
        if not levels:
            return leaf(value, int(rng.integers(3, 6)), rng.uniform(1, 9))
        below = (tapering(levels - 1, value + sign * 3.0**levels) for sign in (-1, 1))
        return fork(levels % 2, value, *below)

    tree = tapering(3, rng.uniform(40, 60))
    for alpha in 10.0, 300.0, 5000.0, 1e5:
        student.tree.prune.check(tree, alpha)


@points("tree.prune", 4)
def test_prune_uneven(student, rng, trees):
    """Weak splits above strong ones, over a range of penalties."""
    for tree in trees:
        for alpha in np.geomspace(4, 250, 6) * rng.uniform(0.8, 1.2):
            student.tree.prune.check(tree, float(alpha))
    # The three splits remove 2, 64 and 64, so the tree is worth 43 1/3 for each extra leaf.
    tree = fork(0, 2, fork(1, 1, leaf(10), leaf(18)), fork(1, 3, leaf(19), leaf(11)))
    for alpha in 5.0, 43.25, 43.5:
        student.tree.prune.check(tree, alpha)


@points("tree.prune", 2, edge=True)
def test_prune_ties(student, trees):
    """The smaller tree on a tie but not just short of one, alpha = 0, and a lone leaf."""
    pair = fork(0, 1, leaf(1), leaf(3))
    student.tree.prune.check(pair, 4.0)
    student.tree.prune.check(pair, 4 - 2.0**-11)
    student.tree.prune.check(fork(1, 0, pair, leaf(40, 4)), 4.0)
    student.tree.prune.check(fork(1, 0, fork(0, 1, leaf(2), leaf(2)), leaf(8, 4)), 0.0)
    student.tree.prune.check(trees[0], 0.0)
    student.tree.prune.check(leaf(2), 3.0)
