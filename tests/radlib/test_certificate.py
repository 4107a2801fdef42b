"""The certificate: its arithmetic, its promise, and the data that people pass it."""

import itertools
import math
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.tree import DecisionTreeClassifier

import radlib as rl

_rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "age": _rng.integers(20, 60, 40),
        "dose": _rng.integers(0, 10, 40) / 2,
        "smokes": _rng.random(40) < 0.5,
    }
)
TRUTH = (X["dose"] > 2).to_numpy()
WELL = TRUTH ^ (np.arange(40) < 3)
Y = pd.Series(np.where(WELL, "well", "ill"), name="outcome")


def certify(x=X, y=Y, cls=None, **options):
    options = {"method": "rademacher", "draws": 20, "rng": 0} | options
    return rl.certificate(rl.Stumps() if cls is None else cls, x, y, **options)


def stump_labelings(x):
    cuts = [(column, t) for column in x.T for t in [-np.inf, *column]]
    return np.array([s * np.where(c > t, 1, -1) for c, t in cuts for s in (1, -1)])


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 2, st.booleans()), min_size=1))
def test_training_error_is_the_least_and_is_the_hypothesis_own(rows):
    x, y = np.array(rows)[:, :2], np.array([row[2] for row in rows])
    result = certify(x, y, draws=1, groups=range(len(y)))
    assert result.train_error == ((stump_labelings(x) > 0) != y).mean(axis=1).min()
    assert result.train_error == np.mean(result.hypothesis.predict(x) != y)


def test_terms():
    x, y = X.to_numpy(float)[:10], WELL[:10]
    result = certify(x, y, delta=0.1, draws=4000)
    signs = np.array(list(itertools.product([-1, 1], repeat=10)))
    suprema = (signs @ stump_labelings(x).T).max(axis=1) / 10
    assert abs(result.complexity - suprema.mean()) < 4 * suprema.std() / 4000**0.5
    assert result.bound == result.train_error + result.complexity + result.confidence
    assert certify(x, y, delta=math.exp(-10), draws=1).confidence == pytest.approx(2)


def test_breast_cancer():
    x, y = load_breast_cancer(return_X_y=True, as_frame=True)
    result = certify(x, y, draws=1000)
    assert result.train_error == 44 / 569
    assert result.bound == pytest.approx(0.302, abs=0.003)
    assert repr(result.hypothesis) == "0 if worst radius > 16.795 else 1"
    assert not result.notes and "vacuous" not in str(result)


def test_a_large_threshold_prints_in_full():
    h = certify(1_700_000_000_120 + np.arange(4), [0, 0, 1, 1]).hypothesis
    assert repr(h) == "1 if x[0] > 1700000000121.5 else 0"


def test_a_numbered_column_prints_under_its_own_number():
    table = pd.DataFrame([["no", 5, 1], ["yes", 5, 2]])  # a file without a header
    x, y = table.drop(columns=0), table[0]
    assert repr(certify(x, y).hypothesis) == "'yes' if x[2] > 1.5 else 'no'"
    assert "x[0] is column 1" in repr(certify(x, y, rl.Rectangles()).hypothesis)


@pytest.mark.parametrize(
    "index",
    [
        pd.MultiIndex.from_product([range(20), ["a", "b"]]),
        pd.Index([None, *range(1, 40)], dtype="Int64"),
        pd.Index([np.nan, *range(1, 40)]),
        pd.date_range("2020", periods=40, tz="UTC"),
    ],
)
def test_odd_indexes_are_compared(index):
    x = X.set_axis(index)
    assert certify(x, Y.set_axis(index.copy(deep=True))).bound == certify().bound
    with pytest.raises(ValueError, match="different indexes"):
        certify(x, Y)


