"""Certificates on text and missing values, and by the union bound."""

import datetime as dt
import itertools
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import get_scorer

import radlib as rl
from radlib.tables.table import as_table

METHODS = ["rademacher", "union"]
FRAMES = {
    "pandas": pd.DataFrame,
    "nullable": lambda c: pd.DataFrame(c).convert_dtypes(),
    "categories": lambda c: pd.DataFrame(c).astype("category"),
    "polars": pl.DataFrame,
    "arrow": pa.table,
    "batch": pa.record_batch,
    "coded": lambda c: pa.table({k: pa.array(c[k]).dictionary_encode() for k in c}),
}


def certify(x, y, **options):
    options = {"method": "rademacher", "draws": 20, "rng": 0} | options
    return rl.certificate(rl.Stumps(), x, y, **options)


def labelings(columns):
    """What every rule of the class says, those with unseen words included."""
    answers = []
    for cells in columns:
        answers += [[cell == w for cell in cells] for w in (None, "a", "b", "unseen")]
        answers += [
            [isinstance(cell, int) and cell > t for cell in cells] for t in range(-1, 4)
        ]
    signs = np.where(answers, 1, -1)
    return np.vstack([signs, -signs])


cell = st.sampled_from([None, "a", "b", 0, 1, 2])


@settings(max_examples=80)
@given(st.lists(st.tuples(cell, cell, st.booleans()), min_size=1, max_size=7))
def test_the_search_is_exact_over_the_class_fixed_in_advance(rows):
    *columns, y = zip(*rows)
    frame, n = pd.DataFrame(dict(zip("uv", columns)), dtype=object), len(y)
    every, signs = labelings(columns), np.array([*itertools.product([-1, 1], repeat=n)])
    found = rl.Stumps().sup(as_table(frame, "uv"), signs)
    assert found.tolist() == ((signs @ every.T).max(axis=1) / n).tolist()
    result = certify(frame, y, draws=1, groups=range(n))
    assert result.train_error == ((every > 0) != y).mean(axis=1).min()
    assert result.train_error == np.mean(result.hypothesis(frame) != y)


@pytest.mark.filterwarnings("ignore:column .* now has words")
@settings(max_examples=80)
@given(st.lists(st.tuples(cell, cell, st.booleans()), min_size=1, max_size=7))
def test_the_union_returns_the_best_of_the_rules_that_it_counts(rows):
    *columns, y = zip(*rows)
    frame = pd.DataFrame(dict(zip("uv", columns)), dtype=object)

    def asked_by(own, cells):
        if isinstance(own, int):
            return [isinstance(cell, int) and cell > own for cell in cells]
        return [cell == own for cell in cells]

    # New rows show which rule it is, and not just what it says on the sample.
    new = [None, "a", "b", "c", -1, 0, 1, 2, 3]
    new = list(zip(*itertools.product(new, new)))
    rules = [asked_by(own, [*c, *e]) for c, e in zip(columns, new) for own in c]
    rules = np.array([*rules, [True] * len(rules[0])])
    rules = np.vstack([rules, ~rules])
    result = certify(frame, y, method="union", groups=range(len(y)))
    assert result.rules == len(rules)
    assert result.train_error == (rules[:, : len(y)] != y).mean(axis=1).min()
    says = result.hypothesis(pd.DataFrame(dict(zip("uv", new)), dtype=object))
    assert (rules[:, len(y) :] == says).all(axis=1).any()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", FRAMES)
def test_a_rule_about_a_word(kind, method):
    colours = ["red", "blue", "green", None] * 5
    x = FRAMES[kind]({"size": [1, 2, None, 4, 5] * 4, "colour": colours})
    y = FRAMES[kind]({"ok": ["yes" if c == "red" else "no" for c in colours]})["ok"]
    result = certify(x, y, method=method)
    h = pickle.loads(pickle.dumps(result.hypothesis))
    assert result.train_error == 0 and repr(h) == "'yes' if colour is red else 'no'"
    assert "Column 'colour' gives the label exactly" in str(result)
    new = FRAMES[kind]({"colour": ["mauve", None, "red"], "size": [None, 1, 2]})
    assert h(new).tolist() == ["no", "no", "yes"]
    assert h([[1, "red"], [None, "pink"]]).tolist() == ["yes", "no"]


@pytest.mark.parametrize("kind", FRAMES)
def test_a_missing_cell_is_a_value_of_its_own(kind):
    x = FRAMES[kind]({"size": [1, 2, None, 4, None, 6]})
    result = certify(x, ["no", "no", "no", "yes", "yes", "yes"])
    assert (result.n, result.train_error) == (6, 1 / 6)
    assert repr(result.hypothesis) == (
        "'yes' if size > 3 else 'no' (a missing value gives 'no')"
    )
    h = certify(x, [0, 0, 1, 0, 1, 0]).hypothesis
    assert repr(h) == "1 if size is missing else 0"
    assert h({"size": [-1e308, None]}).tolist() == [0, 1]


