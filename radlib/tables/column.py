"""One column of a table, made from a file's values or from a data frame's column."""

import math
import numbers
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.inputs.arrays import Floats, as_floats
from radlib.inputs.frames import python_values
from radlib.tables.cells import Value, read_cell

_NO_VALUE = (timedelta, np.timedelta64, complex, list, dict, np.ndarray)


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. A cell is in `numbers`, or else is NaN there and has a code.

    Code 0 means missing, code k is `words[k - 1]`, and a number has code -1. A date is
    a number of seconds since 1970; `dates` says that every number is one.
    """

    numbers: Floats
    codes: NDArray[np.int32]
    words: tuple[str, ...] = ()
    dates: bool = False

    @classmethod
    def of_numbers(cls, numbers: Floats, *, dates: bool = False) -> "Cells":
        return cls(numbers, np.isnan(numbers).astype(np.int32) - 1, dates=dates)

    @classmethod
    def of_values(cls, values: Sequence[Value]) -> "Cells":
        kinds = set(map(type, values))
        if kinds <= {float, type(None)}:
            return cls.of_numbers(np.array(values, dtype=np.float64))
        words = sorted({value for value in values if isinstance(value, str)})
        code: dict[Value, int] = {word: k for k, word in enumerate([None, *words])}
        return cls(
            np.array([_number(value) for value in values], dtype=np.float64),
            np.array([code.get(value, -1) for value in values], dtype=np.int32),
            tuple(words),
            datetime in kinds and float not in kinds,
        )

    @property
    def has_words(self) -> bool:
        return bool((self.codes > 0).any())

    @property
    def complete(self) -> bool:
        """Whether every cell is a number or a date."""
        return bool((self.codes < 0).all())

    def take(self, rows: Any) -> "Cells":
        return Cells(self.numbers[rows], self.codes[rows], self.words, self.dates)

    def to_numpy(self) -> NDArray[Any]:
        """Floats or datetime64 if there are no words, and otherwise objects."""
        values: NDArray[Any] = self.numbers.copy()
        if self.dates:
            microseconds = np.round(np.nan_to_num(values) * 1e6).astype(np.int64)
            values = microseconds.astype("datetime64[us]")
            values[self.codes >= 0] = np.datetime64("NaT", "us")
        if not self.has_words:
            return values
        words = np.array([None, *self.words], dtype=object)[self.codes]
        return np.where(self.codes < 0, values.astype(object), words)


def _number(value: Value) -> float:
    if isinstance(value, datetime):
        return value.timestamp()
    return value if isinstance(value, float) else math.nan


def as_cells(column: Any, name: Hashable) -> Cells:
    """One column of a frame. Text that spells a number or a date is read as one."""
    raw = np.asarray(column)
    if raw.ndim != 1:
        raise ValueError(f"column {name!r} must have one value in each row")
    # NumPy rounds large integers that stand beside a missing value, and can overlook
    # a missing value that is masked or in one of Arrow's dictionary-encoded columns.
    large = raw.dtype.kind == "f" and (np.abs(raw) >= np.float64(2**53)).any()
    encoded = hasattr(getattr(column, "type", None), "index_type")
    if large or encoded or np.ma.is_masked(column):
        raw = np.fromiter(python_values(column), object)
    if raw.dtype.kind == "M":
        seconds = (raw - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        return Cells.of_numbers(seconds, dates=True)
    if raw.dtype.kind in "biuf":
        present = raw == raw
    else:
        present = np.array([_is_real(value, name) for value in raw], dtype=bool)
    found = np.full(len(raw), np.nan)
    if present.any():  # as_floats refuses infinities and integers that would merge
        filled = as_floats(np.where(present, raw, 0), f"column {name!r}")
        found[present] = filled[present]
    if raw.dtype.kind in "biuf":
        return Cells.of_numbers(found)
    read = cache(read_cell)
    values: list[Value] = found.tolist()
    for i, entry in zip(np.flatnonzero(~present), python_values(raw[~present])):
        values[i] = None if entry is None else read(str(entry))
    return Cells.of_values(values)


def _is_real(value: Any, name: Hashable) -> bool:
    if isinstance(value, str):
        return False
    if isinstance(value, _NO_VALUE):
        raise ValueError(f"column {name!r} holds {value!r}: no number, date or word")
    return isinstance(value, numbers.Real | Decimal | np.bool_) and value == value
