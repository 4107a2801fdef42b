"""`read_table` gives the same table however a file was saved, or says why not."""

import contextlib
import csv
import datetime as dt
import gzip
import io
import itertools
import pickle
import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import radlib as rl
from radlib.tables import files
from radlib.tables.cells import read_cell
from radlib.tables.column import as_cells
from radlib.tables.encodings import GUESSED, decode
from tests.radlib.workbooks import ods, rewritten, xls, xlsx, zipped

COLUMNS = {
    "wärme": [(7 * i % 13 - 4) / 4 for i in range(16)],
    "weight": [700 + 130 * i for i in range(16)],
    "soil": [["clay", "sand", "peat, wet", None][i % 4] for i in range(16)],
}
LABELS = ["grew well" if i > 5 and i != 9 else "échec" for i in range(16)]
FRAME = pd.DataFrame(COLUMNS | {"outcome": LABELS})
HEADER = list(FRAME)
ROWS = [HEADER] + [
    [str(a), str(b), c or "", d] for a, b, c, d in zip(*COLUMNS.values(), LABELS)
]


def text(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def respelt(column, spell):
    rows = [list(row) for row in ROWS]
    for row in rows[1:]:
        row[column] = spell(row[column])
    return rows


PLAIN = text()
TYPED = [HEADER, *zip(*COLUMNS.values(), LABELS)]
COMMAS = respelt(0, lambda v: v.replace(".", ","))
FULL_WIDTH = {ord(c): ord(c) + 0xFEE0 for c in "0123456789-."}
R_STYLE = {"quoting": csv.QUOTE_NONNUMERIC, "na_rep": "NA"}
QUESTIONS = [["How warm?", "How heavy?", "Where?", "Did it grow?"], list("PQRS")]
KEY = [["column", "meaning"], ["weight", "in grams"], ["outcome", "how it did"]]
STRICT = {
    f"schemas.openxmlformats.org/{part}/2006": f"purl.oclc.org/ooxml/{part}"
    for part in ("spreadsheetml", "officeDocument")
}

# Each form of the file, and what a note must then say.
SAME = {
    "plain": (PLAIN, "Kept 4 missing values in column 'soil'"),
    "windows": (text(lineterminator="\r\n").encode("utf-8-sig"), ""),
    "carriage returns": (text(lineterminator="\r"), ""),
    "unicode text": (text(delimiter="\t").encode("utf-16"), ""),
    "cp1252": (PLAIN.encode("cp1252"), "If 'wärme' looks wrong"),
    "decomposed accents": (unicodedata.normalize("NFD", PLAIN), ""),
    "bars": (text(delimiter="|"), ""),
    "decimal commas": (text(COMMAS, delimiter=";"), ""),
    "quoted decimal commas": (text(COMMAS), ""),
    "separator line": ("sep=;\n" + text(delimiter=";"), ""),
    "quoted": (text(quoting=csv.QUOTE_ALL), ""),
    "padded": (text(delimiter=";").replace(";", " ; "), ""),
    "no-break spaces": (PLAIN.replace(" ", "\xa0"), ""),
    "empty rows": ("\n" + PLAIN.replace("\n", "\n\n,,,\n"), ""),
    "margins": (text([["", *row, ""] for row in ROWS]), ""),
    "minus signs": (PLAIN.replace("-", "−"), ""),
    "brackets": (text(respelt(0, lambda v: f"({v[1:]})" if "-" in v else v)), ""),
    "full-width digits": (PLAIN.translate(FULL_WIDTH), ""),
    "thousands": (
        text(respelt(1, lambda v: f"{int(v):,}")),
        "'weight' to have a decimal point",
    ),
    "money": (text(respelt(1, lambda v: f"${int(v):,.2f}")), ""),
    "percentages": (text(respelt(0, lambda v: f"{100 * float(v)}%")), ""),
    "capital label": (PLAIN.replace("outcome", "Outcome"), ""),
    "a label in capitals": (PLAIN.replace("grew", "Grew", 1), ""),
    "label first": (text([row[3:] + row[:3] for row in ROWS]), ""),
    "title": ("Trial 4\nby plot, by tray\n" + PLAIN, "lines 1 and 2: text above"),
    "padded title": ("Trial 4,,,\n,,,\n" + PLAIN, "line 1: text above"),
    "details": (
        "Exported,2024-05-01\nRows,16\n\n" + PLAIN,
        "lines 1 and 2: text above",
    ),
    "group names": ("Measured,,Seen,Result\n" + PLAIN, "line 1: text above"),
    "units": (text([HEADER, ["°C", "g", "", "y/n"], *ROWS[1:]]), "line 2: units"),
    "totals": (PLAIN + "Total,26800,,9\n", "line 18: .* totals"),
    "footnote": (PLAIN + "Source: our own trial\n", "line 18"),
    "header twice": (text(ROWS[:9] + [HEADER] + ROWS[9:]), "line 10: the header"),
    "no label": (
        PLAIN + "1,2,clay,\n3,4,sand,NA\n",
        "lines 18 and 19: there is no label",
    ),
    "pandas": (FRAME.to_csv(), "unnamed first column"),
    "write.csv": (FRAME.to_csv(**R_STYLE), "Took 'NA' to mean missing"),
    "write.table": (FRAME.to_csv(sep=" ", index_label=False, **R_STYLE), ""),
    "workbook": (xlsx(data=TYPED), ""),
    "xls": (xls(TYPED), ""),
    "ods": (ods(TYPED), ""),
    "strict xml": (rewritten(xlsx(data=TYPED), STRICT), ""),
    "empty fill": (rewritten(xlsx(data=TYPED), {"<patternFill />": ""}), ""),
    "bare utf-16": (PLAIN.encode("utf-16-le"), ""),
    "survey": (text([HEADER, *QUESTIONS, *ROWS[1:]]), "lines 2 and 3: .* headings"),
    "full-width title": ("Trial 4,May,Plot A,Ann\n" + PLAIN, "line 1: text above"),
    "a key to the columns": (xlsx(about=KEY, data=TYPED), "sheet 'data'"),
    "numbers as text": (xlsx(data=COMMAS), ""),
    "second sheet": (xlsx(about=[["Read me"]], data=TYPED), "sheet 'data'"),
}


@pytest.mark.parametrize("case", SAME)
def test_the_same_table(read, case, capsys):
    content, note = SAME[case]
    x, y = read(content)
    assert {name: x[name].tolist() for name in x.columns} == COLUMNS
    assert y.tolist() == LABELS
    assert capsys.readouterr().out.splitlines() == list(x.notes)
    assert pd.Series(x.notes).str.contains(note).any()


LETTER = """Dear Ann,

Thank you for the seeds, which came on Friday.
We have put them in the shed for now.
If the frost ends, we will sow them next week.

Yours,
Bo
"""
REFUSED = {
    "empty": ("", "is empty"),
    "spaces": ("\u2003\n", "no rows"),
    "header only": (text([HEADER]), "no rows"),
    "no header": (text(ROWS[1:]), "looks like data.*header=False"),
    "misspelt": (PLAIN.replace("outcome", "outcomes"), "did you mean 'outcomes'"),
    "label twice": (PLAIN.replace("soil", "outcome"), "more than one column"),
    "a stray comma": (PLAIN.replace('"', ""), "more than 4 cells.* lines 4, 8, 12"),
    "an open quote": (
        PLAIN + '1,2,"clay,échec\n3,4,sand,échec\n',
        "line 18, quotation marks",
    ),
    "two stray quotes": (
        PLAIN + '1,2,"a,échec\n3,4,"b,échec\n',
        "line 18, quotation marks",
    ),
    "labels only": (text([row[3:] for row in ROWS]), "no feature"),
    "one label": (PLAIN.replace("grew well", "échec"), "has 1 label, .'échec'"),
    "three labels": (PLAIN + "1,2,clay,died\n", "has 3 .*'died'.*positive="),
    "1,200": ("a;outcome\n1,200;x\n980;y\n", "'1,200'.*decimal="),
    "1.200": ("a;outcome\n1.200;x\n980;y\n", "'1.200'.*decimal="),
    "dates": ("a,outcome\n01/02/2024,x\n02/01/2024,y\n", "dayfirst="),
    "arff": ("% a note\n@relation t\n@data\n1,no\n", "not a table.*ARFF"),
    "json": (FRAME.to_json(orient="records"), "not a table.*JSON"),
    "web page": (FRAME.to_html(), "not a table.*web page"),
    "gzip": (gzip.compress(PLAIN.encode()), "gzip"),
    "zip": (zipped({"table.csv": PLAIN}), "zip archive"),
    "half an xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "not a table.*locked"),
    "half a workbook": (xlsx(data=TYPED)[:2000], "damaged"),
    "picture": (b"GIF89a\x01\x00\x01\x00\x80\xff\x00", "not a table.*gif"),
    "pdf": (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\nendobj\n", "not a table.*pdf"),
    "pdf in ASCII": (b"%PDF-1.4\n1 0 obj\n2 0 obj\n", "not a table.*pdf"),
    "letter": (LETTER, "not a table"),
    "short letter": (
        "Dear Sir,\n\nI am writing, as agreed, about the flat.\nPlease reply.\n\nAnn",
        "not a table",
    ),
    "letter with no comma": (LETTER.replace(",", ""), "not a table"),
    "letter in Word": (zipped({"word/document.xml": LETTER}), "not a table"),
    "1.200 beside 950": ("a,outcome\n950,x\n1.200,y\n2.500,x\n", "'1.200'.*decimal="),
    "1,200 beside 950": ('a,outcome\n950,x\n"1,200",y\n', "'1,200'.*decimal="),
    "ditto marks": (PLAIN + '1,2,",échec\n3,4,",échec\n', "line 18, .*quotes=False"),
    "dittos side by side": (PLAIN + '1,",",échec\n', "line 18, .*quotes=False"),
    "broken ods": (rewritten(ods(TYPED), {"</table:table>": ""}), "damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_cause(read, case):
    content, message = REFUSED[case]
    with pytest.raises(rl.TableError, match=message):
        read(content)


def test_one_message_lists_every_doubt_and_its_options_settle_them(read):
    content = "mass;day;id;kind\n1,200;01/02/2024;1;a\n980;03/02/2024;2;b\n5;;3;c\n"
    with pytest.raises(rl.TableError) as caught:
        read(content, "kind", drop="key")
    error = pickle.loads(pickle.dumps(caught.value))
    options = [problem.option for problem in error.problems]
    assert options == ["drop", "decimal", "positive", "dayfirst"]
    assert all(f"{option}=" in str(error) for option in options)
    assert error.problems[2].choices == ("a", "b", "c")
    x, y = read(content, "kind", drop="id", decimal=",", positive="b", dayfirst=True)
    assert x["mass"].tolist() == [1.2, 980, 5] and y.tolist() == [False, True, False]
    assert x["day"].tolist() == [dt.datetime(2024, 2, 1), dt.datetime(2024, 2, 3), None]


def test_a_report_as_people_type_it(read):
    x, y = read(
        "Plant trial, spring\n\nheight,mass,remarks,grew\ncm,g,,\n"
        '(1.5),"1,200",,no\n2.5,"1,350",wilted,no\n\n'
        '3.5,980,,yes\n4.5,"2,010",see note,yes\n',
        "grew",
    )
    assert x["height"].tolist() == [-1.5, 2.5, 3.5, 4.5]
    assert x["mass"].tolist() == [1200, 1350, 980, 2010]
    assert rl.certificate(rl.Stumps(), x, y, rng=0).train_error == 0


@pytest.mark.parametrize(
    ("content", "label"),
    [
        ("0.5,a\n0.7,a\n1.5,b\n1.9,b\n", "a"),
        ("30,64,1\n31,62,2\n33,60,1\n", "1"),
        ("n.d.,a,y\n1,a,n\n2,b,y\n", "y"),
        ("Ann,34,1\nBo,51,0\nCy,29,1\n", "1"),
        ("red,tall,yes\nblue,tall,no\nred,short,yes\nblue,short,no\n", "yes"),
    ],
)
def test_a_file_without_a_header(read, content, label):
    with pytest.raises(rl.TableError, match="first row looks like data"):
        read(content, label)
    x, y = read(content, -1, header=False)
    assert len(x) == len(y) == content.count("\n") and x.columns[0] == 0
    assert len(read(content, label, skip=0)[0]) == len(x) - 1


@pytest.mark.parametrize(
    ("content", "label"),
    [
        ("0,1,2\n5,1,0\n0,7,1\n", "2"),
        ("2019,2020,2021,ok\n5,1,0,a\n0,7,1,b\n", "ok"),
        ("day,1001,1005,1009\n2024-01-01,1,2,a\n2024-01-02,1,2,b\n", "1009"),
        ("size,spam\n1,spam\n2,ham\n", "spam"),
    ],
)
def test_names_that_are_a_little_like_data(read, content, label):
    assert len(read(content, label)[0]) == 2


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", ["颜色", "红", "蓝"]),
        ("gbk", ["性别", "男", "女"]),
        ("shift_jis", ["色", "赤", "青"]),
        ("shift_jis", ["データ", "はい", "いいえ"]),
        ("cp1252", ["año", "São João", "crème brûlée"]),
        ("cp1252", ["£ band", "smørrebrød", "it’s"]),
        ("cp1252", ["modèle é", "bêta", "à"]),
        ("cp949", ["성별", "남자", "여자"]),
        ("shift_jis", ["結果", "陽性", "陰性"]),
    ],
)
def test_an_encoding_is_found_from_a_few_words(read, encoding, words):
    rows = ([i, words[1 + i % 2], i % 2] for i in range(30))
    content = text([["id", words[0], "outcome"], *rows])
    assert read(content.encode(encoding))[0][words[0]].tolist() == words[1:] * 15
    assert decode(content.encode(encoding)) == content


@pytest.mark.parametrize("encoding", GUESSED)
@pytest.mark.parametrize("cell", ["£5", "5 £", "5 €", "€5", "¥5", "–5", "1\xa0005"])
def test_no_wrong_guess_turns_a_western_number_into_a_word(encoding, cell):
    with contextlib.suppress(UnicodeError):  # then the encoding is not guessed
        seen = f"{cell},".encode("cp1252").decode(encoding).removesuffix(",")
        assert read_cell(seen) == read_cell(cell) != cell


@pytest.mark.parametrize("price", ["£5", "5 €", "¥5"])
@pytest.mark.parametrize("word", ["tea", "smørrebrød Núñez", "ïðèâåò äðóã"])
def test_a_price_is_a_number_whatever_the_words_beside_it(read, price, word):
    x, _ = read(f"a,price,outcome\n{word},{price},a\nb,7,b\n".encode("cp1252"))
    assert x["price"].tolist() == [5, 7]


def test_an_encoding_that_is_not_guessed_shows_in_the_note(read):
    content = "цвет,outcome\nкрасный,a\nсиний,b\n".encode("cp1251")
    assert "If 'öâåò' looks wrong, pass encoding=" in read(content)[0].notes[0]
    assert read(content, encoding="cp1251")[0]["цвет"][1] == "синий"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("цвет,класс\nсиний,да\nалый,нет\n".encode("cp1251"), "as cp1252.*encoding="),
        (xlsx(about=KEY, data=TYPED), "Read sheet 'data'; sheet="),
        ("Trial 4\n" + PLAIN, "line 1: text above"),
    ],
    ids=["encoding", "sheet", "header"],
)
def test_a_missing_column_is_told_with_the_guesses_behind_it(read, content, cause):
    with pytest.raises(rl.TableError, match=f"no column 'класс'.*{cause}"):
        read(content, "класс")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("words", ["Zoë", "très bien", "è giusto", "½ – it’s “fine”"])
