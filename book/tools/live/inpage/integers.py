"""Make NumPy's indices and counts 64-bit integers, as they are in Jupyter.

bundle/widen.py has already made the default integer 64 bits wide. NumPy's compiled
functions still return indices and counts as wide as a pointer, which has 32 bits here.
So these functions are wrapped, and the names of that type are given to int64. The name
int32 goes to C's int, as in Jupyter.
"""

import ctypes
import functools
import gc
import operator
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np
import numpy.random
import numpy.strings

Function = Callable[..., Any]

INDEX = np.dtype("l").type  # the type of the indices that compiled code returns
RENAMED: dict[str, Any] = {
    **dict.fromkeys(["int_", "intp", "long"], np.int64),
    **dict.fromkeys(["uint", "uintp", "ulong"], np.uint64),
    "int32": np.intc,
}
# What returns indices or counts. NumPy's other functions call these.
METHODS = "argmax argmin argpartition argsort nonzero searchsorted"
FUNCTIONS = "bincount count_nonzero lexsort ravel_multi_index unravel_index"
STRINGS = "count find index rfind rindex str_len"
# An index is clamped to 32 bits. These would go on with it, as with mode="wrap", so one
# argument is checked first. Here are its position and its name.
CHECKED_METHODS = {
    "choose": (0, "self"),
    "put": (1, "indices"),
    "repeat": (1, "repeats"),
    "take": (1, "indices"),
}
CHECKED_FUNCTIONS = {"bincount": (0, "x"), "ravel_multi_index": (0, "multi_index")}
CLAMPED = "qQLI"  # the codes of the types whose values may not fit
# np.random.binomial and its kind compute in 32 bits. A Generator computes in 64.
DRAWS = (
    "binomial geometric hypergeometric logseries multinomial negative_binomial poisson "
    "random_integers"
)
REFUSED = "tomaxint zipf"  # these would silently draw from a narrower distribution
USE_GENERATOR = "This draw has only 32-bit integers here. Use np.random.default_rng()."
LARGEST = 2**31 - 1


def install() -> None:
    """Where indices already have 64 bits, as on a second call, nothing changes."""
    if np.dtype(np.intp).itemsize == 8:
        return
    # These modules choose types for compiled code by the names that change below.
    unchanged = ModuleType("numpy")
    vars(unchanged).update(vars(np))
    for module in _modules("numpy.random.", "numpy._core.strings"):
        if vars(module).get("np") is np:
            vars(module)["np"] = unchanged
    _rename_types()
    _wrap_indices()
    _wrap_draws()


def _rename_types() -> None:
    for names in map(vars, _modules("numpy")):
        names.update({name: RENAMED[name] for name in RENAMED.keys() & names})
    np.sctypeDict.update(RENAMED, int=np.int64)
    # Arrays of the default type are printed without "dtype=".
    sys.modules["numpy._core.arrayprint"]._typelessdata[0] = np.int64


def _wrap_indices() -> None:
    for name in METHODS.split():
        set_method(np.ndarray, name, _widened(getattr(np.ndarray, name)))
    for name, argument in CHECKED_METHODS.items():
        set_method(np.ndarray, name, _checked(getattr(np.ndarray, name), *argument))
    set_method(np.ufunc, "reduceat", _with_narrow_indices(np.ufunc.reduceat))
    functions = [getattr(np, name) for name in FUNCTIONS.split()]
    functions += [getattr(np.strings, name) for name in STRINGS.split()]
    wrapped = {id(function): _widened(function) for function in functions}
    wrapped[id(np.where)] = _where(np.where)
    for name, argument in CHECKED_FUNCTIONS.items():
        key = id(getattr(np, name))
        wrapped[key] = _checked(wrapped[key], *argument)
    for names in map(vars, _modules("numpy")):
        names.update({k: wrapped[id(v)] for k, v in names.items() if id(v) in wrapped})


def _wrap_draws() -> None:
    legacy = np.random.RandomState
    methods = {name: _checked_draw(getattr(legacy, name)) for name in DRAWS.split()}
    methods |= {n: _choice(getattr(legacy, n)) for n in ("choice", "permutation")}
    methods |= dict.fromkeys(REFUSED.split(), _refuse)
    for name, method in methods.items():
        set_method(legacy, name, method)
    for name in methods.keys() & vars(np.random):
        setattr(np.random, name, getattr(np.random.mtrand._rand, name))
    set_method(np.random.Generator, "choice", _any_range(np.random.Generator.choice))


