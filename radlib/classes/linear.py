"""Linear functions whose weights lie in a ball."""

import math
import numbers
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes.base import CheckedClass
from radlib.inputs.arguments import as_positive
from radlib.inputs.arrays import Floats, Signs, as_one_draw, as_points, rescaled

DUAL = {1: math.inf, 2: 2, math.inf: 1}  # p and q with 1/p + 1/q = 1


@dataclass(frozen=True, eq=False)
class LinearFunction:
    """The function ``x @ weights``.

    Parameters
    ----------
    weights : ndarray, shape (d,)
        One weight for each feature.
    """

    weights: Floats

    def __call__(self, x: ArrayLike) -> Floats:
        return as_points(x, "these weights", len(self.weights)) @ self.weights

    def __str__(self) -> str:
        used = np.flatnonzero(self.weights)
        terms = [f"{self.weights[j]:+.4g} x[{j}]" for j in used[:6]]
        if len(used) > 6:
            terms.append(f"... ({len(used)} terms)")
        return " ".join(terms) or "always 0"


@dataclass(frozen=True)
class LinearBall(CheckedClass):
    """The functions ``x @ w`` with ‖w‖_p ≤ ``radius``, where p is 1, 2 or ``inf``.

    The supremum is exact: radius · ‖Σ σᵢxᵢ‖_q / n, with 1/p + 1/q = 1. A draw costs
    O(nd), and there is no limit on n. For an intercept, add a column of ones.

    Parameters
    ----------
    radius : float
        The largest norm of the weights.
    p : {1, 2, math.inf}
        Which norm.

    Examples
    --------
    >>> import radlib as rl
    >>> x, sigma = [[3, 0], [0, 4]], [+1, -1]
    >>> rl.LinearBall().sup(x, sigma), rl.LinearBall(p=1).sup(x, sigma)
    (2.5, 2.0)
    >>> print(rl.LinearBall().best(x, sigma))
    +0.6 x[0] -0.8 x[1]
    """

    radius: float = 1.0
    p: float = 2

    def __post_init__(self) -> None:
        radius = as_positive(self.radius, "radius", or_zero=True)
        object.__setattr__(self, "radius", radius)
        if not (isinstance(self.p, numbers.Real) and self.p in DUAL):
            raise ValueError(f"p must be 1, 2 or math.inf, not {self.p!r}")

    def _prepare(self, x: Floats) -> tuple[Floats, int]:
        return rescaled(x)

    def _sup(self, prepared: tuple[Floats, int], signs: Signs) -> Floats:
        points, exponent = prepared
        norms = np.linalg.norm(signs @ points, DUAL[self.p], axis=1)
        return np.asarray(self.radius * np.ldexp(norms / len(points), exponent))

    def best(self, x: ArrayLike, sigma: ArrayLike) -> LinearFunction:
        """A function that attains the supremum; the zero function if Σ σᵢxᵢ = 0.

        For p = 1 all the weight goes to the first of the best features.

        Parameters
        ----------
        x : array_like, shape (n, d) or (n,)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.

        Returns
        -------
        LinearFunction
            A function that gives a real number for each point.
        """
        points, _ = rescaled(self._sample(x))
        total, _ = rescaled(as_one_draw(sigma, len(points)) @ points)
        direction = np.sign(total)
        if self.p == 1:
            direction[np.arange(len(total)) != np.argmax(np.abs(total))] = 0
        elif self.p == 2 and total.any():
            direction = total / np.linalg.norm(total)
        return LinearFunction(self.radius * direction)
