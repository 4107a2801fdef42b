"""What a plain call of `certificate` does with groups, copies and row numbers."""

import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats
from sklearn.datasets import load_breast_cancer, load_iris

import radlib as rl


def certify(x, y, **options):
    return rl.certificate(rl.Stumps(), x, y, **{"rng": 0} | options)


def printed_bound(result):
    return float(str(result).split("bound on risk")[1].split()[0])


def test_the_default_is_the_union_where_rules_can_be_counted():
    x, y = load_breast_cancer(return_X_y=True)
    assert certify(x, y).bound == pytest.approx(stats.beta.isf(0.05 / 34_142, 45, 524))
    assert rl.certificate(rl.Columns(), [1, -1], [1, 1]).method == "union"
    assert rl.certificate(rl.Intervals(), [1, 2], [1, 1]).method == "rademacher"


@pytest.mark.parametrize("n", [30, 3000])
@pytest.mark.parametrize("noise", [0, 0.5])
@pytest.mark.parametrize("cls", [rl.Stumps(), rl.Columns()])
def test_the_default_is_tighter_even_if_the_columns_are_all_alike(cls, n, noise):
    rng = np.random.default_rng(0)
    x = rng.choice([-1, 1], (n, 1)).repeat(20, axis=1)
    y = x[:, 0] * np.where(rng.random(n) < noise, -1, 1)
    other = rl.certificate(cls, x, y, method="rademacher", draws=100, rng=0)
    assert rl.certificate(cls, x, y).bound < other.bound


@pytest.mark.parametrize("n", [7, 50, 999, 100_000])
def test_the_printed_bound_is_rounded_up(n):
    result = rl.certificate(rl.Columns(), np.ones(n), np.ones(n))
    exact = 1 - 0.05 ** (1 / n)
    assert exact <= printed_bound(result) < exact * 1.001


@pytest.mark.parametrize(
    ("ones", "wrong", "beaten"), [(100, 0, False), (4, 3, True), (100, 95, False)]
)
def test_the_printout_counts_mistakes_and_compares_the_baseline(ones, wrong, beaten):
    y = np.where(np.arange(200) < ones, 1, -1)
    text = str(
        rl.certificate(rl.Columns(), y * np.where(np.arange(200) < wrong, -1, 1), y)
    )
    assert f"({wrong} of 200)" in text and ("does not beat" in text) == beaten


def test_a_constant_rule_ignores_missing_values_and_new_words():
    rule = certify(pd.DataFrame({"a": [1, np.nan, 3]}), [1, 1, 1]).hypothesis
    with warnings.catch_warnings(action="error"):
        assert rule(pd.DataFrame({"a": ["lots"]})).tolist() == [1]
    assert str(rule) == "always 1"


def test_a_column_of_words_takes_words_with_no_warning():
    x = pd.DataFrame({"a": ["red", "blue", "red"]})
    with warnings.catch_warnings(action="error"):
        assert certify(x, [0.5, 1.5, 0.5]).hypothesis(x).dtype == np.float64


@pytest.mark.parametrize("method", ["sup", "best"])
def test_a_class_with_one_of_the_two_methods_is_refused(method):
    with pytest.raises(ValueError, match="whose sup and best are exact"):
        rl.certificate(SimpleNamespace(binary=True, **{method: max}), [1, 2], [0, 1])


# Groups


def visits(people, rng):
    """Visits that differ a little. People with more visits are easier to label."""
    counts = rng.choice([2, 20], people)
    own = rng.normal(size=(people, 3))
    wrong = rng.random(people) < np.where(counts == 2, 0.5, 0.1)
    person = np.arange(people).repeat(counts)
    x = own[person] + 0.1 * rng.normal(size=(len(person), 3))
    return x, ((own[:, 0] > 0) ^ wrong)[person], person


