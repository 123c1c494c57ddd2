"""What the comparison sees in code, and what it is blind to."""

import random

import pytest

from autograder.course import bundled_course
from autograder.course.stubs import make_stubs
from autograder.files import read_files
from autograder.release.lab_notebook import lab_cells
from autograder.reports.similarity.pairs import MAX_PAIRS_A_STUDENT, find_pairs
from autograder.reports.similarity.scoring import RarityIndex
from autograder.reports.similarity.side_by_side import sides
from autograder.reports.similarity.works import (
    MAX_CHARACTERS,
    MAX_PASSAGES,
    REFERENCE,
    ComparedWork,
    WorkReader,
)
from benchmarks.disguises import disguised, grafted
from benchmarks.planted import EVERY_STEP, HARD, WHOLE_COPIES, bundled_authors

LINEAR = bundled_course().assignment("linear_regression")
FIXED = [question.partition(".")[2] for question in LINEAR.questions]
READER = WorkReader(LINEAR)
GIVEN = list(READER.given())
STYLES = {author: versions[0] for author, versions in bundled_authors(LINEAR).items()}
SOURCE = "masters-blog_tutorial"


def read(name, files):
    work = ComparedWork(name, name, name)
    READER.add_code(work, files)
    return work


HONEST = [read(author, files) for author, files in STYLES.items()]


def listed(added, classmates=HONEST):
    works = [*classmates, *(read(name, files) for name, files in added.items())]
    return find_pairs(RarityIndex([*works, READER.reference()], GIVEN), len(works))


def names(pairs):
    return [(pair.first.id, pair.second.id) for pair in pairs]


def copy(seed=0, steps=EVERY_STEP, of=STYLES[SOURCE]):
    return disguised(of, steps, FIXED, random.Random(seed))


def traits(source):
    return {trait for p in read("a", {"cost.py": source}).passages for trait in p.traits.tolist()}


@pytest.mark.parametrize("name", HARD)
def test_an_honest_class_has_no_pair(name):
    reader = WorkReader(bundled_course().assignment(name))
    works = []
    for author, (files, *_) in bundled_authors(reader.assignment).items():
        works.append(ComparedWork(author, author, author))
        reader.add_code(works[-1], files)
    index = RarityIndex([*works, reader.reference()], reader.given())
    assert names(find_pairs(index, len(works))) == []


@pytest.mark.parametrize("kind", WHOLE_COPIES)
def test_no_disguise_hides_a_copy(kind):
    assert names(listed({"copy": copy(steps=WHOLE_COPIES[kind])})) == [(SOURCE, "copy")]


def test_a_copy_of_the_hard_functions_names_them_and_marks_their_lines():
    host, *classmates = HONEST
    files = grafted(STYLES[host.id], copy(), HARD[LINEAR.name], FIXED)
    (pair,) = listed({"copy": files}, classmates)
    titles = {overlap.passage.title for overlap in pair.overlaps}
    assert titles >= set(HARD[LINEAR.name]) and "ridge" not in titles
    overlap = next(o for o in pair.overlaps if o.passage.title == "choose_learning_rate")
    assert (overlap.share, overlap.others) == (pytest.approx(1), 0)
    original, copied = sides(pair, overlap.passage)
    assert (original.owner, copied.owner) == (SOURCE, "copy")
    marked = [stretch.text for stretch in copied.stretches if stretch.alike]
    assert any("np.isnan" in line for line in marked)
    assert not any("#" in line or "print" in line for line in marked)


@pytest.mark.parametrize("size", [3, 40])
def test_a_ring_is_one_group_even_if_it_is_most_of_the_class(size):
    pairs = listed({f"copy-{n}": copy(n % 4) for n in range(size)})
    assert {pair.group for pair in pairs} == {1}
    members = {name for pair in names(pairs) for name in pair}
    assert members == {SOURCE, *(f"copy-{n}" for n in range(size))}
    assert size <= len(pairs) <= (size + 1) * MAX_PAIRS_A_STUDENT
    assert pairs[0].overlaps[0].others == size - 1


def test_groups_are_numbered_by_strength():
    other = "first_years-for_loops"
    pairs = listed({"a": copy(), "b": copy(of=STYLES[other])})
    assert sorted(names(pairs)) == [(other, "b"), (SOURCE, "a")]
    assert [pair.group for pair in pairs] == [1, 2]
    assert pairs[0].strength > pairs[1].strength


def test_a_class_of_two_can_hold_a_pair():
    assert names(listed({"a": STYLES[SOURCE], "b": copy()}, [])) == [("a", "b")]


def test_the_reference_is_found_without_its_fences():
    (pair,) = listed({"copy": copy(of=READER.reference().sources)})
    assert (pair.first.id, pair.second.id, pair.fenced) == ("copy", REFERENCE, False)


def test_a_fence_is_enough_however_little_it_holds():
    (pair,) = listed(
        {"a": {"metrics.py": "def mse(a, b):\n    ### BEGIN SOLUTION\n    return 0\n"}}
    )
    assert (pair.second.id, pair.fenced, pair.overlaps) == (REFERENCE, True, [])


