"""Who handed in what."""

import io
import json
import zipfile
from functools import cache

import pytest
from course_kit import TINY, code, hand_in, posix_only, run_grade, solved

from coursework.intake import submissions, uploads
from coursework.notes import Kind, Note, Refused
from coursework.options import Names
from coursework.problem_set import load

SET = load(TINY)
SCRATCH = json.dumps({"cells": [code("print(1)")]})


@cache
def notebook(*unanswered):
    return json.dumps(solved(SET, unanswered))


BLANK = notebook("double_code", "negate_code", "proof")


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def look(root, names=None):
    found, notes = submissions.find(root, SET, root.parent / "out", names)
    return {submission.student: submission for submission in found}, notes


@pytest.fixture(params=["folder", "zip"])
def lay_out(request, tmp_path):
    """Each argument is the name of a solved notebook, or a name with its content."""

    def lay_out(*files):
        root = tmp_path / "in"
        files = dict((f, notebook()) if isinstance(f, str) else f for f in files)
        if request.param == "zip":
            root.write_bytes(zipped(files))
        else:
            for name, content in files.items():
                hand_in(root, name, content)
        return root

    return lay_out


@pytest.fixture
def find(lay_out):
    return lambda *files, names=None: look(lay_out(*files), names)[0]


@pytest.mark.parametrize(
    "name, student, number, late",
    [
        ("a.b (1).ipynb", "a.b", "", False),
        ("a(2).IPYNB", "a", "", False),
        ("a.ipynb.json", "a", "", False),
        ("a/tiny (1).ipynb", "a", "", False),
        ("class/a/tiny.ipynb", "a", "", False),
        ("Zoe\u0308 李.ipynb", "Zoë 李", "", False),
        ("lastfirst_123_4567_tiny-1.ipynb", "lastfirst_123", "123", False),
        ("lastfirst_LATE_123_4567_my_ps_1_2_final.ipynb", "lastfirst_123", "123", True),
        ("LATE_anon_a1B2c_4567_tiny.ipynb", "anon_a1B2c", "", True),
        ("lab_2024_01_a.ipynb", "lab_2024_01_a", "", False),
        ("Al B_89_assignsubmission_file_/tiny.ipynb", "Al B_89", "89", False),
        ("Al B_89_assignsubmission_file/sub/work.ipynb", "Al B_89", "89", False),
        ("Al B_89_assignsubmission_file/hw_1_2_a.ipynb", "Al B_89", "89", False),
        ("Al B_89_assignsubmission_file_tiny.ipynb", "Al B_89", "89", False),
        (". Sukarno_7_assignsubmission_file/tiny.ipynb", ". Sukarno_7", "7", False),
    ],
)
def test_naming(find, name, student, number, late):
    (found,) = find(name).values()
    assert (found.student, found.number, bool(found.late)) == (student, number, late)
    assert found.read() == (notebook().encode(), {})


@pytest.mark.parametrize(
    "files, students",
    [
        (["tiny_2026_10231_al.ipynb", "tiny_2026_10232_bo.ipynb"], None),
        (["hw_2026_10231_al.ipynb", "hw_2026_10232_bo.ipynb"], None),
        (["hw_2026_10231_tiny.ipynb", "hw_2026_10232_tiny.ipynb"], None),
        (["hw_26_1_al.ipynb", "hw_26_2_bo.ipynb", "cy_7_3_tiny.ipynb"], None),
        (["Wei Li (1001).ipynb", "Wei Li (1002).ipynb"], None),
        (["Wei Li (1001).ipynb", "Wei Li.ipynb"], None),
        (["Wei Li (17).ipynb", "Wei Li (23).ipynb"], None),
        (["Li (1001)/tiny.ipynb", "Li (1002)/tiny.ipynb"], ["Li (1001)", "Li (1002)"]),
        (["late/carl.ipynb", "late/dina.ipynb"], ["late/carl", "late/dina"]),
        (["b/s-1.ipynb", "b/s-2.ipynb"], None),
        (["b/al.ipynb", ("b/bo.ipynb", SCRATCH)], "b/al b/bo"),
        (["late/1.ipynb", "late/2.ipynb"], ["late/1", "late/2"]),
        (["b/al_tiny.ipynb", "b/bo_tiny.ipynb"], ["b/al_tiny", "b/bo_tiny"]),
        (["b/al/tiny.ipynb", "b/bo/tiny.ipynb"], ["b/al", "b/bo"]),
        (["b/al.ipynb", ("b/bo.ipynb", BLANK), ("b/cy.ipynb", "")], "b/al b/bo b/cy"),
    ],
)
def test_a_doubt_stops_it_and_plain_names_keep_everybody_apart(
    lay_out, files, students
):
    root = lay_out("zed.ipynb", *files)
    with pytest.raises(ValueError, match="(?s)cannot tell.*--names plain") as stop:
        look(root)
    assert files[0] in str(stop.value) and "zed" not in str(stop.value)
    if isinstance(students, str):
        students = students.split()
    students = students or [name.removesuffix(".ipynb") for name in files]
    assert list(look(root, Names.PLAIN)[0]) == sorted([*students, "zed"])