@pytest.mark.parametrize("method", ["union", "rademacher"])
def test_coverage_with_groups(method):
    rng = np.random.default_rng(0)
    new_x, new_y, who = visits(3000, rng)
    weights = 1 / np.bincount(who)[who]
    held = {"groups": [], "rows": []}
    for _ in range(60):
        x, y, person = visits(100, rng)
        for name, groups in [("groups", person), ("rows", None)]:
            found = certify(x, y, groups=groups, method=method, draws=5, rng=rng)
            risk = np.average(found.hypothesis(new_x) != new_y, weights=weights)
            held[name].append(risk <= found.bound)
    assert np.mean(held["groups"]) >= 0.95 and np.mean(held["rows"]) < 0.8


def test_each_row_of_a_group_is_as_likely_to_be_drawn():
    x, y, rng = [1, 2, 3, 9], [0, 0, 0, 1], np.random.default_rng(0)
    found = [certify(x, y, groups=[*"aaab"], rng=rng) for _ in range(300)]
    drawn = [result.hypothesis.function.threshold for result in found]
    assert stats.chisquare([drawn.count(value) for value in (1, 2, 3)]).pvalue > 0.01


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_groups_by_name_are_no_feature(frame):
    x, y, person = visits(50, np.random.default_rng(0))
    names = [f"p{k}" for k in person]
    table = frame({"who": names, "a": x[:, 0], "b": x[:, 1], "c": x[:, 2]})
    result = certify(table, y, groups="who")
    assert result.bound == certify(x, y, groups=person).bound
    assert (result.n, result.rules) == (50, 2 * 3 * 50 + 2)
    assert "random row of a new group" in result.notes[0]
    assert result.hypothesis(table).tolist() == result.hypothesis(x).tolist()


@pytest.mark.parametrize("method", ["union", "rademacher"])
def test_groups_of_one_change_nothing(method):
    x, y, _ = visits(10, np.random.default_rng(0))
    alone = certify(x, y, method=method, groups=range(len(y)))
    assert alone == certify(x, y, method=method)


def test_groups_may_be_records():
    groups = pd.DataFrame({"town": [1, 1, 2], "ward": 7}).to_records(index=False)
    assert certify([1, 2, 3], [0, 1, 1], groups=groups).n == 2


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("Who", "not the name of a column"),
        ([1, 2], "each of the 3 rows"),
        ([1, None, 2], "missing value at row 1"),
        ([1, 1, (1, [2])], "unhashable tuple at row 2"),
        (pd.Series([1, 1, 2], index=[2, 1, 0]), r"groups\.loc\[x\.index\]"),
    ],
)
def test_bad_groups(groups, message):
    with pytest.raises(ValueError, match=message):
        certify(pd.DataFrame({"who": [1, 1, 2], "a": 0}), [0, 1, 1], groups=groups)


# Identical rows


@pytest.mark.parametrize(
    "features",
    [
        lambda rng: rng.normal(size=(40, 4)).round(2),
        lambda rng: rng.normal(size=(40, 2)),
        lambda rng: rng.normal(size=40),
        lambda rng: rng.lognormal(10, size=40).round(),
        lambda rng: np.c_[rng.normal(size=40), rng.integers(2, size=40)],
        lambda rng: rng.integers(2, size=(40, 50)),
        lambda rng: rng.choice([None, *"abcdefg"], size=(40, 8)),
    ],
)
@pytest.mark.parametrize("most", [2, 30])
def test_copied_rows_count_once(features, most):
    rng = np.random.default_rng(0)
    x, y = pd.DataFrame(features(rng)), rng.random(40) < 0.5
    rows = rng.permutation(np.arange(40).repeat(rng.integers(1, most + 1, 40)))
    result = certify(x.iloc[rows], y[rows])
    assert result.bound >= certify(x, y).bound and "Only 40 of" in result.notes[0]
    assert f"groups=range({len(rows)})" in result.notes[0]
    assert certify(x.iloc[rows], y[rows], groups=range(len(rows))).n == len(rows)