@pytest.mark.parametrize("kind", ["pandas", "polars", "arrow"])
@pytest.mark.parametrize("day", [dt.date, dt.datetime, "{}-{}-{}".format])
def test_a_rule_about_a_date(kind, day):
    x = FRAMES[kind]({"day": [day(2024, 1, 1), day(2024, 1, 5), None]})
    h = certify(x, [0, 1, 0]).hypothesis
    assert repr(h) == "1 if day is after 2024-01-03 else 0 (a missing value gives 0)"
    assert h({"day": ["2024-01-02", "2024-01-04"]}).tolist() == [0, 1]


@pytest.mark.parametrize("kind", ["pandas", "polars", "arrow"])
def test_a_frame_of_numbers_is_as_good_as_an_array(kind):
    x = np.random.default_rng(0).normal(size=(30, 2))
    frame, y = FRAMES[kind]({"a": x[:, 0], "b": x[:, 1]}), x.sum(axis=1) > 0
    for cls in (rl.Stumps(), rl.Halfplanes()):
        ours, plain = (rl.certificate(cls, v, y, draws=9, rng=0) for v in (frame, x))
        assert ours.bound == plain.bound
        assert ours.hypothesis(frame).tolist() == plain.hypothesis(frame).tolist()


def test_new_missing_values_are_predicted_and_new_words_are_warned_of():
    h = certify(pd.DataFrame({"dose": [1, 2, 3, 4]}), [0, 0, 1, 1]).hypothesis
    assert h(pd.DataFrame({"dose": [None, 9]})).tolist() == [0, 1]
    with pytest.warns(UserWarning, match="now has words, such as 'lots'"):
        assert h(pd.DataFrame({"dose": ["lots", "9"]})).tolist() == [0, 1]
    with pytest.raises(ValueError, match="missing value"):
        h(np.array([np.nan]))


def test_a_lazy_frame_is_refused_with_the_cure():
    lazy = pl.LazyFrame({"a": [0, 1, 0], "b": [0, 0, 1]})
    for call in (
        rl.best_of,
        rl.luck,
        lambda x: rl.certificate(rl.Stumps(), x, [0] * 3),
    ):
        with pytest.raises(ValueError, match=r"lazy.*collect\(\)"):
            call(lazy)


def test_only_stumps_take_text():
    x = pd.DataFrame({"a": [1, 2], "town": ["Oslo", "Rome"]})
    with pytest.raises(ValueError, match="'Oslo' in column 'town'.*only Stumps"):
        rl.certificate(rl.Rectangles(), x, [0, 1])


def test_a_column_of_names_is_cheap():
    n = 20_000  # a column for each name would take 3 GB
    y = np.random.default_rng(0).random(n) < 0.5
    result = certify(pd.DataFrame({"name": [f"n{i}" for i in range(n)]}), y)
    constants = rl.empirical_rademacher(rl.Stumps(), np.zeros(n), draws=20, rng=0)
    assert result.complexity == pytest.approx(constants.value + 2 / n)


def test_the_union_bound_against_the_beta_distribution():
    x, y = load_breast_cancer(return_X_y=True, as_frame=True)
    result = certify(x, y, method="union")
    assert result.bound == pytest.approx(stats.beta.isf(0.05 / 34_142, 45, 568 - 44))
    assert repr(result.hypothesis) == "0 if worst radius > 16.77 else 1"
    assert "union of 34,142 rules" in str(result)
    assert result.confidence == pytest.approx(stats.beta.isf(0.05, 45, 525) - 44 / 569)

    calls = np.where(x > x.median(), -1, 1)
    k = (calls != 2 * y.to_numpy()[:, None] - 1).sum(axis=0).min()
    result = rl.certificate(rl.Columns(), calls, y, method="union", delta=0.1)
    assert result.bound == pytest.approx(stats.beta.isf(0.1 / 30, k + 1, 569 - k))
    assert certify([1], [1], method="union").bound == 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rate", [0.5, 0.05])
def test_coverage_with_unseen_words_and_missing_values(method, rate):
    # The population is a table, so that a rule's risk is known exactly. Half of the
    # words are not in a sample, and the labels have nothing to do with any column.
    rng, n, delta = np.random.default_rng(0), 60, 0.2
    world = {f"x{j}": rng.normal(size=2000) for j in range(12)}
    world = pd.DataFrame(world).mask(rng.random((2000, 12)) < 0.2)
    world["word"] = [f"w{k}" for k in rng.integers(80, size=2000)]
    world, y = as_table(world, world.columns), rng.random(2000) < rate
    held, held_unpaid = [], []
    for rows in rng.integers(2000, size=(100, n)):
        result = certify(world[rows], y[rows], method=method, delta=delta, rng=rng)
        risk = np.mean(result.hypothesis(world) != y)
        held.append(risk <= result.bound)
        held_unpaid.append(risk <= result.bound - result.complexity)
    assert np.mean(held) >= 1 - delta
    if method == "union":  # the test can tell: without paying for the search, it fails
        assert np.mean(held_unpaid) < 1 - delta


