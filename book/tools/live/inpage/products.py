"""Find the compiled loop that multiplies matrices of floats, for products.js."""

import ctypes

import numpy as np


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


def loop_pointer() -> int:
    """The loop's place in WebAssembly's table of functions."""
    loops = _Ufunc.from_address(id(np.matmul)).functions
    return int(loops[np.matmul.types.index("dd->d")])
