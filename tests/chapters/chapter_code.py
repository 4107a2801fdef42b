"""A chapter's own functions and constants, without running its experiments.

    chapter = Chapter(4)
    chapter.worst_gap(x, y, 0.1)

Asking for a name runs the statements that define it, and those that they rely on.
"""

import ast
import json
import symtable
from functools import cached_property
from pathlib import Path

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


class Statement:
    """One top-level statement, with the global names that it binds and reads."""

    def __init__(self, node, lines):
        first = min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
        self.source = "\n".join(lines[first - 1 : node.end_lineno])
        scope = symtable.symtable(self.source, "<chapter>", "exec")
        symbols = scope.get_symbols()
        self.binds = {s.get_name() for s in symbols if s.is_local()}
        self.binds -= {  # from Python 3.12 these are listed with the module's names
            name.id
            for loop in ast.walk(node)
            if isinstance(loop, ast.comprehension)
            and not isinstance(node, ast.FunctionDef | ast.ClassDef)
            for name in ast.walk(loop.target)
            if isinstance(name, ast.Name)
        }
        self.reads = set(globals_read(scope))
        if isinstance(node, ast.AugAssign):
            self.reads |= self.binds


def globals_read(scope):
    for symbol in scope.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child in scope.get_children():
        yield from globals_read(child)


class Chapter:
    """The names that chapter `number` defines, as attributes."""

    def __init__(self, number):
        (self._path,) = NOTEBOOKS.glob(f"{number:02}-*.ipynb")
        self._names, self._done = {"__name__": "chapter"}, set()

    def cell(self, marker):
        """The source of the one code cell that contains `marker`."""
        return "".join(self._cell(marker)["source"])

    def printed(self, marker):
        """That cell's stored output, which nbval holds equal to what it prints."""
        return "".join("".join(o["text"]) for o in self._cell(marker)["outputs"])

    def _cell(self, marker):
        (found,) = [cell for cell in self._cells if marker in "".join(cell["source"])]
        return found

    def __getattr__(self, name):
        """The value that the chapter gives `name` last."""
        if name.startswith("_"):
            raise AttributeError(name)
        index = self._definition(name, len(self._statements))
        if index is None:
            raise AttributeError(f"{self._path.name} does not define {name}")
        for i in sorted(self._needs(index, set()) - self._done):
            exec(self._statements[i].source, self._names)
            self._done.add(i)
        setattr(self, name, self._names[name])  # so that it is looked for once
        return self._names[name]

    @cached_property
    def _cells(self):
        cells = json.loads(self._path.read_text(encoding="utf-8"))["cells"]
        return [cell for cell in cells if cell["cell_type"] == "code"]

    @cached_property
    def _statements(self):
        source = "\n".join("".join(cell["source"]) for cell in self._cells)
        lines = source.split("\n")
        return [Statement(node, lines) for node in ast.parse(source).body]

    def _definition(self, name, before):
        """The last statement before this one that binds `name`, or else the next."""
        found = [i for i, s in enumerate(self._statements) if name in s.binds]
        return max((i for i in found if i < before), default=min(found, default=None))

    def _needs(self, index, found):
        if index is not None and index not in found:
            found.add(index)
            for name in self._statements[index].reads:
                self._needs(self._definition(name, index), found)
        return found