def test_two_students_with_one_number_stop_it(lay_out, tmp_path):
    root = lay_out("a_26_1_tiny.ipynb", "a_26_2_tiny.ipynb", "b_26_3_tiny.ipynb")
    with pytest.raises(ValueError, match="same number.*--names plain"):
        run_grade(TINY, root, tmp_path / "out", isolate=False)


def test_told_that_the_names_are_canvas_s_it_believes_them(find):
    files = ["hw_26_1_al.ipynb", "hw_26_2_bo.ipynb", "late/cy_7_3_a.ipynb", "di.ipynb"]
    assert list(find(*files, names=Names.CANVAS)) == ["cy_7", "di", "hw_26"]


def test_a_student_may_have_folders_of_their_own(find):
    assert list(find("a/deep/work.ipynb", "b/deep/work.ipynb")) == ["a", "b"]


def test_a_wrapping_folder_and_litter_are_passed_over(lay_out):
    litter = ["__MACOSX/w/._a.ipynb", "w/.DS_Store", "w/.ipynb_checkpoints/a.ipynb"]
    found, notes = look(lay_out("w/a.ipynb", "w/b_tiny.ipynb", *litter))
    assert (list(found), notes) == (["a", "b_tiny"], [])


def test_nobody_vanishes(lay_out):
    root = lay_out("a.ipynb", ".b.ipynb", "c/.ipynb_checkpoints/tiny.ipynb")
    found, notes = look(root)
    assert list(found) == ["a", "c"] and found["c"].notebook is None
    assert notes == [".b.ipynb"]


def test_dots_in_a_zip_s_paths_hide_nobody(tmp_path):
    names = [
        "../up.ipynb",
        "dan/../dan/tiny.ipynb",
        "./e.ipynb",
        "/f.ipynb",
        "..\\g.ipynb",
    ]
    root = hand_in(tmp_path, "in.zip", zipped(dict.fromkeys(names, notebook())))
    found, _ = look(root)
    assert [s.student for s in found.values() if s.read()] == [
        "dan",
        "e",
        "f",
        "g",
        "up",
    ]


def test_an_earlier_output_folder_is_no_student(lay_out):
    made = ["grades.csv", "marks.csv", "feedback.zip", "feedback/a.ipynb"]
    found, notes = look(lay_out("a.ipynb", *(f"graded/{name}" for name in made)))
    assert (list(found), notes) == (["a"], ["graded/"])


