"""The exact complexity of stumps, by the reflection principle of chapter 6."""

import math

import numpy as np

from radlib.inputs.arguments import as_count

LARGEST_N = 10**6
LARGEST_D = 10**12


def stump_complexity(n: int, d: int) -> float:
    """The exact R_n of stumps on d independent continuous features.

    Chapter 6 derives it as a finite sum, which is cut off here where the terms no
    longer matter in floating point. Past its limits on n and d, use ``bounds.stumps``.

    Parameters
    ----------
    n : int
        The number of points, at most 10⁶.
    d : int
        The number of features, at most 10¹².

    Returns
    -------
    float
        The complexity, averaged over samples.

    Examples
    --------
    >>> import radlib as rl
    >>> round(rl.stump_complexity(6, 1) * 48, 9)
    31.0
    >>> round(rl.stump_complexity(100, 2), 6)
    0.213791
    """
    n, d = as_count(n, "n", most=LARGEST_N), as_count(d, "d", most=LARGEST_D)
    # The walk's end s has the parity of n. Past `reach` its chance is below 1e-55.
    reach = min(n, 16 * math.isqrt(n) + 16)
    reach -= (reach - n) % 2
    ends = np.arange(-reach, reach + 1, 2)
    log_mass = np.cumsum(np.log((n - ends[:-1]) / (n + ends[:-1] + 2)))
    mass = np.exp(np.append(0, log_mass) - log_mass.max(initial=0))
    p = np.zeros(2 * reach + 1)  # p[reach + s] is the chance of ending at s
    p[::2] = mass / mass.sum()

    total = float(n % 2)
    for r in range(n % 2, reach, 2):
        # Add the chance that n * sup > r: some feature's bridge leaves the strip.
        w, s = r + 2, np.arange(-r, r + 1, 2)
        shifts = 2 * w * np.arange(1, (reach + r) // (2 * w) + 1)
        images = s + np.concatenate([shifts, -shifts])[:, None]
        even = np.where(abs(images) <= reach, p.take(reach + images, mode="clip"), 0)
        odd = 2 * p[reach + w :: 2 * w].sum()
        leaves = np.clip((odd - even.sum(axis=0)) / p[reach + s], 0, 1)
        with np.errstate(divide="ignore"):  # log1p(-1) is -inf, as it should be
            some_leave = -np.expm1(d * np.log1p(-leaves))
        term = 2 * p[reach + w :].sum() + p[reach + s] @ some_leave
        total += 2 * float(term)
        if term < 1e-17:
            break
    return min(1.0, total / n)
