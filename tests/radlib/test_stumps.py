import itertools
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import radlib as rl
from radlib.classes.stumps import best_rule

TINY, HUGE = 5e-324, np.finfo(float).max
AWKWARD = [-HUGE, -1.0, -TINY, -0.0, 0.0, TINY, 1.0, np.nextafter(1, 2), HUGE]
VALUES = [
    st.sampled_from([0.0, 1.0, 2.0]),
    st.sampled_from(AWKWARD),
    st.floats(allow_nan=False, allow_infinity=False),
]


@st.composite
def problems(draw):
    n, d = draw(st.integers(1, 12)), draw(st.integers(1, 3))
    x = draw(arrays(float, (n, d), elements=draw(st.sampled_from(VALUES))))
    return x, draw(arrays(int, n, elements=st.sampled_from([-1, 1])))


def every_stump(x):
    """One row of values for each stump. The greatest threshold gives the constants."""
    rows = np.vstack([np.where(f > np.unique(f)[:, None], 1.0, -1.0) for f in x.T])
    return np.vstack([rows, -rows])


@given(problems())
def test_sup_and_best_equal_brute_force(problem):
    x, sigma = problem
    truth = (every_stump(x) @ sigma).max() / len(x)
    assert rl.Stumps().sup(x, sigma) == truth
    assert np.mean(rl.Stumps().best(x, sigma)(x) * sigma) == truth


@given(problems(), st.data())
def test_weighted_best_equals_brute_force(problem, data):
    x, sigma = problem
    weights = data.draw(arrays(int, len(x), elements=st.integers(0, 9)).filter(np.any))
    best = rl.Stumps().best(x, sigma, weights=weights)
    assert best(x) @ (weights * sigma) == (every_stump(x) @ (weights * sigma)).max()


def every_question(columns, own_values):
    """One row of values for each question about these lists of cells."""
    rows = [[True] * len(columns[0])]
    for cells in columns:
        numbers = [c for c in cells if isinstance(c, float)]
        for t in numbers if own_values else [-np.inf, *numbers]:
            rows.append([c in numbers and c > t for c in cells])
        rows += [[c == word for c in cells] for word in ["a", "b", "c", None]]
    return np.vstack([np.where(rows, 1, -1), np.where(rows, -1, 1)])


@pytest.mark.parametrize("others", [[None], ["a", "b", "c", None]])
def test_questions_about_a_table_equal_brute_force(others):
    rng, pool = np.random.default_rng(0), np.array([-HUGE, 0.0, 1.0, *others], object)
    for _ in range(100):
        columns = rng.choice(pool, (rng.integers(1, 3), 8)).tolist()
        x, sigma = rl.Table.from_dict(dict(enumerate(columns))), rng.choice([-1, 1], 8)
        truth = (every_question(columns, False) @ sigma).max()
        assert rl.Stumps().sup(x, sigma) == truth / 8
        assert rl.Stumps().best(x, sigma)(x) @ sigma == truth
        score = best_rule(x, sigma.astype(float), own_values=True)(x) @ sigma
        assert score == (every_question(columns, True) @ sigma).max()


def test_the_lowest_float_is_not_a_missing_value():
    x = rl.Table.from_dict({"a": [None, float(-HUGE)]})
    assert rl.Stumps().sup(x, [-1, 1]) == 1


@pytest.mark.parametrize("levels", [1, 2, 9, 150, None])
@pytest.mark.parametrize(
    "n, d, draws", [(126, 2, 3), (128, 40, 1100), (255, 1, 64), (700, 30, 1030)]
)
def test_the_block_scan_across_its_block_sizes(n, d, draws, levels):
    rng = np.random.default_rng(n)
    x = rng.integers(levels, size=(n, d)) if levels else rng.normal(size=(n, d))
    sigma = rng.choice([-1, 1], size=(draws, n))
    sigma[0], sigma[1] = 1, -1  # the longest walks there are
    rows = [0, 1, 2, draws // 2, draws - 1]
    truth = (sigma[rows] @ every_stump(x).T).max(axis=1) / n
    assert np.array_equal(rl.Stumps().sup(x, sigma)[rows], truth)


def test_a_long_excursion_among_equal_values_counts_for_nothing():
    there_and_back = np.repeat([1, -1], 300)
    found = rl.Stumps().sup(np.zeros(600), [there_and_back, -there_and_back])
    assert found.tolist() == [0, 0]


@pytest.mark.parametrize("centre", [-1.0, 0.0, 1e300])
def test_values_that_differ_only_in_their_last_bits(centre):
    rng = np.random.default_rng(0)
    steps = rng.integers(-40, 40, size=(200, 2))
    sigma = rng.choice([-1, 1], size=(50, 200))
    x = centre + steps * abs(np.spacing(centre))
    truth = (sigma @ every_stump(steps).T).max(axis=1) / 200
    assert np.array_equal(rl.Stumps().sup(x, sigma), truth)


@pytest.mark.parametrize("dtype", [np.int8, np.int64, float])
@pytest.mark.parametrize("bad", [0, 2, -2, -128])
def test_a_wrong_sign_of_any_type_is_named(bad, dtype):
    with pytest.raises(ValueError, match=f"has {bad}"):
        rl.Stumps().sup([1, 2, 3], np.array([1, bad, -1], dtype))


@pytest.mark.parametrize("n", [32_600, 32_768, 70_000])
def test_long_walks_do_not_overflow(n):
    x = np.arange(n)
    sigma = [np.ones(n), -np.ones(n), np.where(x < n - 5, 1, -1)]
    assert rl.Stumps().sup(x, sigma).tolist() == [1, 1, 1]


@pytest.mark.parametrize("n, d", [(1, 1), (2, 3), (3, 2), (4, 2), (3, 3), (6, 1)])
def test_stump_complexity_equals_the_mean_over_all_orders(n, d):
    signs = np.array(list(itertools.product([-1, 1], repeat=n)))
    others = list(itertools.product(itertools.permutations(range(n)), repeat=d - 1))
    total = sum(
        int((signs @ every_stump(np.transpose([range(n), *rest])).T).max(axis=1).sum())
        for rest in others
    )
    truth = Fraction(total, n * len(signs) * len(others))
    assert rl.stump_complexity(n, d) == pytest.approx(float(truth), abs=1e-12)


def test_stump_complexity_has_its_known_limit():
    n = 10_000
    limit = (np.pi / 2) ** 1.5 / np.sqrt(n) - 1 / n
    assert rl.stump_complexity(n, 1) == pytest.approx(limit, abs=n**-1.5)


@given(st.integers(1, 300), st.integers(1, 10**6))
def test_the_stump_bound_is_above_the_exact_value(n, d):
    assert rl.stump_complexity(n, d) <= min(1 + 1e-12, rl.bounds.stumps(n, d))


def test_memory_does_not_grow_with_the_draws():
    x = np.random.default_rng(0).normal(size=(100_000, 1))
    peaks = []
    for draws in (700, 2100):
        tracemalloc.start()
        rl.empirical_rademacher(rl.Stumps(), x, draws=draws, rng=0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.05 * peaks[0] < 300e6
