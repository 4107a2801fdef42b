"""A process's end of its conversation with the grader.

Each message is one line: a word, a space, and JSON. The grader sends ``do`` to call a
method. A process sends ``show`` for output, and ``call`` for a function of the other
process, which the grader passes on. ``reply`` answers the latest ``do`` or ``call``.
"""

import builtins
import json
import os
import traceback
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import numpy as np

from . import plain
from .plain import NotPlainData

CELL = "<cell "  # how the names of a student's cells start
ERRORS = {
    name: kind
    for name, kind in (vars(builtins) | {"NotPlainData": NotPlainData}).items()
    if isinstance(kind, type) and issubclass(kind, Exception)
    # StopIteration would end a test's loop early, and so pass it.
    if not name.startswith(("Stop", "Unicode", "ExceptionGroup"))
}


def student_line(error: BaseException) -> str:
    """The last line of the student's that an exception passed, in either process."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f.line for f in frames if f.filename.startswith((CELL, os.getcwd()))]
    return str(getattr(error, "student_line", "") or (lines or [""])[-1])


class Link:
    exact = False  # whether to refuse a value that would not arrive unchanged

    def __init__(self, incoming: BinaryIO, out: BinaryIO) -> None:
        self.incoming, self.out = incoming, out
        self.offered: dict[int, Callable[..., Any]] = {}  # the other side may call them
        self.offers = self.calls = 0  # how many were ever made

    def send(self, kind: str, body: Any) -> None:
        self.out.write(f"{kind} {json.dumps(body)}\n".encode())
        self.out.flush()

    def serve(self, worker: Any) -> Any:
        """Answer what comes in, until a reply does."""
        while line := self.incoming.readline():
            kind, _, text = line.partition(b" ")
            if kind == b"reply":
                return json.loads(text)
            if kind == b"call":
                self.send("reply", Call(self).answer(text))
            else:
                method, args = json.loads(text)
                self.send("reply", getattr(worker, method)(*args))
        os._exit(0)


class Remote:
    """A function that stays in the other process."""

    def __init__(self, link: Link, number: int, doc: str | None = None) -> None:
        self._link, self._number, self.__doc__ = link, number, doc

    def __call__(self, /, *args: Any, **named: Any) -> Any:
        return Call(self._link).make(self._number, [args, named])


class Call:
    """One call, from either side. Both number its mutable values in the same order.

    So a reply can be one of the arguments, and can say how the call changed them.
    """

    def __init__(self, link: Link) -> None:
        self.link = link
        self.mutables: list[Any] = []
        self.numbers: dict[int, int] = {}  # by id

    def make(self, function: int, arguments: list[Any]) -> Any:
        self.link.calls += 1
        self.link.send("call", [function, [*map(self.write, arguments)]])
        changes, result, error = self.link.serve(None)
        for number, items in changes:
            plain.fill(self.mutables[number], [*map(self.read, items)])
        if error:  # raise one of the same name, based on the nearest of Python's own
            kinds, message, line = error
            base = next((ERRORS[k] for k in kinds if k in ERRORS), RuntimeError)
            raise type(kinds[0], (base,), {"student_line": line})(str(message))
        return self.read(result)

    def answer(self, text: bytes) -> list[Any]:
        """The arguments that the call changed, and its result or its exception."""
        changes = []
        try:
            function, arguments = json.loads(text)
            args, named = map(self.read, arguments)
            before = [*map(plain.contents, self.mutables)]
            try:
                result = self.link.offered[function](*args, **named)
            finally:
                changes = [*self._changes(before)]
            return [changes, self.write(result), None]
        except BaseException as error:
            kinds = [kind.__name__ for kind in type(error).__mro__]
            return [changes, None, [kinds, str(error), student_line(error)]]

    def _changes(self, before: list[list[Any]]) -> Iterator[list[Any]]:
        for number, old in enumerate(before):
            new = plain.contents(self.mutables[number])
            if len(old) != len(new) or not all(map(_same, old, new)):
                yield [number, [*map(self.write, new)]]

    def _number(self, value: Any) -> None:
        self.numbers[id(value)] = len(self.mutables)
        self.mutables.append(value)

    def write(self, value: Any) -> Any:
        """A value as JSON: itself, or a type's name, its parts and its contents."""
        small = type(value) is int and abs(value) < 2**53
        if small or value is None or type(value) in (bool, str, float):
            return value
        if id(value) in self.numbers:
            return ["same", self.numbers[id(value)]]
        if isinstance(value, Remote):
            return ["yours", value._number]
        if not self.link.exact or plain.arrives_unchanged(value):
            if callable(value):
                self.link.offers += 1
                self.link.offered[self.link.offers] = value
                doc = value.__doc__ and str(value.__doc__)
                return ["function", self.link.offers, doc]
            for kind, (parts, _) in plain.TYPES.items():
                if isinstance(value, kind):
                    data = [kind.__name__, [*map(self.write, parts(value))]]
                    if kind in plain.MUTABLE:
                        self._number(value)
                        data.append([*map(self.write, plain.contents(value))])
                    return data
            if hasattr(value, "__array__"):  # such as a pandas Series
                return self.write(np.array(value))
        raise NotPlainData(f"the type {type(value).__name__} is not plain data")

    def read(self, data: Any) -> Any:
        match data:
            case ["same", number]:
                return self.mutables[number]
            case ["yours", number]:
                return self.link.offered[number]
            case ["function", number, doc]:
                return Remote(self.link, number, doc)
            case [name, parts, *items]:
                kind = plain.NAMED[name]
                value = plain.TYPES[kind][1](*map(self.read, parts))
                if kind in plain.MUTABLE:
                    self._number(value)
                    plain.fill(value, [*map(self.read, items[0])])
                return value
        return data


def _same(old: Any, new: Any) -> bool:
    return old is new or (type(old) is type(new) is str and old == new)
