"""Each option of `read_table` overrules what it would have guessed."""

import datetime as dt

import pytest

import radlib as rl
from tests.radlib.workbooks import xlsx


def columns(table):
    return {name: column.tolist() for name, column in table.to_dict().items()}


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("a,b:c\nx,y:1\nz,w:2\n", {"sep": ":"}, {"a,b": ["x,y", "z,w"], "c": [1, 2]}),
        ("x;y;z\n" * 9 + "a,b\n1,2\n", {"skip": 9}, {"a": [1], "b": [2]}),
        ('5" pipes\n"Trial\na,b\n1,2\n', {"skip": 2}, {"a": [1], "b": [2]}),
        (xlsx(s=[[*"xyz"], [*"ab"], [1, 2]]), {"skip": 1}, {"a": [1], "b": [2]}),
        ('a,b\n1,"x\n2,y"\n', {"quotes": True}, {"a": [1], "b": ["x 2,y"]}),
        ('a,b\n1,"x\n2,y"\n', {"quotes": False}, {"a": [1, 2], "b": ['"x', 'y"']}),
        ("a;b\n1.200;1.300\n", {"decimal": ","}, {"a": [1200], "b": [1300]}),
        (xlsx(s=[[*"ab"], [0.5, "1,5"]]), {"decimal": ","}, {"a": [0.5], "b": [1.5]}),
        ("a,b\n1.2.24,1-2-3\n", {"dayfirst": True}, {"a": ["1.2.24"], "b": ["1-2-3"]}),
        (
            'a\n"Feb 1, 2024"\n1 Feb 2024\n',
            {"dayfirst": True},
            {"a": [dt.datetime(2024, 2, 1)] * 2},
        ),
        ("a,b\n1,2\n", {"drop": "A"}, {"b": [2]}),
        (",a\n0,5\n1,7\n", {"drop": "Unnamed: 0"}, {"a": [5, 7]}),
        ("a,A\n1,2\n", {"drop": "A"}, {"a": [1]}),
        ("a,b,a\n1,2,3\n", {"drop": "a"}, {"b": [2], "a (column 3)": [3]}),
        ("1,2,7\n", {"header": False, "drop": [0, -1]}, {1: [2]}),
        ("1,2,7\n", {"header": False, "drop": -3}, {1: [2], 2: [7]}),
    ],
    ids=lambda value: (
        ",".join(value) if isinstance(value, dict) and 1 not in value else ""
    ),
)
def test_an_option_decides(read, content, options, expected):
    assert columns(read(content, None, **options)) == expected


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("café,b\n1,2\n".encode("cp1252"), {"encoding": "cp1252"}),
        ("café,b\n1,2\n".encode(), {}),
        ("a,b\n1.5,1.200\n2.5,950\n", {"decimal": "."}),
        ("a,b\n1.5,2\n1.200,3\n", {}),
    ],
)
def test_nothing_is_printed_if_nothing_was_guessed(read, content, options, capsys):
    assert not read(content, None, **options).notes and not capsys.readouterr().out


def test_positive_may_be_typed_in_another_case(read):
    _, y = read("a,outcome\n5,Ill\n6,well\n7,dead\n", positive="ill")
    assert y.tolist() == [True, False, False]


def test_the_label_is_not_dropped_and_short_labels_are_text(read):
    x, y = read("a,b,outcome\n5,1,ill\n6,2,well\n", drop=["a", "outcome"])
    assert x.columns == ["b"] and y.dtype == "U4"


def test_a_column_without_a_name_is_not_found_by_one(read):
    with pytest.raises(rl.TableError, match="position from 0 to 1, not 'b'"):
        read("1,5\n2,7\n", "b", header=False)


def test_a_folder_or_a_web_address_is_no_file(tmp_path):
    for path in (tmp_path, "https://example.org/table.csv"):
        with pytest.raises(rl.TableError, match="a folder or a web address"):
            rl.read_table(path)
