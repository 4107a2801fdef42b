"""One column of a table, made from a file's values or from a data frame's column."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.inputs.arrays import Floats, as_floats
from radlib.inputs.frames import python_values
from radlib.tables.cells import Value, read_cell

_REAL = (Real, Decimal)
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
        words = sorted({value for value in values if isinstance(value, str)})
        code: dict[Value, int] = {word: k for k, word in enumerate([None, *words])}
        codes = np.array([code.get(value, -1) for value in values], dtype=np.int32)
        numbers = np.array(list(map(_number, values)), dtype=np.float64)
        kinds = set(map(type, values)) & {float, datetime}
        return cls(numbers, codes, tuple(words), dates=kinds == {datetime})

    @property
    def has_words(self) -> bool:
        return bool((self.codes > 0).any())

    @property
    def complete(self) -> bool:
        """Whether every cell is a number or a date."""
        return bool((self.codes < 0).all())

    @property
    def discrete(self) -> bool:
        """Whether every number is whole, or is a date."""
        return self.dates or bool((self.numbers[self.codes < 0] % 1 == 0).all())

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
    return value if isinstance(value, float) else np.nan


def as_cells(column: Any, name: Hashable) -> Cells:
    """One column of a frame. Text that spells a number or a date is read as one."""
    raw = np.asarray(column)
    if raw.ndim != 1:
        raise ValueError(f"column {name!r} must have one value in each row")
    # NumPy rounds large integers that stand beside a missing value, and can overlook
    # a missing value that is masked or in one of Arrow's dictionary-encoded columns.
    encoded = hasattr(getattr(column, "type", None), "index_type")
    if not encoded and not np.ma.is_masked(column):
        if raw.dtype.kind == "M":
            seconds = (raw - np.datetime64(0, "s")) / np.timedelta64(1, "s")
            return Cells.of_numbers(seconds, dates=True)
        if raw.dtype.kind in "biuf" and raw.itemsize <= 8:
            numbers = raw.astype(np.float64)
            if not (np.abs(numbers) >= 2**53).any():
                return Cells.of_numbers(numbers)
    values, read = python_values(column), cache(read_cell)
    if odd := [value for value in values if isinstance(value, _NO_VALUE)]:
        raise ValueError(f"column {name!r} holds {odd[0]!r}: no number, date or word")
    values = [v if v is None or isinstance(v, _REAL) else read(str(v)) for v in values]
    reals = np.array([v if isinstance(v, _REAL) else 0 for v in values], object)
    if reals.any():  # refuse infinities, and integers that floats would merge
        as_floats(reals, f"column {name!r}")
    return Cells.of_values([float(v) if isinstance(v, _REAL) else v for v in values])
