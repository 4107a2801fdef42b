"""best_of: its bounds and contenders by other routes, their coverage, and its input."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats

from radlib import read_table
from radlib.guarantees.best_of import best_of
from radlib.guarantees.hold_out import hold_out

TABLE = {"old": [1] * 30 + [0] * 170, "new": [1] * 20 + [0] * 180, "odd": [0, 1] * 100}


def mistakes(rng, n, risks):
    """Models that tend to find the same rows hard."""
    hardness = 0.8 * rng.normal(size=(n, 1)) + 0.6 * rng.normal(size=(n, len(risks)))
    return hardness < stats.norm.ppf(risks)


def skewed(rng, n, risks):
    return rng.beta(risks, 1 - risks, (n, len(risks)))


def rare_disasters(rng, n, risks):
    """Every other model is steady. The rest look better until they fail outright."""
    steady = np.arange(len(risks)) % 2 == 0
    return np.where(steady, risks, rng.random((n, len(risks))) < risks)


@pytest.mark.parametrize("seed", range(5))
def test_mistakes_against_scipys_bonferroni_and_sign_test(seed):
    table = mistakes(np.random.default_rng(seed), 300, np.linspace(0.1, 0.25, 12))
    result, winner = best_of(table), table.sum(axis=0).argmin()
    kept = []
    for j, column in enumerate(table.T):
        test = stats.binomtest(int(column.sum()), 300, alternative="less")
        assert result.bounds[j] == pytest.approx(test.proportion_ci(1 - 0.05 / 12).high)
        lost = table[column != table[:, winner], winner]
        if stats.binom.cdf(lost.sum(), len(lost), 0.5) > 0.05 / (12 * 11):
            kept.append(j)
    assert 1 < len(kept) < 12
    assert sorted(result.contenders) == kept
    assert result.best == result.contenders[0] == winner
    assert result.bound == result.bounds[winner]


def test_real_losses_are_hold_outs_of_columns_and_of_differences():
    table = 5 * skewed(np.random.default_rng(0), 400, np.linspace(0.1, 0.3, 9))
    result = best_of(table, high=5)
    alone = [hold_out(c, high=5, delta=0.05 / 9).bound for c in table.T]
    assert result.bounds == pytest.approx(alone)
    leads = table[:, result.best] - table.T
    tops = [hold_out(losses=d, low=-5, high=5, delta=0.05 / 72).bound for d in leads]
    assert sorted(result.contenders) == [j for j in range(9) if tops[j] >= 0]
    assert 1 < len(result.contenders) < 9


@pytest.mark.parametrize("draw", [mistakes, skewed, rare_disasters])
@pytest.mark.parametrize("risks", [[0.02] * 2, [0.3] * 8, [0.05, 0.05, 0.06, 0.07]])
def test_coverage(draw, risks):
    rng, risks, failures = np.random.default_rng(0), np.array(risks), np.zeros(2, int)
    for _ in range(200):
        result = best_of(draw(rng, 90, risks), delta=0.2)
        out = np.delete(risks, result.contenders)
        failures += [(result.bounds < risks).any(), (out <= risks[result.best]).any()]
    assert failures.max() <= stats.binom.isf(0.001, 200, 0.2)


def test_pairing_sees_a_lead_that_the_bounds_cannot():
    first = np.random.default_rng(0).random(2000) * 0.9
    result = best_of(np.column_stack([first + 0.005, first]))
    assert result.contenders == [1]
    assert result.bound > result.means[0]


@pytest.mark.parametrize("column", [[0, 1, 0, 0], [0.3] * 4, [1] * 4])
def test_copies_are_all_contenders(column):
    assert best_of(losses=np.column_stack([column] * 3)).contenders == [0, 1, 2]


@pytest.mark.parametrize("wrap", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_keep_their_names(wrap):
    result = best_of(wrap(TABLE))
    assert (result.best, result.contenders) == ("new", ["new"])
    assert result.names == ("old", "new", "odd")
    assert result.means.tolist() == [0.15, 0.1, 0.5]


@pytest.mark.parametrize("wrap", [dict, pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize(
    ("column", "message"),
    [([0.5, None], "missing"), (["x", "y"], "text"), ([0, 7], "between low=0")],
)
def test_a_bad_column_is_named(wrap, column, message):
    with pytest.raises(ValueError, match=message) as error:
        best_of(wrap({"good": [0, 1], "bad": column}))
    assert "'bad'" in str(error.value)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({}, "0 columns"),
        ({"a": [0, 1], "b": [0]}, "'b' of losses has shape"),
        (pd.DataFrame([[0, 1]], columns=["a", "a"]), "'a' 2 times"),
        ([[0, 1], [0]], "different lengths"),
        (np.zeros((2, 2, 2)), "dimensions"),
        (pd.Series({"a": 0.09, "b": 0.15}), "two or more models, not averages"),
        ({"a": 0.09, "b": 0.15}, "two or more models, not averages"),
        ({"a": np.array(0.09), "b": np.array(0.15)}, "not averages"),
        ([[0.09, 0.15, 0.3]], "1 row and 3 columns, .* not averages"),
        (list(TABLE.values()), "3 rows and 200 columns.* Transpose it .* wide=True"),
        ({"model": ["a", "b"], "q0": [0, 1], "q1": [0, 0]}, "Transpose it"),
        (list(np.ma.array(np.eye(2), mask=np.eye(2))), "masked"),
    ],
)
def test_a_bad_shape_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        best_of(table)


def test_the_printout_is_short_and_states_its_assumption():
    text = str(best_of(np.zeros((40, 300)), wide=True))
    assert "0, 1, 2, 3, 4 and 295 more" in text and "0 of 300" in text
    assert "every model tried" in text and len(text.splitlines()) < 9


def test_it_takes_a_file_that_read_table_read(tmp_path):
    path = tmp_path / "losses.csv"
    pd.DataFrame(TABLE).to_csv(path, index=False)
    assert best_of(read_table(path)).contenders == ["new"]


def test_marks_on_a_hard_exam_are_refused_and_as_scores_crown_the_best():
    marks = mistakes(np.random.default_rng(0), 400, [0.2, 0.3, 0.4, 0.5, 0.7])
    assert marks.mean() < 0.5
    with pytest.raises(ValueError, match="column 4 .* as scores= .* or as losses="):
        best_of(marks)
    result = best_of(scores=marks)
    assert (result.best, result.contenders, result.notes) == (4, [4], ())
    test = stats.binomtest(int(marks[:, 4].sum()), 400, alternative="greater")
    assert result.bound == pytest.approx(test.proportion_ci(1 - 0.05 / 5).low)
    assert best_of(losses=marks).best == 0


@pytest.mark.parametrize("groups", [None, np.arange(400) // 3])
def test_scores_mirror_losses(groups):
    losses = 1 + 4 * skewed(np.random.default_rng(0), 400, np.linspace(0.1, 0.3, 9))
    below, above = (
        best_of(scores=6 - losses, groups=groups, low=1, high=5),
        best_of(losses, groups=groups, low=1, high=5),
    )
    assert below.contenders == above.contenders
    assert below.bounds == pytest.approx(6 - above.bounds)
    assert below.means == pytest.approx(6 - above.means)


def test_a_column_of_a_file_names_the_groups(tmp_path):
    frame = pd.DataFrame({"who": [f"p{i // 3}" for i in range(200)], **TABLE})
    frame.to_csv(tmp_path / "losses.csv", index=False)
    result = best_of(read_table(tmp_path / "losses.csv"), groups="who")
    expected = best_of(losses=frame.groupby("who").mean())
    assert (result.names, result.n, result.groups) == (tuple(TABLE), 200, 67)
    assert result.bounds == pytest.approx(expected.bounds)
    assert result.contenders == expected.contenders


def test_coverage_with_groups_where_rows_alone_fail():
    rng, failures = np.random.default_rng(0), np.zeros((2, 2), int)
    person = np.arange(50).repeat(12)
    for _ in range(150):  # four equal models, each with its own hard people
        wrong = rng.random((600, 4)) < rng.beta(0.5, 1.5, (50, 4))[person]
        for failed, groups in zip(failures, [person, None]):
            result = best_of(losses=wrong, groups=groups)
            failed += [(result.bounds < 0.25).any(), len(result.contenders) < 4]
    assert failures[0].max() <= 0.05 * 150 < 0.2 * 150 < failures[1].min()


def test_columns_in_different_orders_are_not_paired_by_position():
    old, new = pd.Series(TABLE["old"]), pd.Series(TABLE["new"])
    assert best_of({"old": old, "new": new}).contenders == ["new"]
    with pytest.raises(ValueError, match="'old' and 'new' .* different indexes"):
        best_of({"old": old, "new": new[::-1]})


def test_a_missing_value_is_refused_with_advice():
    with pytest.raises(ValueError, match="give it the worst value"):
        best_of({"a": [0, 1], "b": [0, None]})


@pytest.mark.parametrize("part", [0.01, 0.5, 0.99])
def test_exact_coverage_of_verdicts_when_a_rare_part_mark_decides_the_method(part):
    n, rows = 14, np.array([[0, 1], [1, 0], [part, 0]])
    counts = [(i, j, n - i - j) for i in range(n + 1) for j in range(n + 1 - i)]
    results = [best_of(losses=rows.repeat(c, axis=0), delta=0.2) for c in counts]
    false = np.array(counts)[[1 not in result.contenders for result in results]]
    assert false[:, 2].any() and not false[:, 2].all()  # both methods are at work
    for rare in [1e-4, 0.01, 0.03, 0.1, 0.3]:
        lost = (1 - rare - rare * part) / 2  # so that the two risks are equal
        chances = [1 - rare - lost, lost, rare]
        assert stats.multinomial.pmf(false, n, chances).sum() <= 0.2 / 2


@pytest.mark.parametrize(("delta", "left"), [(6.01 / 2**8, 2), (5.99 / 2**8, 3)])
def test_the_ordered_pairs_of_three_models_share_delta_six_ways(delta, left):
    # One model alone is wrong on eight rows, which has the chance 1/2**8.
    table = {"a": [0] * 20, "b": [0] * 20, "c": [1] * 8 + [0] * 12}
    result = best_of(table, delta=delta)
    assert len(result.contenders) == left and f": {3 - left} of 3." in str(result)
