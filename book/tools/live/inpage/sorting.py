"""Let `sort` and `argsort` use sorting.js, for long rows of floats."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from radlib.classes import _scan

from .integers import set_method

# Takes the addresses of the values and of the order, and then their rows and columns.
OrderRows = Callable[[int, int, int, int], bool]

SHORTEST_ROW, FEWEST_VALUES = 16, 500  # below these, NumPy is as quick


def install(order_rows: OrderRows) -> None:
    numpys_sort, numpys_argsort = np.ndarray.sort, np.ndarray.argsort

    @functools.wraps(numpys_argsort)
    def argsort(self: Any, *args: Any, **options: Any) -> Any:
        order = _order(order_rows, self) if _suits(self, args, options) else None
        return numpys_argsort(self, *args, **options) if order is None else order

    @functools.wraps(numpys_sort)
    def sort(self: Any, *args: Any, **options: Any) -> None:
        suits = _suits(self, args, options) and self.flags.writeable
        order = _order(order_rows, self) if suits else None
        if order is None:
            numpys_sort(self, *args, **options)
        else:
            self[...] = np.take_along_axis(self, order, -1)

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


def _order(order_rows: OrderRows, values: NDArray[Any]) -> NDArray[np.intc] | None:
    """The order of each row, or None if sorting.js leaves these values to NumPy."""
    values, n = np.require(values, requirements=["C", "A"]), values.shape[-1]
    order = np.empty(values.shape, "l")  # the type of NumPy's own indices
    done = order_rows(values.ctypes.data, order.ctypes.data, values.size // n, n)
    return order if done else None
