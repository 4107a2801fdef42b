"""Closed intervals of the line."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes._sums import running_sums
from radlib.classes.base import CheckedClass
from radlib.inputs.arrays import Floats, Signs, as_one_draw, as_points
from radlib.text import number


@dataclass(frozen=True)
class Interval:
    """+1 where ``low <= x <= high``, and -1 elsewhere; empty if ``low > high``.

    Parameters
    ----------
    low, high : float
        The ends.
    """

    low: float
    high: float

    def __call__(self, x: ArrayLike) -> Floats:
        column = as_points(x, "an interval", 1)[:, 0]
        return np.where((self.low <= column) & (column <= self.high), 1.0, -1.0)

    def __str__(self) -> str:
        if self.low > self.high:
            return "always -1"
        return f"+1 if {number(self.low)} <= x[0] <= {number(self.high)} else -1"


@dataclass(frozen=True)
class Intervals(CheckedClass):
    """+1 inside a closed interval, which may be empty, and -1 outside it.

    ``x`` has one feature. The supremum is exact, and equal values share a label.
    After one sort a draw costs O(n); there is no limit on n.

    >>> import radlib as rl
    >>> rl.Intervals().sup([1, 2, 3, 4], [+1, -1, +1, +1])
    0.5
    >>> print(rl.Intervals().best([1, 2, 3, 4], [-1, +1, +1, -1]))
    +1 if 2 <= x[0] <= 3 else -1
    """

    binary = True

    def _sup(self, x: Floats, signs: Signs) -> Floats:
        walk = running_sums(as_points(x, "Intervals", 1)[:, 0], signs)
        rise = (walk - np.minimum.accumulate(walk, axis=1)).max(axis=1)
        # An interval that holds the sum `rise` scores rise - (total - rise).
        return np.asarray((2 * rise - walk[:, -1]) / len(x))

    def best(self, x: ArrayLike, sigma: ArrayLike) -> Interval:
        """A best interval. Its ends are points of ``x``, unless it is empty.

        Parameters
        ----------
        x : array_like, shape (n,) or (n, 1)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.

        Returns
        -------
        Interval
            A function that gives -1 or +1 for each point.
        """
        column = as_points(x, "Intervals", 1)[:, 0]
        signs = as_one_draw(sigma, len(column)).astype(np.int8)
        walk = running_sums(column, signs[None])[0]
        stop = int(np.argmax(walk - np.minimum.accumulate(walk)))
        if stop == 0:
            return Interval(np.inf, -np.inf)
        values = np.unique(column)
        return Interval(float(values[walk[:stop].argmin()]), float(values[stop - 1]))
