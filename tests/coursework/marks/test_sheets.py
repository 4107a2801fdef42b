"""Marks sheets as spreadsheets and people leave them."""

import shutil

import pytest
from course_kit import TINY, enter_marks, hand_in, save_table, table
from report_kit import add_rows, answering, mark_in_page, report

from coursework.marks import edits, sheets
from coursework.marks.keys import StudentNames
from coursework.problem_set import load

SET = load(TINY)
CODES = {"007": "a7", "7": "b7", "李明": "c", "=x": "d"}
HEAD = "key,student,question,out_of,mark,comment\n"
KEY = "v3-tiny-a7.answer"


def read(tmp_path, content, name="marks.csv", codes=CODES):
    hand_in(tmp_path, name, content)
    found = edits.parse(sheets.read(tmp_path), SET, StudentNames(codes))
    return [(e.student, e.question, e.mark, e.comment) for e in found.values()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        f'{HEAD}{KEY},007,proof,5,2.5,"Très; bien,\nyes"',
        f'{HEAD}{KEY},7,proof,5,"2,5","Très; bien,\r\nyes"\r\n,,,,,\r\n',
        f"sep=;\n{HEAD.replace(',', ';')}"
        f'{KEY};7,00E+00;Proof;5;2,50E+00;"Très; bien,\nyes"',
        f'Mark\tComment\tNote\tQuestion\tStudent\tKey\r 2.5 \t"Très; bien,\ryes"\tx\t'
        f"proof\t?\t{KEY}\r",
        '"key","student","question","mark","comment"\n'
        f'"{KEY}","007","proof","2.5","Très; bien,\nyes"\n',
        f'My marks\n\n{HEAD},007,proof,,2.5,"Très; bien,\nyes"\n',
    ],
)
def test_marks_survive_a_spreadsheet(tmp_path, content, encoding):
    found = read(tmp_path, content.encode(encoding))
    assert found == [("a7", "proof", 2.5, "Très; bien,\nyes")]


@pytest.mark.parametrize(
    "row, message",
    [
        (f"{KEY},007,proof,5,6,", "from 0 to 5"),
        (f"{KEY},007,proof,5,-1,", "from 0 to 5"),
        (f"{KEY},007,proof,5,1e999,", "from 0 to 5"),
        (f"{KEY},007,proof,5,nan,", "'nan'"),
        (f"{KEY},007,proof,5,50%,", "'50%'"),
        (f"{KEY},007,proof,5,02-May,", "'02-May'"),
        (f"{KEY},007,proof,5,2,5,good", "more cells"),
        (f"{KEY},007,proof,5,2,5", "is the mark 2,5"),
        (f"{KEY},007,proof,5,2,#NAME?", "formula"),
        (f'{KEY},007,proof,5,2,"open', "unexpected end"),
        (f"{KEY},007,prof,5,2,", "'prof'"),
        (f"{KEY},李明,proof,5,2,", "sorted"),
        (f"{KEY},李明 (late),adjustment,,-1,Late.", "not that of '李明'"),
        ('",007,adjustment,,-3,One day late."', "in one cell"),
        (";007;Proof;5;2;Good", "in one cell"),
        (",007,adjustment,-3,,Late.", "not under out_of"),
        (",007,adjustment,,-1,Late.\n,007,adjustment,,-1,Late.", "this adjustment too"),
        (",nobody,proof,5,2,", "'nobody'"),
        ("v3-tiny-a7,007,proof,5,2,", "not a key"),
        (f"{KEY.replace('tiny', 'tiny-b')},007,proof,5,2,", "for tiny-b, not tiny"),
        (",007,adjustment,,-2,", "tell the student why"),
        (",007,adjustment,,-110%,Late.", "from -10 to 10"),
        (f"{KEY.replace('v3', 'v4')},007,proof,5,2,", "update your copy"),
    ],
)
def test_a_doubtful_row_is_an_error_that_names_its_line(tmp_path, row, message):
    with pytest.raises(ValueError, match=rf"marks.csv, line [23]: .*{message}"):
        read(tmp_path, HEAD + row)


