"""Names and values from pandas, polars and Arrow, and from lists and masked arrays."""

import sys
from collections.abc import Hashable
from typing import Any

import numpy as np

Names = tuple[Hashable, ...]


def _wrapped(x: Any) -> Any:
    """A frame or a series as narwhals's own. Anything else is returned as it is."""
    if type(x) is np.ndarray:
        return x
    if not sys.modules.keys() & {"pandas", "polars", "pyarrow"}:
        return x  # so the page, which has none of them, does not need narwhals
    from narwhals.stable.v2 import LazyFrame, from_native

    wrapped = from_native(x, allow_series=True, pass_through=True)
    if isinstance(wrapped, LazyFrame):
        raise ValueError("this table is lazy, and has no rows yet; call its collect()")
    return wrapped


def column_names(x: Any) -> Names | None:
    """The names of a table's columns, or None. A repeated name is a ValueError."""
    # The `columns` of an Arrow batch, which narwhals does not take, are its data.
    table = _wrapped(x)
    names = getattr(table, "column_names", getattr(table, "columns", None))
    return None if names is None else tuple(names)


def python_values(column: Any) -> list[Any]:
    """A column's entries as Python's values, unrounded, with None for a missing one."""
    series = _wrapped(column)
    values: Any
    if getattr(getattr(column, "dtype", None), "kind", None) in ("M", "m"):
        values = np.ma.asarray(column).ravel()  # as objects, some become integers
    elif hasattr(series, "to_list"):
        values = series.to_list()
    elif hasattr(column, "to_pylist") and not hasattr(series, "columns"):
        values = column.to_pylist()  # narwhals takes only Arrow's chunked arrays
    elif hasattr(column, "tolist") and column.ndim == 1:
        values = column.tolist()
    else:
        entries = list(column.ravel()) if np.ma.isMaskedArray(column) else column
        values = np.asarray(entries, dtype=object).ravel()
    return list(map(_python_value, values))


def _python_value(value: Any) -> Any:
    # pandas' NA refuses to be compared. NaN and NaT differ from themselves.
    if type(value).__name__ in ("NAType", "MaskedConstant"):
        return None
    if value.__hash__ and value != value:  # an array or a series has no hash
        return None
    is_time = isinstance(value, np.datetime64 | np.timedelta64)
    return value.item() if isinstance(value, np.generic) and not is_time else value
