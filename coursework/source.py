"""What can be read from a cell's code without running it."""

import ast
import re
from contextlib import suppress
from symtable import SymbolTable, symtable
from threading import Lock

from IPython.core.inputtransformer2 import TransformerManager

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (*IMPORTS, ast.FunctionDef)
_PARSING = Lock()
BAD_CODE = (SyntaxError, ValueError, RecursionError, MemoryError)
# Magics that set up a computer or time some code. WebAssembly has no IPython.
SETTING = re.compile(
    r"(?m)^([ \t]*)[%!](matplotlib|pip3?|conda|(re)?load_ext|autoreload|config)\b.*"
)
TIMING = re.compile(
    r"(?m)^[ \t]*%%(time|timeit|prun|capture)\b.*"
    r"|^([ \t]*(\w+ *= *)?)%(time|timeit|prun)( +-\w+( +\d+)?)* +"
)


def _parse(source: str) -> ast.Module:
    with _PARSING:  # in Python 3.11, two threads that parse at once can both fail
        return ast.parse(source)


def python(source: str) -> str:
    """A cell as plain Python. The rarer magics become calls to IPython."""
    with suppress(*BAD_CODE):
        _parse(source)
        return source
    source = TIMING.sub(r"\2", SETTING.sub(r"\1pass", source))
    with suppress(Exception):  # the notebook's own process will report what is wrong
        source = TransformerManager().transform_cell(source)
    return source


def _parsed(source: str) -> tuple[list[ast.stmt], SymbolTable]:
    """A cell's statements and names. It has none if it is not valid code."""
    try:
        return _parse(code := python(source)).body, symtable(code, "cell", "exec")
    except BAD_CODE:
        return _parsed("")


def defined(source: str) -> set[str]:
    """The functions and classes that a cell defines, even if it does not parse."""
    return set(re.findall(r"^(?:def|class) +(\w+)", source, re.MULTILINE))


def assigned(source: str) -> set[str]:
    """The names to which a cell gives a value, other than by importing."""
    return {s.get_name() for s in _parsed(source)[1].get_symbols() if s.is_assigned()}


def imported(source: str) -> set[str]:
    return {s.get_name() for s in _parsed(source)[1].get_symbols() if s.is_imported()}


def used_globally(source: str) -> set[str]:
    """The global names that a cell's functions and classes use."""
    tables = _parsed(source)[1].get_children()
    for table in tables:
        tables += table.get_children()
    return {s.get_name() for t in tables for s in t.get_symbols() if s.is_global()}


def definitions(source: str, kinds: tuple[type, ...] = DEFINITIONS) -> str:
    """A cell's imports and functions, without the statements that do the work."""
    return "\n".join(ast.unparse(s) for s in _parsed(source)[0] if isinstance(s, kinds))


def functions(source: str) -> dict[str, str]:
    """The text of each function that a cell defines."""
    found = (s for s in _parsed(source)[0] if isinstance(s, ast.FunctionDef))
    return {statement.name: ast.unparse(statement) for statement in found}


def reached(source: str, known: dict[str, str]) -> set[str]:
    """The known functions that this code names, directly or through one another."""
    found: set[str] = set()
    while new := set(re.findall(r"\w+", source)) & known.keys() - found:
        found |= new
        source = " ".join(known[name] for name in new)
    return found