@pytest.mark.parametrize(
    "typed, is_hers",
    [("Zoë Li", True), ("Zo? Li_12", True), ("Li", True), ("???", True)]
    + [("Max Li", False), ("max", False), ("Zoë Li_1", False)],
)
def test_a_name_beside_a_key_may_be_garbled_but_no_other_s(tmp_path, typed, is_hers):
    codes = {"Max Li_2": "m", "Zoë Li_1": "z", "Zoë Li_12": "a7"}
    sheet = f"{HEAD}{KEY},{typed},proof,5,2,"
    if is_hers:
        assert read(tmp_path, sheet, codes=codes) == [("a7", "proof", 2, "")]
    else:
        with pytest.raises(ValueError, match="the key is not that of"):
            read(tmp_path, sheet, codes=codes)


def test_a_sheet_that_is_not_read_is_reported(tmp_path):
    hand_in(tmp_path, "grades.csv", "student,score\n007,2\n")
    assert not read(tmp_path, f"{HEAD}{KEY},007,proof,5,2,", "Copy of marks.csv")
    others = [
        hand_in(tmp_path, n, "x") for n in ("marking/Bo/marks-1.csv", "marks.xlsx")
    ]
    assert sheets.unread(tmp_path) == [
        *map(str, [tmp_path / "Copy of marks.csv", *others])
    ]


@pytest.mark.parametrize("content", [b"PK\x03\x04\x9d\0\0", "name,mark\nada,3"])
def test_a_file_that_is_no_sheet_is_refused(tmp_path, content):
    with pytest.raises(ValueError, match="marks.csv.* (heading row|not text)"):
        read(tmp_path, content)


@pytest.mark.parametrize("ending", ["\r\n", ""])
def test_sheets_joined_end_to_end_are_read(tmp_path, ending):
    first = f"\ufeff{HEAD}{KEY},007,proof,5,2,good{ending}"
    second = "\ufeffkey,question,mark,comment,student\n,proof,3,,李明\n"
    assert read(tmp_path, first + second) == [
        ("a7", "proof", 2, "good"),
        ("c", "proof", 3, ""),
    ]


@pytest.mark.parametrize(
    "row", ["Total,,,10,7,", ",Total:,,,7,", ",,AVERAGE,,#DIV/0!,", ",,,,=SUM(E2:E9),"]
)
def test_a_total_row_is_passed_over(tmp_path, row):
    assert read(tmp_path, f"{HEAD}{KEY},007,proof,5,2,\n{row}") == [
        ("a7", "proof", 2, "")
    ]


@pytest.mark.parametrize("text", ["n/a", "N/A", "-"])
def test_not_applicable_is_no_mark_and_never_a_zero(tmp_path, text):
    found = read(tmp_path, f"{HEAD}{KEY},007,proof,5,{text},Ask her.")
    assert found == [("a7", "proof", None, "Ask her.")]


@pytest.fixture
def ada(folder, out):
    """Grade again, and return Ada's row of grades.csv and her rows of the form."""
    hand_in(folder, "ada.ipynb", answering("Even."))
    report(folder, out, markers=("Ann",))
    return lambda: (report(folder, out)[1]["ada"], table(out / "marks.csv"))


@pytest.mark.parametrize("question, score", [("negating", "2"), ("doubling", "3")])
def test_an_override_to_0_counts_until_it_is_cleared(ada, out, question, score):
    add_rows(out, f"ada,{question},0,Copied.")
    row, _ = ada()
    assert (row[question], row["score"]) == ("0", score)
    assert f"{question} set by the instructor" in row["status"]
    enter_marks(out, {("ada", question): ("Clear", "")})
    assert ada()[0]["score"] == "5"


def test_a_mark_can_go_back_to_what_it_was(ada, out):
    for mark in ("4", "2", "4", "0"):
        enter_marks(out, {("ada", "proof"): (mark, "")})
        row, [form] = ada()
        assert (row["proof"], form["mark"], form["current_mark"]) == (mark, "", mark)


def test_a_typed_mark_keeps_the_comment_and_a_typed_comment_keeps_the_mark(ada, out):
    mark_in_page(out, "Even.", 2, "Ann", comment="- Short.")
    ada()
    for typed, mark, comment in [
        (("3", ""), "3", "'- Short."),
        (("", "See me."), "3", "See me."),
        (("3", "Fine."), "3", "Fine."),
    ]:
        enter_marks(out, {("ada", "proof"): typed})
        row, [form] = ada()
        assert (row["proof"], form["current_comment"]) == (mark, comment)


def test_an_old_copy_of_the_form_undoes_nothing_and_is_reported(ada, folder, out):
    enter_marks(out, {("ada", "proof"): ("4", "")})
    old = shutil.copy(out / "marks.csv", out.parent)
    ada()
    enter_marks(out, {("ada", "proof"): ("2", "")})
    ada()
    shutil.copy(old, out)
    summary, rows = report(folder, out)
    assert rows["ada"]["proof"] == "2"
    assert "marks.csv, line 2 gives ada 4, but the instructor gave 2" in summary