def test_coverage_of_the_union_on_many_columns_of_guesses():
    rng, held = np.random.default_rng(0), []
    for _ in range(300):
        x, y = rng.choice([-1, 1], (40, 20)), rng.choice([-1, 1], 40)
        result = rl.certificate(rl.Columns(), x, y, method="union", delta=0.3)
        held.append(result.bound >= 0.5)
    assert 0.7 <= np.mean(held) < 0.95


@pytest.mark.parametrize(
    ("cls", "method"), [(rl.Intervals(), "union"), (rl.Stumps(), "Union")]
)
def test_a_method_that_does_not_apply(cls, method):
    with pytest.raises(ValueError, match="method"):
        rl.certificate(cls, [1, 2], [0, 1], method=method)


def test_the_printout_gives_the_baseline():
    x, y = np.arange(1000) % 7, np.arange(1000) < 20
    result = certify(x, y)
    assert result.baseline == 0.02 and result.estimate.value == result.complexity
    assert "commoner label has error 0.0200, which the bound does not" in str(result)
    assert "does not beat" not in str(certify(x, x > 3))


@pytest.mark.parametrize(
    "column",
    [np.arange(20) / 3, ["a"] * 10 + ["c", "d"] * 5, [1] * 10 + [None] * 10],
)
def test_a_column_that_gives_the_label_away(column):
    result = certify(pd.DataFrame({"leak": column}), np.arange(20) < 10)
    assert "Column 'leak' gives the label exactly" in result.notes[0]


def test_words_that_occur_once_give_no_label_away():
    names = ["Ann"] * 5 + [f"n{i}" for i in range(35)]
    result = certify(pd.DataFrame({"name": names}), np.arange(40) < 20)
    assert "name is Ann" in str(result) and not result.notes


@pytest.mark.parametrize("score", ["accuracy", "balanced_accuracy", "f1"])
def test_scikit_learn_scores_the_hypothesis(score):
    x, y = pd.DataFrame({"a": [1, 2, 3, 4]}), [0, 0, 1, 1]
    expected = {"accuracy": 3 / 4, "balanced_accuracy": 5 / 6, "f1": 4 / 5}[score]
    found = get_scorer(score)(certify(x, y).hypothesis, x, [1, 0, 1, 1])
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    "y",
    [
        np.array(["2020-01-01", "2021-01-01"], dtype="datetime64[ns]"),
        pd.Series(pd.to_datetime(["2020-01-01", "2021-01-01"])),
        pd.Series(pd.to_datetime(["2020-01-01", "2021-01-01"], utc=True)),
        np.array([1, 2], dtype="timedelta64[ns]"),
        np.array([2**63, 2**63 + 1], dtype=np.uint64),
        [-1, 2**63 + 1],
        [2**64, 2**64 + 1],
        np.longdouble(2**60) + np.array([0, 256]),
    ],
)
def test_unusual_labels_come_back_as_they_were(y):
    found = certify([1, 2], y).hypothesis([1, 2])
    assert all(a == b for a, b in zip(found, y)) and found[0] != found[1]
    assert found.dtype.kind in ("O", np.asarray(y).dtype.kind)


@pytest.mark.parametrize("value", [1 / 3, 0.1 + 0.2, float(np.float32(0.7)), 1e-7 / 3])
@pytest.mark.parametrize("other", [2.0, None])
def test_the_union_prints_the_very_threshold_that_it_certified(value, other):
    x = pd.DataFrame({"a": [value, 1, value, 1], "b": [other, other, 2, 2]})
    rule = rl.certificate(rl.Stumps(), x, [0, 1, 0, 1], method="union").hypothesis
    assert float(str(rule).split()[4]) == value


@pytest.mark.parametrize("method", METHODS)
def test_a_rule_about_a_date_is_not_promised_for_later_dates(method):
    x = pd.DataFrame({"day": pd.date_range("2020", periods=8), "dose": [0, 1] * 4})
    for y, warned in [(np.arange(8) > 3, True), (np.arange(8) % 2, False)]:
        result = rl.certificate(rl.Stumps(), x, y, method=method, draws=1)
        assert ("same period" in " ".join(result.notes)) == warned


@pytest.mark.parametrize(
    "column",
    [
        pa.array,
        lambda values: pa.chunked_array([values]),
        lambda values: pa.array(values).dictionary_encode(),
        pl.Series,
        lambda values: pd.Series(values, dtype="Int64"),
        lambda values: pd.Index(values, dtype="Int64"),
        pd.Categorical,
    ],
)
def test_large_integers_beside_a_missing_value_are_never_merged(column):
    h = rl.certificate(rl.Stumps(), pd.DataFrame({"a": [1, 9]}), [0, 1]).hypothesis
    assert h({"a": column([2**53, 0, None])}).tolist() == [1, 0, 0]
    with pytest.raises(ValueError, match="integers too large"):
        h({"a": column([2**53, 2**53 + 1, None])})
