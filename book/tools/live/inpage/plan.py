"""Work out what each cell of a chapter needs from the cells before it.

A name comes from the last cell that bound it or altered its value. When that cell
only imported it, or defined it as a plain function, the one statement is enough, and
the experiment beside it need not run.
"""

import ast
import copy
import importlib
from dataclasses import dataclass, field
from functools import cached_property

from . import names
from .names import Effects


@dataclass(eq=False)
class Step:
    """A whole cell, or one import or function definition from it."""

    cell: int
    code: list[ast.stmt]
    needs: dict[str, "Step"] = field(default_factory=dict)
    gives: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    definition: str = ""  # the name that it imports or defines, if it is no whole cell

    @cached_property
    def text(self) -> str:
        """The statements, without their comments and layout."""
        return "\n".join(map(ast.dump, self.code))

    def with_needs(self) -> list["Step"]:
        """Every step that must run, in order, ending with this one."""
        found: dict[Step, None] = {}

        def visit(step: Step) -> None:
            if step not in found:
                for need in sorted(step.needs.values(), key=lambda need: need.cell):
                    visit(need)
                found[step] = None

        visit(self)
        return list(found)


@dataclass
class Value:
    """What is known about the value of a name."""

    when_used: Effects = field(default_factory=Effects)
    changed_parameters: dict[int, str] = field(default_factory=dict)
    makes_functions: bool = False
    stream: bool = False
    imported: bool = False
    part_of: str | None = None