@pytest.mark.parametrize(
    "taken, left, content",
    [
        ("a (1).ipynb", "a.ipynb", notebook()),
        ("a/tiny (10).ipynb", "a/tiny (9).ipynb", notebook()),
        ("a/tiny.ipynb", "a/old/Copy of tiny.ipynb", notebook("proof")),
        ("a/tiny.ipynb", "a/tiny_old.ipynb", notebook()),
        ("a/tiny.ipynb", "a/tiny-Copy1.ipynb", notebook()),
        ("a/tiny.ipynb", "a/backup/tiny (2).ipynb", notebook()),
        ("a/tiny_final.ipynb", "a/tiny_v1.ipynb", notebook()),
        ("a/tiny_v2.ipynb", "a/tiny.ipynb", notebook()),
        ("a_1_20_tiny.ipynb", "a_1_21_tiny_draft.ipynb", notebook()),
        ("a/tiny.ipynb", "a/experiments2.ipynb", SCRATCH),
        ("a/my_answers.ipynb", "a/tiny.ipynb", BLANK),
        ("a/my_answers.ipynb", "a/tiny.ipynb", notebook("proof", "negate_code")),
        ("a/homework.ipynb", "a/tiny.ipynb", BLANK),
        ("a.ipynb", "a (1).ipynb", BLANK),
        ("a.ipynb", "a (1).ipynb", "{"),
        ("a_LATE_1_30_tiny-1.ipynb", "a_1_20_tiny.ipynb", notebook()),
        ("a_1_30_TINY.ipynb", "a_1_20_tiny.ipynb", notebook()),
        ("a_1_20_mine.ipynb", "a_1_30_tiny.ipynb", BLANK),
    ],
    ids=lambda value: value[:24],
)
def test_of_two_notebooks_the_fuller_or_later_is_taken(find, taken, left, content):
    first, _ = find((left, content), taken, "zed_2_40_tiny.ipynb").values()
    assert first.came_as == taken
    assert first.notes == [Note(Kind.SEVERAL_NOTEBOOKS, (taken, left))]


def test_a_later_version_counts_even_with_an_answer_taken_out(find):
    found = find("a.ipynb", ("a (1).ipynb", notebook("proof")))
    assert found["a"].came_as == "a (1).ipynb"


@pytest.mark.parametrize(
    "prefix", ["a/", "a/in/", "a_1_20_", "A B_3_assignsubmission_file_"]
)
def test_files_beside_the_notebook_are_at_hand_and_photos_are_shown(find, prefix):
    files = [(prefix + name, name) for name in ("mine.py", "proof.JPG", "p.pdf")]
    found, _ = find(prefix + "tiny.ipynb", *files, "zed.ipynb").values()
    assert found.read()[1] == {name: name.encode() for _, name in files}
    assert {photo.read() for photo in found.attachments} == {b"proof.JPG", b"p.pdf"}
    assert found.notes == []


@pytest.mark.parametrize(
    "name, student",
    [
        ("a.zip", "a"),
        ("a/work.ZIP", "a"),
        ("a_1_20_tiny.zip", "a_1"),
        ("A B_3_assignsubmission_file/tiny.zip", "A B_3"),
    ],
)
@pytest.mark.parametrize("others", [[], ["zed.ipynb"]])
def test_a_student_s_own_zip_is_opened(find, name, student, others):
    inner = {"hw/tiny.ipynb": notebook(), "hw/mine.py": "1", "__MACOSX/._a.ipynb": ""}
    found = find((name, zipped(inner)), *others)[student]
    assert found.read() == (notebook().encode(), {"mine.py": b"1"})
    assert (found.came_as, found.notes) == (name, [])


def test_a_stored_submission_reads_as_it_did_when_the_files_are_gone(tmp_path):
    inner = {"hw/tiny.ipynb": notebook(), "hw/mine-1.py": "1", "p.jpg": "2", "x": "3"}
    path = hand_in(tmp_path, "in/a_LATE_1_20_hw.zip", zipped(inner))
    given = look(path.parent)[0]["a_1"]
    given.store(tmp_path / "work")
    record = json.loads(json.dumps(given.record()))
    path.unlink()
    stored = submissions.Submission.stored(record, tmp_path / "work")
    assert stored.read() == (notebook().encode(), {"mine-1.py": b"1", "mine.py": b"1"})
    assert [photo.read() for photo in stored.attachments] == [b"2"]
    assert len(stored.beside) == 3 == len(list((tmp_path / "work").iterdir()))
    assert (stored.code, stored.late, stored.version) == (
        given.code,
        True,
        given.version,
    )


@posix_only
@pytest.mark.parametrize("given", ["in", "in/a.ipynb"])
def test_a_link_is_never_followed(tmp_path, given):
    hand_in(tmp_path, "in/a.ipynb", notebook())
    (tmp_path / "in/a.txt").symlink_to(hand_in(tmp_path, "private.txt", "private"))
    assert look(tmp_path / given)[0]["a"].read()[1] == {}


