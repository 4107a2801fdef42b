"""marks.csv as spreadsheets and people leave it."""

import pytest

from coursework.reports.keys import key_of
from coursework.reports.marks import Mark, Marks

STUDENTS = ["007", "7", "李明", "=x"]
POINTS = {"proof": 5}
HEAD = "key,student,question,out_of,mark,comment\n"
KEY = key_of("007", "ps1")


def read(tmp_path, content, name="marks.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Marks(tmp_path, "ps1", STUDENTS, POINTS)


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
def test_marks_survive_a_spreadsheet_and_new_rows(tmp_path, content, encoding):
    sheet = read(tmp_path, content.encode(encoding))
    given = {("007", "proof"): Mark(2.5, "Très; bien,\nyes")}
    assert sheet.given == given
    assert bool(sheet.warnings) == (encoding == "cp1252")
    sheet.add_rows([(student, "proof") for student in STUDENTS])
    assert sheet.path.read_bytes().startswith(content.encode(encoding))
    whole = sheet.path.read_bytes()
    again = read(tmp_path, whole)
    again.add_rows([(student, "proof") for student in STUDENTS])
    assert again.given == given and sheet.path.read_bytes() == whole
    assert key_of("李明", "ps1") in whole.decode(encoding)


@pytest.mark.parametrize(
    "row, message",
    [
        (f"{KEY},007,proof,5,6,", "from 0 to 5"),
        (f"{KEY},007,proof,5,-1,", "from 0 to 5"),
        (f"{KEY},007,proof,5,1e999,", "from 0 to 5"),
        (f"{KEY},007,proof,5,nan,", "'nan'"),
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
        (",007,adjustment,,-1,Late.\n,007,adjustment,,-1,No name.", "their sum"),
        (",nobody,proof,5,2,", "'nobody'"),
        (f"{key_of('007', 'ps2')},007,proof,5,2,", "for ps2, not ps1"),
        (f"{key_of('gone', 'ps1-b')},gone,proof,5,,", "for ps1-b, not ps1"),
        (",007,adjustment,,-2,", "tell the student why"),
        (",007,adjustment,,-6,Late.", "from -5 to 5"),
        (f"{KEY.replace('v2', 'v3')},007,proof,5,2,", "update your copy"),
        (f"{KEY},007,proof,5,2,\n{KEY},007,proof,5,3,", "two rows"),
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
    students = ["Max Li_2", "Zoë Li_1", "Zoë Li_12"]
    row = f"{key_of('Zoë Li_12', 'ps1')},{typed},proof,5,2,"
    (tmp_path / "marks.csv").write_text(HEAD + row, "utf-8")
    if is_hers:
        marks = Marks(tmp_path, "ps1", students, POINTS)
        assert marks.given == {("Zoë Li_12", "proof"): Mark(2)}
    else:
        with pytest.raises(ValueError, match="the key is not that of"):
            Marks(tmp_path, "ps1", students, POINTS)


def test_a_sheet_in_format_1_may_have_any_note_beside_a_name(tmp_path):
    key = KEY.replace("v2-ps1", "v1")
    sheet = read(tmp_path, f"{HEAD}{key},worked with 李明,proof,5,2,")
    assert sheet.given == {("007", "proof"): Mark(2)}


def test_a_sheet_under_another_name_is_reported(tmp_path):
    (tmp_path / "grades.csv").write_text("student,score\n007,2\n")
    sheet = read(tmp_path, f"{HEAD}{KEY},007,proof,5,2,", "Copy of marks.csv")
    [warning] = sheet.warnings
    assert not sheet.given and "Copy of marks.csv is not read" in warning


def test_a_file_without_headings_is_refused(tmp_path):
    with pytest.raises(ValueError, match="heading row"):
        read(tmp_path, b"PK\x03\x04\x9d")


def test_marks_of_an_absent_student_are_reported(tmp_path):
    sheet = read(tmp_path, f"{HEAD}{key_of('gone', 'ps1')},gone,proof,5,2,")
    assert not sheet.given and "gone" in sheet.warnings[0]


@pytest.mark.parametrize("ending", ["\r\n", ""])
def test_sheets_joined_end_to_end_are_read(tmp_path, ending):
    first = f"\ufeff{HEAD}{KEY},007,proof,5,2,good{ending}"
    second = "\ufeffkey,question,mark,comment,student\n,proof,3,,李明\n"
    sheet = read(tmp_path, first + second)
    assert sheet.given == {
        ("007", "proof"): Mark(2, "good"),
        ("李明", "proof"): Mark(3),
    }
    assert "line 3: a second sheet" in sheet.warnings[0]
    sheet.add_rows([("7", "proof")])
    assert sheet.path.read_text("utf-8").endswith(f"{key_of('7', 'ps1')},proof,,,7\n")


@pytest.mark.parametrize(
    "row", ["Total,,,10,7,", ",Total:,,,7,", ",,AVERAGE,,#DIV/0!,", ",,,,=SUM(E2:E9),"]
)
def test_a_total_row_is_passed_over_with_a_note(tmp_path, row):
    sheet = read(tmp_path, f"{HEAD}{KEY},007,proof,5,2,\n{row}")
    assert sheet.given == {("007", "proof"): Mark(2)}
    assert "line 3" in sheet.warnings[0]


@pytest.mark.parametrize("text", ["n/a", "N/A", "-"])
def test_not_applicable_is_no_mark_and_never_a_zero(tmp_path, text):
    sheet = read(tmp_path, f"{HEAD}{KEY},007,proof,5,{text},Ask her.")
    assert sheet.of("007", "proof") == Mark(None, "Ask her.")
    assert "line 2" in sheet.warnings[0]


def test_markers_who_disagree_are_both_named(tmp_path):
    read(tmp_path, f"{HEAD},7,proof,5,1,\n{KEY},,proof,5,2,", "marks-Ann.csv")
    with pytest.raises(
        ValueError, match=r"Ann.csv, line 3: 007 .* 2 here, and 3 in .*Bo.CSV, line 2"
    ):
        read(tmp_path, f'{HEAD}{KEY},,proof,5,3,"two\nlines"', "marks-Bo.CSV")


def test_markers_who_agree_lose_no_comment(tmp_path):
    read(tmp_path, f"{HEAD}{KEY},007,proof,5,,From the lecturer.")
    read(tmp_path, f"{HEAD}{KEY},,proof,5,2,'- Neat.", "marks-Ann.csv")
    sheet = read(tmp_path, f"{HEAD}{KEY},,proof,5,2.0,Short.", "marks-Bo.csv")
    assert sheet.of("007", "proof") == Mark(2, "- Neat.\nShort.\nFrom the lecturer.")


def test_a_linked_and_private_sheet_stays_so(tmp_path):
    shared = tmp_path / "shared.csv"
    shared.write_text(HEAD)
    shared.chmod(0o600)
    (tmp_path / "marks.csv").symlink_to(shared)
    Marks(tmp_path, "ps1", STUDENTS, POINTS).add_rows([("007", "proof")])
    assert (tmp_path / "marks.csv").is_symlink() and KEY in shared.read_text()
    assert shared.stat().st_mode & 0o777 == 0o600