def _modules(*starts: str) -> list[ModuleType]:
    return [module for name, module in sys.modules.items() if name.startswith(starts)]


def set_method(compiled_class: type, name: str, method: Function) -> None:
    """Do what setattr would, which Python refuses for a compiled class."""
    [attributes] = gc.get_referents(vars(compiled_class))
    attributes[name] = method
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(compiled_class))


def _widen(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_widen, value))
    if isinstance(value, (np.ndarray, np.generic)) and value.dtype.type is INDEX:
        return value.astype(np.int64)
    return value


def _narrow(value: Any) -> Any:
    """An int64 array as int32 if it fits. NumPy refuses one that is left as it was."""
    if isinstance(value, (np.ndarray, np.generic)) and value.dtype == np.int64:
        narrow = value.astype(np.int32)
        return narrow if np.array_equal(narrow, value) else value
    return value


def _widened(function: Function) -> Function:
    @functools.wraps(function)
    def widened(*args: Any, **options: Any) -> Any:
        return _widen(function(*args, **options))

    return widened


def _too_large(value: Any) -> bool:
    if isinstance(value, (tuple, list)):
        return any(map(_too_large, value))
    if isinstance(value, (np.ndarray, np.generic)) and value.dtype.char in CLAMPED:
        return bool(value.size) and (value.max() >= LARGEST or value.min() < -LARGEST)
    return False


def _checked(function: Function, position: int, name: str) -> Function:
    @functools.wraps(function)
    def checked(*args: Any, **options: Any) -> Any:
        if _too_large(args[position] if position < len(args) else options.get(name)):
            raise OverflowError("An index or a count must be below 2**31 - 1 here.")
        return function(*args, **options)

    return checked


def _where(where: Function) -> Function:
    @functools.wraps(where)
    def widened(condition: Any, /, *choices: Any) -> Any:
        return where(condition, *choices) if choices else _widen(where(condition))

    return widened


def _with_narrow_indices(reduceat: Function) -> Function:
    @functools.wraps(reduceat)
    def narrowed(
        self: Any, array: Any, indices: Any, *args: Any, **options: Any
    ) -> Any:
        return reduceat(self, array, _narrow(indices), *args, **options)

    return narrowed


def _choice(method: Function) -> Function:
    """Wrap a method that draws from an array, or from range(a) if `a` is a number."""

    @functools.wraps(method)
    def widened(self: Any, a: Any, *args: Any, **options: Any) -> Any:
        drawn = method(self, a, *args, **options)
        return drawn if np.ndim(a) else _widen(drawn)

    return widened


def _any_range(choice: Function) -> Function:
    """Generator.choice never ends if it draws distinct values above LARGEST."""

    @functools.wraps(choice)
    def chosen(
        self: np.random.Generator,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        if replace or p is not None or np.ndim(a) or operator.index(a) <= LARGEST:
            return choice(self, a, size, replace, p, axis, shuffle)
        drawn = np.empty(1 if size is None else size, np.int64)
        drawn.flat[:] = _distinct(self, operator.index(a), drawn.size, shuffle)
        return drawn.item() if size is None else drawn

    return chosen


def _distinct(rng: np.random.Generator, n: int, count: int, shuffle: bool) -> list[int]:
    """Floyd's sample from range(n). It takes the same draws from `rng` as NumPy's."""
    seen: dict[int, None] = {}
    for top in range(n - count, n):
        value = int(rng.integers(top + 1))
        seen[top if value in seen else value] = None
    sample = list(seen)
    for i in reversed(range(1, count if shuffle else 0)):
        j = rng.integers(i + 1)
        sample[i], sample[j] = sample[j], sample[i]
    return sample


def _checked_draw(method: Function) -> Function:
    @functools.wraps(method)
    def checked(*args: Any, **options: Any) -> Any:
        options = {name: _narrow(value) for name, value in options.items()}
        drawn = method(*map(_narrow, args), **options)
        if np.any(drawn == LARGEST):  # WebAssembly turns any larger float into this
            raise OverflowError(USE_GENERATOR)
        return _widen(drawn)

    return checked


def _refuse(*args: Any, **options: Any) -> Any:
    raise OverflowError(USE_GENERATOR)
