import itertools
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

import radlib as rl

X = [[3, 1], [1, 4], [4, 1], [1, 5], [9, 2]]
SIGMA = [1, -1, -1, 1, 1]
STUMPS = rl.Stumps()


def gaussian(n, rng):
    return rng.normal(size=(n, 2))


@given(arrays(float, (5, 3), elements=st.floats(-9, 9)))
def test_exact_rademacher_is_the_definition(table):
    suprema = [
        max(sum(s * v for s, v in zip(sigma, column)) / 5 for column in table.T)
        for sigma in itertools.product([-1, 1], repeat=5)
    ]
    truth = pytest.approx(np.mean(suprema), abs=1e-12)
    assert rl.exact_rademacher(rl.Columns(), table) == truth
    best = rl.Columns().best(table, SIGMA)
    assert np.mean(best(table) * SIGMA) == pytest.approx((SIGMA @ table).max() / 5)


def test_intervals_cover_the_truth_as_often_as_they_claim():
    x = np.arange(6)
    ends = [
        rl.empirical_rademacher(STUMPS, x, draws=200, rng=seed).interval(0.9)
        for seed in range(400)
    ]
    hits = sum(low <= 31 / 48 <= high for low, high in ends)
    assert stats.binomtest(hits, 400, 0.9).pvalue > 1e-3


def test_the_expected_error_comes_from_the_spread_between_samples():
    def all_or_nothing(n, rng):  # the complexity is 0 or about 1/2, by a coin
        return rng.integers(2) * np.array([[1, -1]] * n)

    found = rl.expected_rademacher(rl.Columns(), all_or_nothing, 2, samples=400, rng=0)
    assert found.stderr == pytest.approx(0.25 / np.sqrt(400), rel=0.1)
    assert abs(found.value - 0.25) < 4 * found.stderr


@pytest.mark.parametrize(
    "form",
    [np.uint8, np.int8, np.int64, np.float16, np.float32, pd.DataFrame]
    + [lambda x: pd.DataFrame(x, dtype="Int64"), np.asfortranarray],
)
def test_every_form_of_the_sample_gives_the_same_result(form):
    expected = rl.empirical_rademacher(STUMPS, X, rng=1).values
    found = rl.empirical_rademacher(STUMPS, form(X), rng=1).values
    assert np.array_equal(found, expected)
    assert STUMPS.best(form(X), pd.Series(SIGMA)) == STUMPS.best(X, SIGMA)


@pytest.mark.parametrize(
    "values, text",
    [
        ([0.2, 0.4], "0.30 ± 0.10"),
        (pd.Series([0.2, 0.4], index=[7, 8]), "0.30 ± 0.10"),
        ([2e-200, 4e-200], "3.000e-200 ± 1.0e-200"),
        ([1.2e308, 1.4e308], "1.300e+308 ± 1.0e+307"),
        ([2e-7, 2e-7], "2.000e-07 ± 0.0e+00"),
        ([0.3, 0.1 + 0.2], "0.3000 ± 0.0000"),
        ([0, 0], "0.0000 ± 0.0000"),
    ],
)
def test_an_estimate_prints_well_at_any_scale(values, text):
    assert str(rl.Estimate(values)) == f"{text} (standard error, 2 draws)"


def test_sums_of_the_largest_floats_do_not_overflow():
    table = [[1e308, 1.5e308]] * 2
    assert rl.Columns().sup(table, [1, 1]) == 1.5e308
    assert rl.Columns().best(table, [1, 1]) == rl.Column(1)
    assert rl.exact_rademacher(rl.LinearBall(), [1e308] * 2) == 0.5e308


