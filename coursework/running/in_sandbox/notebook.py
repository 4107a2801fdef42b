"""Run a student's cells, much as Jupyter does."""

import __future__

import ast
import base64
import builtins
import importlib
import io
import linecache
import os
import re
import sys
import traceback
from types import ModuleType
from typing import Any

from .link import CELL, Link, student_line

DELIBERATE = (AssertionError, NotImplementedError, SystemExit, KeyboardInterrupt)
NUMBER = re.compile(r"(?<![\w.])\d[\d.]*(e[-+]?\d+)?")
LOOK_UP, BIND = -1, -2  # the numbers of the two functions that a notebook always offers
HERE = os.path.dirname(__file__)


class Stream(io.TextIOBase):
    """Passes on what a cell prints, up to a limit."""

    encoding = "utf-8"

    def __init__(self, link: Link) -> None:
        self.link, self.room = link, 0

    def write(self, text: str) -> int:
        if text and self.room > 0:
            self.link.send("show", ["text", text[: self.room]])
            self.room -= len(text)
        return len(text)


class Notebook:
    """The grader calls these methods by name."""

    prefix = CELL

    def __init__(self, link: Link) -> None:
        self.link, self.stream, self.cells, self.flags = link, Stream(link), 0, 0
        sys.modules["__main__"] = ModuleType("__main__")
        self.names = vars(sys.modules["__main__"])
        self.given: dict[str, Any] = {}
        self.modules: dict[ModuleType, dict[str, Any]] = {}
        self.displaced: list[tuple[dict[str, Any], str, Any]] = []
        link.offered[LOOK_UP] = lambda name: eval(name, self.names)
        link.offered[BIND] = self.names.update
        sys.stdout = sys.stderr = self.stream
        vars(builtins).update(display=self.display, get_ipython=self._ipython)
        vars(builtins).update(dict.fromkeys(["exit", "quit"], lambda code=0: None))

    def limit(self, characters: int, file_bytes: int) -> None:
        self.characters = characters
        if sys.platform in ("linux", "darwin"):
            import resource

            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    def _ipython(self) -> Any:
        """IPython is slow to import, and only the rarer magics need it."""
        from IPython.core.interactiveshell import InteractiveShell

        return InteractiveShell.instance(user_module=sys.modules["__main__"])

    def display(self, *values: Any, **_: Any) -> None:
        for value in values:
            kind, data = "png", None
            if hasattr(type(value), "savefig"):
                kind = "svg+xml" if sys.platform == "emscripten" else "png"
                value.savefig(
                    file := io.BytesIO(), format=kind[:3], bbox_inches="tight"
                )
                data = file.getvalue()
            elif hasattr(type(value), "_repr_png_"):
                data = value._repr_png_()
            if isinstance(data, bytes):
                address = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
                self.link.send("show", ["image", address])
            else:
                print(repr(value))

    def _statement(self, node: ast.stmt, file: str, echo: bool) -> None:
        if echo and isinstance(node, ast.Expr):
            value = eval(compile(ast.Expression(node.value), file, "eval"), self.names)
            # An open figure is shown at the end of the cell.
            if value is not None and not hasattr(type(value), "savefig"):
                self.display(value)
        else:
            code = compile(ast.Module([node], []), file, "exec", self.flags)
            self.flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, self.names)

    def _report(self, error: BaseException) -> None:
        summary = traceback.TracebackException.from_exception(error)
        summary.stack[:] = [f for f in summary.stack if not f.filename.startswith(HERE)]
        self.link.send("show", ["error", "".join(summary.format())])

    def run(self, source: str, strict: bool = False) -> bool:
        """Whether the cell ran without an error.

        Code that was written elsewhere may fail here, above the answer that counts. So
        unless the cell is `strict`, an accidental error ends only its own statement.
        """
        self.cells += 1
        file, passed = f"{self.prefix}{self.cells}>", True
        linecache.cache[file] = (len(source), None, source.splitlines(True), file)
        self.stream.room = self.characters + 1
        try:
            body, quiet = ast.parse(source, file).body, source.rstrip().endswith(";")
            for node in body:
                try:
                    self._statement(node, file, echo=node is body[-1] and not quiet)
                except BaseException as error:
                    if strict or type(error) in DELIBERATE:
                        raise
                    passed = False
                    self._report(error)
            if "matplotlib.pyplot" in sys.modules:
                importlib.import_module(".figures", __package__).show()
        except BaseException as error:
            self._report(error)
            return False
        return passed

    def hidden(self, tests: str) -> list[Any]:
        """Run hidden tests. Reply with the line that failed (0 if none), and why."""
        offered = self.link.offered.copy()
        try:
            exec(compile(tests, "<hidden>", "exec"), self.names.copy())
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = next((f.lineno or 1 for f in frames if f.filename == "<hidden>"), 1)
            return [line, _own_exception(error)]
        finally:  # the notebook cannot call the tests' functions later
            self.link.offered = offered
        return [0, ""]

    def keep(self, names: list[str]) -> None:
        """Remember what a given cell has just made or imported."""
        self.given |= {k: v for k, v in self.names.items() if k in names}
        for value in self.given.values():
            if isinstance(value, ModuleType):
                self.modules.setdefault(value, dict(vars(value)))

    def put_back(self, theirs: list[str]) -> bool:
        """Undo a slip such as ``math = 85``, ``sum = 0`` or ``np.pi = 3``, if any."""
        python = vars(builtins).items()
        ours = {k: v for k, v in python if not callable(self.names.get(k, v))}
        ours = {k: v for k, v in (ours | self.given).items() if k not in theirs}
        wanted = [(self.names, ours), *((vars(m), v) for m, v in self.modules.items())]
        for space, values in wanted:
            for name, value in values.items():
                if name[0] != "_" and space.get(name, value) is not value:
                    self.displaced.append((space, name, space[name]))
                    space[name] = value
        return bool(self.displaced)

    def give_back(self) -> None:
        """Undo `put_back`, since another answer may need the student's meaning."""
        while self.displaced:
            space, name, value = self.displaced.pop()
            space[name] = value


def _own_exception(error: BaseException) -> str:
    """The student's exception and line, without the numbers of the hidden case."""
    line, message = student_line(error), str(error).partition("\n")[0]
    # With no line of theirs, it is theirs only if a name or a type was wrong.
    if not line and not isinstance(error, NameError | TypeError):
        return ""
    if message not in line:
        message = NUMBER.sub("…", message)
    return f"{type(error).__name__}: {message:.200}\n{line:.200}".strip(": \n")
