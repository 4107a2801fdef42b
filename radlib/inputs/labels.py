"""Read what comes with each row of a table: its label, and its group."""

from collections import Counter
from collections.abc import Collection, Hashable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.inputs.arrays import Floats, as_array
from radlib.inputs.frames import python_values
from radlib.text import counted, named

Groups = NDArray[np.intp]


def as_labels(y: Any, n: int) -> tuple[Floats, tuple[Any, Any]]:
    """The labels of `n` rows as ±1, and the two that -1 and +1 stand for, in order."""
    values = _one_for_each_row(y, "y", n)
    counts = Counter(values)
    first, kind = values[0], type(values[0])
    if len(counts) == 1 and kind is not np.timedelta64 and first in (-1, 0, 1):
        # The other label is clear for a boolean, 0 or ±1.
        counts.update([kind(0 if first == 0 or kind is bool else -1), kind(1)])
    if len(counts) != 2:
        shown = ", ".join(f"{label!r} ({k}×)" for label, k in counts.most_common(6))
        raise ValueError(
            f"y must hold two labels, but has {len(counts)}: {shown}"
            f"{', …' * (len(counts) > 6)}; to set one against the rest, pass "
            "y == that label"
        )
    try:
        low, high = sorted(counts)
    except TypeError:
        raise ValueError(f"y mixes labels of different kinds: {list(counts)}") from None
    return np.array([1.0 if value == high else -1.0 for value in values]), (low, high)


def as_groups(groups: Any, n: int) -> Groups:
    """For each of `n` rows, its group's number: 0, 1, ... in order of first appearance.

    >>> as_groups(["Ann", "Bo", "Ann"], 3).tolist()
    [0, 1, 0]
    """
    if isinstance(groups, list | tuple):  # a label may be a tuple
        groups = np.fromiter(groups, dtype=object)
    elif isinstance(groups, range):
        groups = as_array(groups, "groups")
    values = _one_for_each_row(groups, "groups", n)
    numbers = {label: k for k, label in enumerate(dict.fromkeys(values))}
    return np.array([numbers[label] for label in values], dtype=np.intp)


def _one_for_each_row(column: Any, name: str, n: int) -> list[Any]:
    wanted = f"{name} needs one label for each of the {counted(n, 'row')}"
    if (shape := as_array(column, name).shape) not in ((n,), (n, 1)):
        raise ValueError(f"{wanted}, but has shape {shape}")
    is_numeric = type(column) is np.ndarray and column.dtype.kind in "biuf"
    if is_numeric and not np.isnan(column).any():
        return list(column.ravel().tolist())  # none is missing, so spare the loop
    values = python_values(column)
    for row, value in enumerate(values):
        blank = value is None or (isinstance(value, str) and not value.strip())
        if blank or not _is_hashable(value):
            kind = type(value).__name__
            what = "a missing value" if blank else f"an unhashable {kind}"
            raise ValueError(f"{wanted}, but has {what} at row {row} (counting from 0)")
    return values


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)  # the type alone does not say: a tuple may hold a list
    except TypeError:
        return False
    return True


def names_a_column(groups: Any, names: Collection[Hashable]) -> bool:
    """Whether `groups` is the name of a column, and not a label for each row."""
    is_name = isinstance(groups, str | int | np.integer)
    if is_name and (isinstance(groups, bool) or groups not in names):
        raise ValueError(
            f"groups={groups!r} is not the name of a column of the table, which has "
            f"{named('column', list(names)) if names else 'no names'}"
        )
    return is_name


def refuse_other_indexes(*arguments: tuple[Hashable, Any]) -> None:
    """Refuse pandas objects that pair up one way by index and another by position."""
    indexed = [
        (name, value.index)
        for name, value in arguments
        if hasattr(getattr(value, "index", None), "equals")
    ]
    for (first, rows), (other, others) in pairwise(indexed):
        if not (rows.equals(others) or python_values(rows) == python_values(others)):
            raise ValueError(
                f"{first!r} and {other!r} have different indexes, or the same in "
                f"another order; pass {other}.loc[{first}.index] to pair their rows by "
                f"index, or {other}.to_numpy() to pair them by position"
            )
