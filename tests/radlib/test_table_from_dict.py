import numpy as np
import pytest

import radlib as rl


def test_a_table_gives_back_the_columns_that_made_it():
    columns = {"size": [1.5, np.nan, 3], "soil": ["clay", None, "loam"]}
    table = rl.Table.from_dict(columns)
    assert table.shape == (3, 2) and table.numeric == ["size"]
    np.testing.assert_equal(
        {n: c.tolist() for n, c in table.to_dict().items()}, columns
    )


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": [1, 2], "b": [1]}, "column 'b' and the first differ in length"),
        ({"a": [[1, 2]]}, "column 'a' must have one value in each row"),
        ({}, "no columns"),
    ],
)
def test_columns_that_make_no_table_are_refused(columns, message):
    with pytest.raises(ValueError, match=message):
        rl.Table.from_dict(columns)
