"""Find the compiled loops of NumPy's that bundle/loops/ replaces."""

import ctypes

import numpy as np

#: Each ufunc, with the types of the loop that is replaced.
LOOPS = {"matmul": "dd->d", "add": "bb->b", "minimum": "bb->b", "maximum": "bb->b"}


class _Ufunc(ctypes.Structure):
    """The start of PyUFuncObject, as NumPy's public ufuncobject.h declares it."""

    _fields_ = (
        ("header", ctypes.c_byte * object.__basicsize__),
        ("nin", ctypes.c_int),
        ("nout", ctypes.c_int),
        ("nargs", ctypes.c_int),
        ("identity", ctypes.c_int),
        ("functions", ctypes.POINTER(ctypes.c_size_t)),
    )


def places() -> dict[str, int]:
    """Each loop's place in WebAssembly's table of functions."""
    found = {}
    for name, types in LOOPS.items():
        ufunc = getattr(np, name)
        loops = _Ufunc.from_address(id(ufunc)).functions
        found[name] = loops[ufunc.types.index(types)]
    return found
