"""The Clopper–Pearson bound, against published values, SciPy and exact sums."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from radlib.guarantees.binomial import upper_bound


@pytest.mark.parametrize(
    ("k", "n", "delta", "expected"),
    [(0, 10, 0.05, 0.2589), (18, 1000, 0.05, 0.0266), (18, 1000, 0.05 / 200, 0.0376)],
)
def test_known_values(k, n, delta, expected):
    assert round(float(upper_bound(k, n, delta)), 4) == expected


@pytest.mark.parametrize("n", [1, 2, 7, 100, 2500, 10**6])
@pytest.mark.parametrize("delta", [0.999, 0.5, 0.05, 1e-6, 1e-30])
def test_it_is_a_quantile_of_the_beta_distribution(n, delta):
    k = np.unique(np.clip([0, 1, 2, 49, 50, n // 10, n // 2, n - 2, n - 1], 0, n - 1))
    expected = stats.beta.isf(delta, k + 1, n - k)
    assert upper_bound(k, n, delta) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("k", [0, 3, 60, 200])
def test_a_tiny_delta_against_exact_fractions(k):
    n, p = 600, Fraction(float(upper_bound(k, 600, 1e-300)))
    a, b = p.numerator, p.denominator - p.numerator
    tail = sum(math.comb(n, j) * a**j * b ** (n - j) for j in range(k + 1))
    assert float(Fraction(tail * 10**300, p.denominator**n)) == pytest.approx(1)


def test_a_huge_sample_meets_the_poisson_and_normal_limits():
    rare, common = upper_bound([100, 2_000_000], [10**10, 4_000_001], 0.01)
    assert 1e10 * rare == pytest.approx(stats.gamma.isf(0.01, 101), rel=1e-7)
    assert (common - 0.5) * 4000 == pytest.approx(stats.norm.isf(0.01), rel=1e-5)


def test_it_broadcasts_and_knows_nothing_without_a_success():
    bounds = upper_bound([[0], [5]], [5, 9], 0.1)
    assert bounds.shape == (2, 2)
    assert bounds[0] == pytest.approx(1 - 0.1 ** (1 / np.array([5, 9])))
    assert bounds[1, 0] == upper_bound(0, 0, 0.1) == 1
