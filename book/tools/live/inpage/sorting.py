"""Let `sort` and `argsort` use bundle/loops/sorting.ts, for long rows of floats."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.classes import _scan

from .integers import set_method

SortRows = Callable[..., bool]
Sorted = tuple[NDArray[np.float64], NDArray[np.intc]]  # the values, and their order

SHORTEST_ROW, FEWEST_VALUES = 16, 500  # below these, NumPy is as quick


def install(sort_rows: SortRows) -> None:
    numpys_sort, numpys_argsort = np.ndarray.sort, np.ndarray.argsort

    @functools.wraps(numpys_argsort)
    def argsort(self: Any, *args: Any, **options: Any) -> Any:
        if _suits(self, args, options) and (found := _sorted(sort_rows, self)):
            return found[1]
        return numpys_argsort(self, *args, **options)

    @functools.wraps(numpys_sort)
    def sort(self: Any, *args: Any, **options: Any) -> None:
        suits = _suits(self, args, options) and self.flags.writeable
        if suits and (found := _sorted(sort_rows, self)):
            self[...] = found[0]
        else:
            numpys_sort(self, *args, **options)

    set_method(np.ndarray, "argsort", argsort)
    set_method(np.ndarray, "sort", sort)
    _scan._sort = _by_argsort


def _by_argsort(feature: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """radlib's stumps avoid `argsort`, which here is the quickest way."""
    order = feature.argsort()
    return order, feature[order]


def _suits(values: Any, args: tuple[Any, ...], options: dict[str, Any]) -> bool:
    """Whether this asks for a plain sort along the last axis of many floats."""
    if type(values) is not np.ndarray or values.size < FEWEST_VALUES or args:
        return False
    others = [value for name, value in options.items() if name != "axis"]
    return (
        values.dtype == np.float64
        and values.shape[-1] >= SHORTEST_ROW
        and options.get("axis", -1) in (-1, values.ndim - 1)
        and all(value is None for value in others)
    )


def _sorted(sort_rows: SortRows, values: NDArray[Any]) -> Sorted | None:
    """Each row in order, or None if sorting.ts leaves these values to NumPy."""
    values, n = np.require(values, requirements=["C", "A"]), values.shape[-1]
    order = np.empty(values.shape, "l")  # the type of NumPy's own indices
    result, starts = np.empty(values.shape), np.empty(n + 1, np.intc)
    addresses = [array.ctypes.data for array in (values, result, order, starts)]
    return (result, order) if sort_rows(*addresses, values.size // n, n) else None
