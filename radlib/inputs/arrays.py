"""Convert samples, signs and kernel matrices to checked arrays."""

import math
import numbers
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from radlib.inputs.frames import column_names, python_values
from radlib.text import counted

Floats = NDArray[np.float64]
Signs = NDArray[np.int8]

LONGEST_RANGE = 10**8  # a range takes no room until it is made into an array
_NUMERAL = re.compile(r"[-+.\deE ]+")


def as_array(x: Any, name: str) -> NDArray[Any]:
    """`x` as a non-empty array of one or two dimensions, its dtype untouched."""
    if hasattr(x, "toarray"):
        raise ValueError(f"{name} is a sparse matrix; pass {name}.toarray()")
    if _has_masked(x):
        raise ValueError(f"{name} has masked (missing) values")
    if isinstance(x, range) and x[LONGEST_RANGE:]:
        raise ValueError(f"{name} is past the limit of {LONGEST_RANGE:,} points")
    try:
        raw = np.asarray(x)
    except ValueError:
        raise ValueError(f"the rows of {name} have different lengths") from None
    if raw.ndim not in (1, 2):
        raise ValueError(
            f"{name} must be a list, an array or a data frame of 1 or 2 dimensions, "
            f"but has the type {type(x).__name__} and the shape {raw.shape}"
        )
    if raw.size == 0:
        raise ValueError(f"{name} is empty (shape {raw.shape})")
    return raw


def _has_masked(x: Any, depth: int = 2) -> bool:
    """Whether an entry is masked, in an array or in lists up to `depth` deep."""
    if not isinstance(x, list | tuple):
        return isinstance(x, np.ma.MaskedArray) and bool(np.ma.getmask(x).any())
    holders = (list, tuple, np.ma.MaskedArray)
    nested = depth > 0 and any(issubclass(kind, holders) for kind in set(map(type, x)))
    return nested and any(_has_masked(item, depth - 1) for item in x)


def as_floats(x: ArrayLike, name: str = "x", advice: str = "") -> Floats:
    """Finite float64 values in the shape they came in, (n,) or (n, d).

    `advice` ends the message about an entry that is text, missing or infinite.
    """
    raw = as_array(x, name)

    def refusal(what: str, position: int) -> ValueError:
        place = f"at position {position}"
        if raw.ndim == 2:
            row, j = divmod(position, raw.shape[1])
            column = names[j] if (names := column_names(x)) else j
            place = f"in column {column!r} at row {row} (counting from 0)"
        return ValueError(f"{name} {what} {place}{advice}")

    if raw.dtype.kind in "cmM":
        raise ValueError(f"{name} must hold real numbers, not {raw.dtype}")
    if raw.dtype.kind not in "biuf":
        entries = python_values(np.asarray(x, dtype=object))
        if wrong := [i for i, entry in enumerate(entries) if not _is_real(entry)]:
            # One stray word turns a whole column into text, so name that word.
            i = min(wrong, key=lambda i: bool(_NUMERAL.fullmatch(str(entries[i]))))
            kind = "text" if isinstance(entries[i], str) else "value"
            what = f"must hold real numbers, but has the {kind} {entries[i]!r}"
            raise refusal(what, i)
        raw = np.array(entries, dtype=object).reshape(raw.shape)
    try:
        with np.errstate(over="raise"):
            values = raw.astype(np.float64, copy=False)
    except (OverflowError, FloatingPointError):
        raise ValueError(f"{name} has a number too large for a 64-bit float") from None
    if not (finite := np.isfinite(values)).all():
        i = int(finite.argmin())
        if np.isnan(values.flat[i]):
            raise refusal("has a missing value (NaN)", i)
        raise refusal("has an infinite value", i)
    is_long = raw.dtype == np.longdouble and raw.itemsize > 8
    if is_long or (values is not x and np.abs(values).max() >= 2**53):
        _refuse_merged(x, values, name)
    return values


def _is_real(entry: Any) -> bool:
    """Whether the entry is a real number, or None, which becomes NaN."""
    is_time = isinstance(entry, np.timedelta64)  # which NumPy counts as an integer
    return isinstance(entry, numbers.Real | Decimal | None) and not is_time


def _refuse_merged(x: Any, values: Floats, name: str) -> None:
    """Refuse `x` if a column has fewer distinct values as floats than it had."""
    # In one array, a frame's integers would be rounded beside its floats.
    names, rounded = column_names(x), values.reshape(len(values), -1).T
    exact = [x[n] for n in names] if names else np.asarray(x, object).T
    for column, floats in zip(exact if values.ndim == 2 else [x], rounded):
        if len(set(python_values(column))) > len(set(floats)):
            raise ValueError(
                f"{name} has integers too large, or numbers too close, for 64-bit "
                "floats to tell apart; subtract an offset first"
            )


