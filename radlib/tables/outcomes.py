"""Read a file's column of labels."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from radlib.tables.cells import TRUTH, folded, read_number, tidy
from radlib.tables.report import Reading
from radlib.text import counted, listed


def read_labels(cells: list[str], decimal: str, reading: Reading) -> list[Any]:
    """Each row's label, or None. All are booleans, or numbers, or else words."""
    spellings = [cell for cell, _ in Counter(filter(None, cells)).most_common()]
    missing, dashes = reading.missing, set() if "+" in spellings else {"-", "."}
    # NA or a dash means no label, unless it must be the second of two labels.
    fewest = set() if len(spellings) == 2 else missing
    for absent in (missing | dashes, missing, fewest):
        if len(kept := [cell for cell in spellings if cell not in absent]) >= 2:
            break
    return list(map(_meanings(kept, decimal, reading).get, cells))


def _meanings(spellings: list[str], decimal: str, reading: Reading) -> dict[str, Any]:
    """The label that each spelling stands for. The commonest spelling comes first."""
    if all(cell.lower() in TRUTH for cell in spellings):
        return {cell: bool(TRUTH[cell.lower()]) for cell in spellings}
    numbers: dict[str, Any] = {cell: read_number(cell, decimal) for cell in spellings}
    if None not in numbers.values():
        return {cell: n if n % 1 else int(n) for cell, n in numbers.items()}
    usual = {folded(cell): tidy(cell) for cell in reversed(spellings)}
    # Case tells labels apart only if nothing else does.
    joined = [c for c in spellings if len(usual) > 1 and usual[folded(c)] != tidy(c)]
    reading.note("Joined {} to the same word in another case.", "label", joined)
    return {c: usual[folded(c)] if joined else tidy(c) for c in spellings}


def as_two_labels(
    labels: list[Any], name: Hashable, positive: Any, decimal: str, reading: Reading
) -> list[Any]:
    """The labels if there are two, or else whether each is `positive`."""
    found = [label for label, _ in Counter(labels).most_common()]
    has = f"the label column {name!r} has {counted(len(found), 'label')}"
    if len(found) < 2:
        reading.problem(f"{has}, {found}, and needs two", "label")
    elif positive is not None:
        typed = str(positive)
        same = (positive, read_number(typed), read_number(typed, decimal))
        alike = [label for label in found if folded(str(label)) == folded(typed)]
        if chosen := [label for label in found if label in same] or alike:
            return [label == chosen[0] for label in labels]
        text = f"positive={positive!r} is not a label; there are {listed(found)}"
        reading.problem(text, "positive", found[:100])
    elif len(found) > 2:
        text = f"{has}: {listed(found)}; pass positive= to set one against the rest"
        reading.problem(text, "positive", found[:100])
    return labels
