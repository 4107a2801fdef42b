"""Balls in the function space of a kernel."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from radlib.classes.base import CheckedClass
from radlib.inputs.arguments import as_positive
from radlib.inputs.arrays import (
    Floats,
    Signs,
    as_floats,
    as_gram,
    as_one_draw,
    as_points,
    row_batches,
)

Kernel = Callable[[Floats, Floats], ArrayLike]
LARGEST_N = 4000  # the Gram matrix then takes 128 MB


@dataclass(frozen=True, eq=False, repr=False)
class KernelFunction:
    """The function ``kernel(x, centres) @ coefficients``.

    Parameters
    ----------
    kernel : callable
        As in ``KernelBall``.
    centres : ndarray, shape (n, d)
        The points of the sample.
    coefficients : ndarray, shape (n,)
        One for each centre.
    """

    kernel: Kernel
    centres: Floats
    coefficients: Floats

    def __call__(self, x: ArrayLike) -> Floats:
        points = as_points(x, "these centres", self.centres.shape[1])
        parts = row_batches(points, len(self.centres))
        matrices = (_evaluate(self.kernel, part, self.centres) for part in parts)
        return np.concatenate(
            [as_floats(m, "the kernel matrix") @ self.coefficients for m in matrices]
        )

    def __repr__(self) -> str:
        shown = enumerate(self.coefficients[:4])
        terms = [f"{value:+.4g} k(x, centres[{i}])" for i, value in shown]
        if len(self.coefficients) > 4:
            terms.append(f"... ({len(self.coefficients)} terms)")
        return " ".join(terms)


@dataclass(frozen=True)
class KernelBall(CheckedClass):
    """The functions of norm at most ``radius`` in the space of a kernel.

    The supremum is exact: radius · √(σᵀKσ) / n. Checking K costs O(n³) and a draw
    O(n²); more than 4000 points are refused.

    Parameters
    ----------
    kernel : callable
        Takes arrays of shapes (m, d) and (n, d), and returns the (m, n) matrix of its
        values, as scikit-learn's ``rbf_kernel`` does. On the sample that matrix, K,
        must be symmetric and positive semi-definite, up to rounding.
    radius : float
        The largest norm.

    Examples
    --------
    >>> import numpy as np, radlib as rl
    >>> def gaussian(a, b):
    ...     return np.exp(-((a[:, None] - b) ** 2).sum(axis=2) / 2)
    >>> x, sigma = [0, 100, 200, 300], [+1, -1, -1, +1]
    >>> rl.KernelBall(gaussian).sup(x, sigma)
    0.5
    >>> rl.KernelBall(gaussian).best(x, sigma)(x).tolist()
    [0.5, -0.5, -0.5, 0.5]
    """

    kernel: Kernel
    radius: float = 1.0

    def __post_init__(self) -> None:
        if not callable(self.kernel):
            raise ValueError(
                "kernel must be a function kernel(a, b) that returns the Gram "
                f"matrix, but has the type {type(self.kernel).__name__}"
            )
        radius = as_positive(self.radius, "radius", or_zero=True)
        object.__setattr__(self, "radius", radius)

    def _prepare(self, x: Floats) -> Floats:
        """The checked Gram matrix."""
        as_points(x, "KernelBall", x.shape[1], LARGEST_N)
        return as_gram(_evaluate(self.kernel, x, x))

    def _sup(self, gram: Floats, signs: Signs) -> Floats:
        # Rounding can leave a square just below 0 when K is singular.
        squares = np.maximum(((signs @ gram) * signs).sum(axis=1), 0)
        return np.asarray(self.radius * np.sqrt(squares) / len(gram))

    def best(self, x: ArrayLike, sigma: ArrayLike) -> KernelFunction:
        """Σ σᵢ k(·, xᵢ) scaled to norm ``radius``, or the zero function if it is 0.

        Parameters
        ----------
        x : array_like, shape (n, d) or (n,)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.

        Returns
        -------
        KernelFunction
            A function that gives a real number for each point.
        """
        points = self._sample(x).copy()
        signs = as_one_draw(sigma, len(points))
        square = float(signs @ self._prepare(points) @ signs)
        scale = self.radius / math.sqrt(square) if square > 0 else 0.0
        return KernelFunction(self.kernel, points, scale * signs)


def _evaluate(kernel: Kernel, a: Floats, b: Floats) -> ArrayLike:
    """The kernel's matrix. Its dtype is kept, as float32 is allowed more rounding."""
    matrix = kernel(a, b)
    if np.shape(matrix) != (len(a), len(b)):
        raise ValueError(
            f"kernel(a, b) must return one value for each pair of rows, shape "
            f"{(len(a), len(b))}, but returned shape {np.shape(matrix)}"
        )
    return matrix
