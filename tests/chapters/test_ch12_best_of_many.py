"""Chapter 12's small cases, the steps of its proofs, and its claims about figures."""

import itertools
import math
from functools import cache

import numpy as np
import pytest
from chapter_code import Chapter
from scipy import linalg, stats

import radlib as rl

chapter = Chapter(12)


def test_the_curse_of_two_coin_tossers():
    tables = np.reshape(list(itertools.product([0, 1], repeat=4)), (-1, 2, 2))
    assert np.mean([rl.best_of(losses=table).mean for table in tables]) == 5 / 16


def test_the_gaps_of_two_coin_tossers():
    world = np.array(list(itertools.product([0, 1], repeat=2)))
    winner, worst = chapter.gaps(world, 2, np.random.default_rng(0), 20_000)
    assert (winner == worst).all()
    assert winner.mean() == pytest.approx(3 / 16, abs=4 * stats.sem(winner))


@pytest.mark.parametrize(("c", "m"), [(0, 10), (20, 50), (35, 100)])
def test_the_sign_test(c, m):
    assert chapter.sign_test(c, m) == pytest.approx(stats.binom.cdf(c, m, 0.5))


@cache
def betting_bound(sample, delta):
    return chapter.betting_bound(np.array(sample), delta)


@pytest.mark.parametrize(
    "chances", [(0.2, 0.3, 0.5), (0.7, 0.1, 0.2), (0.05, 0.9, 0.05)]
)
@pytest.mark.parametrize("delta", [0.05, 0.3, 0.7])
def test_the_steps_of_the_betting_proof_on_every_sample(chances, delta):
    n, values = 6, np.array([0, 0.4, 1])
    picks = np.array(list(itertools.product(range(3), repeat=n)))
    weights = np.array(chances)[picks].prod(axis=1)
    y = (1 - values[picks]) / (1 - values @ chances)
    a = np.array([np.poly(-row) for row in y]) / [math.comb(n, k) for k in range(n + 1)]
    passed = np.maximum.accumulate(a > 1 / delta, axis=1)
    assert weights @ a == pytest.approx(1)
    assert (weights @ (np.diff(a) * passed[:, :-1]) >= -1e-12).all()
    assert weights @ passed[:, -1] <= delta
    failed = [betting_bound(tuple(x), delta) < values @ chances for x in values[picks]]
    assert passed[failed, -1].all()


@pytest.mark.parametrize("kind", ["spread out", "mostly small", "rare disaster"])
def test_betting_is_the_tightest_bound_that_keeps_its_promise(kind):
    draw, risk = chapter.KINDS[kind]
    losses = draw(np.random.default_rng(0), 200_000)
    assert losses.mean() == pytest.approx(risk, abs=4 * stats.sem(losses))
    for n in chapter.SIZES:
        margins = chapter.margins(kind, n)
        order = sorted(margins, key=lambda name: margins[name].mean())
        assert order[:2] == ["normal", "betting"]
        assert all(np.mean(margins[name] >= 0) >= 0.95 for name in order[1:])


def test_the_normal_bar_misses_a_rare_disaster_one_time_in_three():
    missed = np.mean(chapter.margins("rare disaster", 100)["normal"] < 0)
    assert 0.3 < missed < 0.4


def test_near_copies_lower_the_hurdle_that_bonferroni_keeps():
    assert round(chapter.YEAR * stats.norm.isf(0.05 / 1000) / 50, 2) == 1.24
    table = chapter.strategies(2500, 1000, 0.9, np.random.default_rng(0))
    ratios = chapter.YEAR * rl.luck(table, method="flip", draws=1999, rng=1).null
    assert np.mean(ratios >= 1) < 0.025


def test_one_table_in_eight_has_a_seller_who_met_no_disaster():
    assert round(1 / stats.binom.sf(0, 20, stats.binom.pmf(0, 500, 0.01))) == 8


def test_ten_gains_in_a_row_fool_the_flips():
    assert round(stats.binom.pmf(0, 10, 0.01), 1) == 0.9
    assert rl.luck([1] * 10, method="flip", benchmark=0).p_value == 1 / 1024


@pytest.mark.parametrize(
    "kind", ["normal", "heavy tails", "smoothed", "skewed", "both"]
)
def test_the_made_up_returns_are_as_described(kind):
    rng = np.random.default_rng(0)
    x = np.hstack([chapter.made_up_returns(kind, rng) for _ in range(30)])
    assert x.shape == (500, 600)
    assert abs(x.mean()) < 4 * stats.sem(x.mean(axis=0))
    memory = np.mean(x[1:] * x[:-1]) / x.var()
    assert memory == pytest.approx(0.3 * (kind in ("smoothed", "both")), abs=0.01)
    assert (np.mean(x > 0) > 0.55) == (kind in ("skewed", "both"))


def test_the_chapters_bootstrap_is_radlibs_on_skewed_returns():
    rng = np.random.default_rng(0)
    x = chapter.made_up_returns("skewed", rng)
    p = rl.luck(x, block=10, draws=40_000, rng=rng).p_value
    error = math.sqrt(p * (1 - p) / 1900)
    assert chapter.bootstrap_p(x, 10, rng) == pytest.approx(p, abs=4 * error)


@pytest.mark.parametrize(("r", "m"), [(0.2, 14), (0.5, 26), (0.8, 60)])
def test_the_share_of_the_variance_that_blocks_miss(r, m):
    within = linalg.toeplitz(r ** np.arange(m)).sum() / m
    missed = 1 - within / ((1 + r) / (1 - r))
    assert missed == pytest.approx(2 * r / ((1 - r**2) * m), rel=1e-3)


def test_the_step_of_the_step_down_proof():
    rng, removed = np.random.default_rng(0), 0
    for _ in range(100):
        x = rng.normal([2, 1, 0, 0, 0], 1, (8, 5))
        first = rl.luck(x, method="flip").p_values[2:].min()
        assert rl.luck(x[:, 2:], method="flip").p_value <= first
        removed += first <= 0.2
    assert 0 < removed <= stats.binom.isf(0.001, 100, 0.2)


def gaffke(y):
    """The exercise's Q, and its standard error, by simulation."""
    waits = np.random.default_rng(0).exponential(size=(40_000, len(y) + 1))
    won = waits[:, 1:] @ (y - 1) <= waits[:, 0]
    return won.mean(), stats.sem(won)


@pytest.mark.parametrize(("k", "mean", "ties"), [(0, 0.2, 0), (3, 0.4, 0), (4, 0.5, 9)])
def test_the_race_is_the_binomial_tail_and_ties_drop_out(k, mean, ties):
    q, error = gaffke(np.r_[(np.arange(12) >= k) / (1 - mean), np.ones(ties)])
    assert q == pytest.approx(stats.binom.cdf(k, 12, mean), abs=4 * error)


@pytest.mark.parametrize("shape", [0.1, 1, 10])
def test_the_race_refutes_every_claim_that_betting_does(shape):
    x = np.random.default_rng(0).beta(shape, 3 * shape, 12)
    q, error = gaffke((1 - x) / (1 - chapter.betting_bound(x, 0.2)))
    assert q <= 0.2 + 4 * error
