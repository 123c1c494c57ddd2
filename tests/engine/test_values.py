"""The value contract: what crosses arrives as it left, and is compared by value."""

import collections
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from autograder.checking import Failure, Tolerance
from autograder.checking.compare import Comparison
from autograder.checking.values import (
    Garbled,
    Opaque,
    OutsideContract,
    TooLarge,
    as_code,
    decode,
    digest,
    encode,
    plain,
    show,
)

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)
SCALARS = st.none() | st.booleans() | st.integers() | st.text(max_size=4) | st.binary(max_size=3)
SCALARS |= st.floats(allow_nan=False) | st.just(math.factorial(200))
KEYS = SCALARS | st.tuples(SCALARS, SCALARS) | st.frozensets(SCALARS, max_size=2)
DTYPES = st.sampled_from(["?", "u1", "i4", "i8", "u8", "f4", "f8", "U3"])
ARRAYS = hnp.arrays(DTYPES, hnp.array_shapes(min_side=0, max_side=3))
VALUES = st.recursive(
    SCALARS | ARRAYS | st.floats() | st.sets(KEYS, max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner)
    ),
    max_leaves=6,
)


def identical(a, b):
    if type(a) is not type(b):
        return False
    if isinstance(a, np.ndarray):
        return (a.dtype, a.shape, a.tobytes()) == (b.dtype, b.shape, b.tobytes())
    if isinstance(a, dict):
        return identical(list(a.items()), list(b.items()))
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(identical, a, b))
    return a == b if isinstance(a, set | frozenset) else repr(a) == repr(b)


def matches(actual, expected, tolerance=None, **options):
    comparison = Comparison(tolerance or Tolerance())
    try:
        comparison.compare(plain(actual), expected, **options)
    except Failure:
        return False
    return not comparison.blemishes


@quick
@given(VALUES)
def test_a_value_arrives_as_it_left_and_matches_itself(value):
    arrived = decode(encode(value, exact=True))
    assert identical(arrived, value)
    assert encode(arrived, exact=True) == encode(value, exact=True)
    assert matches(arrived, value)
    assert show(arrived) == show(value)


@quick
@given(VALUES)
def test_the_line_for_pasting_rebuilds_the_input(value):
    assert matches(eval(as_code(value), {"np": np}), value)


@quick
@given(VALUES, VALUES)
def test_comparing_never_crashes_and_a_digest_tells_values_apart(a, b):
    assert matches(a, b) or digest(a) != digest(b)


@quick
@given(VALUES, st.integers(0, 200), st.binary(min_size=1, max_size=3))
def test_damaged_bytes_give_a_value_or_garbled(value, place, noise):
    content = encode(value)
    place %= len(content)
    try:
        arrived = decode(content[:place] + noise + content[place + 1 :])
    except Garbled:
        return
    assert isinstance(show(arrived), str) and digest(arrived)


@pytest.mark.parametrize(
    "head",
    [
        '["array","|O",[1]]',
        '["array","<f8",[1000000]]',
        '["array","<f8",[0,1000000,1000000]]',
        '["array","<f8",[-1]]',
        '["array","<U1",[1]]',
        '["set",["list"]]',
        '["dict",1]',
        '["eval","1"]',
        '["list",' * 400 + "1" + "]" * 400,
        '["set",' + ",".join(str(n * (2**61 - 1)) for n in range(2000)) + "]",
    ],
    ids=lambda head: head[:30],
)
def test_forged_bytes_are_refused(head):
    with pytest.raises(Garbled):
        decode(head.encode() + b"\n" + b"\xff" * 8)


def test_long_lists_of_floats_and_arrays_of_objects_arrive_as_they_left():
    assert identical(decode(encode([0.5] * 99, exact=True)), [0.5] * 99)
    names = decode(encode(np.array([["a", None]], object), exact=True))
    assert (names.dtype, names.tolist()) == (object, [["a", None]])


Point = collections.namedtuple("Point", "x y")


@pytest.mark.parametrize(
    ("value", "result"),
    [
        (collections.Counter("aa"), {"a": 2}),
        (collections.deque([1]), [1]),
        (range(2), [0, 1]),
        (Point(1, 2), (1, 2)),
        (Fraction(1, 2), 0.5),
        (len, Opaque("builtin_function_or_method")),
        (iter([]), Opaque("list_iterator")),
        (1j, Opaque("complex")),
    ],
)
def test_a_look_alike_is_a_result_but_no_input(value, result):
    assert identical(plain([value]), [result])
    with pytest.raises(OutsideContract, match=type(value).__name__):
        encode([value], exact=True)


@pytest.mark.parametrize("value", [np.zeros(2**21), range(10**12), [[]] * 200_000, "x" * 2**24])
def test_a_value_past_the_limits_is_refused(value):
    with pytest.raises(TooLarge):
        encode(value)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ({1, 2}, {1, 3}),
        ({1}, {1, 3}),
        ([1, 3], {1, 3}),
        (math.factorial(25) + 1, math.factorial(25)),
        (float(math.factorial(25)), math.factorial(25)),
        ([1, 2**70 + 1], [1, 2**70]),
        ([-1, 2**63 + 1], [-1, 2**63]),
        (np.array([2**60 + 1]), np.array([2**60])),
        (10_000_001, 10_000_000),
        ([10_000_001.0], [10_000_000]),
        (10**400, 1.5),
        (1.5, 10**400),
        ({"a": 1, "b": 2}, {"a": 1}),
        ([{"a": 1, "b": 2}], [{"a": 1}]),
        ({"1": 2}, {1: 2}),
        (-math.inf, math.inf),
        (math.nan, math.inf),
        (math.inf, math.nan),
        ([0, math.nan], [0, math.inf]),
        (np.array(["a", "c"]), np.array(["a", "b"])),
        ("ab", ["a", "b"]),
        (None, False),
        (object(), None),
        ("", []),
    ],
)
def test_these_differ(actual, expected):
    assert not matches(actual, expected)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (frozenset({0.1 + 0.2, 1}), {0.3, 1}),
        (3.0000000001, 3),
        (10**25, 1e25),
        ([10**25], np.array([1e25])),
        ([1, 2], (1, 2)),
        (["a", "b"], np.array(["a", "b"])),
        (np.array(["a", "b"]), ["a", "b"]),
        (np.float32(0.5), 0.5),
        (np.array([250], np.uint8), [250]),
        ([math.nan, -math.inf], np.array([math.nan, -math.inf])),
    ],
)
def test_these_match(actual, expected):
    assert matches(actual, expected)


def test_what_a_check_may_allow():
    assert matches([{"a": 1, "b": 2}], [{"a": 1}], extra_keys=True)
    assert matches(101, 100, Tolerance(relative=0.02))
    overflowed = Tolerance(overflowed=True)
    assert matches([math.nan, math.inf], [math.inf, math.nan], overflowed)
    assert not matches([-math.inf], [math.inf], overflowed)
    assert not matches([1e300], [math.inf], overflowed)