def test_coverage_where_every_risk_is_one_half():
    # All labelings of 64 cells overfit so much that the complexity term is needed.
    class Cells:
        binary = True

        def sup(self, x, sigma):
            return np.abs(sigma @ np.eye(64)[x.astype(int)]).sum(axis=-1) / len(x)

        def best(self, x, sigma):
            votes = np.where(sigma @ np.eye(64)[x.astype(int)] > 0, 1, -1)
            return lambda x: votes[x.astype(int)]

    rng = np.random.default_rng(1)
    samples = [(rng.integers(64, size=200), rng.random(200) < 0.5) for _ in range(100)]
    results = [certify(x, y, Cells(), rng=rng) for x, y in samples]
    assert np.mean([r.bound >= 0.5 for r in results]) >= 0.95
    assert np.mean([r.bound - r.complexity >= 0.5 for r in results]) < 0.5


def test_vacuous_from_one_half():
    result = replace(certify(), train_error=0.0, n=1000)
    half = replace(result, complexity=0.5 - result.confidence)
    assert half.bound == 0.5 and half.vacuous and "vacuous" in str(half)
    assert "vacuous" not in str(replace(half, complexity=half.complexity - 1e-9))


@pytest.mark.parametrize(
    "pair", [(-1, 1), (0, 1), (0.0, 1.0), (False, True), (2, 4), ("悪性", "良性")]
)
@pytest.mark.parametrize(
    "hold",
    [
        list,
        np.array,
        pd.Series,
        pd.Categorical,
        pd.DataFrame,
        lambda y: pd.Series(y).convert_dtypes(),
        lambda y: np.array(y, dtype=object)[:, None],
    ],
)
def test_predicts_in_the_readers_labels(pair, hold):
    result = certify(y=hold([pair[int(well)] for well in WELL]))
    assert result.bound == certify().bound and result.train_error == 3 / 40
    assert result.hypothesis.predict(X).tolist() == [pair[int(t)] for t in TRUTH]
    assert result.hypothesis(X).tolist() == [pair[int(t)] for t in TRUTH]


@pytest.mark.parametrize(
    "x",
    [
        X.convert_dtypes(),
        X.astype("category"),
        X.astype(object),
        X.to_numpy(),
        X.to_numpy().tolist(),
        X.to_numpy(np.float32),
    ],
)
def test_any_container_of_features(x):
    result = certify(x)
    assert result.bound == certify().bound
    assert result.hypothesis.function == rl.Stump(1, 2.25, 1)


def test_the_label_that_sorts_last_is_inside_whichever_comes_first():
    for y in (["no", "yes", "yes", "no"], ["yes", "yes", "no", "no"]):
        result = certify([1, 2, 3, 4], y, rl.Intervals())
        assert result.hypothesis([1, 2, 3, 4, 99]).tolist() == [*y, "no"]
        assert "+1 is 'yes'" in str(result)


@pytest.mark.parametrize("cls", [rl.Rectangles(), rl.Halfplanes()])
def test_shapes(cls):
    result = certify(X[["age", "dose"]], cls=cls)
    assert result.train_error == np.mean(result.hypothesis(X) != Y) <= 3 / 40
    assert "x[1] is dose" in str(result)


