from decimal import Decimal
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pytest

import radlib as rl


def test_dates_and_words_among_numbers_are_not_numeric():
    days = np.array(["2024-01-31", "2024-02-01"], "M8[D]")
    table = rl.Table.from_dict({"day": days, "dose": [1, "lots"], "size": [1, 2]})
    assert table.numeric == ["size"] and table[["size"]].plain
    assert not table.drop("dose").plain


def test_a_table_gives_back_the_columns_that_made_it():
    columns = {"size": [1.5, np.nan, 3], "soil": ["clay", None, "loam"]}
    table = rl.Table.from_dict(columns)
    assert table.shape == (3, 2) and table.numeric == ["size"]
    np.testing.assert_equal(
        {n: c.tolist() for n, c in table.to_dict().items()}, columns
    )


@pytest.mark.parametrize(
    ("column", "values"),
    [
        (
            pa.chunked_array([pa.array([5, None, 7]).dictionary_encode()]),
            [5, np.nan, 7],
        ),
        (
            np.array(["1960-01-31", "NaT"], "M8[D]"),
            np.array(["1960-01-31", "NaT"], "M8[us]"),
        ),
        ([Fraction(1, 4), Decimal("0.5"), None], [0.25, 0.5, np.nan]),
    ],
)
def test_other_kinds_of_column(column, values):
    table = rl.Table.from_dict({"a": column})
    np.testing.assert_array_equal(table["a"], values)
    assert not table.plain


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": [1, 2], "b": [1]}, "column 'b' and the first differ in length"),
        ({"a": [[1, 2]]}, "column 'a' must have one value in each row"),
        ({}, "no columns"),
        ({"a": [2**53, 2**53 + 1]}, "column 'a' has integers too large"),
    ],
)
def test_columns_that_make_no_table_are_refused(columns, message):
    with pytest.raises(ValueError, match=message):
        rl.Table.from_dict(columns)
