"""The book's bounds, one function each.

The convention is the book's: a factor 1/n, no absolute value, natural logarithms.
No result is capped, so a vacuous bound shows how vacuous it is. An n past 10³⁰⁰ is
refused. Each work that is cited is in the bibliography, which says how we know it.
"""

import math
from collections.abc import Callable
from typing import SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

from radlib.estimate import Estimate
from radlib.inputs.arguments import as_count, as_positive, as_probability, as_real
from radlib.inputs.arrays import as_floats, as_gram, as_sample

LARGEST_N = 1e300  # a little below the largest float
SAUER_DIGITS = 10**5


def massart(n: int, count: int, *, norm: float | None = None) -> float:
    """Massart's lemma for ``count`` vectors in R^n: norm · √(2 ln count) / n.

    Parameters
    ----------
    n : int
        The length of each vector.
    count : int
        The number of vectors.
    norm : float, optional
        The greatest Euclidean length among them. The default is √n, as for ±1.

    Returns
    -------
    float
        An upper bound on the complexity of the set of vectors.

    References
    ----------
    Massart (2000). Chapter 5 has the proof.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.bounds.massart(100, 200), 4)
    0.3255
    """
    n, count = _size(n), as_count(count, "count")
    length = math.sqrt(n) if norm is None else as_positive(norm, "norm", or_zero=True)
    return length * math.sqrt(2 * math.log(count)) / n


def stumps(n: int, d: int) -> float:
    """The counting bound for stumps on d features: √(2 ln(2(n + 1)d) / n).

    Parameters
    ----------
    n : int
        The number of points.
    d : int
        The number of features.

    Returns
    -------
    float
        An upper bound on the complexity on any n points.

    References
    ----------
    It is the lemma of Massart (2000), for at most 2(n + 1)d labelings.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.bounds.stumps(100, 2), 6)
    0.346451
    """
    return massart(n, 2 * (as_count(n, "n") + 1) * as_count(d, "d"))