def test_columns_of_predictions():
    table = pd.DataFrame({"old": X["smokes"], "new": TRUTH}) * 2 - 1
    result = certify(table, cls=rl.Columns())
    assert result.train_error == 3 / 40 and "column 'new'" in str(result)
    with pytest.raises(ValueError, match="must be ±1"):
        result.hypothesis(table * 0.5)
    with pytest.raises(ValueError, match="±1, but column 'old' has 0.*'well'"):
        certify((table + 1) // 2, cls=rl.Columns())


def test_prediction_finds_columns_by_name():
    h = pickle.loads(pickle.dumps(certify())).hypothesis
    expected = np.where(TRUTH, "well", "ill").tolist()
    assert h(X[["dose", "smokes", "age"]].assign(outcome=Y)).tolist() == expected
    assert h(X.to_numpy()).tolist() == expected
    with pytest.raises(ValueError, match="lacks the columns .'dose'"):
        h(X.rename(columns={"dose": "Dose"}))
    for wrong in (X.to_numpy()[:, :2], np.ones((2, 4)), X.iloc[0]):
        with pytest.raises(ValueError, match="3 column"):
            h(wrong)


def test_an_index_in_another_order_is_refused_and_the_advice_works():
    y = Y.sort_values()
    with pytest.raises(ValueError, match=r"another order.*y\.loc\[x\.index\]"):
        certify(y=y)
    assert certify(y=y.loc[X.index]) == certify()
    assert certify(X.loc[y.index], y).train_error == 3 / 40


@pytest.mark.parametrize("label", [True, False, 0, 1, -1, 1.0])
def test_one_label_whose_other_is_known(label):
    result = certify(y=[label] * 40)
    assert result.hypothesis(X).tolist() == [label] * 40
    assert f"always {label!r}" in str(result) and result.baseline == 0


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X, Y.mask(Y.index == 5, "Well"), r"has 3: .*'Well' \(1×\)"),
        (X, np.arange(40) / 7, "has 40: .*…"),
        (X, ["ill"] * 40, "has 1: 'ill'"),
        (X, [1, "1"] * 20, "different kinds"),
        (X, Y.mask(Y.index == 5), "missing value at row 5"),
        (X, Y.mask(Y.index == 5, " "), "missing value at row 5"),
        (X, pd.array([True, None] * 20), "missing value at row 1"),
        (X, ["ill", np.nan] * 20, "missing value at row 1"),
        (X, [1, np.nan] * 20, "missing value at row 1"),
        (X, list(np.ma.masked_equal(range(40), 7) % 2), "y has masked"),
        (X, list(np.ma.masked_equal(Y.tolist(), "ill")), "y has masked"),
        (X, pd.Series([1, np.ma.masked] * 20, dtype=object), "missing value at row 1"),
        (list(np.ma.masked_less(X.to_numpy(float), 1)), Y, "x has masked"),
        ([[1, 2], [3, np.ma.masked]] * 20, Y, "x has masked"),
        (X, Y[:39], "40 rows, but has shape .39,"),
        (X, pd.get_dummies(Y), "shape .40, 2"),
        (X, "outcome", "y must be a list.* type str"),
        (X[:0], Y[:0], "empty"),
        (X.assign(outcome=Y), Y, "'outcome' is still among the features"),
        (X.assign(w=WELL), pd.Series(WELL, name="w"), "'w' is still among"),
        (
            X.assign(k=[1, np.nan] * 20).to_numpy(float),
            Y,
            "missing.* column 3 at row 1",
        ),
        (X.assign(town="Oslo").to_numpy(), Y, "'Oslo' in column 3"),
        (X.assign(wait=pd.Timedelta("1h")), Y, "column 'wait'"),
        (X.assign(k=2**60 + np.arange(40)), Y, "'k' has integers too large"),
        (X.assign(k=pd.array([None, *range(2**60, 2**60 + 39)])), Y, "too large"),
        (X.assign(k=[1, np.inf] * 20), Y, "column 'k' has an infinite"),
        (X[["age", "age"]], Y, "'age' 2 times"),
    ],
)
def test_bad_data(x, y, message):
    with pytest.raises(ValueError, match=message):
        certify(x, y)


class Lazy(rl.Stumps):
    def sup(self, x, sigma):
        return super().sup(x, sigma) / 2


class Mislabelled(rl.LinearBall):
    binary = True


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cls": rl.Fitted(DecisionTreeClassifier())}, "exact.* not a Fitted"),
        ({"cls": rl.LinearBall()}, "values are ±1"),
        ({"cls": rl.KernelBall(lambda a, b: a @ b.T)}, "values are ±1"),
        ({"cls": rl.Columns()}, "values are ±1"),
        ({"cls": Mislabelled()}, "must be ±1"),
        ({"cls": Lazy()}, "exact supremum"),
        ({"cls": rl.Stumps}, "instance"),
        ({"cls": DecisionTreeClassifier()}, "sup and best"),
        ({"delta": 95}, "delta"),
        ({"draws": 0}, "draws"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        certify(**options)