def test_adjustments_add_up_and_each_can_be_changed(ada, out):
    add_rows(
        out, "ada,proof,4,", "ada,adjustment,-10%,Late.", "ada,adjustment,2,Bonus."
    )
    shutil.copy(out / "marks-extra.csv", out / "marks-copy.csv")
    row, form = ada()
    assert (row["score"], row["adjustment"]) == ("10", "1")
    for line in form:
        line["mark"] = {"Late.": "-3", "Bonus.": "clear"}.get(
            line["current_comment"], ""
        )
    save_table(out / "marks.csv", form)
    row, form = ada()
    assert (row["score"], sorted(line["current_mark"] for line in form)) == (
        "6",
        ["", "-3", "4"],
    )


def test_a_copied_row_can_overrule_a_test(ada, out):
    [row] = table(out / "marks.csv")
    save_table(out / "marks.csv", [row, row | {"question": "negating", "mark": "1"}])
    assert ada()[0]["negating"] == "1"


def test_the_instructor_s_own_column_and_link_are_kept(ada, out):
    shared = out.parent / "shared.csv"
    save_table(shared, [row | {"note": "Ask Bo"} for row in table(out / "marks.csv")])
    (out / "marks.csv").unlink()
    (out / "marks.csv").symlink_to(shared)
    assert ada()[1][0]["note"] == "Ask Bo" and (out / "marks.csv").is_symlink()


def test_a_download_may_be_saved_over_the_form(folder, out):
    hand_in(folder, "ada.ipynb", answering("Even."))
    hand_in(folder, "bob.ipynb", answering("Odd."))
    report(folder, out)
    mark_in_page(out, "Even.", 2.5)
    next(out.glob("marks-*.csv")).replace(out / "marks.csv")
    for _ in range(2):
        assert report(folder, out)[1]["ada"]["proof"] == "2.5"


def test_a_download_cut_off_anywhere_in_its_row_is_an_error(ada, out):
    mark_in_page(out, "Even.", 2.5, "Ann", comment="Short.")
    [sheet] = out.glob("marks-*.csv")
    whole = sheet.read_bytes().rstrip()
    for end in range(whole.index(b"\n") + 2, len(whole)):
        sheet.write_bytes(whole[:end])
        with pytest.raises(ValueError, match="line 2 is cut off"):
            sheets.read(out)


@pytest.mark.parametrize("question, mark", [("adjustment", "-1"), ("negating", "1")])
def test_a_row_can_be_added_cleared_and_added_again(ada, out, question, mark):
    for typed, expected in [(mark, mark), ("clear", "3" * (mark == "1")), (mark, mark)]:
        with open(out / "marks.csv", "a") as file:
            file.write(f",ada,{question},,{typed},Late.\n")
        assert ada()[0][question] == expected


def test_clearing_an_adjustment_that_is_not_there_is_an_error(ada, out):
    add_rows(out, "ada,adjustment,clear,Late.")
    with pytest.raises(ValueError, match="line 2: no adjustment has the reason 'Late"):
        ada()


def test_a_download_that_a_spreadsheet_saved_again_undoes_no_moderation(ada, out):
    mark_in_page(out, "Even.", 5, "Ann", comment="Define σ first.")
    ada()
    enter_marks(out, {("ada", "proof"): ("3", "")})
    ada()
    [sheet] = out.glob("marks-*.csv")
    sheet.write_bytes(sheet.read_text("utf-8-sig").encode("cp1252", "replace"))
    assert ada()[0]["proof"] == "3"


@pytest.mark.parametrize(
    "change", [{"current_mark": "3"}, {"current_comment": "Good."}]
)
def test_typing_over_what_the_form_shows_is_an_error(ada, out, change):
    mark_in_page(out, "Even.", 4.5, "Ann", comment="Très court: σ ≤ 1.")
    [row] = ada()[1]
    save_table(out / "marks.csv", [row | change])
    with pytest.raises(ValueError, match="line 2: current_mark or current_comment was"):
        ada()
    saved_again = {"current_mark": "4,5", "current_comment": "Tr?s court: s = 1."}
    save_table(out / "marks.csv", [row | saved_again])
    assert ada()[0]["proof"] == "4.5"
