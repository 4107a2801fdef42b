"""Tell from the files' names whose they are, or stop if the names leave a doubt."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from coursework.intake.uploads import NOTEBOOK, Upload
from coursework.options import Names

MOODLE = re.compile(
    r"(?:[^/]*/)*?(?P<student>[^/]+?(?:_(?P<number>\d+))?)"
    r"_assignsubmission_[a-z]*_?/?(?P<path>.*)"
)
CANVAS = re.compile(
    r"(?P<anonymous_late>LATE_)?(?P<name>[^/]+?)_(?P<late>LATE_)?"
    r"(?P<number>\d+|(?<=anon_)[^\W_]+)_(?:[1-9]\d*_(?P<path>[^/]+)|(?:text|link)\.\w+)"
)
# The names inside a student's zip are their own, and say nothing of whose it is.
IN_ZIP = re.compile(r"(?<=\.zip)/.*", re.IGNORECASE)
COPY = re.compile(r"(?: ?\(\d+\))+$")
SMALL_COPY = re.compile(r"(?: ?\(\d\d?\))+$")  # a larger number may be a student's own
AGAIN = re.compile(r"-\d+(?=\.\w+$)")  # Canvas's mark on a name that it has seen before
# What people and programs add to a name to tell one version from another.
VERSION = re.compile(
    r"\(\d\d?\)|(?<![^\W\d_])(v\d+|copy( of|\d*)|final|draft|old|new|backup"
    r"|my|answers?|solutions?|solved|work|untitled\d*|scratch\d*)(?![^\W\d_])"
)
# How many answers a notebook gives; None if it is plainly not the set's.
Progress = Callable[[Upload], int | None]


@dataclass
class Claim:
    """What a file's name says about it."""

    upload: Upload
    student: str
    path: str  # as the student named it; "" for a file that is named for the student
    system: Names = Names.PLAIN
    number: str = ""
    late: bool | None = None

    def hint(self, set_name: str) -> str:
        """The words of the path that could be somebody else's name."""
        path = AGAIN.sub("", self.path) if self.system == Names.CANVAS else self.path
        path = NOTEBOOK.sub("", path).casefold().replace(".zip/", "/")
        path = VERSION.sub(" ", path.replace(set_name.casefold(), " "))
        known = re.findall(r"[^\W_]+", self.student.casefold())
        return " ".join(w for w in re.findall(r"[^\W_]+", path) if w not in known)


def _stem(name: str) -> str:
    """The first part of a path, less its ending if it is a file or a zip."""
    first, slash, _ = IN_ZIP.sub("", name).partition("/")
    return first if slash else PurePosixPath(NOTEBOOK.sub(".ipynb", first)).stem


def _claim(upload: Upload, names: Names | None = None) -> Claim:
    outer = IN_ZIP.sub("", upload.name)
    inner = upload.name.removeprefix(outer)
    if names in (None, Names.MOODLE) and (found := MOODLE.fullmatch(outer)):
        path, number = found["path"] + inner, found["number"] or ""
        return Claim(upload, found["student"], path, Names.MOODLE, number)
    base = outer.rpartition("/")[2] if names == Names.CANVAS else outer
    if names in (None, Names.CANVAS) and (found := CANVAS.fullmatch(base)):
        student, path = f"{found['name']}_{found['number']}", found["path"] or ""
        number = "" if student.startswith("anon_") else found["number"]
        late = bool(found["late"] or found["anonymous_late"])
        return Claim(upload, student, path + inner, Names.CANVAS, number, late)
    stem, copy = _stem(upload.name), SMALL_COPY if names == Names.PLAIN else COPY
    path = upload.name.partition("/")[2]
    return Claim(upload, copy.sub("", stem).strip() or stem, path)