@pytest.mark.parametrize("times", [1, 30])
def test_a_few_accents_in_a_file_from_excel(encoding, words, times):
    content = "student,comment\r\n" + "s1,ok\r\n" * 9 + f"s2,{words}\r\n" * times
    assert decode(content.encode(encoding)) == content


def test_small_tables_full_of_french_words(read):
    words = ["très", "crème", "élève", "où", "âge", "modèle", "bêta", "problème"]
    for name, *others in itertools.combinations(words, 3):
        rows = [
            ["id", name, "outcome"],
            *([i, others[i % 2], i % 2] for i in range(20)),
        ]
        x, _ = read(text(rows).encode("cp1252"))
        assert x[name].tolist() == others * 10


def test_the_only_accent_may_come_late():
    content = "a,b\n" + "1,xyz\n" * 50_000 + "2,café\n"
    assert decode(content.encode("cp1252")) == decode(content.encode()) == content


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": None, "positive": "a"}, "give label too"),
        ({"decimal": ";"}, "decimal must be"),
        ({"dayfirst": "yes"}, "dayfirst must be"),
        ({"header": 0}, "header must be True or False"),
        ({"sep": "::"}, "one character"),
        ({"sep": b","}, "one character"),
        ({"label": "Unnamed: 0"}, "no column 'Unnamed: 0'"),
        ({"sheet": 1}, "only a workbook has sheets"),
        ({"label": 9, "header": False}, "a position from 0 to 3, not 9"),
        ({"positive": "withered"}, "'withered' is not a label"),
    ],
)
def test_a_bad_option_is_named(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(text(), **options)


def test_the_option_settles_an_encoding(read):
    content = "ηλικία,τάξη\n1,a\n2,b\n".encode("cp1253")
    assert read(content, None, encoding="cp1253").columns == ["ηλικία", "τάξη"]
    with pytest.raises(rl.TableError, match="unknown encoding: greekish"):
        read(content, encoding="greekish")
    with pytest.raises(rl.TableError, match="not text in the encoding utf-8"):
        read(content, encoding="utf-8")


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        (["-1", "+1"], [-1, 1]),
        (["0.0", "1", "1.0"], [0, 1, 1]),
        (["TRUE", "false"], [True, False]),
        (["None", "NA"], ["None", "NA"]),
        (["+", "-", "?"], ["+", "-"]),
        (["yes", "no", "-", "#N/A"], ["yes", "no"]),
        (["A", "a"], ["A", "a"]),
        ([str(2**63), str(2**63 + 1)], [str(2**63), str(2**63 + 1)]),
    ],
)
def test_labels(read, written, labels):
    _, y = read(text([["a", "outcome"], *enumerate(written)]))
    assert repr(y.tolist()) == repr(labels)