def test_a_seed_is_a_generator_and_global_state_is_untouched():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    seeded = rl.empirical_rademacher(STUMPS, X, rng=7)
    given_one = rl.empirical_rademacher(STUMPS, X, rng=np.random.default_rng(7))
    rl.empirical_rademacher(STUMPS, X)
    assert np.array_equal(seeded.values, given_one.values)
    assert np.array_equal(np.random.get_state()[1], before)  # noqa: NPY002


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: STUMPS.sup([1, np.nan], [1, 1]), "NaN"),
        (lambda: STUMPS.sup([1, np.inf], [1, 1]), "infinite"),
        (lambda: STUMPS.sup(pd.DataFrame({"age": [1, None]}), [1, 1]), "'age'"),
        (lambda: STUMPS.sup(pd.DataFrame({"town": ["a", "b"]}), [1, 1]), "'town'"),
        (lambda: STUMPS.sup([], []), "empty"),
        (lambda: STUMPS.sup([[1, 2], [3]], [1, 1]), "different lengths"),
        (lambda: STUMPS.sup([2**60, 2**60 + 1], [1, -1]), "too large"),
        (lambda: STUMPS.sup([[2**60, 0.5], [2**60 + 1, 0]], [1, -1]), "too large"),
        (
            lambda: STUMPS.sup(
                pd.DataFrame({"t": [2**60, 2**60 + 1], "u": 0.5}), [1, 1]
            ),
            "too large",
        ),
        (lambda: STUMPS.sup([10**400], [1]), "too large"),
        (lambda: STUMPS.sup({1, 2}, [1, 1]), "the type set"),
        (lambda: STUMPS.sup(np.array([1 + 0j], object), [1]), "real numbers"),
        (lambda: STUMPS.sup(pd.Series([np.ones(2)] * 2), [1, 1]), "real numbers"),
        (lambda: rl.empirical_rademacher(STUMPS, X, rng=0.5), "rng must be"),
        (lambda: rl.expected_rademacher(STUMPS, gaussian, 5, rng=-1), "rng must be"),
        (lambda: rl.expected_rademacher(STUMPS, X, 5), "must be a function"),
        (lambda: rl.bounds.dudley(10, 3), "must be a function"),
        (lambda: rl.Halfplanes("no"), "True or False"),
        (lambda: rl.Estimate([]), "empty"),
        (lambda: rl.Estimate(X), "1 dimension"),
        (lambda: STUMPS.sup([1, 2], [0, 1]), r"-1 and \+1"),
        (lambda: STUMPS.sup([1, 2], np.uint8([255, 1])), r"-1 and \+1"),
        (lambda: STUMPS.sup([1, 2], [1, 1, 1]), "mismatched lengths"),
        (lambda: STUMPS.best([1, 2], [[1, 1]]), "one draw"),
        (lambda: STUMPS.best([1, 2], [1, 1], weights=[1]), "mismatched lengths"),
        (lambda: STUMPS.best([1, 2], [1, 1], weights=[1, -1]), "negative"),
        (lambda: STUMPS.best([1, 2], [1, 1], weights=[0, 0]), "all zero"),
        (lambda: rl.empirical_rademacher(STUMPS, X, draws=0), "draws must be a pos"),
        (lambda: rl.empirical_rademacher(STUMPS, X, draws=2.5), "whole number"),
        (lambda: rl.empirical_rademacher(rl.Stumps, X), "an instance"),
        (lambda: rl.exact_rademacher(STUMPS, range(21)), "use empirical_rademacher"),
        (lambda: rl.expected_rademacher(STUMPS, gaussian, 0), "n must be a pos"),
        (lambda: rl.expected_rademacher(STUMPS, gaussian, 5, samples=-1), "samples"),
        (lambda: rl.expected_rademacher(STUMPS, lambda n, rng: X, 9), "5 points"),
        (lambda: rl.stump_complexity(10, 0), "d must be a pos"),
        (lambda: rl.bounds.stumps(0, 1), "n must be a pos"),
        (lambda: rl.bounds.mcdiarmid(10, 1), "delta"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


class Constants:
    def sup(self, x, sigma):
        return np.abs((100 * sigma).sum(axis=1, dtype=sigma.dtype)) / 100 / len(x)


def test_a_users_class_gets_floats_and_its_results_are_checked():
    assert rl.exact_rademacher(Constants(), [1, 2, 3, 4]) == 3 / 8
    for result, cause in [([0.5], "each of the 4 rows"), ([np.nan] * 4, "NaN")]:
        faulty = SimpleNamespace(sup=lambda x, sigma, result=result: result)
        with pytest.raises(ValueError, match=cause):
            rl.exact_rademacher(faulty, [1, 2])


def test_batches_of_any_size_give_the_same_draws():
    long = rl.empirical_rademacher(STUMPS, np.ones(70), draws=2100, rng=0).values
    own = rl.empirical_rademacher(Constants(), np.ones(70), draws=1100, rng=0).values
    assert np.array_equal(long[:1100], own)


def test_the_progress_bar_shows_only_when_asked_or_watched(capsys):
    rl.empirical_rademacher(STUMPS, X)
    assert capsys.readouterr().err == ""
    rl.empirical_rademacher(STUMPS, X, progress=True)
    assert "/1000" in capsys.readouterr().err


@pytest.mark.parametrize("terminal", [False, True])
def test_a_terminal_gets_a_bar_that_counts_every_draw_once(terminal, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    with patch("tqdm.tqdm") as bar:
        rl.empirical_rademacher(STUMPS, X, draws=1100)
    updates = bar.return_value.__enter__.return_value.update.call_args_list
    assert sum(call.args[0] for call in updates) == 1100 * terminal


def test_the_mathematics_imports_only_numpy():
    script = "import radlib, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"matplotlib", "scipy", "sklearn", "pandas", "joblib", "IPython", "tqdm"}
    heavy |= {"chardet", "dateutil", "msgspec", "narwhals", "python_calamine"}
    assert "numpy" in loaded
    assert not heavy & set(loaded)