@pytest.mark.parametrize("d", [1, 4])
def test_coverage_on_copied_patients_whose_labels_are_coins(d):
    rng, held, held_as_rows = np.random.default_rng(0), [], []
    for _ in range(100):
        x = rng.normal(size=(40, d)).round(2).repeat(15, axis=0)
        y = (rng.random(40) < 0.5).repeat(15)
        held.append(certify(x, y).bound >= 0.5)
        held_as_rows.append(certify(x, y, groups=range(600)).bound >= 0.5)
    assert np.mean(held) >= 0.95 and np.mean(held_as_rows) < 0.5


@pytest.mark.parametrize(
    "features",
    [
        lambda rng: np.c_[rng.integers(18, 80, 40), rng.integers(2, size=40)],
        lambda rng: rng.integers(1, 6, size=(40, 4)),
    ],
    ids=["age and sex", "four ratings"],
)
@pytest.mark.parametrize("fewest", [1, 10])
def test_coverage_on_unequal_copies_in_a_coarse_table(features, fewest):
    rng, held, held_as_rows = np.random.default_rng(0), [], []
    for _ in range(50):
        rows = np.arange(40).repeat(rng.integers(fewest, 31 - fewest, 40))
        x, y = features(rng)[rows], (rng.random(40) < 0.5)[rows]
        held.append(certify(x, y).bound >= 0.5)
        held_as_rows.append(certify(x, y, groups=range(len(y))).bound >= 0.5)
    assert np.mean(held) >= 0.95 and np.mean(held_as_rows) < 0.5


COUNTERS = {
    "visit": lambda visit, order: {"visit": visit},
    "row": lambda visit, order: {"row": order},
    "text": lambda visit, order: {"record": [f"r{i}" for i in order]},
    "day": lambda visit, order: {"day": np.datetime64("2024-01-01") + 7 * visit},
    "row and visit": lambda visit, order: {"row": order, "visit": visit},
}


@pytest.mark.parametrize("kind", COUNTERS)
@pytest.mark.parametrize("fewest", [2, 15])
def test_a_column_that_numbers_the_copies_does_not_hide_them(kind, fewest):
    rng = np.random.default_rng(0)
    x, y = pd.DataFrame(rng.normal(size=(40, 4)).round(2)), rng.random(40) < 0.5
    counts, x["age"] = rng.integers(fewest, 16, 40), rng.integers(18, 80, 40)
    rows, visit = np.arange(40).repeat(counts), np.r_[*map(np.arange, counts)]
    table = x.iloc[rows].assign(**COUNTERS[kind](visit, rng.permutation(len(rows))))
    result = certify(table, y[rows])
    assert result.bound == certify(table, y[rows], groups=rows).bound
    assert "Only 40 of" in result.notes[0]


def test_a_few_rows_that_differ_in_one_whole_number_are_no_copies():
    rng = np.random.default_rng(0)
    x = np.c_[rng.normal(size=(100, 2)), rng.integers(50, size=100)]
    x[:10, :2], x[:10, 2] = x[10, :2], 50 + np.arange(10)
    assert certify(x, x[:, 0] > 0).n == 100


@pytest.mark.parametrize("n", [40, 600])
def test_different_people_lose_nothing_by_a_column_of_whole_numbers(n):
    rng = np.random.default_rng(0)
    for top in [10, 100, 10**4, 10**9] * 5:
        age, sex = rng.normal(50, 12, n).round(), rng.integers(2, size=n)
        assert certify(np.c_[age, sex, rng.integers(top, size=n)], age > 55).n == n


def test_one_row_that_was_copied_many_times_counts_once():
    rng, rows = np.random.default_rng(0), np.r_[np.arange(40), [0] * 200]
    result = certify(rng.normal(size=(40, 3))[rows], rows % 2)
    assert "Only 40 of the 240 rows" in result.notes[0]


@pytest.mark.parametrize("kind", ["discrete", "one common row"])
def test_equal_copies_are_found_where_different_patients_match_too(kind):
    rng = np.random.default_rng(0)
    x = rng.integers(8, size=(200, 2)) if kind == "discrete" else rng.random((200, 2))
    y = (x[:, 0] >= np.median(x)) ^ (rng.random(200) < 0.2)
    x[:30], y[:30] = 0, True
    rows = rng.permutation(np.arange(200).repeat(50))
    result, patients = certify(x[rows], y[rows]), certify(x, y, groups=range(200))
    assert (result.n, result.bound) == (200, patients.bound)


