"""Half-planes, with every side-of-a-line test done in exact arithmetic.

Tilt a separating line a little and slide it until it meets a point, the pivot. So
every labeling comes from a line that turns about a pivot, with the pivot itself put
on either side. About one pivot, finding the best line is a stump problem in the angle.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes._scan import Scan
from radlib.classes._sums import best_cut
from radlib.classes.base import CheckedClass
from radlib.inputs.arguments import check_choice
from radlib.inputs.arrays import Floats, Signs, as_one_draw, as_points
from radlib.text import number

LARGEST_N = 2000
Point = tuple[int, int]


@dataclass(frozen=True)
class Halfplane:
    """+1 where ``weights[0] * x[0] + weights[1] * x[1] + offset > 0``, else -1.

    The sign is that of the exact sum. ``best`` gives floats as coefficients, or
    fractions when the gap between the points is too narrow for its line to be rounded.
    They are printed in full.

    Parameters
    ----------
    weights : pair of float or Fraction
        The coefficients of the two features.
    offset : float or Fraction
        The constant term.
    """

    weights: tuple[float | Fraction, float | Fraction]
    offset: float | Fraction

    def __call__(self, x: ArrayLike) -> Floats:
        points = as_points(x, "a half-plane", 2)
        exact = list(map(_exact, (*self.weights, self.offset)))
        rounded = np.array([float(c) for c in exact])
        rows = np.column_stack([points, np.ones(len(points))])
        with np.errstate(all="ignore"):
            sums = rows @ rounded
            error = (np.abs(rows) + 1e-300) @ (1e-14 * np.abs(rounded) + 1e-300)
        above = sums > 0
        for i in np.flatnonzero(~(np.abs(sums) > error) | np.isinf(sums)):
            above[i] = sum(c * _exact(v) for c, v in zip(exact, rows[i])) > 0
        return np.where(above, 1.0, -1.0)

    def __str__(self) -> str:
        if not any(self.weights):
            return "always +1" if self.offset > 0 else "always -1"
        a, b = self.weights
        sign, size = ("-", -b) if b < 0 else ("+", b)
        first, second, level = (
            f"({v})" if isinstance(v, Fraction) else number(v)
            for v in (a, size, -self.offset)
        )
        return f"+1 if {first} x[0] {sign} {second} x[1] > {level} else -1"


@dataclass(frozen=True)
class Halfplanes(CheckedClass):
    """+1 on one side of a line through none of the points, and -1 on the other.

    ``x`` has two features. The supremum is exact, with repeated and collinear points
    too. A number of up to 12 digits counts as the decimal that was written, so
    (1, 0.1), (2, 0.2) and (3, 0.3) are collinear. Any other counts as the float it is.

    After n sorts a draw costs O(n²), and it refuses n > 2000. Through the origin a
    draw costs O(n) after one sort, and there is no limit on n.

    Parameters
    ----------
    through_origin : bool
        Whether the line must pass through (0, 0). If so, no point may lie there.

    Examples
    --------
    >>> import radlib as rl
    >>> square = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> rl.Halfplanes().sup(square, [+1, -1, -1, +1])
    0.5
    >>> print(rl.Halfplanes().best(square, [-1, -1, -1, +1])(square))
    [-1. -1. -1.  1.]
    """

    through_origin: bool = False
    binary = True

    def __post_init__(self) -> None:
        check_choice(self.through_origin, "through_origin", True, False)

    def _prepare(self, x: Floats) -> list["_Fan"]:
        if not self.through_origin:
            whole = _whole(as_points(x, "Halfplanes", 2, LARGEST_N))
            return [_Fan(whole, pivot) for pivot in dict.fromkeys(whole)]
        whole = _whole(as_points(x, "Halfplanes", 2))
        if (0, 0) in whole:
            raise ValueError(
                f"row {whole.index((0, 0))} of x (counting from 0) is the origin, "
                "which lies on every line through the origin"
            )
        return [_Fan(whole, (0, 0))]

    def _sup(self, fans: list["_Fan"], signs: Signs) -> Floats:
        return np.asarray(np.max([fan.suprema(signs) for fan in fans], axis=0))

    def best(self, x: ArrayLike, sigma: ArrayLike) -> Halfplane:
        """A best half-plane, whose boundary passes through no point of ``x``.

        Parameters
        ----------
        x : array_like, shape (n, 2)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.

        Returns
        -------
        Halfplane
            A function that gives -1 or +1 for each point.
        """
        points = self._sample(x)
        signs = as_one_draw(sigma, len(points))
        draw = signs.astype(np.int8)[None]
        fan = max(self._prepare(points), key=lambda fan: fan.suprema(draw)[0])
        score, _, _, ray = best_cut(fan.ranks[:, None], signs * fan.flips)
        side = 1 if score >= 0 else -1
        a, b = (Fraction(side * c) for c in fan.normal(int(ray)))
        labels = side * fan.flips * np.where(fan.ranks >= ray, 1, -1)
        labels[fan.flips == 0] = 1 if signs[fan.flips == 0].sum() >= 0 else -1
        if self.through_origin:
            return _rounded([a, b, Fraction(0)], points, labels)
        if (labels == labels[0]).all():
            return Halfplane((0.0, 0.0), float(labels[0]))
        heights = np.array([a * _exact(u) + b * _exact(v) for u, v in points])
        middle = (heights[labels > 0].min() + heights[labels < 0].max()) / 2
        return _rounded([a, b, -middle], points, labels)


class _Fan:
    """The points in order of angle about a pivot, folded into the upper half-plane.

    `flips` is -1 for a folded point, 0 for the pivot and its copies, and else +1.
    `ranks` numbers the distinct rays, so points in line with the pivot tie. A line
    through the pivot is then a stump on `ranks`, for the signs times `flips`.
    """

    def __init__(self, whole: list[Point], pivot: Point) -> None:
        arrows = [(u - pivot[0], v - pivot[1]) for u, v in whole]
        flips = [((v or u) > 0) - ((v or u) < 0) for u, v in arrows]
        # Unequal cotangents u/v differ by 1/max(v)² or more, so these keys, which
        # are whole numbers, order the angles exactly. The horizontal comes first.
        shift = 2 * max(abs(v) for _, v in arrows).bit_length()
        keys = [(1, (-u << shift) // v) if v else (0, 0) for u, v in arrows]
        distinct = sorted({key for key, flip in zip(keys, flips) if flip})
        rank = {key: i for i, key in enumerate(distinct)}
        self.whole, self.pivot = whole, pivot
        self.ranks = np.array([rank.get(key, 0) for key in keys], dtype=np.float64)
        self.flips = np.array(flips, dtype=np.int8)
        self.scan = Scan(self.ranks[:, None])

    def suprema(self, signs: Signs) -> Floats:
        """For each draw, the best score of a line that turns about the pivot."""
        at_pivot = np.abs(signs[:, self.flips == 0].sum(axis=1))
        best = self.scan.best_scores(signs * self.flips) + at_pivot
        return np.asarray(best / len(self.whole))

    def normal(self, cut: int) -> Point:
        """The normal of a line just before ray `cut`; it points towards that ray."""
        a, b = self.pivot
        points = zip(self.ranks.tolist(), self.flips.tolist(), self.whole)
        rays = {k: (f * (u - a), f * (v - b)) for k, f, (u, v) in points if f}
        if len(rays) < 2:
            return rays.get(0, (1, 0))
        (p, q), (u, v) = rays[(cut - 1) % len(rays)], rays[cut]
        if cut == 0:
            p, q = -p, -q
        before, after = abs(p) + abs(q), abs(u) + abs(v)
        return -(q * after + v * before), p * after + u * before


def _exact(value: float | Fraction) -> Fraction:
    """The decimal of up to 12 digits that a float stands for, or else its own value."""
    is_short = isinstance(value, float) and float(f"{value:.12g}") == value
    return Fraction(f"{value:.12g}" if is_short else value)


def _whole(points: Floats) -> list[Point]:
    """The points times the least number that makes them whole."""
    values = list(map(_exact, points.ravel().tolist()))
    scale = math.lcm(*(value.denominator for value in values))
    whole = [int(value * scale) for value in values]
    return list(zip(whole[::2], whole[1::2]))


def _rounded(line: list[Fraction], points: Floats, labels: Signs) -> Halfplane:
    """The half-plane in the fewest digits, from six, that keep each point's side."""
    a, b, c = (k / max(map(abs, line)) for k in line)
    for digits in range(6, 18):
        u, v, w = (float(f"{float(k):.{digits}g}") for k in (a, b, c))
        with np.errstate(all="ignore"):  # as a reader would work out the printed rule
            sides = np.sign(u * points[:, 0] + v * points[:, 1] + w)
        plane, opposite = Halfplane((u, v), w), Halfplane((-u, -v), -w)
        if (labels == np.array([sides, plane(points), -opposite(points)])).all():
            return plane
    return Halfplane((a, b), c)
