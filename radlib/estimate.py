"""Rademacher complexity by enumeration and by Monte Carlo."""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from radlib.classes.base import FunctionClass, as_checked
from radlib.inputs.arguments import Seed, as_count, as_generator, as_probability
from radlib.inputs.arrays import Floats, Signs, as_floats, rescaled
from radlib.text import printable

EXACT_LIMIT = 20  # the largest n for which `exact_rademacher` lists all sign vectors
MOST_DRAWS = 10**8  # their suprema take 800 MB


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """The mean of independent ``values``, with its standard error.

    Parameters
    ----------
    values : array_like, shape (T,)
        The independent values.
    exact : bool
        False if the class only bounds its supremum from below, so that this estimates a
        lower bound.
    unit : str
        What one value stands for, as it is printed.

    Examples
    --------
    >>> import numpy as np, radlib as rl
    >>> estimate = rl.Estimate(np.array([0.2, 0.4]))
    >>> estimate
    0.30 ± 0.10 (standard error, 2 draws)
    >>> [round(end, 3) for end in estimate.interval(0.95)]
    [0.104, 0.496]
    """

    values: Floats
    exact: bool = True
    unit: str = "draw"

    def __post_init__(self) -> None:
        values = as_floats(self.values, "values")
        if values.ndim != 1:
            raise ValueError(f"values must have 1 dimension, not shape {values.shape}")
        object.__setattr__(self, "values", values)

    @property
    def value(self) -> float:
        """The mean of ``values``."""
        values, exponent = rescaled(self.values)
        return math.ldexp(np.mean(values), exponent)

    @property
    def stderr(self) -> float:
        """The standard error of the mean; infinite when there is only one value."""
        if len(self.values) < 2:
            return math.inf
        values, exponent = rescaled(self.values)
        spread = np.std(values - values[0], ddof=1)  # exactly 0 if all are equal
        return math.ldexp(spread / math.sqrt(len(values)), exponent)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """A confidence interval by the normal approximation: use 30 values or more.

        Parameters
        ----------
        level : float
            The confidence level, between 0 and 1.

        Returns
        -------
        (float, float)
            The lower and the upper end.
        """
        z = -NormalDist().inv_cdf((1 - as_probability(level, "level")) / 2)
        return self.value - z * self.stderr, self.value + z * self.stderr

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def __repr__(self) -> str:
        count, value, error = len(self.values), self.value, self.stderr
        note = "" if self.exact else "; a lower bound"
        if count == 1:
            return f"{value:.4g} (1 {self.unit}, so no standard error{note})"
        if error < 1e-14 * abs(value):  # the values differ only by rounding
            error = 0.0
        digits = max(0, 1 - math.floor(math.log10(error) + 1e-9)) if error else 4
        text = f"{value:.{digits}f} ± {error:.{digits}f}"
        if not 1e-4 <= (max(abs(value), error) or 1) < 1e9:
            text = f"{value:.3e} ± {error:.1e}"
        return printable(f"{text} (standard error, {count:,} {self.unit}s{note})")


def empirical_rademacher(
    cls: FunctionClass,
    x: ArrayLike,
    *,
    draws: int = 1000,
    rng: Seed = None,
    progress: bool | None = None,
) -> Estimate:
    """Estimate the complexity on the sample ``x`` from ``draws`` random sign vectors.

    Parameters
    ----------
    cls : FunctionClass
        The class, such as ``Stumps()``.
    x : array_like, shape (n, d) or (n,)
        The sample, with a row for each point.
    draws : int
        The number of sign vectors, at most 10⁸.
    rng : int or numpy.random.Generator, optional
        One seed gives every class the same signs, and more draws extend the same
        sequence.
    progress : bool, optional
        Whether to show a progress bar. By default one appears when the work is long and
        a terminal or a notebook can show it.

    Returns
    -------
    Estimate
        Its ``values``, of shape (draws,), are the suprema.

    Examples
    --------
    >>> import radlib as rl
    >>> estimate = rl.empirical_rademacher(rl.Stumps(), range(100), rng=0)
    >>> abs(estimate.value - rl.stump_complexity(100, 1)) < 3 * estimate.stderr
    True
    """
    draws, points = as_draws(draws), as_checked(cls)._sample(x)
    values = _suprema(cls, points, draws, as_generator(rng), progress)
    return Estimate(values, getattr(cls, "exact", True))


def exact_rademacher(
    cls: FunctionClass, x: ArrayLike, *, progress: bool | None = None
) -> float:
    """The complexity on the sample ``x``, averaged over all 2ⁿ sign vectors.

    Parameters
    ----------
    cls : FunctionClass
        The class, such as ``Stumps()``.
    x : array_like, shape (n, d) or (n,)
        The sample, with a row for each of at most 20 points.
    progress : bool, optional
        Whether to show a progress bar. By default one appears when the work is long and
        a terminal or a notebook can show it.

    Returns
    -------
    float
        The complexity. For a class whose supremum is only a lower bound, such as
        ``Fitted``, it is a lower bound too.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.exact_rademacher(rl.Stumps(), [1, 2, 3]), 6)
    0.833333
    """
    points = as_checked(cls)._sample(x)
    if (n := len(points)) > EXACT_LIMIT:
        raise ValueError(
            f"exact_rademacher lists all 2**n sign vectors and stops at "
            f"n = {EXACT_LIMIT}, but x has {n:,}; use empirical_rademacher"
        )
    values, exponent = rescaled(_suprema(cls, points, 2**n, None, progress))
    return math.ldexp(math.fsum(values), exponent - n)


