"""Named columns of numbers, words and missing values."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.tables.column import Cells, as_cells
from radlib.text import counted, listed, printable


class Table:
    """What ``read_table`` returns: named columns, with text and missing values.

    ``x["size"]`` is a column as a NumPy array, where a missing value is NaN among
    numbers and ``None`` among words. ``x[["size", "colour"]]`` is a table of those
    columns. ``x[:100]``, or ``x[rows]`` for a NumPy array, is a table of those rows.
    ``numpy.asarray(x)`` gives an array, and ``pandas.DataFrame(x.to_dict())`` a frame.
    ``notes`` holds what the reading assumed and left out.
    """

    def __init__(self, cells: Mapping[Hashable, Cells], notes: Iterable[str] = ()):
        self.cells, self.notes = dict(cells), tuple(notes)
        if not cells:
            raise ValueError("the table is empty: it has no columns")
        if odd := [name for name in cells if len(cells[name].codes) != len(self)]:
            raise ValueError(f"column {odd[0]!r} and the first differ in length")

    @classmethod
    def from_dict(cls, columns: Mapping[Hashable, Any]) -> "Table":
        """Make a table of named columns. This is the inverse of ``to_dict``.

        Parameters
        ----------
        columns : dict
            A list or an array of shape (n,) for each name.

        Returns
        -------
        Table
            A table with n rows.
        """
        return as_table(columns, columns)

    @property
    def columns(self) -> list[Hashable]:
        """The columns' names, or their positions in a file without a header."""
        return list(self.cells)

    @property
    def numeric(self) -> list[Hashable]:
        """The names of the columns that hold numbers, and neither words nor dates."""
        filled = {name: c for name, c in self.cells.items() if (c.codes < 0).any()}
        return [name for name, c in filled.items() if not (c.has_words or c.dates)]

    @property
    def plain(self) -> bool:
        """Whether every cell is a number: there is no word, date or missing value."""
        return all(c.complete and not c.dates for c in self.cells.values())

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self), len(self.cells)

    def drop(self, columns: Any) -> "Table":
        """The table without one column, or without a list of them.

        Parameters
        ----------
        columns : a name, or a list of names
            The columns to leave out.

        Returns
        -------
        Table
            A new table with the other columns.
        """
        names = columns if isinstance(columns, list | tuple | set) else [columns]
        unwanted = self._select(names)
        kept = [name for name in self.cells if name not in unwanted]
        return Table(self._select(kept), self.notes)

    def to_dict(self) -> dict[Hashable, NDArray[Any]]:
        """Each column as a NumPy array, under its name.

        Returns
        -------
        dict
            An array of shape (n,) for each name.
        """
        return {name: column.to_numpy() for name, column in self.cells.items()}

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice | np.ndarray):
            return Table({n: c.take(key) for n, c in self.cells.items()}, self.notes)
        if isinstance(key, list):
            return Table(self._select(key), self.notes)
        return self._select([key])[key].to_numpy()

    def __len__(self) -> int:
        return len(next(iter(self.cells.values())).codes)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.cells)

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[Any]:
        columns = list(self.to_dict().values())
        if any(column.dtype != np.float64 for column in columns):
            columns = [column.astype(object) for column in columns]
        return np.asarray(np.column_stack(columns), dtype=dtype)

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'row')} and {counted(len(self.cells), 'column')}"
        return printable(f"A table of {size}: {listed(self.columns, 12)}")

    def _select(self, names: Iterable[Hashable]) -> dict[Hashable, Cells]:
        if absent := [name for name in names if name not in self.cells]:
            raise KeyError(f"no column {absent[0]!r} among {listed(self.columns, 12)}")
        return {name: self.cells[name] for name in names}


def as_table(frame: Any, names: Iterable[Hashable]) -> Table:
    """The named columns of any frame."""
    if isinstance(frame, Table):
        return Table({name: frame.cells[name] for name in names})
    return Table({name: as_cells(frame[name], name) for name in names})
