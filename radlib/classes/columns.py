"""A finite class, written out as a table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes.base import CheckedClass
from radlib.inputs.arrays import Floats, Signs, as_one_draw, as_sample


@dataclass(frozen=True)
class Column:
    """The function that reads column ``index`` of a table.

    Parameters
    ----------
    index : int
        The column's position, counting from 0.
    """

    index: int

    def __call__(self, x: ArrayLike) -> Floats:
        return as_sample(x, needs=self.index + 1)[:, self.index].copy()


@dataclass(frozen=True)
class Columns(CheckedClass):
    """A finite class as a table: column j of ``x`` holds function j's values.

    For a guarantee the functions must be fixed before these rows are seen. A model
    that was trained on them is not: use ``hold_out`` on other rows.

    >>> import radlib as rl
    >>> table = [[+1, +1], [+1, -1], [+1, -1], [+1, +1]]
    >>> rl.Columns().sup(table, [+1, -1, -1, -1])
    0.5
    >>> rl.Columns().best(table, [+1, -1, -1, -1])
    Column(index=1)
    """

    def _prepare(self, x: Floats) -> tuple[Floats, float]:
        """`x` over a power of two, if its sums might overflow, and that divisor."""
        large = max(x.max(), -x.min()) > 2.0**960
        return (x / 2.0**64, 2.0**64) if large else (x, 1.0)

    def _sup(self, prepared: tuple[Floats, float], signs: Signs) -> Floats:
        table, scale = prepared
        return np.asarray((signs @ table).max(axis=1) / len(table) * scale)

    def best(self, x: ArrayLike, sigma: ArrayLike) -> Column:
        """The first of the columns that correlate best with ``sigma``.

        Parameters
        ----------
        x : array_like, shape (n, K)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.

        Returns
        -------
        Column
            A function that reads that column of a table.
        """
        table, _ = self._prepare(as_sample(x))
        return Column(int(np.argmax(as_one_draw(sigma, len(table)) @ table)))
