"""Read a table with a column for each model or strategy, and a row for each case."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from radlib.inputs.arrays import Floats, as_floats, as_sample
from radlib.inputs.frames import Names, column_names
from radlib.inputs.labels import Groups, as_groups, names_a_column, refuse_other_indexes
from radlib.text import counted


class Shape(NamedTuple):
    """The shape that a function takes: in words, and as limits on its columns."""

    words: str
    least: int = 1
    most: float = math.inf


def as_scores(
    table: Any,
    name: str,
    wanted: Shape,
    wide: bool,
    groups: Any = None,
    advice: str = "",
) -> tuple[Floats, Names, Groups | None]:
    """The numbers, of shape (n, K), the columns' names, and each row's group.

    K may exceed n only with `wide`, or with `groups`, which say what a row is.
    `advice` is as in `as_floats`.
    """
    names = tuple(table) if isinstance(table, Mapping) else column_names(table)
    if names is not None:
        columns = {key: table[key] for key in names}
    else:
        rows: Any = [table] if np.isscalar(table) else table
        columns = dict(enumerate(as_sample(rows, name, advice=advice).T))
    if names_a_column(groups, columns):
        groups = columns.pop(groups)
    refuse_other_indexes(*columns.items(), (name, table), ("groups", groups))

    first = next(iter(columns.values()), ())
    n, count = len(np.atleast_1d(np.asarray(first, object))), len(columns)
    size = f"{counted(n, 'row')} and {counted(count, 'column')}"
    wrong_shape = f"{name} has {size}, but needs {wanted.words}"
    if n < 2 or not wanted.least <= count <= wanted.most:
        raise ValueError(wrong_shape)
    if n < count and not wide and groups is None:
        raise ValueError(
            f"{wrong_shape}. Transpose it if it lies on its side, or pass wide=True if "
            "it is the right way round"
        )
    for key, column in columns.items() if names else ():  # an array is checked above
        who = f"column {key!r} of {name}"
        columns[key] = as_floats(column, who, advice)
        if (shape := columns[key].shape) != (n,):
            raise ValueError(f"{who} has shape {shape}, but needs {n:,} single numbers")
    group_of = None if groups is None else as_groups(groups, n)
    return np.array(list(columns.values())).T, tuple(columns), group_of