@pytest.mark.parametrize("positive", [2, "2", 2.0])
def test_positive_stands_against_the_rest(read, positive):
    _, y = read("a,outcome\n5,1\n6,2\n7,3\n8,\n", positive=positive)
    assert y.tolist() == [False, True, False]


DAY = dt.datetime(2024, 1, 31, tzinfo=dt.UTC)
CELLS = {
    **{"1,234,567.5": 1234567.5, "12,34,567": 1234567, "1 234": 1234, "1'234": 1234},
    **{"-$5": -5, "($5)": -5, "5 €": 5, "5-": -5, "7%": 0.07, "1E3": 1000, "True": 1},
    **dict.fromkeys(["2024-01-31", "2024/1/31", "31 Jan 2024", "31-Jan-24"], DAY),
    **dict.fromkeys(["January 31, 2024", "2024年1月31日", "2024-01-31 12:00 AM"], DAY),
    **{"9:30": 9.5, "09:30:00": 9.5, "9:30 pm": 21.5, "12:15 AM": 0.25},
    **{"0:00:36": 0.01, "1e20": 1e20, " ": None},
    **dict.fromkeys(["2024-01-31T01:00:00+01:00", "30 Jan 2024 11:00 PM -0100"], DAY),
    **{w: w for w in ["5 hours 30", "31 Mon 2024", "5 Marbles 24", "May June 2024"]},
    **{w: w for w in ["01/02/2024", "2024-01-31 9:30 UTC+1", "30 Feb 2024"]},
    **{w: w for w in ["1_000", "inf", "10²", "1,23", "1-2", "2024-13-01", "-", "()"]},
    **{w: w for w in ["9007199254740993", "1e999", "1.2.3", "12 kg", "None", "$"]},
}


