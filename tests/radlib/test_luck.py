"""luck: its p-values by other routes, its false alarms, its winners and its input."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import signal, stats

from radlib.guarantees.luck import luck

SMALL = {"a": [3, 1, 2, -1, 4, 2, 1, 3], "b": [1, -2, 4, 1, -1, 3, -2, 2]}
SHAPE = (500, 20)


def related(rng, n, count):
    return rng.normal(size=(n, 1)) + rng.normal(size=(n, count))


def smoothed(shocks, memory):
    return signal.lfilter([1], [1, -memory], shocks, axis=0)


def insurance(rng, shape=SHAPE):
    return rng.normal(0.2, 0.5, shape) - 10 * (rng.random(shape) < 0.02)


def alarms(draw, trials=300, **options):
    rng = np.random.default_rng(0)
    results = [luck(draw(rng), draws=99, rng=rng, **options) for _ in range(trials)]
    for r in results:
        assert (r.score > r.hurdle) == (r.p_value <= 0.05) == bool(r.winners)
    return sum(r.p_value <= 0.05 for r in results)


@pytest.mark.parametrize("wrap", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_a_small_table_is_flipped_in_every_way(wrap):
    result = luck(wrap(SMALL), method="flip", draws=256)
    assert (result.best, result.p_value, result.exact) == ("a", 5 / 256, True)
    assert result.score == pytest.approx(15 / math.sqrt(8 * 45))
    assert not luck(wrap(SMALL), method="flip", draws=255).exact


@pytest.mark.parametrize("block", [1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_flips_and_their_step_down_against_scipys_permutation_test(block, seed):
    n = 9 * block + 1  # ten blocks, of which the last is short
    table = np.random.default_rng(seed).integers(-3, 6, (n, 4)) / 10  # many ties
    unit = table / np.sqrt((table**2).mean(axis=0))
    ours, left, p = luck(table, method="flip", block=block), [0, 1, 2, 3], 0

    def best(signs, axis):  # rounded, since SciPy allows for no error in a total of 0
        return (signs.repeat(block, -1)[..., :n] @ unit[:, left]).max(-1).round(9)

    while left:
        theirs = stats.permutation_test(
            [np.ones(10)],
            best,
            permutation_type="samples",
            alternative="greater",
        )
        if len(left) == 4:
            assert ours.p_value == theirs.pvalue
            assert n * np.sort(ours.null) == pytest.approx(
                np.sort(theirs.null_distribution)
            )
        p = max(p, theirs.pvalue)
        assert ours.p_values[left.pop(unit[:, left].sum(axis=0).argmax())] == p


def test_random_flips_of_wins_and_losses_give_the_binomial_test():
    result = luck([1] * 61 + [-1] * 42, method="flip", block=1, draws=40_000, rng=0)
    p = stats.binomtest(61, 103, alternative="greater").pvalue
    assert abs(result.p_value - p) < 4 * math.sqrt(p / 40_000)
    assert luck([1] * 100, method="flip", benchmark=0, draws=99, rng=0).p_value == 0.01


@pytest.mark.parametrize("skew", [-1, 1], ids=["resamples decide", "flips decide"])
def test_the_default_is_the_stricter_of_scipys_bootstrap_and_flips(skew):
    rng = np.random.default_rng(0)
    table = skew * (rng.exponential(size=(48, 3)) ** 2 - 2)
    table += [1.1, 0.5, 0] - table.mean(axis=0)
    totals = table.reshape(12, 4, 3).sum(axis=1)
    t = stats.ttest_1samp(totals, 0).statistic

    def best(samples):
        return stats.ttest_1samp(samples, 0, axis=-2).statistic.max(axis=-1)

    resamples = stats.bootstrap(
        [np.arange(12)],
        lambda rows, axis: best((totals - totals.mean(axis=0))[rows]),
        n_resamples=20_000,
        method="percentile",
        rng=rng,
    ).bootstrap_distribution
    flips = stats.permutation_test(
        [np.ones(12)],
        lambda signs, axis: best(signs[..., None] * totals),
        permutation_type="samples",
        alternative="greater",
    ).pvalue
    both = [np.mean(resamples >= t.max()), flips][::-skew]
    result = luck(table, block=4, draws=40_000, rng=1)
    assert both[0] > both[1] + 0.01
    assert result.p_value == pytest.approx(both[0], abs=4 * math.sqrt(both[0] / 13_000))
    mean, variance = table.mean(axis=0), totals.var(axis=0) / 4
    assert result.scores == pytest.approx(mean / np.sqrt(mean**2 + variance))


SYMMETRIC = {
    "related": lambda rng: related(rng, 100, 10),
    "heavy tails": lambda rng: rng.standard_cauchy((100, 10)),
    "changing volatility": lambda rng: (
        related(rng, 100, 10) * np.exp(np.sin(np.arange(100) / 9))[:, None]
    ),
    "rare trades": lambda rng: related(rng, 100, 10) * (rng.random((100, 10)) < 0.04),
}
OTHERS = {
    "skewed": insurance,
    "autocorrelated": lambda rng: smoothed(rng.normal(size=SHAPE), 0.2),
    "smoothed and skewed": lambda rng: smoothed(insurance(rng), 0.5),
    "short, smoothed and skewed": lambda rng: smoothed(
        1 - rng.exponential(size=(120, 8)), 0.5
    ),
    "slow drift in noise": lambda rng: (
        rng.normal(size=SHAPE) + smoothed(rng.normal(size=SHAPE), 0.9) / 7
    ),
    "one smoothed among five": lambda rng: np.c_[
        rng.normal(size=(500, 4)), smoothed(rng.normal(size=500), 0.7)
    ],
}


@pytest.mark.parametrize("kind", SYMMETRIC)
def test_both_methods_hold_their_level_on_independent_symmetric_rows(kind):
    flips = alarms(SYMMETRIC[kind], method="flip")
    assert stats.binomtest(flips, 300, 0.05).pvalue > 0.001
    assert alarms(SYMMETRIC[kind]) <= stats.binom.isf(0.001, 300, 0.05)


@pytest.mark.parametrize("kind", OTHERS)
def test_the_default_holds_its_level_where_flips_do_not(kind):
    most = stats.binom.isf(0.001, 300, 0.05)
    assert alarms(OTHERS[kind]) <= most < alarms(OTHERS[kind], method="flip")


def test_the_default_finds_a_modest_skill_more_often_than_not():
    assert alarms(lambda rng: rng.normal(size=SHAPE) + 0.15 * np.eye(20)[0]) > 170


def test_the_block_grows_with_the_autocorrelation():
    shocks = np.random.default_rng(0).normal(size=(8000, 10))
    for memory in [0, 0.2, 0.5, 0.8]:
        ideal = max(20, math.sqrt(8000 * 2 * memory / (1 - memory**2)))
        block = luck(smoothed(shocks, memory), draws=19).block
        assert block == pytest.approx(ideal, rel=0.25)


def test_one_autocorrelated_column_among_many_sets_the_block():
    returns = np.random.default_rng(0).normal(size=(1000, 200))
    returns[:, 0] = smoothed(returns[:, 0], 0.7)
    ideal = math.sqrt(1000 * 2 * 0.7 / (1 - 0.7**2))
    assert luck(returns, draws=19).block == pytest.approx(ideal, rel=0.25)


@pytest.mark.parametrize("method", ["bootstrap", "flip"])
def test_the_winners_are_the_skilled_and_seldom_any_other(method):
    rng, false = np.random.default_rng(0), 0
    skill = np.array([0, 0.7, 0, 1.5, 0, 0])
    for _ in range(200):
        table = rng.normal(size=(200, 6)) + skill
        winners = luck(table, method=method, draws=199, rng=rng).winners
        assert set(winners[:2]) == {1, 3}
        false += len(winners) > 2
    assert false <= stats.binom.isf(0.001, 200, 0.05)


@pytest.mark.parametrize("method", ["bootstrap", "flip"])
def test_stepping_down_finds_a_column_below_the_first_hurdle(method):
    table = np.random.default_rng(0).normal(size=(1000, 30))
    table += np.r_[0.075, [0.5] * 29] - table.mean(axis=0)
    result = luck(table, method=method, block=1, draws=1999, rng=1)
    assert result.scores[0] < result.hurdle
    assert result.winners == np.argsort(-result.scores).tolist()


def test_it_finds_a_quiet_skill_and_beats_bonferroni_on_near_copies():
    rng = np.random.default_rng(0)
    table = 100 * (10 * rng.normal(size=(500, 1)) + rng.normal(size=(500, 50)))
    table[:, 7] = 0.25 + rng.normal(size=500)
    result = luck(table, draws=2000, rng=rng)
    assert result.best == 7 and result.p_value < 0.01
    assert result.hurdle < 0.8 * stats.norm.isf(0.05 / 50) / math.sqrt(500)


@pytest.mark.parametrize("method", ["bootstrap", "flip"])
def test_units_change_nothing_and_idle_columns_never_win(method):
    table = np.random.default_rng(0).normal(0.2, 1, (100, 3)) * [1, 1, 0]
    plain, extreme = (
        luck(table * units, method=method, draws=999, rng=0)
        for units in (1, [1e300, 1e-300, 1])
    )
    assert plain.p_values.tolist() == extreme.p_values.tolist()
    idle = luck(np.zeros((50, 2)), method=method, draws=99)
    assert (idle.p_value, idle.winners, idle.notes) == (1, [], ())
    assert "hurdle, a score of 0." in str(idle)


@pytest.mark.parametrize(
    ("returns", "options", "few"),
    [
        ([1, 2, 3, 4], {"method": "flip"}, "4 rows"),
        (SMALL, {}, "4 blocks"),
        ([1, -1, 2] * 20, {"draws": 18}, "18 draws"),
    ],
)
def test_too_little_gives_no_hurdle_and_says_why(returns, options, few):
    result = luck(returns, **options, rng=0)
    assert (result.hurdle, result.winners) == (math.inf, []) and result.p_value > 0.05
    assert few in result.notes[0] and few in str(result)


@pytest.mark.parametrize("n", range(2, 10))
def test_gains_too_few_to_be_refused_are_never_significant(n):
    assert luck(1 + np.random.default_rng(n).random(n), rng=0).p_value > 0.05


def test_the_printout_rounds_against_the_winner():
    text = str(luck(SMALL, method="flip"))
    assert "p = 0.0196 (all 256 flips)" in text  # 0.01953
    assert "a score of 0.6852." in text and "than luck: column 'a'." in text  # 0.68516


RETURNS = pd.DataFrame(
    np.random.default_rng(0).normal(0, 0.03, (60, 3)), columns=["a", "b", "c"]
)


@pytest.mark.parametrize("method", [None, "flip"])
@pytest.mark.parametrize(
    ("returns", "message"),
    [
        (RETURNS.assign(month=201001 + np.arange(60)), "'month' .* never loses"),
        (RETURNS.reset_index(), "'index' .* never loses"),
        (100 * (1 + RETURNS).cumprod(), "'a' .* never loses"),
        (1 + RETURNS, "'a' .* benchmark=1"),
        (RETURNS > 0, "'a' .* benchmark=0.5"),
        (RETURNS.assign(b=np.linspace(-1, 5, 60)), "'b' .* running total .* block="),
        (RETURNS.T, "3 rows and 60 columns.* Transpose it .* wide=True"),
    ],
)
def test_what_is_not_a_table_of_returns_is_refused(returns, message, method):
    with pytest.raises(ValueError, match=message):
        luck(returns, method=method)


@pytest.mark.parametrize("benchmark", [0.002, -0.01, 1])
def test_a_benchmark_does_not_vouch_for_a_column_that_never_loses(benchmark):
    returns = (RETURNS + benchmark).assign(month=np.arange(60) % 12 + 1)
    with pytest.raises(ValueError, match="'month' .* never loses"):
        luck(returns, benchmark=benchmark)
    assert luck(returns - benchmark, benchmark=0, block=1, rng=0).best == "month"


def test_a_column_of_hits_may_have_no_miss():
    assert luck((RETURNS > 0).assign(c=True), benchmark=0.5, rng=0).winners == ["c"]


def test_an_interest_rate_among_factors_is_named():
    from arch.data import frenchdata

    factors = frenchdata.load()
    assert "highest in column 'RF'" in luck(factors, draws=99).notes[0]
    result = luck(factors.drop(columns="RF"), rng=0)
    assert result.p_value < 0.01 and not result.notes


@pytest.mark.parametrize("noise", [0, 2])
def test_the_column_that_makes_the_blocks_long_is_named(noise):
    rng = np.random.default_rng(0)
    returns = rng.normal(size=SHAPE)
    returns[:, 7] = smoothed(returns[:, 7], 0.9) + noise * rng.normal(size=500)
    assert "highest in column 7" in luck(returns, draws=19).notes[0]
    assert not luck(returns, method="flip", draws=19).notes


@pytest.mark.parametrize("n", [30, 120, 1000])
def test_running_totals_are_refused_or_else_not_significant(n):
    rng, refused, won = np.random.default_rng(0), 0, 0
    for _ in range(100):
        totals = rng.normal(size=(n, 2)).cumsum(axis=0)
        try:
            won += bool(luck(totals, draws=99, rng=rng).winners)
        except ValueError:
            refused += 1
    assert refused > 60 and won <= 5


@pytest.mark.parametrize("n", [15, 30])
def test_short_running_totals_are_refused_before_they_are_flipped(n):
    rng = np.random.default_rng(0)
    for _ in range(20):
        with pytest.raises(ValueError, match="running total"):
            luck(rng.normal(size=(n, 8)).cumsum(axis=0), method="flip", benchmark=0)


def test_a_few_rows_in_order_are_not_taken_for_a_running_total():
    assert luck(np.arange(9) - 4, method="flip").p_value > 0.5


def test_each_refusal_is_settled_by_the_argument_that_it_names():
    gross = luck(1 + RETURNS, benchmark=1, rng=0)
    assert gross.p_values == pytest.approx(luck(RETURNS, rng=0).p_values)
    assert len(luck(RETURNS.T, wide=True, rng=0).names) == 60
    assert luck(RETURNS.assign(b=np.linspace(-1, 5, 60)), block=10, rng=0).block == 10


@pytest.mark.parametrize(
    ("returns", "options", "message"),
    [
        ([[1, 2, 3]], {"wide": True}, "a row for each period"),
        (0.3, {}, "a row for each period"),
        ([1, 2, 3], {"block": 3}, "more than block=3"),
        ([1, 2, 3], {"block": 0}, "block"),
        ([1, 2, 3], {"method": "flips"}, "'bootstrap' or 'flip'"),
        ([1, 2, 3], {"benchmark": "cash"}, "benchmark"),
        ([1, 2, 3], {"draws": 10**12}, "10,000,000"),
        ([1, 2, 3], {"rng": "x"}, "rng"),
        ([np.nan, 2, 3], {}, "missing"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=3)}), {}, "'day'"),
    ],
)
def test_bad_input_is_refused(returns, options, message):
    with pytest.raises(ValueError, match=message):
        luck(returns, **options)


@pytest.mark.parametrize("method", ["bootstrap", "flip"])
def test_draws_that_come_in_several_batches_are_as_many_as_asked(method, monkeypatch):
    monkeypatch.setattr("radlib.guarantees.resampling._BATCH", 600)
    assert len(luck(RETURNS, method=method, draws=205).null) == 205


def test_five_gains_are_significant_and_ten_are_suspect():
    result = luck([1, 2, 3, 2, 1], method="flip")
    assert result.p_value == 1 / 32 and result.score > result.hurdle
    assert "the rows are independent" in " ".join(str(result).split())
    with pytest.raises(ValueError, match="never loses"):
        luck([1, 2, 3, 2, 1] * 2)


def test_independent_rows_seldom_lengthen_the_blocks():
    rng = np.random.default_rng(0)
    blocks = [luck(rng.normal(size=(1000, 2)), draws=19).block for _ in range(40)]
    assert np.median(blocks) == 10