@pytest.mark.parametrize("d", [1, 3, 6, 12])
@pytest.mark.parametrize("flips", [0, 0.02, 0.2, 0.5])
@pytest.mark.parametrize("n", [100, 2000])
def test_yes_or_no_columns_lose_nothing(d, flips, n):
    rng = np.random.default_rng(0)
    y = rng.random(n) < 0.4
    assert certify(y[:, None] ^ (rng.random((n, d)) < flips), y).n == n


@pytest.mark.parametrize("d", [2, 3, 4, 5])
def test_yes_or_no_columns_lose_nothing_however_uneven(d):
    rng = np.random.default_rng(0)
    for n in [100, 2000] * 10:
        kinds = rng.choice(2**d, n, p=rng.dirichlet(np.full(2**d, 0.5)))
        x = kinds[:, None] >> np.arange(d) & 1
        assert certify(x, x.sum(axis=1) % 2).n == n


@pytest.mark.parametrize("n", [40, 600, 5000])
def test_the_age_and_sex_of_different_people_lose_nothing(n):
    rng = np.random.default_rng(0)
    for _ in range(10):
        x = np.c_[rng.normal(50, 12, n).round(), rng.integers(2, size=n)]
        assert certify(x, rng.random(n) < 0.5).n == certify(x, x[:, 0] > 55).n == n


@pytest.mark.parametrize(
    "feature",
    [
        lambda rng, n: rng.normal(size=n).round(1),
        lambda rng, n: rng.normal(size=n).round(3),
        lambda rng, n: np.log1p(rng.poisson(15, n)),
        lambda rng, n: rng.choice([1, 2, 5, 10, 20, 50, 100], n),
        lambda rng, n: np.where(rng.random(n) < 0.1, 41.37, rng.integers(18, 80, n)),
    ],
)
@pytest.mark.parametrize("n", [100, 3000])
def test_one_rounded_or_counted_feature_loses_nothing(feature, n):
    x = feature(np.random.default_rng(0), n)
    assert certify(x, x > np.median(x)).n == n


def test_other_rows_that_match_by_chance_lose_nothing():
    rng = np.random.default_rng(0)
    region, noise = rng.integers(20, size=500), rng.random(500) < 0.1
    ratings = (2 * rng.normal(size=(500, 1)) + rng.normal(size=(500, 5))) // 2
    flowers, species = load_iris(return_X_y=True)
    for x, y in [
        (np.eye(20)[region], region < 5),
        (np.c_[region, region**2, -region], (region < 5) ^ noise),
        (ratings, ratings[:, 0] > 0),
        (flowers, species == 2),
    ]:
        assert len(np.unique(x, axis=0)) < len(x) == certify(x, y).n


@pytest.mark.parametrize("method", ["union", "rademacher"])
def test_the_bound_holds_if_rows_were_taken_for_copies_wrongly(method):
    # Independent draws from 300 kinds of row. No stump fits the common kinds.
    rng = np.random.default_rng(0)
    kinds, common = rng.normal(size=(300, 3)), np.arange(300) < 10
    labels, chances = (kinds[:, 0] > 0) ^ common, np.where(common, 0.04, 0.6 / 290)
    rows = rng.choice(300, size=2000, p=chances)
    result = certify(kinds[rows], labels[rows], method=method, draws=20)
    assert result.bound >= chances @ (result.hypothesis(kinds) != labels) > 0.39
    assert "Counting every row gave a larger bound" in result.notes[0]


# Row numbers and copies of the label

SORTED = np.arange(200) >= 100
WEIGHT = np.random.default_rng(0).normal(70, 10, 200).round(1)