def _unwrapped(uploads: list[Upload], set_name: str) -> list[Upload]:
    """The files inside a folder that holds the whole class; none if there is none."""
    top = uploads[0].name.partition("/")[0] + "/"
    one_student = MOODLE.match(top) or IN_ZIP.search(top)
    if one_student or not all(upload.name.startswith(top) for upload in uploads):
        return []
    inside = [Upload(u.name.removeprefix(top), u.size, u.fetch) for u in uploads]
    claims = [_claim(upload) for upload in inside if upload.is_notebook]
    stems = {SMALL_COPY.sub("", _stem(c.upload.name)) for c in claims}
    in_folders = all(c.path and not IN_ZIP.search(c.upload.name) for c in claims)
    named_for_set = any(c.student == set_name and not c.path for c in claims)
    is_class = len(stems) > (0 if in_folders else 1) and not named_for_set
    return inside if is_class or any(c.system != Names.PLAIN for c in claims) else []


def _by_student(claims: list[Claim]) -> list[list[Claim]]:
    """Each student's files; or an empty folder, if they have nothing else."""
    students = defaultdict(list)
    for claim in claims:
        students[claim.student].append(claim)
    groups = [students[student] for student in sorted(students)]
    return [[c for c in own if not c.upload.is_folder] or own[:1] for own in groups]


def _is_shared(own: list[Claim], set_name: str, progress: Progress) -> bool:
    """Whether a folder may be one like ``late``, with several students in it."""
    hints = {c.upload: c.hint(set_name) for c in own if c.upload.is_notebook}
    if len(set(hints.values())) < 2:
        return False
    if any(progress(upload) for upload, hint in hints.items() if not hint):
        # The folder's owner has answered, and may have scratch notebooks of any name.
        return any(hint and progress(u) is not None for u, hint in hints.items())
    return len(set(hints.values()) - {""}) > 1


def _are_namesakes(own: list[Claim]) -> bool:
    """Whether the numbers in brackets may be students' and not a browser's."""
    stems = {_stem(c.upload.name).strip() for c in own}
    large = any(SMALL_COPY.sub("", stem) != own[0].student for stem in stems)
    return len(stems) > 1 and (large or own[0].student not in stems)


def _is_canvas(own: list[Claim], everybody: list[Claim], set_name: str) -> bool:
    """``hw_2026_10231_alice`` has the look of Canvas, but 2026 is no student."""
    if set_name.casefold() in own[0].student.casefold():
        return len(own) == 1
    hints = [c.hint(set_name) for c in own if c.upload.is_notebook]
    if len(hints) < 2 or any(c.late for c in own):
        return True
    canvas = [c for c in everybody if c.system == Names.CANVAS]
    return len({c.student.rpartition("_")[0] for c in canvas}) > 1 and not all(hints)


def of_one_student(uploads: list[Upload], set_name: str) -> list[Upload]:
    """A notebook that was given alone, with those of the files that bear its name."""
    notebook = next((upload for upload in uploads if upload.is_notebook), None)
    if not notebook or not Claim(notebook, "", notebook.name).hint(set_name):
        raise ValueError("whose is this notebook? Name the file for the student")
    return [u for u in uploads if _claim(u).student == _claim(notebook).student]


def identify(
    uploads: list[Upload], set_name: str, names: Names | None, progress: Progress
) -> list[list[Claim]]:
    """Each student's files. ``--names plain`` keeps apart any that are in doubt."""
    while inside := _unwrapped(uploads, set_name):
        uploads = inside
    claims = [_claim(upload, names) for upload in uploads]
    students, unclear = _by_student(claims), ""
    for own in students:
        plain, canvas = own[0].system == Names.PLAIN, own[0].system == Names.CANVAS
        shared = plain and _is_shared(own, set_name, progress)
        guessed = canvas and not names and not _is_canvas(own, claims, set_name)
        if not (shared or guessed or (plain and _are_namesakes(own))):
            continue
        listed = [each.upload.name for each in own[:6]] + ["…"] * (len(own) > 6)
        unclear += "\n  " + ", ".join(listed)
        for each in own:
            inner = shared and each.hint(set_name)
            each.student = _stem(each.upload.name).strip()
            if inner:  # the folder stays in the name, to keep namesakes apart
                each.student += "/" + _stem(each.path).strip()
                each.path = each.path.partition("/")[2]
    if unclear and names != Names.PLAIN:
        raise ValueError(
            f"cannot tell whether these are one student's files:{unclear}\nIf they are "
            "different students', add --names plain. If they are one student's, leave "
            "only the one to grade, or add --names canvas if Canvas named them."
        )
    return _by_student([each for own in students for each in own])