@pytest.mark.parametrize("cell", CELLS)
def test_what_a_cell_means(cell):
    assert read_cell(cell) == CELLS[cell]


def test_every_two_digit_year_is_read_as_strptime_reads_it():
    for cell in (f"31/01/{year:02}" for year in range(100)):
        expected = dt.datetime.strptime(cell, "%d/%m/%y").replace(tzinfo=dt.UTC)
        assert read_cell(cell, dayfirst=True) == expected


@pytest.mark.parametrize(
    "days",
    [("31/01/2024", "02/03/2024"), ("1/31/24", "3/2/24"), ("31.1.2024", "2.3.2024")],
)
def test_one_clear_date_settles_the_order_of_the_rest(read, days):
    x, _ = read("day,outcome\n{},a\n{},b\n".format(*days))
    assert x["day"].tolist() == [dt.datetime(2024, 1, 31), dt.datetime(2024, 3, 2)]


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.none() | st.floats(-1e15, 1e15), min_size=1), st.sampled_from(".,"))
def test_what_pandas_writes_comes_back(tmp_path_factory, values, decimal):
    path = tmp_path_factory.getbasetemp() / "round trip.csv"
    frame = pd.DataFrame({"a": values, "b": 0.5, "c": values[::-1]}, dtype=float)
    frame.to_csv(path, sep=";", decimal=decimal)
    np.testing.assert_array_equal(rl.read_table(path, quiet=True), frame)