def sauer(n: int, dimension: int) -> int:
    """Sauer's limit on the labelings of n points: the sum of C(n, k), k ≤ dimension.

    A sum that might have over 100,000 digits is refused; ``vc`` has no such limit.

    Parameters
    ----------
    n : int
        The number of points.
    dimension : int
        The VC dimension of the class.

    Returns
    -------
    int
        The most labelings that such a class can give to n points.

    References
    ----------
    Sauer (1972), Shelah (1972), and Vapnik and Chervonenkis (1971). Chapter 5 has the
    proof.

    Examples
    --------
    >>> import radlib as rl
    >>> rl.bounds.sauer(10, 2)
    56
    """
    n, dimension = as_count(n, "n"), as_count(dimension, "dimension", least=0)
    k = min(dimension, n // 2, 4 * SAUER_DIGITS) or 1
    if k * (math.log10(3 * n) - math.log10(k)) > SAUER_DIGITS:  # C(n, k) < (3n/k)^k
        raise ValueError(
            f"this sum is past sauer's limit of {SAUER_DIGITS:,} digits; use bounds.vc"
        )
    if dimension > n // 2:  # the terms that are left out are fewer
        return (1 << n) - (sauer(n, n - dimension - 1) if dimension < n else 0)
    total = term = 1
    for i in range(dimension):
        term = term * (n - i) // (i + 1)
        total += term
    return total


def vc(n: int, dimension: int) -> float:
    """The bound for a ±1-valued class of VC dimension V: √(2V ln(en/V) / n).

    Below n = V that formula is not a bound, so its value at n = V, √2, is returned.

    Parameters
    ----------
    n : int
        The number of points.
    dimension : int
        The VC dimension V of the class.

    Returns
    -------
    float
        An upper bound on the complexity on any n points.

    References
    ----------
    It combines the lemmas of Sauer (1972) and Massart (2000), as in chapter 5.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.bounds.vc(100, 2), 4)
    0.4433
    """
    n = _size(n)
    v = min(n, as_count(dimension, "dimension", least=0))
    return math.sqrt(2 * v * (1 + math.log(n / v)) / n) if v else 0.0


def dudley(n: int, log_cover: Callable[[float], float]) -> float:
    """Dudley's bound for values in [−1, 1]: inf of 4α + (12/√n) ∫_α^1 √(ln N(ε)) dε.

    The integral is an upper sum on a fine grid, so the result is still a bound. For a
    smooth ``log_cover`` it lies within about 0.1% of the infimum.

    Parameters
    ----------
    n : int
        The number of points.
    log_cover : callable
        Takes ε, and returns an upper bound on ln N(ε) in the sample's L2 metric. It
        must not increase with ε.

    Returns
    -------
    float
        An upper bound on the complexity on this sample.

    References
    ----------
    Dudley (1967). Chapter 6 has the proof.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.bounds.dudley(10_000, lambda eps: 1.0), 3)
    0.12
    """
    root = math.sqrt(_size(n))
    if not callable(log_cover):
        raise ValueError(f"log_cover must be a function of ε, not {log_cover!r}")
    grid = np.append(np.linspace(1, 0.05, 950, endpoint=False), 0.05)
    grid = np.append(grid, np.geomspace(0.05, 1e-4 / root, 3000)[1:])
    logs = [as_positive(log_cover(e), "log_cover(ε)", or_zero=True) for e in grid[1:]]
    integrals = np.append(0, np.cumsum(-np.diff(grid) * np.sqrt(logs)))
    return float(np.min(4 * grid + 12 * integrals / root))


def linear_l2(x: ArrayLike, radius: float = 1.0) -> float:
    """The bound for ‖w‖₂ ≤ radius: radius · max‖xᵢ‖₂ / √n.

    Parameters
    ----------
    x : array_like, shape (n, d) or (n,)
        The sample, with a row for each point.
    radius : float
        The largest Euclidean length of the weights w.

    Returns
    -------
    float
        An upper bound on the complexity on this sample.

    References
    ----------
    Chapter 7 proves it, by the inequalities of Cauchy–Schwarz and Jensen.

    Examples
    --------
    >>> import radlib as rl
    >>> rl.bounds.linear_l2([[3, 4], [0, 1], [1, 0], [1, 1]])
    2.5
    """
    points = as_sample(x)
    longest = float(np.hypot.reduce(np.abs(points), axis=1).max())
    size = as_positive(radius, "radius", or_zero=True)
    return size * longest / math.sqrt(len(points))


def linear_l1(x: ArrayLike, radius: float = 1.0) -> float:
    """The bound for ‖w‖₁ ≤ radius: radius · max‖xᵢ‖_∞ · √(2 ln(2d) / n).

    Parameters
    ----------
    x : array_like, shape (n, d) or (n,)
        The sample, with a row for each point.
    radius : float
        The largest sum of the absolute values of the weights w.

    Returns
    -------
    float
        An upper bound on the complexity on this sample.

    References
    ----------
    It is the lemma of Massart (2000), for the 2d corners of the ball.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.bounds.linear_l1([[1, 0], [0, 1], [1, 1], [0, 0]]), 4)
    0.8326
    """
    points = as_sample(x)
    n, d = points.shape
    largest = float(np.abs(points).max())
    return as_positive(radius, "radius", or_zero=True) * largest * massart(n, 2 * d)


def kernel(gram: ArrayLike, radius: float = 1.0) -> float:
    """The trace bound for a kernel ball with Gram matrix K: radius · √(tr K) / n.

    Parameters
    ----------
    gram : array_like, shape (n, n)
        The kernel's matrix K on the sample: symmetric and positive semi-definite.
    radius : float
        The largest norm of a function in the kernel's space.

    Returns
    -------
    float
        An upper bound on the complexity on this sample.

    References
    ----------
    Chapter 7 proves it, as it does the bound for linear functions.

    Examples
    --------
    >>> import numpy as np, radlib as rl
    >>> rl.bounds.kernel(np.eye(4))
    0.5
    """
    matrix = as_gram(gram)
    size = as_positive(radius, "radius", or_zero=True)
    return size * math.sqrt(np.trace(matrix)) / len(matrix)


def kernel_lower(gram: ArrayLike, radius: float = 1.0) -> float:
    """The lower bound for a kernel ball: the trace bound over √2 (Khintchine–Kahane).

    Parameters
    ----------
    gram : array_like, shape (n, n)
        The kernel's matrix K on the sample: symmetric and positive semi-definite.
    radius : float
        The largest norm of a function in the kernel's space.

    Returns
    -------
    float
        A lower bound on the complexity on this sample.

    References
    ----------
    Latała and Oleszkiewicz (1994) for the constant. Chapter 7 has the proof.

    Examples
    --------
    >>> import numpy as np, radlib as rl
    >>> round(rl.bounds.kernel_lower(np.ones((2, 2))), 6)
    0.5
    """
    return kernel(gram, radius) / math.sqrt(2)


def network(x: ArrayLike, norms: ArrayLike) -> float:
    """The bound for ReLU networks with one output and no biases.

    With D layers whose Frobenius norms are at most ``norms``, it is
    max‖xᵢ‖₂ · (√(2D ln 2) + 1) · Π norms / √n.

    Parameters
    ----------
    x : array_like, shape (n, d) or (n,)
        The sample, with a row for each point.
    norms : array_like, shape (D,)
        The largest Frobenius norm of each layer's weights.

    Returns
    -------
    float
        An upper bound on the complexity on this sample.

    References
    ----------
    Golowich et al. (2018). Chapter 10 has the proof.

    Examples
    --------
    >>> import numpy as np, radlib as rl
    >>> round(rl.bounds.network(np.eye(4), [2.0, 3.0]), 4)
    7.9953
    """
    layers = as_floats(norms, "norms")
    if layers.ndim != 1 or layers.min() < 0:
        raise ValueError("norms must be one number for each layer, none negative")
    depth_factor = math.sqrt(2 * len(layers) * math.log(2)) + 1
    return depth_factor * linear_l2(x, float(layers.prod()))


def adversarial(x: ArrayLike, epsilon: float, radius: float = 1.0) -> float:
    """The bound for ‖w‖₂ ≤ radius under ℓ∞ perturbations of size ``epsilon``.

    It is ``linear_l2`` plus epsilon · radius · √(d/n).

    Parameters
    ----------
    x : array_like, shape (n, d) or (n,)
        The sample, with a row for each point.
    epsilon : float
        The most by which each feature may be changed.
    radius : float
        The largest Euclidean length of the weights w.

    Returns
    -------
    float
        An upper bound on the adversarial complexity on this sample.

    References
    ----------
    Yin, Ramchandran and Bartlett (2019). Chapter 11 has the proof.

    Examples
    --------
    >>> import numpy as np, radlib as rl
    >>> rl.bounds.adversarial(np.eye(4), 0.25)
    0.75
    """
    n, d = as_sample(x).shape
    size = as_positive(epsilon, "epsilon", or_zero=True)
    return linear_l2(x, radius) + size * float(radius) * math.sqrt(d / n)


def mcdiarmid(n: int, delta: float = 0.05, *, width: float = 1.0) -> float:
    """McDiarmid's deviation for differences width/n: width · √(ln(1/δ) / 2n).

    Parameters
    ----------
    n : int
        The number of points.
    delta : float
        The chance that the bound may fail.
    width : float
        The length of the functions' range: 1 for [0, 1], and 2 for [−1, 1].

    Returns
    -------
    float
        A distance above the expectation that is passed with probability at most δ.

    References
    ----------
    McDiarmid (1989).

    Examples
    --------
    >>> import radlib as rl
    >>> [round(rl.bounds.mcdiarmid(100, width=w), 3) for w in (1, 2)]
    [0.122, 0.245]
    """
    tail = -math.log(as_probability(delta, "delta"))
    return as_positive(width, "width") * math.sqrt(tail / (2 * _size(n)))


def uniform_gap(
    complexity: SupportsFloat,
    n: int,
    delta: float = 0.05,
    *,
    empirical: bool,
    low: float = 0.0,
    high: float = 1.0,
) -> float:
    """The uniform law's bound on expected minus empirical mean, for values in [0, 1].

    With ``empirical=False`` the bound is 2R_n + √(ln(1/δ)/2n). With ``empirical=True``
    it is 2R̂ + 3√(ln(2/δ)/2n).

    Parameters
    ----------
    complexity : float or Estimate
        The complexity of the class. An ``Estimate`` stands for its value, so the bound
        does not allow for its Monte Carlo error, as ``certificate`` does. One that is
        only a lower bound is refused, and so is a negative number.
    n : int
        The number of points.
    delta : float
        The chance that the bound may fail. For both signs of the gap, halve it.
    empirical : bool
        Whether ``complexity`` is that on the sample, R̂, or else its expectation, R_n.
    low, high : float
        The least and greatest values of the functions. The square root is multiplied by
        ``high - low``.

    Returns
    -------
    float
        A bound that holds for the whole class at once, with probability at least 1 − δ.

    References
    ----------
    Mohri, Rostamizadeh and Talwalkar (2018), Theorem 3.3. Chapter 4 has the proof.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.bounds.uniform_gap(0.1, 100, empirical=False), 3)
    0.322
    >>> round(rl.bounds.uniform_gap(0.1, 100, empirical=False, low=-1, high=1), 3)
    0.445
    """
    delta = as_probability(delta, "delta")
    width = as_positive(as_real(high, "high") - as_real(low, "low"), "high - low")
    deviation = 3 * mcdiarmid(n, delta / 2) if empirical else mcdiarmid(n, delta)
    return 2 * _complexity(complexity) + width * deviation


def zero_one_gap(
    complexity: SupportsFloat, n: int, delta: float = 0.05, *, empirical: bool
) -> float:
    """The bound on risk minus training error, from a ±1-valued class's complexity.

    The 0–1 loss class has half of that complexity; the rest is ``uniform_gap``.

    Parameters
    ----------
    complexity : float or Estimate
        The complexity of the classifiers themselves, not of their losses.
    n : int
        The number of points.
    delta : float
        The chance that the bound may fail.
    empirical : bool
        Whether ``complexity`` is that on the sample, R̂, or else its expectation, R_n.

    Returns
    -------
    float
        A bound for the whole class at once, with probability at least 1 − δ.

    References
    ----------
    Mohri, Rostamizadeh and Talwalkar (2018), Theorem 3.5. Chapter 4 has the proof.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.bounds.zero_one_gap(0.187, 100, empirical=False), 3)
    0.309
    """
    return uniform_gap(_complexity(complexity) / 2, n, delta, empirical=empirical)


def margin_gap(
    complexity: SupportsFloat,
    n: int,
    rho: float,
    delta: float = 0.05,
    *,
    empirical: bool,
) -> float:
    """The bound on risk minus the empirical margin loss at a margin ρ fixed in advance.

    The margin loss class has at most complexity/ρ; the rest is ``uniform_gap``.

    Parameters
    ----------
    complexity : float or Estimate
        The complexity of the real-valued functions, not of their losses.
    n : int
        The number of points.
    rho : float
        The margin ρ.
    delta : float
        The chance that the bound may fail.
    empirical : bool
        Whether ``complexity`` is that on the sample, R̂, or else its expectation, R_n.

    Returns
    -------
    float
        A bound for the whole class at once, with probability at least 1 − δ.

    References
    ----------
    Koltchinskii and Panchenko (2002). Chapter 7 has the proof.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.bounds.margin_gap(0.05, 100, 0.5, empirical=False), 3)
    0.322
    """
    scaled = _complexity(complexity) / as_positive(rho, "rho")
    return uniform_gap(scaled, n, delta, empirical=empirical)


def _size(n: int) -> int:
    return as_count(n, "n", most=LARGEST_N)


def _complexity(value: SupportsFloat) -> float:
    if isinstance(value, Estimate):
        if not value.exact:
            raise ValueError(
                "this estimate is only a lower bound on the complexity, so it bounds "
                "no gap; use hold_out on rows that the model has not seen"
            )
        return max(0.0, value.value)  # an estimate of 0 can fall just below it
    # An exact complexity of 0 can come out as -1e-17.
    if (number := as_real(value, "complexity")) < -1e-12:
        raise ValueError(f"a complexity is never negative, but this is {value!r}")
    return number
