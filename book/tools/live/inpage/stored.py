"""Replace the statements that the page cannot run by the values that they had.

The build lists those statements (see book/tools/live/cells.py). A statement that the
reader has changed is not replaced, so it fails for want of its library.
"""

import ast
from collections.abc import Sequence
from typing import Any, NoReturn, TypedDict

from . import arrays, files


class Entry(TypedDict):
    """A statement that the page cannot run."""

    index: int  # within the book's code of its cell
    module: str  # which it needs
    names: list[str]  # which it sets or changes
    file: str  # which holds those of their values that are plain data, or ""


class Missing:
    """Stands for a value that only a missing library can make, such as a model."""

    def __init__(self, name: str, module: str) -> None:
        self.__name, self.__module = name, module

    def __deepcopy__(self, copies: object) -> "Missing":
        return self

    def refuse(self, *arguments: object, **options: object) -> NoReturn:
        message = f"`{self.__name}` needs the module {self.__module!r}"
        raise ModuleNotFoundError(message, name=self.__module)

    __getattr__ = __call__ = __repr__ = __eq__ = refuse
    __getitem__ = __iter__ = __len__ = refuse


def substitute(
    code: list[ast.stmt], original: str, entries: Sequence[Entry]
) -> list[ast.stmt]:
    """Return `code` with a call of `load` in place of each of those statements."""
    book = ast.parse(original).body if entries else []
    waiting = [(ast.dump(book[entry["index"]]), entry) for entry in entries]
    replaced = list(code)
    for index, node in reversed(list(enumerate(code))):
        if same := [pair for pair in waiting if pair[0] == ast.dump(node)]:
            waiting.remove(same[-1])
            replaced[index] = _loading(same[-1][1], node.lineno)
    return replaced


def _loading(entry: Entry, line: int) -> ast.stmt:
    module = f"__import__('importlib').import_module({__name__!r})"
    source = f"[{', '.join(entry['names'])}] = {module}.load({entry!r})"
    return ast.increment_lineno(ast.parse(source), line - 1).body[0]


def load(entry: Entry) -> list[Any]:
    file, module = entry["file"], entry["module"]
    values = arrays.unpack(files.need(file).read_bytes()) if file else {}
    return [values.get(name, Missing(name, module)) for name in entry["names"]]