@settings(max_examples=150, derandomize=True)
@given(st.text('ab1,;."\n\t (-%é#', max_size=40), st.sampled_from([None, "a", 0]))
def test_any_text_is_read_or_refused_plainly(tmp_path_factory, content, label):
    path = tmp_path_factory.getbasetemp() / "anything.csv"
    path.write_text(content, encoding="utf-8")
    try:
        found = rl.read_table(path, label, header=label != 0, quiet=True)
    except rl.TableError as error:
        assert error.problems
    else:
        assert len(found) if label is None else len(found[0]) == len(found[1]) > 1


def test_odd_cells_are_kept_and_told(read):
    x, _ = read("a,a,,b,outcome\n1,red,x,,p\nabout 2,Red,y,,q\n3,red,x,,p\n")
    assert x.columns == ["a", "a (column 2)", "column 3", "b"]
    assert x["a"].tolist() == [1, "about 2", 3]
    for told in ("'about 2'", "missing values in column 'b'"):
        assert told in " ".join(x.notes)


def test_a_generated_name_never_hides_a_column(read):
    x = read("a,a,a (column 2),,column 4\n1,7,3,4,5\n6,7,8,9,9\n", None)
    assert np.asarray(x).tolist() == [[1, 7, 3, 4, 5], [6, 7, 8, 9, 9]]


def test_dates_among_numbers_are_told(read):
    x = read("a,b\n1,5\n2024-01-31,6\n3,7\n", None)
    assert x.notes == ("Found both dates and numbers in column 'a'.",)


@pytest.mark.parametrize(
    "content",
    [
        pd.DataFrame({"right": [None, 1, None, 0, None]}).to_csv(index=False),
        'right\n\n1\n\n0\n""\n\n\n',
        'right\r\r\n""\r\r\n1\r\r\n""\r\r\n0\r\r\n""\r\r\n',
        "Run 4\n\n,right\n,\n,1\n,\n,0\n,\n",
    ],
)
def test_an_empty_row_of_one_column_is_a_missing_value(read, content):
    x = read(content, None)
    np.testing.assert_array_equal(x["right"], [np.nan, 1, np.nan, 0, np.nan])
    with pytest.raises(ValueError, match="missing value"):
        rl.hold_out(scores=x)


@pytest.mark.parametrize(
    "content",
    ["\na,b\n1,0\n,\n0,1\n\n", xlsx(data=[[], [*"ab"], [1, 0], [None], [0, 1]])],
    ids=["csv", "workbook"],
)
def test_an_empty_row_of_several_columns_is_told(read, content):
    x = read(content, None)
    assert len(x) == 2 and x.notes == ("Left out line 4: every cell is empty.",)


@pytest.mark.parametrize("content", ['""\n1\n0\n', "Run four\n\n1\n\n0\n"])
def test_empty_rows_of_one_column_without_a_header(read, content):
    assert len(read(content, None, header=False)) == 3


def test_a_table_may_hold_nothing_but_sentences(read):
    rows = [[f"What is {i} and {i}?", f"I think, {2 * i} or so."] for i in range(9)]
    assert read(text([["question", "answer"], *rows]), None).shape == (9, 2)


def test_a_list_of_names_is_no_letter(read):
    assert len(read("name\nAnn Lee\nBo Chen\nCy Young\n", None)) == 3


