"""Notes on the limits that a notebook met, and on marks that may be unfair."""

import re
from collections import Counter

from coursework.notes import Kind, Note
from coursework.running.questions import Question
from coursework.running.result import CUT, FAILS, STOPS, Cell, Outcome
from coursework.source import functions, reached

LACKS = re.compile(r"(?m)^(ModuleNotFound|Import|FileNotFound|EOF)Error:")
NOT_PLAIN = re.compile(r"(?m)^[\w.]*NotPlainData:")
# WebAssembly has no threads or processes, little memory, and another version of NumPy.
OF_PLATFORM = re.compile(
    r"(?m)^[\w.]*(OS|Permission|BlockingIO|Runtime|Overflow|Memory|Recursion)Error:"
    r"|^\w*Error: .*(module|int32|int64|\blong\b|too big|too large|dimension)"
    r"|^[\w.]*CannotDraw:"
)
# That NumPy gives other values for these. A test compares the two, to keep this true.
DIFFERENT = re.compile(r"\beig(vals)?\b|unique_values|longdouble|float128|complex256")


def lost(cells: list[Cell]) -> list[Cell]:
    return [c for c in cells if c.role == "test" and c.outcome != Outcome.PASSED]


def attempts(cells: list[Cell]) -> list[tuple[str, str]]:
    """The name and text of each function that the student wrote."""
    own = [c for c in cells if c.code and c.role in ("own", "answer") and not c.blank]
    return [item for cell in own for item in functions(cell.source).items()]


def _undecided(cells: list[Cell], files: dict[str, bytes], wasm: bool) -> list[Cell]:
    """The failed tests that a right answer could have failed in the same way."""
    code = [files[n].decode(errors="replace") for n in files if n.endswith(".py")]
    code += [cell.source for cell in cells if cell.code]
    if wasm and any(map(DIFFERENT.search, code)):
        return lost(cells)
    causes = [LACKS, NOT_PLAIN, OF_PLATFORM] if wasm else [LACKS, NOT_PLAIN]
    hindered = [c for c in cells if any(cause.search(c.errors) for cause in causes)]
    hindered += [cell for cell in cells if wasm and cell.outcome in STOPS]
    return [
        cell
        for cell in lost(cells)
        if cell in hindered
        or (hindered and re.search("(?m)^NameError:", cell.errors))
        or (wasm and cell.ran_at_home and cell.outcome == Outcome.FAILED)
    ]


def notes(
    cells: list[Cell], tests: dict[str, Question], files: dict[str, bytes], wasm: bool
) -> list[Note]:
    failed = [cell for cell in lost(cells) if cell.outcome in FAILS]
    found = {Kind(stop): [c for c in cells if c.outcome == stop] for stop in STOPS}
    for how in (Kind.PASSED_LATER, Kind.PASSED_WITH_NAMES, Kind.PASSED_WITH_MODEL):
        found[how] = [cell for cell in cells if cell.allowance == how]
    visibly = [cell for cell in failed if cell.outcome == Outcome.FAILED]
    found[Kind.PASSED_AT_HOME] = [cell for cell in visibly if cell.ran_at_home]
    if failed:
        found[Kind.NEEDS_SOMETHING] = [c for c in cells if LACKS.search(c.errors)]
    found[Kind.UNDECIDED] = _undecided(cells, files, wasm)
    about = {kind: [cell.name for cell in some] for kind, some in found.items()}

    # The student's functions that may have cost more marks than they should.
    known = dict(attempts(cells))
    calls = Counter(n for cell in lost(cells) for n in reached(cell.source, known))
    versions = Counter(name for name, _ in set(attempts(cells)))
    helpers = set(calls).difference(*(test.asked for test in tests.values()))
    about[Kind.SHARED_HELPER] = sorted(name for name in helpers if calls[name] > 1)
    about[Kind.DEFINED_TWICE] = sorted(name for name in calls if versions[name] > 1)
    about[Kind.TESTED_INSIDE] = [name for name in tests if tests[name].inside]
    said = [Note(k, tuple(dict.fromkeys(names))) for k, names in about.items() if names]
    return said + [Note(Kind.OUTPUT_CUT)] * any(CUT in cell.outputs for cell in cells)
