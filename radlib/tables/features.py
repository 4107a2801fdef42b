"""Read the cells of a file's columns of features."""

from collections.abc import Hashable
from datetime import datetime

import numpy as np

from radlib.inputs.arrays import Floats
from radlib.tables.cells import read_cell, read_number
from radlib.tables.column import Cells
from radlib.tables.files import Columns, split
from radlib.tables.formats import Ways
from radlib.tables.report import Reading
from radlib.text import counted, listed


def read_features(
    columns: Columns, marks: Ways, orders: Ways, reading: Reading
) -> dict[Hashable, Cells]:
    """Every column's values, with notes on units, missing values and words."""
    found, missing, written = {}, reading.missing, set[str]()
    coded = [number for number in map(read_number, missing) if number is not None]
    spelt = {}  # the text of a column's numbers, unless they are plain
    for name, column in columns.items():
        cells, form = split(column), (marks[name], orders[name])
        written |= (absent := missing.intersection(cells))
        if (numbers := _plain_numbers(cells, marks[name], absent)) is not None:
            numbers[np.isin(numbers, coded)] = np.nan
            found[name] = Cells.of_numbers(numbers)
            continue
        place = {cell: i for i, cell in enumerate(dict.fromkeys(cells))}
        values = [None if cell in missing else read_cell(cell, *form) for cell in place]
        values = [None if value in coded else value for value in values]
        found[name] = Cells.of_values(values).take(np.array([place[c] for c in cells]))
        spelt[name] = "".join(c for c, v in zip(place, values) if isinstance(v, float))
        if {float, datetime} <= set(map(type, values)):
            reading.note("Found both dates and numbers in {}.", "column", [name])
    for sign, meaning in (("%", "50% as 0.5"), (":", "9:30 as 9.5 hours")):
        names = [name for name in spelt if sign in spelt[name]]
        reading.note(f"Read {meaning}, and so on, in {{}}.", "column", names)
    blanks = {name: int((found[name].codes == 0).sum()) for name in found}
    note = f"Kept {counted(sum(blanks.values()), 'missing value')} in {{}}."
    if spellings := listed(sorted(written - {""})):
        note += f" Took {spellings} to mean missing; gaps= changes that."
    reading.note(note, "column", [name for name in found if blanks[name]])
    text = [name for name in found if found[name].words]
    mixed = [name for name in text if (found[name].codes < 0).any()]
    reading.note("Read {} as text.", "column", [n for n in text if n not in mixed])
    words = listed([found[name].words[0] for name in mixed], 3)
    reading.note(f"Found words among the numbers of {{}}: {words}.", "column", mixed)
    return found


def _plain_numbers(
    cells: list[str], mark: str, absent: frozenset[str]
) -> Floats | None:
    """What `read_cell` would give, but faster, if all cells are numbers or missing."""
    import msgspec

    filled = [cell for cell in cells if cell not in absent] if absent else cells
    if mark == ",":
        filled = [cell.replace(".", "_").replace(",", ".") for cell in filled]
    try:
        try:  # four times as fast as float, but stricter: it refuses .5 and +1
            found = np.array(msgspec.convert(filled, list[float], strict=False))
        except msgspec.ValidationError:
            found = np.array([float(cell.replace("_", "?")) for cell in filled])
    except ValueError:
        return None
    numbers = np.full(len(cells), np.nan)
    numbers[[cell not in absent for cell in cells] if absent else ...] = found
    return numbers if (np.abs(found) < 2**53).all() else None