def test_a_first_row_below_the_limits_of_detection_is_data(read):
    rows = "".join(f"S{i},{i / 4},{i / 2}\n" for i in range(1, 9))
    x = read("sample,lead,zinc\nS0,<0.1,< 0.5\n" + rows, None)
    assert len(x) == 9 and x["lead"][0] == "<0.1"
    assert read("sample,<18,>65\n" + rows, None).columns == ["sample", "<18", ">65"]


def test_a_short_row_is_padded_and_told(read):
    x = read("a,b,c\n1,2,3\n4,5\n7,8,9\n", None)
    assert np.isnan(x["c"]).tolist() == [False, True, False] and "line 3" in x.notes[0]


def test_a_last_row_with_a_usual_label_is_no_total(read):
    x, _ = read("kind,outcome\nred,a\nblue,b\nred,a\nblue,b\ntotal,a\n")
    assert x["kind"][-1] == "total"


@pytest.mark.parametrize(
    ("columns", "option"),
    [
        ("1,5;2.5;1.200\n2,5;3.5;1.300", "decimal"),  # the other columns disagree
        ("1;1;1,5\n2;2;2.5\n3;3;1.200", "decimal"),  # the column's own cells do
        ("1;1;31/01/2024\n2;2;01/31/2024\n3;3;01/02/2024", "dayfirst"),
        ("1;1;31/01/2024\n2;2;30/01/2024\n3;3;01/31/2024", "dayfirst"),
        ("1,2;1;1.200\n1,2,3;2;950\n1,3,4;3;2.500", "decimal"),  # a list shows nothing
        ("1;01/31/2024;01.02.2024\n2;01/30/2024;03.02.2024", "dayfirst"),
    ],
)
def test_a_file_that_shows_both_ways_is_refused(read, columns, option):
    with pytest.raises(rl.TableError, match=f"column 'c'.*{option}="):
        read(f"a;b;c\n{columns}\n", None)


def test_a_code_that_starts_like_a_date_is_a_word(read):
    x = read("a,b\n01-02-03-04,10.10.10.1\n01-02-05-06,10.10.11.2\n", None)
    assert x.notes == ("Read columns 'a' and 'b' as text.",)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("a,outcome\n50%,p\n60,q", "50% as 0.5, and so on, in column 'a'"),
        ("a,outcome\n59:59,p\n1:02:03,q", "9.5 hours, and so on, in column 'a'"),
        ("a,outcome\n31/01/24,p\n02/03/24,q", "column 'a' to have the day first"),
        ("a,a,outcome\n1,2,p\n3,4,q", "Renamed column 'a (column 2)'"),
        ("a,outcome\n1,CO\n2,CO\n3,Co\n4,Fe", "Joined label 'Co'"),
    ],
)
def test_a_reading_that_may_surprise_is_told(read, content, told):
    (note,) = read(content)[0].notes
    assert told in note


@pytest.mark.parametrize("form", ["%y/%m/%d", "%y-%m-%d %H:%M", "%y.%m.%d"])
@pytest.mark.parametrize(
    "days",
    [
        pd.date_range("2023-12-05", periods=9, freq="5D"),
        pd.date_range("2015-01-01", periods=100, freq="MS"),
        pd.date_range("2015-01-01", periods=100, freq="ME"),
        pd.date_range("1985-03-12", periods=30, freq="300D"),
    ],
    ids=["weeks", "month starts", "month ends", "decades"],
)
def test_a_short_year_that_comes_first_is_never_taken_for_the_day(read, days, form):
    content = text([["day", "b"], *([day.strftime(form), 1] for day in days)])
    with pytest.raises(rl.TableError, match="'day' may have the year first.*dayfirst="):
        read(content, None)
    assert read(content, None, dayfirst=False)["day"].tolist() == days.tolist()


@pytest.mark.parametrize("form", ["%d/%m/%y", "%m/%d/%y"])
@pytest.mark.parametrize("step", ["D", "7D", "100D", "ME"])
def test_a_short_year_that_comes_last_needs_no_option(read, form, step):
    days = pd.date_range("2019-03-01", periods=25, freq=step)
    content = text([["day", "b"], *([day.strftime(form), 1] for day in days)])
    assert read(content, None)["day"].tolist() == days.tolist()


def test_a_short_year_may_come_before_single_digits_unless_they_are_versions(read):
    content = "day,version\n24/1/15,24.1.5\n24/3/1,24.3.1\n"
    x = read(content, None, dayfirst=False)
    assert x["day"].tolist() == [dt.datetime(2024, 1, 15), dt.datetime(2024, 3, 1)]
    assert x["version"].tolist() == ["24.1.5", "24.3.1"]


def test_the_month_stays_first_wherever_it_can_be(read):
    x = read("day,b\n11/02/15,1\n11/03/20,2\n", None, dayfirst=False)
    assert x["day"].tolist() == [dt.datetime(2015, 11, 2), dt.datetime(2020, 11, 3)]


def test_the_option_puts_the_day_before_a_short_year(read):
    x = read("day,b\n24/01/15,1\n23/12/05,2\n", None, dayfirst=True)
    assert x["day"].tolist() == [dt.datetime(2015, 1, 24), dt.datetime(2005, 12, 23)]