def test_what_the_course_handed_out_counts_for_nothing():
    handed_out = {n: s.decode() for n, s in read_files(LINEAR.public).items() if n.endswith(".py")}
    assert listed({"a": handed_out, "b": handed_out}) == []


def test_the_labs_cells_and_the_stubs_examples_pasted_into_a_module_count_for_nothing():
    cells = [cell["source"] for cell in lab_cells(LINEAR)[2:] if cell["cell_type"] == "code"]
    lab = "\n".join(cell for cell in cells if not cell.startswith("check("))
    files = {"experiment.py": lab}
    for name, stub in make_stubs(LINEAR).items():
        examples = [line.strip()[4:] for line in stub.split("\n") if ">>> " in line]
        files.setdefault(name, "\n".join([stub, *examples]))
    assert sum(len(passage.traits) for passage in read("a", files).passages) > 1000
    assert listed({"a": files, "b": files}) == []


def test_the_obvious_one_liners_count_for_nothing():
    files = {
        "metrics.py": "import numpy as np\n"
        "def mse(a, b): return np.mean((a - b) ** 2)\n"
        "def rmse(a, b): return np.sqrt(mse(a, b))\n"
        "def mae(a, b): return np.mean(np.abs(a - b))\n",
        "cost.py": "def predict(X, t): return X @ t\n"
        "def gradient(X, y, t): return X.T @ (X @ t - y) / len(y)\n",
    }
    assert listed({"a": files, "b": files}) == listed({"a": files, "b": files}, []) == []


@pytest.mark.parametrize(
    "one, other",
    [
        ("n += a; return n", "n = n + a; return n"),
        ("return a > n * 2", "return 2 * n < a"),
        ("return np.dot(a, n).sum()", "return np.sum(a @ n)"),
        ("t = a - n; return t", "t: float = a - n; unused = a / 3; print('hi'); return t"),
        ("raise ValueError('too few')", "raise ValueError(f'not enough')"),
    ],
)
def test_spellings_of_one_thing_have_the_same_traits(one, other):
    start = "import numpy as np\ndef f(a, n): "
    assert traits(start + one) == traits(start + other) != traits(start + "return a / n")


def test_the_order_of_operands_can_matter():
    assert traits("def f(a, n): return a - n") != traits("def f(a, n): return n - a")


@pytest.mark.parametrize(
    "fault", ["    x = (1 +\n", "    if x\n        y = 1\n", "          x = 1\n", "    x = 'a\n"]
)
def test_a_syntax_error_in_every_function_hides_nothing(fault):
    files = {
        name: text.replace("\n    return", f"\n{fault}    return")
        for name, text in STYLES[SOURCE].items()
    }
    (pair,) = listed({"copy": files})
    assert pair.strength > 0.9 * listed({"copy": STYLES[SOURCE]})[0].strength
    lines = {p.title: p.lines[0] for p in pair.second.passages if p.file == "metrics.py"}
    assert files["metrics.py"].split("\n")[lines["r2"] - 1].startswith("def r2")


HOSTILE = {
    "brackets": "x = " + "(" * 5000 + ")" * 5000,
    "sum": "def f(x):\n    return x" + " + x" * 14_000,
    "shorter sum": "def f(x):\n    return x" + " + x" * 700,
    "signs": "x = " + "-" * 50_000 + "1",
    "attributes": "x = a" + ".b" * 900,
    "elifs": "def f(x):\n    if x: pass\n" + "    elif x: x = 1\n" * 800,
    "indents": "".join(f"{' ' * depth}if x:\n" for depth in range(200)),
    "null": "x = 1\0",
    "number": "x = 0x" + "f" * 50_000,
    "surrogate": "x = '\\ud800' + b'\\xff' + 1j + ...",
    "errors": "def f(:\n" * 3000,
    "doubling": "def f(x):\n" + "    x = x + x\n" * 3000 + "    return x",
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_code_beside_a_copy_does_not_hide_it(name):
    files = STYLES[SOURCE] | {"cost.py": f"{STYLES[SOURCE]['cost.py']}\n{HOSTILE[name]}\n"}
    assert names(listed({"copy": files})) == [(SOURCE, "copy")]


def test_a_huge_submission_is_cut_short_and_says_so():
    helpers = {f"a{n}.py": "# padding\n" * 20_000 for n in range(20)}
    (pair,) = listed({"copy": STYLES[SOURCE] | helpers})
    assert sum(map(len, pair.second.sources.values())) == MAX_CHARACTERS
    assert pair.second.unread == ["It is too long to read to the end: a0.py and 19 more."]


def test_of_very_many_functions_the_longest_are_compared():
    (pair,) = listed({"copy": STYLES[SOURCE] | {"a.py": "def f(x): return -x\n" * 1000}})
    assert len(pair.second.passages) == MAX_PASSAGES
    assert pair.second.unread == [f"Only its {MAX_PASSAGES} longest definitions were compared."]


def test_a_class_with_no_code_has_no_pair():
    assert listed({"a": {}, "b": {"cost.py": ""}}, []) == listed({}, []) == []