@pytest.mark.parametrize(
    "column",
    [
        1001 + 3 * np.arange(200),
        -(np.arange(200) ** 2),
        pd.date_range("2020", periods=200),
        pd.to_datetime(np.random.default_rng(0).random(200).cumsum(), unit="D"),
        np.roll(np.random.default_rng(0).geometric(0.01, 200).cumsum(), 100),
        [None, *range(199)],
        [*range(199), 198],
        np.r_[7, 7, 50, np.arange(3, 200)],
        np.arange(200) // 2,
    ],
)
def test_a_rule_about_row_numbers_is_refused(column):
    x = pd.DataFrame({"weight": WEIGHT, "record": column})
    with pytest.raises(ValueError, match=r"'record'.*groups=range\(200\)"):
        certify(x, SORTED)
    assert certify(x, SORTED, groups=range(200)).train_error == 0
    assert certify(x, WEIGHT > 70).train_error == 0  # the rule does not use it


@pytest.mark.parametrize("sign", [1, -1])
def test_sorted_times_that_come_in_bursts_number_the_rows(sign):
    seconds = sign * np.cumsum([1, 1, 10**5, 10**5, 10**5] * 40)
    with pytest.raises(ValueError, match="'sent', which seems to number"):
        certify(pd.DataFrame({"weight": WEIGHT, "sent": seconds}), SORTED)


def test_row_numbers_in_other_forms():
    x = np.c_[WEIGHT, 1001 + 3 * np.arange(200)]
    rows = np.random.default_rng(0).permutation(200)[:150]
    person = np.arange(200) // 4
    for call in [
        lambda: certify(x[rows], SORTED[rows]),
        lambda: certify(np.c_[WEIGHT, person], SORTED, groups=person),
        lambda: rl.certificate(rl.Rectangles(), x, SORTED),
    ]:
        with pytest.raises(ValueError, match="column 1, which seems to number"):
            call()


def test_a_named_column_may_number_the_rows_even_if_it_is_the_only_one():
    with pytest.raises(ValueError, match="'record', which seems to number"):
        certify(pd.DataFrame({"record": np.arange(200) // 5}), SORTED)


def test_the_label_may_not_be_a_feature_when_it_comes_as_a_frame():
    x = pd.DataFrame({"weight": WEIGHT, "ill": SORTED})
    with pytest.raises(ValueError, match="'ill' is still among the features"):
        certify(x, x[["ill"]])


def test_a_few_rows_may_give_the_label_by_chance():
    x, y = WEIGHT[:10], WEIGHT[:10] > 70
    assert certify(x, y).notes and not certify(x[:9], y[:9]).notes


def test_measurements_are_not_taken_for_row_numbers():
    pay = np.random.default_rng(0).integers(10**6, size=200)
    assert len(set(pay)) == 200
    ties, hours = np.sort(pay // 2000), np.arange(200) % 24
    for column in (pay, ties, hours, np.sort(WEIGHT), np.sort(WEIGHT).round()):
        x = pd.DataFrame({"a": column})
        assert certify(x, column > np.median(column)).train_error == 0
    assert certify(range(200), SORTED).train_error == 0


@pytest.mark.parametrize("n", [20, 200])
def test_whole_numbers_drawn_from_any_range_are_seldom_taken_for_row_numbers(n):
    rng, refused = np.random.default_rng(0), 0
    for top in np.geomspace(n, n**4, 150):
        x = np.c_[rng.integers(round(top), size=n), np.zeros(n)]
        try:
            certify(x, x[:, 0] > np.median(x[:, 0]))
        except ValueError:
            refused += 1
    assert refused <= 1


@pytest.mark.parametrize(
    ("wrong", "ill", "noted"),
    [
        *[(0, 500, True), (25, 500, True), (1, 30, True), (1, 970, True)],
        *[(26, 500, False), (4, 8, False), (4, 992, False), (0, 0, False)],
    ],
)
def test_a_column_that_all_but_copies_the_label(wrong, ill, noted):
    y = np.arange(1000) < ill
    x = pd.DataFrame({"age": WEIGHT.repeat(5), "billed": y ^ (np.arange(1000) < wrong)})
    notes = certify(x, y, groups=range(1000)).notes
    assert any("'billed' gives the label" in note for note in notes) == noted
