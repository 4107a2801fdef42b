"""Try a reader's function on a few cases, and say what is wrong."""

import copy
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Case:
    """One call of a reader's function, and the result that it should give.

    Parameters
    ----------
    what : str
        The kind of case, as in "a negative number". It is printed on a failure.
    arguments : tuple
        The function's positional arguments.
    expected : float or array of any shape
        The right result. The function's result must have the same shape.
    slips : mapping from float to str
        An explanation for each wrong result that is common.
    within : float
        The largest absolute error that passes.
    """

    what: str
    arguments: tuple[Any, ...]
    expected: ArrayLike
    slips: Mapping[float, str] = field(default_factory=dict)
    within: float = 1e-6


def check(function: Callable[..., Any], cases: Sequence[Case]) -> None:
    """Call ``function`` on each case, and print what goes wrong.

    An error that stops every case is raised. Any other is printed once, with its line.

    Parameters
    ----------
    function : callable
        The reader's function. It gets a copy of each case's arguments.
    cases : sequence of Case
        The calls to make.

    Examples
    --------
    >>> from radlib import ask
    >>> cases = [ask.Case("a negative number", (-2,), 4, slips={-4: "Mind the sign."})]
    >>> ask.check(lambda x: x * abs(x), cases)
    Wrong for a negative number: it gave -4, not 4. Mind the sign.
    0 of 1 checks pass.
    """
    results = [_call(function, case) for case in cases]
    if all(result is None for result in results):
        print(f"{function.__name__} returns nothing yet. Write it, and run this again.")
        return
    found = [_fault(function, case, result) for case, result in zip(cases, results)]
    if isinstance(results[0], Exception) and len(set(found)) == 1:
        raise results[0]
    for fault in dict.fromkeys(filter(None, found)):
        whats = [case.what for case, its in zip(cases, found) if its == fault]
        print(f"Wrong for {', and for '.join(whats)}: {fault}")
    passed = f"{found.count('')} of" if any(found) else "All"
    print(f"{passed} {len(cases)} checks pass.")


def _call(function: Callable[..., Any], case: Case) -> object:
    try:
        return function(*copy.deepcopy(case.arguments))
    except Exception as error:
        return error


def _error(function: Callable[..., Any], error: Exception) -> str:
    """Describe an error, with the last line that ran in the function's own cell."""
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    place = f"line {lines[-1]}" if lines else "it"
    return f"{place} raised {type(error).__name__}: {error}"


def _fault(function: Callable[..., Any], case: Case, result: Any) -> str:
    """What is wrong with the result, or "" if it is right."""
    if isinstance(result, Exception):
        return _error(function, result)
    if result is None:
        return "it returned nothing."
    expected = np.asarray(case.expected, dtype=float)
    try:
        found = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        found = None
    if found is None or isinstance(result, str):
        return f"it gave a {type(result).__name__}, not {_shape(expected.shape)}."
    if found.shape != expected.shape:
        return f"it gave {_shape(found.shape)}, not {_shape(expected.shape)}."

    def near(target: ArrayLike) -> bool:
        return bool(np.allclose(found, target, rtol=0, atol=case.within))

    if near(expected):
        return ""
    advice = [why for value, why in case.slips.items() if near(value)]
    return " ".join([f"it gave {_text(found)}, not {_text(expected)}.", *advice[:1]])


def _shape(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "one number"


def _text(values: np.ndarray) -> str:
    return np.array2string(
        values, separator=", ", threshold=12, formatter={"all": "{:.7g}".format}
    )