def test_any_number_of_folders_may_wrap_the_class(tmp_path):
    files = {"w/" * 1100 + f"{name}.ipynb": notebook() for name in "ab"}
    assert list(look(hand_in(tmp_path, "in.zip", zipped(files)))[0]) == ["a", "b"]


def test_a_name_inside_a_zip_claims_nobody_else(find):
    inner = {"Bo_2_assignsubmission_file/tiny.ipynb": notebook()}
    assert list(find(("al_1_20_work.zip", zipped(inner)))) == ["al_1"]


def test_a_file_past_the_limit_is_not_read(find, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_FILE_MB", 0)
    with pytest.raises(Refused) as refused:
        find("a.ipynb")["a"].read()
    assert refused.value.note.kind == Kind.TOO_LARGE


def test_a_zip_is_judged_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_ZIP_MB", 1)
    with zipfile.ZipFile(tmp_path / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", bytes(2**21))
    with pytest.raises(ValueError, match="past the limit of 1 MB"):
        look(tmp_path / "in.zip")


def test_a_huge_file_in_a_student_s_zip_is_left_out(tmp_path, monkeypatch):
    for module in (uploads, submissions):
        monkeypatch.setattr(module, "MAX_FILE_MB", 1)
    monkeypatch.setattr(uploads, "MAX_ZIP_MB", 2)
    parts = {"a": [3 * 2**20], "b": [2**20] * 3}
    for student, sizes in parts.items():
        with zipfile.ZipFile(
            tmp_path / f"{student}.zip", "w", zipfile.ZIP_DEFLATED
        ) as packed:
            packed.writestr("tiny.ipynb", notebook())
            for number, size in enumerate(sizes):
                packed.writestr(f"data{number}.bin", bytes(size))
    hand_in(tmp_path, "c.zip", zipped({"tiny.ipynb": notebook(), "data": bytes(2**21)}))
    found, _ = look(tmp_path)
    assert found["a"].read() == (notebook().encode(), {})
    assert found["a"].notes == [Note(Kind.FILES_LEFT_OUT, ("a.zip/data0.bin",))]
    for student in "bc":
        with pytest.raises(Refused) as refused:
            found[student].read()
        assert refused.value.note.kind == Kind.TOO_LARGE


@pytest.mark.parametrize(
    "name, student",
    [
        ("Downloads/Al B.ipynb", "Al B"),
        ("Downloads/al_LATE_12_34_tiny.ipynb", "al_12"),
        ("Al B_8_assignsubmission_file/tiny.ipynb", "Al B_8"),
    ],
)
def test_one_notebook_can_be_given_alone(tmp_path, name, student):
    path = hand_in(tmp_path, name, notebook())
    for other in ("zed.ipynb", "zed.pdf", f"{path.stem} (1).ipynb", "zed/tiny.ipynb"):
        hand_in(path.parent, other, BLANK)
    assert [(s.student, s.notes) for s in look(path)[0].values()] == [(student, [])]
    with pytest.raises(ValueError, match="Name the file for the student"):
        look(hand_in(tmp_path, "Downloads/tiny (1).ipynb", notebook()))


def test_a_damaged_member_spoils_no_other(tmp_path):
    packed = zipped({"a.ipynb": "first", "b.ipynb": "second", "c.zip": "PK"})
    found, _ = look(hand_in(tmp_path, "in.zip", packed.replace(b"first", b"worst")))
    for student, kind in [("a", Kind.UNREADABLE), ("c", Kind.NO_NOTEBOOK)]:
        with pytest.raises(Refused) as refused:
            found[student].read()
        assert refused.value.note.kind == kind
    assert found["b"].read()[0] == b"second"


def test_what_is_no_class_is_named(tmp_path):
    with pytest.raises(ValueError, match="no submissions"):
        look(tmp_path)
    with pytest.raises(ValueError, match="does not exist"):
        look(tmp_path / "typo")
    with pytest.raises(ValueError, match="not a folder, notebook or whole zip"):
        look(hand_in(tmp_path, "a.zip", "PK"))
    with pytest.raises(ValueError, match="--out"):
        submissions.find(tmp_path, SET, tmp_path, None)