def test_points_alone_mean_decimals_and_the_day_first(read):
    x = read("a,b\n1.200,01.02.2024\n2.500,03.02.2024\n", None)
    assert x["a"][0] == 1.2 and x["b"][0] == np.datetime64("2024-02-01")


def test_a_date_in_december_can_settle_the_order(read):
    x = read("a,b\n25/12/2023,1\n02/01/2024,2\n", None)
    assert x["a"][1] == np.datetime64("2024-01-02")


@pytest.mark.parametrize(("a", "settled"), [("1,5", 1.2), ("1.5", 1200)])
def test_a_decimal_mark_may_show_late_in_a_column(read, a, settled):
    x = read("a;b\n" + "1,200;7\n" * 30 + f"{a};7\n", None)
    assert x["a"][0] == settled


def test_a_column_with_both_decimal_marks_and_no_doubt_is_read(read):
    assert read("a;b\n1,5;1\n2,5;2\n3.5;3\n", None)["a"].tolist() == [1.5, 2.5, "3.5"]


def test_a_date_that_is_impossible_in_any_order_is_a_word(read):
    assert read("a,b\n31/02/31,1\n", None)["a"].tolist() == ["31/02/31"]


def test_points_alone_settle_nothing_between_semicolons(read):
    with pytest.raises(rl.TableError, match="decimal="):
        read("a;b\n1.200;1\n2.500;2\n", None)


def test_the_label_shows_the_header_below_details_that_look_like_data(read):
    x, y = read("Rows,4\nColumns,2\n\nu,outcome\np,0\nq,1\nr,0\ns,1\n")
    assert x["u"].tolist() == list("pqrs") and y.tolist() == [0, 1, 0, 1]
    assert x.notes[0] == "Left out lines 1 and 2: text above the table."


def test_many_names_may_be_numbers(read):
    x = read("day,7203,6758,9984\n2024-01-01,1,2,5\n2024-01-02,1,3,4\n", None)
    assert x.columns == ["day", "7203", "6758", "9984"] and len(x) == 2


def test_a_usual_word_alone_on_its_line_is_a_short_row(read):
    x = read("kind,size\nred,1\nblue,5\nred\nblue,3\n", None)
    assert x["kind"].tolist() == ["red", "blue", "red", "blue"]


def test_a_short_row_between_stray_quotes_does_not_hide_them(read):
    with pytest.raises(rl.TableError, match="line 18, .*quotes=False"):
        read(PLAIN + '1,2,"a,échec\n3,4\n5,6,b",échec\n')


def test_a_missing_code_is_found_in_any_spelling_among_words(read):
    x = read("a,b\n1,5\n-999.0,6\nlots,7\n2,9\n", None, gaps=[-999])
    assert x["a"].tolist() == [1, None, "lots", 2]


def test_marks_for_a_missing_value_can_be_named(read):
    x, _ = read("region,size,outcome\nNA,-999,a\nEU,2,b\n,-999.0,a\n", gaps=[-999])
    assert x["region"].tolist() == ["NA", "EU", None]
    assert np.isnan(x["size"]).tolist() == [True, False, True]