def expected_rademacher(
    cls: FunctionClass,
    sampler: Callable[[int, np.random.Generator], ArrayLike],
    n: int,
    *,
    samples: int = 100,
    draws: int = 100,
    rng: Seed = None,
    progress: bool | None = None,
) -> Estimate:
    """Estimate the complexity averaged over samples ``sampler(n, rng)``.

    Parameters
    ----------
    cls : FunctionClass
        The class, such as ``Stumps()``.
    sampler : callable
        Takes n and a ``numpy.random.Generator``, and returns a new sample of shape (n,
        d) or (n,).
    n : int
        The number of points in a sample.
    samples, draws : int
        The number of samples, and of sign vectors for each.
    rng : int or numpy.random.Generator, optional
        The source of the samples and the signs.
    progress : bool, optional
        Whether to show a progress bar. By default one appears when the work is long and
        a terminal or a notebook can show it.

    Returns
    -------
    Estimate
        Its ``values``, of shape (samples,), hold one mean for each sample. The standard
        error comes from their spread, because draws on the same sample are not
        independent.

    Examples
    --------
    >>> import radlib as rl
    >>> def gaussian(n, rng):
    ...     return rng.normal(size=(n, 2))
    >>> estimate = rl.expected_rademacher(rl.Stumps(), gaussian, 100, rng=0)
    >>> abs(estimate.value - rl.stump_complexity(100, 2)) < 3 * estimate.stderr
    True
    """
    n, samples = as_count(n, "n", most=MOST_DRAWS), as_draws(samples, "samples")
    draws = as_draws(draws)
    if not callable(sampler):
        raise ValueError(
            "sampler must be a function sampler(n, rng) that returns a sample; "
            "for one fixed sample use empirical_rademacher"
        )
    generator, means = as_generator(rng), np.empty(samples)
    for i in _steps(samples, 1, "sample", progress):
        points = as_checked(cls)._sample(sampler(n, generator), "the sampler's result")
        if len(points) != n:
            raise ValueError(f"the sampler returned {len(points)} points, not n = {n}")
        means[i] = Estimate(_suprema(cls, points, draws, generator, False)).value
    return Estimate(means, getattr(cls, "exact", True), "sample")


def as_draws(value: Any, name: str = "draws") -> int:
    """A number of repeats whose results fit in memory."""
    return as_count(value, name, most=MOST_DRAWS)


def _suprema(
    cls: FunctionClass,
    points: Any,
    draws: int,
    generator: np.random.Generator | None,
    progress: bool | None,
) -> Floats:
    """The suprema of random draws. With no generator, draw t is the bits of t."""
    checked, n, values = as_checked(cls), len(points), np.empty(draws)
    prepared, size = checked._prepare(points), checked._batch(points)
    for start in _steps(draws, size, "draw", progress):
        stop = min(start + size, draws)
        if generator is None:
            words = np.arange(start, stop, dtype=np.uint64)[:, None]
        else:
            shape = (stop - start, math.ceil(n / 64))
            words = generator.integers(2**64, size=shape, dtype=np.uint64)
        found = checked._sup(prepared, _signs(words, n))
        if np.shape(found) != (stop - start,):
            raise ValueError(
                f"sup must return one value for each of the {stop - start} rows "
                f"of sigma, but {cls!r} returned shape {np.shape(found)}"
            )
        values[start:stop] = as_floats(found, f"the supremum of {cls!r}")
    return values


def _signs(words: NDArray[np.uint64], n: int) -> Signs:
    """The first n bits of each row of words, as ±1."""
    octets = words.astype("<u8", copy=False).view(np.uint8)
    signs = np.unpackbits(octets, axis=1, count=n, bitorder="little").view(np.int8)
    return 2 * signs - 1


def _steps(total: int, size: int, unit: str, show: bool | None) -> Iterator[int]:
    """`range(0, total, size)`, with a progress bar if one is wanted."""
    if not (_is_interactive() if show is None else show):
        yield from range(0, total, size)
        return
    from tqdm import tqdm

    # Unless it was asked for, the bar appears only after 2 seconds.
    with tqdm(total=total, unit=unit, delay=0 if show else 2, leave=False) as bar:
        for start in range(0, total, size):
            yield start
            bar.update(min(size, total - start))


def _is_interactive() -> bool:
    """Whether output goes to a terminal, or to a notebook that a reader has open."""
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    if kernel is not None:
        # Front ends accept keyboard input; batch runners such as nbclient do not.
        return bool(getattr(kernel, "_allow_stdin", False))
    return sys.stderr is not None and sys.stderr.isatty()
