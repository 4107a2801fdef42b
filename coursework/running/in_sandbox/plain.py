"""The types that can pass between a notebook and a test, and how each is taken apart.

A value arrives as one of these, whatever its subclass, so the sender's code never runs.
"""

import json
import numbers
from base64 import b64decode, b64encode
from collections import Counter, deque, namedtuple
from collections.abc import Callable, Iterator, MappingView
from decimal import Decimal
from fractions import Fraction
from functools import partial
from inspect import isroutine
from random import Random
from typing import Any

import numpy as np
from numpy.random import BitGenerator, Generator, RandomState

BITS: dict[str, Any] = {bits.__name__: bits for bits in BitGenerator.__subclasses__()}


class NotPlainData(TypeError):
    """A value cannot pass between a notebook and a test."""


def _dtype(array: Any) -> Any:
    if array.dtype.kind not in "biufcSUmMO":
        raise NotPlainData(f"an array of {array.dtype} is not plain data")
    # Long floats have another layout on each platform.
    return {"g": "d", "G": "D"}.get(array.dtype.char, array.dtype.str)


def _tuple(fields: Any, *items: Any) -> Any:
    return namedtuple("Named", fields, rename=True)(*items) if fields else items


# For each type: the parts of a value, and how to make it from them.
Table = dict[Any, tuple[Callable[[Any], Any], Callable[..., Any]]]
# These are made empty. What they hold passes through `contents` and `fill`.
MUTABLE: Table = {
    np.ndarray: (lambda v: [v.shape, _dtype(v)], lambda n, t: np.empty(n, str(t))),
    Generator: (
        lambda v: [type(v.bit_generator).__name__],
        lambda name: Generator(BITS[name](0)),
    ),
    **{kind: (lambda v: [], kind) for kind in (RandomState, Random)},
    **{kind: (lambda v: [], kind) for kind in (Counter, dict, list, deque, set)},
}
TYPES: Table = MUTABLE | {
    np.generic: (lambda v: [np.array(v)], lambda array: array[()]),
    numbers.Integral: (lambda v: [hex(int(v))], lambda text: int(text, 16)),
    numbers.Rational: (lambda v: [v.numerator, v.denominator], Fraction),
    numbers.Real: (lambda v: [float(v)], float),
    numbers.Complex: (lambda v: [v.real, v.imag], complex),
    Decimal: (lambda v: [str(v)], Decimal),
    str: (lambda v: ["".join(v)], str),
    bytes: (lambda v: [v.hex()], bytes.fromhex),
    range: (lambda v: [v.start, v.stop, v.step], range),
    tuple: (lambda v: [getattr(v, "_fields", None), *v], _tuple),
    frozenset: (list, lambda *items: frozenset(items)),
    MappingView: (list, lambda *items: items),
    Iterator: (list, lambda *items: iter(items)),
}
NAMED = {kind.__name__: kind for kind in TYPES}


def arrives_unchanged(value: Any) -> bool:
    """Whether it keeps its type and its attributes on the way."""
    if callable(value):
        return isroutine(value) or isinstance(value, np.ufunc | partial)
    standard = type(value).__module__ in ("builtins", "itertools", "fractions")
    return standard or type(value) in TYPES or isinstance(value, np.generic | tuple)


def contents(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray):
        array = np.asarray(value, _dtype(value))
        if array.dtype == object:
            return list(array.flat)
        return [b64encode(array.tobytes()).decode()]
    if isinstance(value, Generator):
        return [json.dumps(value.bit_generator.state, default=np.ndarray.tolist)]
    if isinstance(value, RandomState):
        return [json.dumps(value.get_state(legacy=False), default=np.ndarray.tolist)]
    if isinstance(value, Random):
        return [json.dumps(value.getstate())]
    return [*value, *value.values()] if isinstance(value, dict) else list(value)


def _checked(state: dict[str, Any]) -> dict[str, Any]:
    """NumPy uses two numbers of a generator's state as indices, and checks neither."""
    if not (0 <= state.get("pos", 0) <= 624 and 0 <= state.get("buffer_pos", 0) <= 4):
        raise NotPlainData("this is not the state of a random generator")
    return state


def fill(value: Any, items: list[Any]) -> None:
    """Replace what a value holds with the `contents` of another."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        value[...] = np.fromiter(items, object).reshape(value.shape)
    elif isinstance(value, np.ndarray):
        dtype = _dtype(value)
        value[...] = np.frombuffer(b64decode(items[0]), dtype).reshape(value.shape)
    elif isinstance(value, Generator):
        value.bit_generator.state = {**json.loads(items[0], object_hook=_checked)}
    elif isinstance(value, RandomState):
        value.set_state({**json.loads(items[0], object_hook=_checked)})
    elif isinstance(value, Random):
        version, state, spare = json.loads(items[0])
        value.setstate((version, tuple(state), spare))
    elif isinstance(value, dict):
        value.clear()
        dict.update(value, zip(items, items[len(items) // 2 :]))
    else:
        value.clear()
        (value.update if isinstance(value, set) else value.extend)(items)