def test_sheets(read):
    cells = [["day", "x", "ok"], [dt.date(2024, 1, 31), 1.234, True], [None, 2, False]]
    content = xlsx(first=TYPED, second=cells)
    for sheet in ("Second", 1, None):
        x, y = read(content, "ok", sheet=sheet)
        assert x["day"].tolist() == [dt.datetime(2024, 1, 31), None]
        assert x["x"].tolist() == [1.234, 2] and y.tolist() == [True, False]
    with pytest.raises(rl.TableError, match="'first' and 'second' as sheet="):
        read(content, sheet="third")


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_merged_label_counts_in_each_of_its_rows(read, write):
    rows = ([i, i, None if i % 10 else "aba"[i // 10]] for i in range(30))
    rows = [[None], [None], ["u", "v", "outcome"], *rows]
    x, y = read(write(data=rows, merge=["C4:C13", "C14:C23", "C24:C33"]))
    assert "".join(y) == 10 * "a" + 10 * "b" + 10 * "a" and len(x) == 30


def test_cells_are_read_as_the_spreadsheet_shows_them(read):
    first = [
        dt.time(9, 30),
        dt.timedelta(hours=30),
        dt.date(2024, 1, 31),
        "a_x000D_\nb",
    ]
    content = xlsx(data=[list("pqrst"), [*first, "#N/A"], [*first, 2]])
    # Format 31 is the East Asian form of a date.
    changes = {"#N/A": "#SPILL!", '<xf numFmtId="165"': '<xf numFmtId="31"'}
    x = read(rewritten(content, changes), None)
    assert [x[name].tolist()[0] for name in "pqrs"] == [
        9.5,
        30,
        DAY.replace(tzinfo=None),
        "a b",
    ]
    assert np.isnan(x["t"]).tolist() == [True, False]


def test_two_stray_quotes_far_apart(read):
    rows = [f"{i}\tfine\t{i % 2}" for i in range(1000)]
    rows[10], rows[900] = '10\t"Great film\t0', '900\t12"\t0'
    content = "\n".join(["id\treview\toutcome", *rows])
    with pytest.raises(rl.TableError, match="line 12, .*quotes=False") as caught:
        read(content)
    assert caught.value.problems[0].option == "quotes"
    x, _ = read(content, quotes=False)
    assert len(x) == 1000 and x["review"][[10, 900]].tolist() == ['"Great film', '12"']


@pytest.mark.parametrize(
    ("content", "skip", "names"),
    [
        ("Survey results,May 2024\nColour,Outcome\n", 1, ["Colour", "Outcome"]),
        ("Q1,Q2\nWhich colour?,Will you buy?\n{id 1},{id 2}\n", 0, ["Q1", "Q2"]),
    ],
)
def test_rows_that_could_each_be_the_header(read, content, skip, names):
    content += "blue,skip\nred,buy\nblue,buy\nred,skip\n" * 3
    with pytest.raises(rl.TableError, match="lines 1.* could each be") as caught:
        read(content, None)
    assert skip in caught.value.problems[0].choices
    assert f"skip={skip} for {names[0]!r}" in str(caught.value)
    x = read(content, None, skip=skip)
    assert x.columns == names and len(x) == len(read(content, names[1])[0]) == 12


@pytest.mark.parametrize("cell", ["1", "-0.5", ".5", "+1", "1e3", "007", "1_0", "nan"])
def test_a_column_is_read_as_its_cells_are(read, cell):
    x = read(f"a,b\n2,1\n3,2\n{cell},3\n", None, gaps=[])
    assert x["a"].tolist() == [2, 3, read_cell(cell)]


def test_a_masked_cell_is_missing():
    column = np.ma.masked_array([1.0, 2.0], [False, True])
    assert as_cells(column, "a").codes.tolist() == [-1, 0]


def test_one_long_label_takes_no_room_in_the_other_rows(read):
    _, y = read("a,outcome\n" + "1,no\n" * 1000 + f"2,{'y' * 100_000}\n")
    assert y.nbytes < 10_000 and len(y[-1]) == 100_000


def test_empty_cells_count_against_the_limit(read):
    wide = ",".join(f"c{j}" for j in range(20_001)) + "\n1,a" * 30_000
    far = rewritten(xlsx(data=[[1], [2]]), {'r="A2"': 'r="CU1000000"'})
    alike = rewritten(ods([[1, 1], [1, 1]]), {'repeated="2"': 'repeated="4000"'})
    jumps = ods([[1], *[[None]] * 4000, [None] * 4000 + [2]])
    for content in (wide, far, alike, jumps):
        with pytest.raises(rl.TableError, match="limit of 10,000,000 cells"):
            read(content, None)


def test_a_table_of_scores_needs_no_label(read, capsys):
    x = read("case,old,new\nq1,TRUE,0\nq2,TRUE,0\nq3,FALSE,1\n", None, quiet=True)
    assert x.numeric == ["old", "new"] and x.notes and not capsys.readouterr().out
    assert rl.best_of(losses=x.drop(columns="case")).best == "new"
    assert np.asarray(x[x.numeric][1:]).tolist() == [[1, 0], [0, 1]]
    assert len(x[x["old"] == 1]) == 2 and x.shape == (3, 3)
    with pytest.raises(KeyError, match="'newer' among 'case'"):
        x["newer"]


def test_a_missing_file_names_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="trial.csv") as caught:
        rl.read_table("trial.csv", "ok")
    assert str(tmp_path) in str(caught.value)


@pytest.mark.parametrize("row", ["1,2,7\n", '1,"2",7\n'])
def test_too_many_cells_are_refused_before_any_is_read(read, row, monkeypatch):
    monkeypatch.setattr(files, "MOST_CELLS", 60)
    assert len(read("a,b,c\n" + row * 19, None)) == 19
    monkeypatch.setattr("radlib.tables.reading.take_header", None)
    with pytest.raises(rl.TableError, match="limit of 60 cells"):
        read("a,b,c\n" + row * 20, None)


def test_the_limits(read, tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(files.LARGEST_FILE + 1)
    with pytest.raises(rl.TableError, match="limit of 200 MB"):
        rl.read_table(tmp_path / "huge.csv", "ok")
    monkeypatch.setattr(files, "MOST_CELLS", 50)
    for content in (PLAIN, text(delimiter=";"), xlsx(data=TYPED)):
        with pytest.raises(rl.TableError, match="limit of 50 cells"):
            read(content)


def test_reading_needs_no_pandas_and_prints_on_any_console(tmp_path):
    (tmp_path / "t.csv").write_text("色,結果\n赤,良\n青,悪\n", encoding="utf-8")
    code = (
        "import sys, radlib as rl; sys.stdout.reconfigure(encoding='cp1252');"
        r"x, y = rl.read_table('t.csv', '\u7d50\u679c');"
        "print(x, rl.certificate(rl.Stumps(), x, y), 'pandas' in sys.modules)"
    )
    out = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)
    assert b"delta = 0.05" in out and rb"\u8272" in out and out.split()[-1] == b"False"
