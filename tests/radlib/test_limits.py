"""What is too large, or would be silently rounded, is refused and the cause named."""

import math

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import radlib as rl

STUMPS = rl.Stumps()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rl.empirical_rademacher(STUMPS, [1], draws=10**12), "100,000,000"),
        (lambda: rl.certificate(STUMPS, [1, 2], [0, 1], draws=1e12), "100,000,000"),
        (lambda: rl.expected_rademacher(STUMPS, max, 5, samples=1e12), "100,000,000"),
        (lambda: rl.expected_rademacher(STUMPS, max, 10**12), "100,000,000"),
        (lambda: rl.exact_rademacher(STUMPS, range(10**9)), "100,000,000"),
        (lambda: rl.empirical_rademacher(STUMPS, range(10**30)), "100,000,000"),
        (lambda: rl.bounds.stumps(10**400, 2), r"1e\+300"),
        (lambda: rl.bounds.vc(10**400, 2), r"1e\+300"),
        (lambda: rl.bounds.mcdiarmid(10**400), r"1e\+300"),
        (lambda: rl.bounds.dudley(10**400, abs), r"1e\+300"),
        (lambda: rl.bounds.sauer(10**9, 10**8), "100,000 digits"),
        (lambda: rl.bounds.sauer(10**400, 10**400), "100,000 digits"),
        (lambda: rl.LinearBall(10**400), "64-bit float"),
        (lambda: rl.stump_complexity(10**5000, 1), "1,000,000"),
    ],
)
def test_a_limit_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([1.5, np.timedelta64(1, "D"), np.timedelta64(2, "h")], "real numbers"),
        (np.array([1.5, np.timedelta64(1, "ns"), 2], dtype=object), "real numbers"),
        (pl.DataFrame({"a": 2**60 + np.arange(3), "b": [0.5] * 3}), "too large"),
        (pa.table({"a": 2**60 + np.arange(3), "b": [0.5] * 3}), "too large"),
        (pa.table({"a": [1, None, 3]}), "missing value .* column 'a' at row 1"),
    ],
)
def test_values_that_floats_would_spoil(x, message):
    with pytest.raises(ValueError, match=message):
        STUMPS.sup(x, [1, -1, 1])


def test_long_doubles_that_floats_would_merge():
    x = np.longdouble(2**60) + np.arange(3)
    if x[0] == x[1]:  # on some machines a long double is a float
        assert STUMPS.sup(x, [-1, 1, 1]) == 1 / 3
    else:
        with pytest.raises(ValueError, match="tell apart"):
            STUMPS.sup(x, [-1, 1, 1])


def test_sauer_is_the_sum_of_binomials():
    for n in range(1, 12):
        for v in range(14):
            assert rl.bounds.sauer(n, v) == sum(math.comb(n, k) for k in range(v + 1))
    n, v = 10**5, 10**4
    assert rl.bounds.sauer(n, v) - rl.bounds.sauer(n, v - 1) == math.comb(n, v)


def test_the_gap_by_hand():
    a, b = math.sqrt(math.log(20) / 200), math.sqrt(math.log(40) / 200)
    gap = rl.bounds.uniform_gap
    assert gap(0.1, 100, empirical=False) == pytest.approx(0.2 + a)
    assert gap(0.1, 100, empirical=True) == pytest.approx(0.2 + 3 * b)
    assert gap(0.1, 100, empirical=True, low=-2, high=3) == pytest.approx(0.2 + 15 * b)
    with pytest.raises(ValueError, match="high - low"):
        gap(0.1, 100, empirical=True, low=1)


@pytest.mark.parametrize(
    "gap",
    [
        lambda r: rl.bounds.uniform_gap(r, 100, empirical=True),
        lambda r: rl.bounds.zero_one_gap(r, 100, empirical=True),
        lambda r: rl.bounds.margin_gap(r, 100, 0.5, empirical=True),
    ],
)
def test_a_gap_takes_an_estimate_but_no_negative_number_or_lower_bound(gap):
    assert gap(rl.Estimate([0.25, 0.75])) == gap(0.5)
    assert gap(rl.Estimate([-0.25, 0.125])) == gap(0)
    with pytest.raises(ValueError, match="never negative"):
        gap(-1)
    with pytest.raises(ValueError, match="only a lower bound"):
        gap(rl.Estimate([0.25, 0.75], exact=False))
