"""Chapter 9 measures coverage with formulas of its own, and compares five bounds."""

import re

import numpy as np
import pytest
from chapter_code import Chapter
from scipy import stats

import radlib as rl

chapter = Chapter(9)


@pytest.mark.parametrize("stump", [(0, 0.7, 1), (0, -0.3, -1), (1, 0.2, 1)])
def test_risk_is_the_error_on_fresh_points(stump):
    h, n = rl.Stump(*stump), 100_000
    x, y = chapter.sample(n, 2, 0.1, np.random.default_rng(0))
    assert chapter.risk(h, 0.1) == pytest.approx(np.mean(h(x) != y), abs=2 / n**0.5)


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("seed", range(10))
def test_worst_gap_against_brute_force(seed, copies):
    x, y = chapter.sample(7, 2, 0.1, np.random.default_rng(seed))
    x, y = x.repeat(copies, axis=0), y.repeat(copies)
    cuts = [-40, 0, 40, *x.ravel(), *(x.ravel() - 1e-10)]
    stumps = [rl.Stump(j, t, s) for j in (0, 1) for t in cuts for s in (1, -1)]
    brute = max(chapter.risk(h, 0.1) - np.mean(h(x) != y) for h in stumps)
    assert chapter.worst_gap(x, y, 0.1) == pytest.approx(brute, abs=1e-8)


def test_the_split_is_scored_only_on_rows_that_the_stump_never_saw():
    x = np.arange(30.0)[::-1]
    y = np.where(x > 9, 1, -1) * np.where(x > 26, -1, 1)
    result = chapter.split_bound(x, y, 10)
    assert result.bound == pytest.approx(stats.beta.isf(0.05, 4, 7))


@pytest.mark.parametrize("delta", [0.001, 0.05, 0.2])
def test_what_is_said_of_the_five_bars(delta):
    sizes = [100, 200, 400, 569]
    bars = np.array([chapter.five_bounds(n, delta)["bound"] for n in sizes])
    assert (bars[:, 3:].max(axis=1) < bars[:, :3].min(axis=1)).all()
    grows = np.argwhere(np.diff(bars, axis=0) > 0)
    assert grows.tolist() == [[2, 3]] * (delta >= 0.05)  # the hold-out, at the end
    assert (bars[-1, 1] < bars[-1, 0]) == (delta == 0.001)
    assert (bars[0, :3] >= 0.5).all()


@pytest.mark.parametrize("eta", [0.02, 0.1, 0.3])
def test_what_is_said_of_the_race(eta):
    for percent in [2, 10, 30]:
        certificate, union, held, _ = chapter.race(percent, eta).mean(axis=2)
        assert (union < certificate).all()
        assert ((held < union)[1:] == (percent == 30)).all()
        assert (held < certificate if percent > 2 else (held > certificate)[:2]).all()


def reported(groups):
    """The first five bounds, their true risks, and the coverage in per cent."""
    lines = chapter.printed(f"studies(groups={groups})").splitlines()
    return [np.array(re.findall(r"[\d.]+", line), float) for line in lines]


def test_rows_break_the_promise_and_patients_keep_it():
    bounds, risks, [coverage] = reported("None")
    assert 40 < coverage < 60 and (bounds < risks).any()
    *_, [coverage] = reported("patient")
    assert coverage > 95