class Plan:
    """A step for each cell so far. A later cell never changes an earlier step."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.origins: dict[str, Step] = {}  # the step that last set or changed a name
        self.values: dict[str, Value] = {}

    def add(self, code: list[ast.stmt], *, folded: bool) -> Step:
        """Plan the next cell. If it is `folded`, a repeated import changes nothing."""
        step, origins = Step(len(self.steps), code), self.origins
        reader = CellReader(step, origins, self.values)
        for statement in code:
            reader.top_level(statement)
        for name in step.gives:
            origin = reader.definitions.get(name, step)
            repeated = name in origins and origin.imports == origins[name].imports
            if not (folded and self.values[name].imported and repeated):
                origins[name] = origin
        self.steps.append(step)
        return step


class CellReader(ast.NodeVisitor):
    """Reads one cell in the order in which it runs, and fills in its step."""

    def __init__(
        self, step: Step, origins: dict[str, Step], values: dict[str, Value]
    ) -> None:
        self.step, self.origins, self.values = step, origins, values
        self.bound: set[str] = set()
        self.definitions: dict[str, Step] = {}

    def top_level(self, node: ast.stmt) -> None:
        self.visit(node)
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in _aliases(node):
                name, path = names.imported(node, alias)
                alone = copy.copy(node)
                alone.names = [alias]
                self.define(name, alone, {path})
        elif isinstance(node, ast.FunctionDef):
            parts = [n for p in names.evaluated_outside(node) for n in ast.walk(p)]
            if not any(isinstance(part, ast.Name) for part in parts):
                self.define(node.name, node, set())

    def define(self, name: str, node: ast.stmt, imports: set[str]) -> None:
        self.definitions[name] = Step(self.step.cell, [node], {}, {name}, imports, name)

    def bind(self, name: str, value: Value) -> None:
        self.bound.add(name)
        self.step.gives.add(name)
        self.values[name] = value
        self.definitions.pop(name, None)

    def use(self, effects: Effects, seen: set[str] | None = None) -> None:
        seen = set() if seen is None else seen
        self.step.imports |= effects.imports
        fresh = (effects.reads | effects.changes) - seen
        seen |= fresh
        for name in sorted(fresh):
            if name in self.origins and name not in self.bound:
                self.step.needs[name] = self.origins[name]
            if value := self.values.get(name):
                self.use(value.when_used, seen)
                if value.stream:
                    self.change(name)
        for name in effects.changes:
            self.change(name)

    def change(self, name: str) -> None:
        value = self.values.setdefault(name, Value())
        if not value.imported:
            self.step.gives.add(name)
            self.definitions.pop(name, None)
            if value.part_of in self.step.needs:
                self.step.gives.add(value.part_of)

    def visit(self, node: ast.AST) -> None:
        if altered := names.changed_by(node):
            self.use(Effects(changes=altered))
        if not isinstance(node, names.Scope):
            super().visit(node)
            return
        for part in names.evaluated_outside(node):
            self.visit(part)
        effects = names.effects(node)
        if not isinstance(node, ast.FunctionDef) or node.decorator_list:
            self.use(effects)  # it runs now or, as with @cache, remembers what it saw
        if isinstance(node, ast.FunctionDef):
            changed = names.changed_parameters(node)
            self.bind(node.name, Value(effects, changed, self.makes_functions(node)))
        elif isinstance(node, ast.ClassDef | ast.AsyncFunctionDef):
            self.bind(node.name, Value(effects, makes_functions=True))

    def makes_functions(self, function: ast.FunctionDef) -> bool:
        """Whether its result may hold a function, or an object with methods."""
        inner = [n for n in ast.walk(function) if isinstance(n, ast.FunctionDef)]
        return len(inner) > 1 or bool(self.held_by(function).reads)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store):
            self.use(Effects(reads={node.id}))
        if not isinstance(node.ctx, ast.Load):
            self.bind(node.id, Value())

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        for name in names.changed_by(node):  # as in rules.append(lambda x: ...)
            if not self.values[name].imported:
                self.values[name].when_used.add(self.held_by(node))
        function = self.values.get(getattr(node.func, "id", ""), Value())
        for position, parameter in function.changed_parameters.items():
            given = [word.value for word in node.keywords if word.arg == parameter]
            for argument in given + node.args[position : position + 1]:
                if changed := names.root(argument):
                    self.change(changed)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in _aliases(node):
            name, path = names.imported(node, alias)
            self.step.imports.add(path)
            self.bind(name, Value(imported=True))

    visit_ImportFrom = visit_Import

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        for target in node.targets:
            self.assign(target, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        if node.value:
            self.visit(node.value)
            self.assign(node.target, node.value)

    visit_NamedExpr = visit_AnnAssign

    def visit_For(self, node: ast.For) -> None:
        self.visit(node.iter)
        self.assign(node.target, node.iter)
        for statement in node.body + node.orelse:
            self.visit(statement)

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        before, after = self.bound, []
        for branch in (node.body, node.orelse):
            self.bound = set(before)
            for statement in branch:
                self.visit(statement)
            after.append(self.bound)
        self.bound = after[0] & after[1]

    def assign(self, target: ast.expr, source: ast.expr) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            parts = source.elts if isinstance(source, ast.Tuple) else []
            paired = len(parts) == len(target.elts)
            for i, element in enumerate(target.elts):
                self.assign(element, parts[i] if paired else source)
        elif isinstance(target, ast.Name):
            stream = names.is_stream(source) or target.id.endswith("rng")
            held, whole = self.held_by(source), names.root(source)
            self.bind(target.id, Value(held, stream=stream, part_of=whole))
        else:
            self.visit(target)
            if holder := self.values.get(names.root(target) or ""):
                holder.when_used.add(self.held_by(source))

    def held_by(self, source: ast.AST) -> Effects:
        """The effects of the functions that an expression's value may contain."""
        held = Effects()
        nodes = list(ast.walk(source))
        calls = [node.func for node in nodes if isinstance(node, ast.Call)]
        for node in nodes:
            if isinstance(node, ast.Lambda):
                held.add(names.effects(node))
            elif isinstance(node, ast.Name) and node.id in self.values:
                value = self.values[node.id]
                if node not in calls or value.makes_functions:
                    held.add(value.when_used)
        return held


def _aliases(node: ast.Import | ast.ImportFrom) -> list[ast.alias]:
    """What an import lists, with a star spelt out."""
    if not isinstance(node, ast.ImportFrom) or node.names[0].name != "*":
        return node.names
    try:
        module = importlib.import_module(node.module or "")
    except (ImportError, ValueError):
        return []
    public = [name for name in vars(module) if not name.startswith("_")]
    listed = getattr(module, "__all__", public)
    return [ast.copy_location(ast.alias(name), node) for name in listed]
