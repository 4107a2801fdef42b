"""Which lines of a file are its header and its rows, and what the user is told."""

import pytest

import radlib as rl
from tests.radlib.workbooks import xlsx

NUMBERS = "1,5,9\n2,7,8\n4,4,6\n3,6,7\n"
WORDS = "red,tall,yes\nblue,tall,no\nred,short,yes\nblue,short,no\n"
ABOVE = "Left out line 1: text above the table."

# The file, its columns, its number of rows, and its notes about lines.
LAYOUTS = {
    "a comment": ("# made, with, care\na,b,c\n" + NUMBERS, "a b c", 4, [ABOVE]),
    "a long comment": ("# one, two, three, four\na,b\n1,5\n3,7\n", "a b", 2, [ABOVE]),
    "only lines with #": ("# of rooms\n# 5\n# 7\n", ["# of rooms"], 2, []),
    "a header that starts with #": ("# a,b\n1,2\n3,5\n", ["# a", "b"], 2, []),
    "names over groups of columns": ("x,y,\na,b,c\n" + NUMBERS, "a b c", 4, [ABOVE]),
    "details with numbers": (
        "Run,7,2\n,,\na,b,c,d\n1,2,3,4\n5,6,7,9\n",
        "a b c d",
        2,
        [ABOVE],
    ),
    "words below the first rows": (
        "a,b,c\n" + NUMBERS + "p,q,r\n" + NUMBERS,
        "a b c",
        9,
        [],
    ),
    "years": (
        "2000,2010,1900\n" + NUMBERS,
        "2000 2010 1900",
        4,
        ["Took line 1 as the header, not as data."],
    ),
    "a number among the names": (
        "a,b,7\n" + NUMBERS,
        "a b 7",
        4,
        ["Took line 1 as the header, not as data."],
    ),
    "a number over words": ("1,b,c\nred,1,2\nblue,3,5\nred,7,7\n", "1 b c", 3, []),
    "a first row with words and a number": (
        "a,b,c\nlow,high,7\n" + NUMBERS,
        "a b c",
        5,
        [],
    ),
    "a first row with a usual word": (
        "a,b,c,d\nlow,high,red,\n1,2,red,7\n3,5,blue,8\n4,7,blue,9\n",
        "a b c d",
        4,
        [],
    ),
    "a number alone": (
        "a,b,c\n" + NUMBERS + "8\n",
        "a b c",
        5,
        ["Took the last cells of the short line 6 as missing."],
    ),
    "a separator after each row": (
        "a,b,c\n" + NUMBERS.replace("\n", ",\n"),
        "a b c",
        4,
        [],
    ),
    "aligned by spaces": ("  a   b\n  1   2 \n 30   5\n", "a b", 2, []),
    "a line break in quotes": (
        'a,b\n1,"two\nlines"\n2,one\n',
        "a b",
        2,
        ["Found line breaks inside quotes from line 2."],
    ),
    "a quoted separator": ('a,b\n1,","\n2,x\n', "a b", 2, []),
    "a short row with a quoted separator": (
        'a,b,c\n1,"x,y"\n2,x,5\n3,y,6\n4,y,8\n',
        "a b c",
        4,
        ["Took the last cells of the short line 2 as missing."],
    ),
}


@pytest.mark.parametrize("case", LAYOUTS)
def test_the_header_and_the_rows(read, case):
    content, names, rows, notes = LAYOUTS[case]
    x = read(content, None)
    assert x.columns == (names.split() if isinstance(names, str) else names)
    assert len(x) == rows and [note for note in x.notes if " line" in note] == notes


@pytest.mark.parametrize(
    ("first", "kept"),
    [("xyz", False), ("010", False), ("xyx", True)],
    ids=["names", "numbers of two frames", "values"],
)
def test_an_unnamed_first_column_goes_only_if_it_names_the_rows(read, first, kept):
    content = ",a\n{},5\n{},7\n{},4\n".format(*first)
    assert read(content, None).columns == ["column 1", "a"][not kept :]


def test_a_single_column_is_never_taken_for_names_of_rows(read):
    assert read("Unnamed: 0\n5\n7\n", None).columns == ["Unnamed: 0"]


@pytest.mark.parametrize(
    "content",
    ["a,b\nx,1,2\nx,3,5\n", "a,b\nx,1,2\ny,3\nz,4,7\n", "a\n1,5\n2,7\n"],
    ids=["repeated", "some rows", "decimal commas"],
)
def test_one_cell_too_many_is_no_name_of_a_row_here(read, content):
    with pytest.raises(rl.TableError, match="more than . cells on line"):
        read(content, None, skip=0)


@pytest.mark.parametrize("first", ["1,2,7", "1,2,0.5", "0" * 5000 + ",5,3"], ids=len)
def test_a_first_row_of_other_numbers_is_data(read, first):
    with pytest.raises(
        rl.TableError, match="header=False, or skip=1 if they are names"
    ):
        read(f"Trial\n{first}\n" + NUMBERS, None)


def test_the_label_settles_which_line_is_the_header(read):
    x, _ = read("outcome,7,12\na,1,5\nb,2,7\na,4,4\n")
    assert x.columns == ["7", "12"] and not x.notes
    x, _ = read("colour,size,outcome\nWhich?,How tall?,Good?\n" + WORDS * 3)
    assert x.columns == ["colour", "size"]
    x, _ = read("Trial\nMay\nPlot A\nname,outcome\nAnn,a\nBo,b\n")
    assert x["name"].tolist() == ["Ann", "Bo"]


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("Trial\nx,y,z\n" + NUMBERS, "x"),
        ("Trial\n8\n" + NUMBERS, 8),
        ("Ann\nBo\nCy\n", "Ann"),
    ],
)
def test_where_a_table_without_a_header_starts(read, content, first):
    assert read(content, None, header=False)[0][0] == first


@pytest.mark.parametrize("units", ["cm,kg", "<cm>,<kg>"])
def test_units_below_a_known_header(read, units):
    x = read(f"a,b\n{units}\n1,5\n3,7\n", None, skip=0)
    assert x.notes == ("Left out line 2: units or more headings.",)


def test_a_separator_after_each_row_moves_no_column(read):
    assert read("a,b\n1,5,\n2,7,\n", None)["a"].tolist() == [1, 2]


def test_a_decimal_comma_may_first_come_far_down(read):
    assert read("a;b\n" + "5;9\n" * 300 + "1,5;7\n", None)["a"][-1] == 1.5


def test_skipped_empty_lines_are_no_missing_values(read):
    assert len(read(xlsx(s=[[None], [5], [7]]), None, skip=1, header=False)) == 2
