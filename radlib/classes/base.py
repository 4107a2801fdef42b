"""What a function class is, and the part that all of radlib's classes share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from radlib.inputs.arguments import refuse_class
from radlib.inputs.arrays import Floats, Signs, as_floats, as_sample, as_signs


class FunctionClass(Protocol):
    """Any object with ``sup`` and ``best``; there is nothing to inherit from.

    Two optional attributes say more: ``exact`` (the supremum is exact; true when
    absent) and ``binary`` (the values are ±1; false when absent). radlib hands
    such a class ``x`` and ``sigma`` as NumPy arrays of floats, without column names.

    >>> import numpy as np, radlib as rl
    >>> class Constants:
    ...     binary = True
    ...     def sup(self, x, sigma):
    ...         return np.abs(np.mean(sigma, axis=-1))
    ...     def best(self, x, sigma):
    ...         sign = 1 if np.sum(sigma) >= 0 else -1
    ...         return lambda x: np.full(len(x), sign)
    >>> rl.exact_rademacher(Constants(), [1, 2, 3, 4])
    0.375
    """

    def sup(self, x: Any, sigma: Any) -> Any:
        """The supremum of ``mean(sigma * g(x))`` over the class.

        Parameters
        ----------
        x : array_like, shape (n, d) or (n,)
            The sample, with a row for each point.
        sigma : array_like, shape (n,) or (T, n)
            One draw of signs, -1 or +1, or else T draws.

        Returns
        -------
        float, or ndarray of shape (T,)
            The supremum for each draw.
        """

    def best(self, x: Any, sigma: Any) -> Callable[[Any], Any]:
        """A function of the class that attains the supremum for one draw.

        Parameters
        ----------
        x : array_like, shape (n, d) or (n,)
            The sample, with a row for each point.
        sigma : array_like, shape (n,)
            One sign, -1 or +1, for each point.

        Returns
        -------
        callable
            It takes m points, and gives their m values.
        """


class CheckedClass(ABC):
    """Checks the input to ``sup``, so that a subclass writes only the mathematics."""

    exact = True
    binary = False

    def sup(self, x: ArrayLike, sigma: ArrayLike) -> Any:
        """The supremum of ``mean(sigma * g(x))``: a float, or one for each row."""
        points = self._sample(x)
        signs = as_signs(sigma, len(points))
        prepared, size = self._prepare(points), self._batch(points)
        rows = np.atleast_2d(signs)
        batches = np.split(rows, range(size, len(rows), size))
        values = np.concatenate([self._sup(prepared, batch) for batch in batches])
        return values if signs.ndim == 2 else float(values[0])

    def _sample(self, x: Any, name: str = "x") -> Any:
        """The checked sample: floats of shape (n, d), unless the class takes more."""
        return as_sample(x, name)

    def _prepare(self, x: Any) -> Any:
        """What ``_sup`` needs of the sample. Work that all draws share belongs here."""
        return x

    def _batch(self, x: Any) -> int:
        """The most draws for one ``_sup``. Here n or d floats for each take 32 MB."""
        return min(2**10, math.ceil(2**22 / max(x.shape)))

    @abstractmethod
    def _sup(self, prepared: Any, signs: Signs, /) -> Floats:
        """The T suprema for the result of ``_prepare`` and signs of shape (T, n)."""


@dataclass(frozen=True)
class _UsersClass(CheckedClass):
    """Calls a user's own ``sup``, with floats: a product with int8 could overflow."""

    cls: FunctionClass

    def _sample(self, x: Any, name: str = "x") -> Floats:
        return as_floats(x, name)

    def _sup(self, x: Floats, signs: Signs) -> Floats:
        return np.asarray(self.cls.sup(x, signs.astype(np.float64)))


def as_checked(cls: Any) -> CheckedClass:
    """Any function class, as a `CheckedClass`."""
    refuse_class(cls)
    if not hasattr(cls, "sup"):
        raise ValueError(f"a function class needs a sup method, and {cls!r} has none")
    inherited = getattr(cls.sup, "__func__", None) is CheckedClass.sup
    return cls if inherited else _UsersClass(cls)
