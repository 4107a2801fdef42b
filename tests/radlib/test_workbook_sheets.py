"""Which sheet of a workbook is read, and how its size is checked."""

import pytest

import radlib as rl
from radlib.tables import files
from tests.radlib.workbooks import ods, rewritten, xls, xlsx


def sheet(name, rows, width=2):
    return [[name, *(f"c{j}" for j in range(1, width))]] + [
        [(7 * i + j * j) % 11 + 0.5 for j in range(width)] for i in range(rows - 1)
    ]


@pytest.mark.parametrize(
    ("first", "second", "chosen"),
    [
        (sheet("a", 5), sheet("b", 10), "a"),
        (sheet("a", 5), sheet("b", 11), "b"),
        (sheet("a", 5), sheet("b", 4, width=6), "b"),
        (sheet("a", 50, width=1), sheet("b", 3), "b"),
    ],
    ids=["half the size", "less than half", "wider", "a list"],
)
def test_the_first_large_table_is_read(read, first, second, chosen):
    assert read(xlsx(p=first, q=second), None).columns[0] == chosen


def test_a_hidden_sheet_is_passed_over(read):
    book = xlsx(p=sheet("a", 9), q=sheet("b", 3))
    hidden = rewritten(
        book, {'sheetId="1" state="visible"': 'sheetId="1" state="hidden"'}
    )
    assert read(hidden, None).columns[0] == "b"


@pytest.mark.parametrize("write", [lambda rows: xlsx(data=rows), ods, xls])
def test_the_limit_counts_every_cell_up_to_the_farthest(read, write, monkeypatch):
    content = write([*sheet("a", 4, width=30), [1.5]])
    monkeypatch.setattr(files, "MOST_CELLS", 150)
    assert read(content, None).shape == (4, 30)
    monkeypatch.setattr(files, "MOST_CELLS", 149)
    monkeypatch.setattr("radlib.tables.workbook._text", None)
    if write is not xls:  # the others could make calamine reserve gigabytes
        monkeypatch.setattr("python_calamine.load_workbook", None)
    with pytest.raises(rl.TableError, match="limit of 149 cells.*stray cell"):
        read(content, None)


def test_numbers_keep_their_digits(read):
    x = read(xlsx(data=[[*"ab"], [1.25e-07, 1.5], [1234.567, 0.125]]), None)
    assert x["a"].tolist() == [1.25e-07, 1234.567] and x["b"].tolist() == [1.5, 0.125]
