"""hold_out: its value by other routes, its coverage, its rivals and its input."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import optimize, special, stats

from radlib.guarantees import betting, binomial
from radlib.guarantees.hold_out import hold_out

# Each kind of loss: how to draw it, and its mean.
LOSSES = {
    "uniform": (lambda rng, size: rng.random(size), 0.5),
    "skewed": (lambda rng, size: rng.beta(0.2, 3.8, size), 0.05),
    "near the top": (lambda rng, size: rng.beta(3.8, 0.2, size), 0.95),
    "rare disaster": (lambda rng, s: np.where(rng.random(s) < 0.02, 1, 0.1), 0.118),
    "rare and small": (lambda rng, s: (rng.random(s) < 0.04) * rng.random(s), 0.02),
}


def bound_by_betting(x, delta):
    """The risk at which the best stake in hindsight turns 1 into 1/δ."""

    def excess(risk):
        def loss(stake):
            return -np.log1p(stake * (risk - x) / (1 - risk)).sum()

        found = optimize.minimize_scalar(loss, bounds=(0, 1), options={"xatol": 1e-12})
        return math.log(delta) - found.fun

    return optimize.brentq(excess, x.mean(), 1 - 1e-12)


@pytest.mark.parametrize(("k", "n"), [(0, 10), (3, 10), (10, 10), (18, 1000)])
def test_mistakes_get_scipys_exact_interval(k, n):
    result = hold_out(losses=np.arange(n) < k, delta=0.01)
    interval = stats.binomtest(k, n, alternative="less").proportion_ci(0.99)
    assert result.bound == pytest.approx(interval.high)
    assert (result.mean, result.exact) == (k / n, True)


@pytest.mark.parametrize("kind", LOSSES)
@pytest.mark.parametrize(("n", "delta"), [(60, 0.05), (2000, 1e-9)])
def test_other_losses_get_the_bound_that_a_gambler_finds(kind, n, delta):
    x = LOSSES[kind][0](np.random.default_rng(0), n)
    result = hold_out(losses=x, delta=delta)
    assert result.bound == pytest.approx(bound_by_betting(x, delta), rel=1e-6)
    assert not result.exact


def test_betting_on_mistakes_is_chernoffs_bound():
    (bound,) = betting.upper_bound((np.arange(200) < 30)[:, None] * 1.0, 0.05)
    entropy = special.rel_entr([0.15, 0.85], [bound, 1 - bound]).sum()
    assert 200 * entropy == pytest.approx(math.log(20))


@pytest.mark.parametrize("kind", LOSSES)
@pytest.mark.parametrize("n", [5, 115])
def test_coverage_of_the_betting_bound(kind, n):
    draw, mean = LOSSES[kind]
    bounds = betting.upper_bound(draw(np.random.default_rng(n), (n, 3000)), 0.1)
    assert (
        stats.binomtest(int((bounds < mean).sum()), 3000, 0.1, "greater").pvalue > 0.001
    )


@pytest.mark.parametrize("risk", [0.001, 0.03, 0.5, 0.97])
def test_exact_coverage_of_mistakes(risk):
    bounds = np.array([hold_out(losses=np.arange(100) < k).bound for k in range(101)])
    assert stats.binom.pmf(np.arange(101), 100, risk)[bounds < risk].sum() <= 0.05


@pytest.mark.parametrize("middle", [0.001, 0.1, 0.5, 0.9, 0.999])
@pytest.mark.parametrize(("n", "delta"), [(4, 0.3), (25, 0.05)])
def test_exact_coverage_when_a_rare_third_value_decides_the_method(middle, n, delta):
    counts = np.array(
        [(n - j - k, j, k) for j in range(n + 1) for k in range(n - j + 1)]
    )
    samples = np.array([np.repeat([0, middle, 1], c) for c in counts]).T
    exact = binomial.upper_bound(counts[:, 2], n, delta)
    bounds = np.where(counts[:, 1] == 0, exact, betting.upper_bound(samples, delta))
    assert [
        hold_out(losses=samples[:, j], delta=delta).bound for j in (1, -2)
    ] == pytest.approx(bounds[[1, -2]])
    ways = special.factorial(n) / special.factorial(counts).prod(axis=1)
    for rare in [1e-4, 0.003, 0.03, 0.1, 0.3]:
        for top in np.linspace(0, 1 - rare, 200, endpoint=False):
            chances = ways * (np.array([1 - rare - top, rare, top]) ** counts).prod(1)
            assert chances[bounds < top + rare * middle].sum() <= delta


@pytest.mark.parametrize("kind", LOSSES)
@pytest.mark.parametrize("n", [100, 10_000])
def test_it_beats_hoeffding_and_empirical_bernstein(kind, n):
    x = LOSSES[kind][0](np.random.default_rng(1), n)
    hoeffding = math.sqrt(math.log(20) / (2 * n))
    log = math.log(40)
    bernstein = math.sqrt(2 * x.var(ddof=1) * log / n) + 7 * log / (3 * (n - 1))
    assert 0 < hold_out(losses=x).bound - x.mean() < min(hoeffding, bernstein)


@pytest.mark.parametrize("x", [[0, 0, 1, 0], [0.2, 0.5, 0.1, 0]])
def test_the_range_moves_and_stretches_the_bound(x):
    result = hold_out(10 * np.array(x) - 3, low=-3, high=7)
    assert result.bound == pytest.approx(10 * hold_out(x).bound - 3)
    assert result.mean == pytest.approx(10 * np.mean(x) - 3)


@pytest.mark.parametrize(
    "wrap",
    [tuple, np.array, pd.Series, pd.DataFrame, pl.Series, pl.DataFrame, pa.array]
    + [lambda x: pd.Series(x, dtype="boolean"), lambda x: pa.table({"wrong": x})],
)
def test_it_takes_any_column(wrap):
    assert hold_out(wrap([False] * 10)).bound == pytest.approx(1 - 0.05**0.1)


@pytest.mark.parametrize(
    ("losses", "options", "message"),
    [
        ([0, 2.5], {}, r"high=1, but row 1 .* has 2\.5"),
        ([0, -1e-9], {}, "low=0"),
        ([0, np.nan], {}, "missing"),
        (["cat", "dog"], {}, "text 'cat'"),
        ([], {}, "empty"),
        (0.1, {}, "a number for each case, not an average"),
        ([0.1], {}, "a number for each case, not an average"),
        (None, {}, "pass one table"),
        ([0, 1], {"scores": [0, 1]}, "pass one table"),
        ({"passage": [7, 8], "wrong": [0, 1]}, {}, "give its name as groups"),
        ([0, 1], {"groups": "passage"}, "not the name of a column"),
        ([0, 1], {"groups": [1, 2, 3]}, "each of the 2 rows, but has shape .3,"),
        ([0, 1], {"groups": [[1], [2]]}, "unhashable list at row 0"),
        ([0, 1], {"groups": np.eye(2)}, r"shape \(2, 2\)"),
        ([0, 1], {"groups": {"a", "b"}}, "type set"),
        ([0, 1], {"groups": ["a", None]}, "missing value at row 1"),
        ([0, 1], {"groups": pd.Series([1, np.nan])}, "missing value at row 1"),
        ([0, 1], {"groups": pa.array([1, None])}, "missing value at row 1"),
        ([0, 1], {"groups": np.ma.array([1, 2], mask=[0, 1])}, "masked"),
        (pd.Series([0, 1]), {"groups": pd.Series([0, 1])[::-1]}, "different indexes"),
        ([[0, 1], [1, 0]], {}, "use best_of"),
        ([1, 1], {"low": 1}, "less than high"),
        ([1], {"high": np.inf}, "high must be a finite"),
        ([1], {"delta": 95}, "delta"),
    ],
)
def test_bad_input_is_refused(losses, options, message):
    with pytest.raises(ValueError, match=message):
        hold_out(losses, **options)


def test_the_printout_rounds_on_the_safe_side():
    text = " ".join(str(hold_out([0] * 11, delta=1e-5)).split())
    assert text.isascii()
    assert "0 wrong of 11" in text and "always between 0 and 1" in text
    assert "confidence 99.999%, the risk is at most 0.6489 " in text  # 0.64888
    assert "at most 0.2832 " in str(hold_out([0] * 9))  # 0.28313
    assert "at most 1000.284 " in str(hold_out([1000] * 9, low=1000, high=1001))
    assert "at least 0.7168 " in str(hold_out(scores=[1] * 9))  # 0.71687
    assert "at most 2.996e-05 " in str(hold_out([0] * 100_000))  # 2.99569e-05
    assert "at least 0.9999 " in str(hold_out(scores=[1] * 100_000))


@pytest.mark.parametrize(
    ("delta", "printed"),
    [(0.05, "95%"), (0.01234, "98.76%"), (0.05 / 7, "99.285%")]
    + [(1.234e-12, "1 - 1.24e-12")],
)
def test_the_confidence_is_never_overstated(delta, printed):
    assert f"confidence {printed}," in str(hold_out([0, 0], delta=delta))


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (np.arange(100) < 51, {}),
        ([4, 5, 2], {"low": 1, "high": 5}),
        ([0.9, 0.8, 0.1], {}),
        ([0.6, 0.7, 0.55, 0.4], {}),
    ],
)
def test_what_may_be_accuracies_must_be_named(values, options):
    with pytest.raises(ValueError, match="as scores= .* or as losses="):
        hold_out(values, **options)
    below = hold_out(scores=values, **options).bound
    assert below < np.mean(values) < hold_out(losses=values, **options).bound


@pytest.mark.parametrize("values", [[0, 1] * 50, np.linspace(0, 1, 101)])
def test_middling_losses_need_no_name(values):
    result = hold_out(values)
    assert (result, result.notes) == (hold_out(losses=values), ())


@pytest.mark.parametrize(("k", "n"), [(0, 10), (3, 10), (10, 10), (982, 1000)])
def test_right_answers_get_scipys_lower_limit(k, n):
    result = hold_out(scores=np.arange(n) < k)
    interval = stats.binomtest(k, n, alternative="greater").proportion_ci(0.95)
    assert (result.mean, result.bound) == (k / n, pytest.approx(interval.low))
    assert f"{k} right of {n:,}" in str(result)


def test_part_marks_get_the_gamblers_bound_from_below():
    marks = np.random.default_rng(0).integers(1, 6, 80)
    expected = 5 - 4 * bound_by_betting((5 - marks) / 4, 0.05)
    assert hold_out(scores=marks, low=1, high=5).bound == pytest.approx(expected)


@pytest.mark.parametrize("wrap", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_groups_are_averaged_as_pandas_does(wrap):
    rng = np.random.default_rng(0)
    table = {"who": rng.choice(list("abcdefghij"), 90), "wrong": rng.random(90) < 0.2}
    means = pd.DataFrame(table).groupby("who")["wrong"].mean().to_numpy()
    result = hold_out(wrap(table), groups="who")
    assert (result.n, result.groups, result.mean) == (
        90,
        10,
        pytest.approx(means.mean()),
    )
    assert result.bound == pytest.approx(bound_by_betting(means, 0.05))
    assert result == hold_out(table["wrong"], groups=wrap(table)["who"])
    right = hold_out(scores=~table["wrong"], groups=table["who"])
    assert right.bound == pytest.approx(1 - result.bound)
    assert "90 in 10 groups" in str(result) and "new group" in result.notes[0]


def test_a_group_may_be_named_by_a_pair():
    pairs = [("Oslo", 1), ("Oslo", 2), ("Rome", 1), ("Oslo", 1)]
    for groups in (pairs, pd.MultiIndex.from_tuples(pairs)):
        assert hold_out([0] * 4, groups=groups).groups == 3


@pytest.mark.parametrize("odd", [(1, [2]), [1], {1}, np.ones(2), pd.Series([1, 2])])
def test_an_unhashable_group_is_named(odd):
    with pytest.raises(ValueError, match=f"unhashable {type(odd).__name__} at row 1"):
        hold_out([0] * 3, groups=[1, odd, 2])


def test_copies_of_a_row_count_once_and_lone_rows_lose_nothing():
    wrong = np.arange(40) < 7
    copied = hold_out(np.tile(wrong, 15), groups=np.tile(np.arange(40), 15))
    alone = hold_out(wrong, groups=range(40))
    assert copied.bound == alone.bound == hold_out(wrong).bound
    assert alone.notes == ()


@pytest.mark.parametrize("easy_rows", [10, 30], ids=["equal", "easy ones are longer"])
def test_coverage_with_groups_where_rows_alone_fail(easy_rows):
    rng, failures = np.random.default_rng(0), np.zeros(2, int)
    for _ in range(300):
        hardness = rng.beta(0.5, 1.5, 60)  # the mean is 1/4
        passage = np.arange(60).repeat(np.where(hardness < 0.25, easy_rows, 10))
        wrong = rng.random(len(passage)) < hardness[passage]
        failures += [
            hold_out(losses=wrong, groups=g).bound < 0.25 for g in (passage, None)
        ]
    assert failures[0] <= 0.05 * 300 < 0.1 * 300 < failures[1]


def test_only_zeros_and_ones_are_counted_as_mistakes():
    assert "(n = 30)" in str(hold_out([0] * 30, high=100))


@pytest.mark.parametrize(
    ("losses", "groups", "size"),
    [
        ([0, 0, 0, 1], None, "(1 wrong of 4)"),
        ([0, 0, 0.5, 0.5], None, "(n = 4)"),
        ([0, 0, 0, 1], [*"aaab"], "(n = 4 in 2 groups)"),
    ],
)
def test_mistakes_are_counted_only_where_the_mean_is_their_share(losses, groups, size):
    assert size in str(hold_out(losses=losses, groups=groups))


def test_a_narrow_range_far_from_zero_keeps_four_digits_of_its_width():
    result = hold_out([7000] * 50, low=7000, high=7000.01)
    assert result.bound == pytest.approx(7000 + 0.01 * (1 - 0.05 ** (1 / 50)), abs=1e-9)
    assert "at most 7000.00059 " in str(result)
