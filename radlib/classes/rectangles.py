"""Closed axis-parallel rectangles of the plane."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from radlib.classes._sums import running_sums
from radlib.classes.base import CheckedClass
from radlib.classes.intervals import Intervals
from radlib.inputs.arrays import Floats, Signs, as_one_draw, as_points
from radlib.text import number

LARGEST_N = 2000
LONGEST_SWEEP = 250  # up to so many points, the cubic method is the faster
Sums = NDArray[np.int16]


@dataclass(frozen=True)
class Rectangle:
    """+1 where ``low[j] <= x[j] <= high[j]`` for both features, and -1 elsewhere.

    Parameters
    ----------
    low, high : (float, float)
        The lower left and the upper right corner.
    """

    low: tuple[float, float]
    high: tuple[float, float]

    def __call__(self, x: ArrayLike) -> Floats:
        points = as_points(x, "a rectangle", 2)
        inside = (points >= self.low) & (points <= self.high)
        return np.where(inside.all(axis=1), 1.0, -1.0)

    def __str__(self) -> str:
        sides = list(enumerate(zip(self.low, self.high)))
        if any(low > high for _, (low, high) in sides):
            return "always -1"
        tests = (f"{number(a)} <= x[{j}] <= {number(b)}" for j, (a, b) in sides)
        return f"+1 if {' and '.join(tests)} else -1"


@dataclass(frozen=True)
class Rectangles(CheckedClass):
    """+1 inside a closed axis-parallel rectangle, which may be empty, and -1 outside.

    ``x`` has two features. The supremum is exact, with repeated points and shared
    coordinates too. A draw costs O(n²), and it refuses n > 2000.

    >>> import radlib as rl
    >>> square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> rl.Rectangles().sup(square, [+1, -1, -1, +1])
    0.5
    >>> print(rl.Rectangles().best(square, [-1, +1, -1, +1]))
    +1 if 0 <= x[0] <= 1 and 1 <= x[1] <= 1 else -1
    """

    binary = True

    def _batch(self, x: Floats) -> int:
        return max(1, 2**24 // max(len(x), 128) ** 2)  # up to 32 MB for each table

    def _sup(self, x: Floats, signs: Signs) -> Floats:
        peaks = _peaks(as_points(x, "Rectangles", 2, LARGEST_N), signs)
        return np.asarray((2 * peaks.max(axis=(0, 1)) - signs.sum(axis=1)) / len(x))

    def best(self, x: ArrayLike, sigma: ArrayLike) -> Rectangle:
        """A best rectangle. Each side touches a point of ``x``, unless it is empty.

        Parameters
        ----------
        x : array_like, shape (n, 2)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.

        Returns
        -------
        Rectangle
            A function that gives -1 or +1 for each point.
        """
        points = as_points(x, "Rectangles", 2, LARGEST_N)
        signs = as_one_draw(sigma, len(points)).astype(np.int8)
        peaks = _peaks(points, signs[None])[:, :, 0]
        if peaks.max() == 0:
            return Rectangle((np.inf, np.inf), (-np.inf, -np.inf))
        ends = np.unravel_index(peaks.argmax(), peaks.shape)
        left, right = np.unique(points[:, 0])[list(ends)]
        chosen = (left <= points[:, 0]) & (points[:, 0] <= right)
        strip = points[chosen]
        inside = strip[Intervals().best(strip[:, 1], signs[chosen])(strip[:, 1]) > 0]
        low, high = inside.min(axis=0).tolist(), inside.max(axis=0).tolist()
        return Rectangle(tuple(low), tuple(high))


def _peaks(points: Floats, signs: Signs) -> Sums:
    """Entry (a, b, t) is draw t's greatest sum in a rectangle from column a to b.

    Columns are the distinct values of feature 0. A small sample is swept upwards in
    O(n³), keeping each strip's greatest sum that ends at the present height.
    """
    if len(points) > LONGEST_SWEEP:
        return _band(points, signs)[-1][:-1, 1:]
    columns, across = np.unique(points[:, 0], return_inverse=True)
    votes = np.ascontiguousarray(signs.T, np.int16)
    running = np.zeros((len(columns), len(columns), len(signs)), np.int16)
    peaks, zero = running.copy(), running[0].copy()  # a plain 0 would be slower
    for height in np.unique(points[:, 1]):
        level = np.flatnonzero(points[:, 1] == height)
        for i in level:
            running[: across[i] + 1, across[i] :] += votes[i]
        changed = np.s_[: across[level].max() + 1, across[level].min() :]
        np.maximum(running[changed], zero[changed[1]], out=running[changed])
        np.maximum(peaks[changed], running[changed], out=peaks[changed])
    return peaks


def _band(points: Floats, signs: Signs) -> list[Sums]:
    """Four tables about the points between two heights, found by halving the heights.

    Entry (a, b, t) of a table is about draw t in columns a to b - 1. It is the sum over
    all heights; or the greatest sum over a range of heights that reaches the bottom,
    that reaches the top, or that lies anywhere. A range may be empty. A band of m
    points costs O(m²) for each draw.
    """
    columns, heights = np.unique(points[:, 0]), np.unique(points[:, 1])
    if len(heights) == 1:
        walk = np.ascontiguousarray(running_sums(points[:, 0], signs).T, np.int16)
        total = (walk - walk[:, None]) * ~np.tri(len(walk), dtype=bool)[:, :, None]
        return [total, *[np.maximum(total, 0)] * 3]

    def half(chosen: NDArray[np.bool_]) -> list[Sums]:
        """The tables of the chosen points, widened to all the columns."""
        edges = np.searchsorted(np.unique(points[chosen, 0]), [*columns, np.inf])
        tables = _band(points[chosen], signs[:, chosen])
        return [table.take(edges, axis=1).take(edges, axis=0) for table in tables]

    is_low = points[:, 1] < heights[len(heights) // 2]
    total, bottom, top, peak = half(is_low)
    upper_total, upper_bottom, upper_top, upper_peak = half(~is_low)
    np.maximum(peak, upper_peak, out=peak)
    np.maximum(peak, top + upper_bottom, out=peak)
    np.maximum(bottom, total + upper_bottom, out=bottom)
    np.maximum(upper_top, top + upper_total, out=top)
    return [total + upper_total, bottom, top, peak]
