"""Find the files of radlib that a chapter's code depends on, and hash them."""

import ast
import hashlib
import importlib
import inspect
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

import radlib


def _in_radlib(name: str | None) -> bool:
    return (name or "").partition(".")[0] == "radlib"


def _defining_module(module: ModuleType, name: str) -> ModuleType:
    """Return the module in which `module.name` is defined."""
    try:
        found = getattr(module, name, None)
        if found is None:
            found = importlib.import_module(f"{module.__name__}.{name}")
    except ImportError:  # running the chapter will report it
        return module
    home = inspect.getmodule(found)
    return home if home and _in_radlib(home.__name__) else module


def _used(source: str) -> Iterator[ModuleType]:
    """Yield the modules that `source` imports from, or uses as `rl.name`."""
    nodes = list(ast.walk(ast.parse(source)))
    aliases = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module and _in_radlib(node.module):
            module = importlib.import_module(node.module)
            yield from (_defining_module(module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name == "radlib":
                    aliases.add(alias.asname or alias.name)
                elif _in_radlib(alias.name):
                    yield importlib.import_module(alias.name)
    dotted = {n.value: n.attr for n in nodes if isinstance(n, ast.Attribute)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in aliases:
            yield _defining_module(radlib, dotted[node]) if node in dotted else radlib


@cache
def _modules(source: str) -> frozenset[ModuleType]:
    return frozenset(_used(source))


def files(source: str) -> list[Path]:
    """List the modules that `source` needs, and the scripts and styles beside them."""
    found: set[Path] = set()
    waiting = [source]
    while waiting:
        for module in _modules(waiting.pop()):
            if (file := Path(inspect.getfile(module))) not in found:
                found.add(file)
                waiting.append(file.read_text(encoding="utf-8"))
    folders = {file.parent for file in found}
    assets = [f for d in folders for f in d.iterdir() if f.suffix in (".js", ".css")]
    return sorted([*found, *assets])


def _content(file: Path) -> str:
    """Return the text or, for Python, its code without docstrings and comments."""
    text = file.read_text(encoding="utf-8")
    return _code_alone(text) if file.suffix == ".py" else text


@cache
def _code_alone(text: str) -> str:
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
    return ast.dump(tree)


def fingerprint(source: str, others: Iterable[Path] = ()) -> str:
    """Hash `source`, the code in radlib that it needs, and the `others`."""
    parts = [source, *map(_content, [*files(source), *others])]
    return hashlib.sha256(repr(parts).encode()).hexdigest()
