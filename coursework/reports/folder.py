"""Write feedback/, feedback.zip and marking/ afresh."""

import hashlib
import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from coursework import files
from coursework.intake.uploads import NOTEBOOK
from coursework.marks.grades import Grade
from coursework.notes import Kind
from coursework.options import Names
from coursework.problem_set import ProblemSet
from coursework.reports import feedback, pages, pictures, rubric

OPENING = (pages.FOLDER / "base.html").read_bytes().splitlines()[0]


def page_names(students: list[str]) -> dict[str, str]:
    """A file name for each student that is safe and distinct on every system."""
    spellings = Counter(student.casefold() for student in students)
    names = {}
    for student in students:
        name = re.sub(r'[<>:"/\\|?*]|^(?i:con|prn|aux|nul|com\d|lpt\d)$', "_", student)
        name = name.encode()[:200].decode(errors="ignore")
        if name != student or spellings[student.casefold()] > 1:
            name += "-" + hashlib.sha256(student.encode()).hexdigest()[:8]
        names[student] = f"{name}.html"
    return names


def _is_ours(path: Path) -> bool:
    start, picture = path.read_bytes()[:100], path.parent.name == pictures.FOLDER
    return picture or start.startswith(OPENING) or feedback.STAMP.encode() in start


def replace(folder: Path, contents: Mapping[str, str | bytes]) -> None:
    """Write these files, and remove what earlier runs wrote. Anything else stays."""
    # Names are stored as UTF-8, whatever the locale.
    wanted = {folder / os.fsdecode(name.encode()): c for name, c in contents.items()}
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_file() and path not in wanted and _is_ours(path):
            path.unlink()
        elif path.is_dir() and not path.is_symlink() and not any(path.iterdir()):
            path.rmdir()
    for path, content in wanted.items():
        files.write(path, content)


def _zip(contents: Mapping[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(bundle := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            data = files.encoded(content)
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return bundle.getvalue()


def hand_back(out: Path, problem_set: ProblemSet, grades: list[Grade]) -> list[str]:
    """Write the feedback, and zip what is finished. Return who cannot be in the zip."""
    loose, zipped, by_hand = {}, dict[str, str | bytes](), []
    written = {q.name: q for q in rubric.questions(problem_set)}
    for grade, name in zip(grades, page_names([g.student for g in grades]).values()):
        title = f"Feedback on {problem_set.name} for {grade.student}"
        report = feedback.Feedback(title, grade, written, pictures.Gallery(out))
        loose[name] = report.page()
        work, refusal = grade.submission, grade.result.refusal
        bad_file = refusal and refusal.kind != Kind.GRADER_FAILED
        if grade.final is None and (work.attachments or not bad_file):
            continue
        # Course systems know a returned file's owner by the name that it came with.
        came_as = work.came_as or grade.student
        if work.system != Names.CANVAS:
            zipped[f"{NOTEBOOK.sub('', came_as)}.html"] = loose[name]
            continue
        notebook = loose[name.removesuffix(".html") + ".ipynb"] = report.notebook()
        if NOTEBOOK.search(came_as):
            zipped[came_as] = notebook
        elif came_as.lower().endswith(".zip"):
            zipped[came_as] = _zip({"feedback.ipynb": notebook})
        else:
            by_hand.append(grade.student)
    replace(out / "feedback", loose)
    files.write(out / "feedback.zip", _zip(zipped))
    return by_hand