def as_sample(
    x: ArrayLike, name: str = "x", needs: int = 1, advice: str = ""
) -> Floats:
    """Finite float64 values of shape (n, d ≥ needs); a flat list is one feature."""
    values = as_floats(x, name, advice)
    points = values.reshape(len(values), -1)
    if points.shape[1] < needs:
        raise ValueError(
            f"{name} needs at least {needs} columns, but has shape {values.shape}"
        )
    return points


def as_points(x: ArrayLike, who: str, d: int, limit: float = math.inf) -> Floats:
    """A sample with exactly d features and at most `limit` points."""
    points = as_sample(x)
    if points.shape[1] != d:
        raise ValueError(
            f"x must have exactly {counted(d, 'feature')} for {who}, but has "
            f"{points.shape[1]}"
        )
    if len(points) > limit:
        raise ValueError(f"{who} stops at n = {limit}, but x has {len(points)} points")
    return points


def as_signs(sigma: ArrayLike, n: int) -> Signs:
    """Signs of shape (n,) or (T, n), as int8: convert them before you sum them."""
    raw = as_array(sigma, "sigma")
    if raw.dtype.kind not in "biuf":
        raw = as_floats(sigma, "sigma")
    if raw.shape[-1] != n:
        raise ValueError(
            f"mismatched lengths: x has {n} points but sigma has {raw.shape[-1]} "
            f"signs per draw (shape {raw.shape})"
        )
    # Whole numbers can be checked without a copy, which counts for large batches.
    within = raw.dtype.kind == "i" and raw.min() >= -1 and raw.max() <= 1
    all_signs = within and np.count_nonzero(raw) == raw.size
    if not all_signs and (wrong := np.abs(raw) != 1).any():
        raise ValueError(f"sigma must hold only -1 and +1, but has {raw[wrong][0]}")
    return raw.astype(np.int8, copy=False)


def as_one_draw(sigma: ArrayLike, n: int) -> Floats:
    """One vector of n signs, as floats."""
    signs = as_signs(sigma, n)
    if signs.ndim != 1:
        raise ValueError(f"sigma must be one draw of shape ({n},), not {signs.shape}")
    return signs.astype(np.float64)


def as_weights(weights: ArrayLike, n: int) -> Floats:
    """n weights, none negative and not all zero, scaled so that no sum overflows."""
    values = as_floats(weights, "weights")
    if values.shape != (n,):
        raise ValueError(
            f"mismatched lengths: x has {n} points but weights has shape {values.shape}"
        )
    if values.min() < 0:
        raise ValueError(f"weights must not be negative, but one is {values.min()}")
    if values.max() == 0:
        raise ValueError("weights are all zero")
    return rescaled(values)[0]  # a power of two, so nothing is rounded


def as_gram(gram: ArrayLike) -> Floats:
    """A symmetric positive semi-definite matrix, up to rounding in its own dtype."""
    name = "the kernel matrix"
    matrix = as_floats(gram, name)
    if matrix.shape != (len(matrix), len(matrix)):
        raise ValueError(f"{name} must be square, not of shape {matrix.shape}")
    rounding = 1e-6 if np.asarray(gram).dtype == np.float32 else 1e-10
    slack = rounding * len(matrix) * np.abs(matrix).max()
    if (skew := np.abs(matrix - matrix.T)).max() > slack:
        i, j = divmod(skew.argmax(), len(matrix))
        raise ValueError(f"{name} is not symmetric: ({i}, {j}) differs from ({j}, {i})")
    try:  # Cholesky's factor is a far cheaper test than the eigenvalues
        np.linalg.cholesky(matrix + (slack or 1) * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        cause = f"it has the eigenvalue {np.linalg.eigvalsh(matrix)[0]:.3g}"
        raise ValueError(f"{name} is not positive semi-definite: {cause}") from None
    return matrix


def rescaled(x: Floats) -> tuple[Floats, int]:
    """Scale `x` by a power of two so that squares cannot overflow; give the power."""
    exponent = math.frexp(np.abs(x).max())[1]
    return np.ldexp(x, -exponent), exponent


def row_batches(
    rows: NDArray[Any], width: int, cells: int = 2**22
) -> Iterator[NDArray[Any]]:
    """`rows` in slices, so that `width` numbers for each row come to about `cells`."""
    step = max(1, cells // width)
    return (rows[start : start + step] for start in range(0, len(rows), step))
