"""List and read the files in a folder, or in a zip without unpacking it."""

import hashlib
import io
import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from coursework.limits import MAX_FILE_MB, MAX_ZIP_FILES, MAX_ZIP_MB, MB
from coursework.notes import Kind, Refused

NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
# Moodle's folder begins with a full stop if that is what stands for a first name.
LITTER = re.compile(
    r"(?<![^/])(\.(?![^/]*_assignsubmission_)[^/]*|~\$[^/]*"
    r"|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)(?![^/])"
)
MADE_BY_TOOLS = re.compile(r"\.ipynb_checkpoints|\.virtual_documents|__MACOSX|\._.*")


class Upload:
    """A file or an empty folder. In its name, a student's zip counts as a folder."""

    def __init__(self, name: str, size: int, fetch: Callable[[], bytes]) -> None:
        self.name, self.size, self.fetch = name, size, fetch
        self.is_notebook, self.is_folder = bool(NOTEBOOK.search(name)), name[-1:] == "/"

    @cached_property
    def hash(self) -> str:
        """Of the file's bytes; "" if it cannot be read."""
        with suppress(Refused):
            return hashlib.sha256(self.read()).hexdigest()
        return ""

    def read(self) -> bytes:
        if self.size > MAX_FILE_MB * MB:
            raise Refused(Kind.TOO_LARGE, f"{self.size / MB:.1f}", str(MAX_FILE_MB))
        try:
            return self.fetch()
        except Exception as error:  # each kind of compression has errors of its own
            reason = getattr(error, "strerror", None) or error
            raise Refused(Kind.UNREADABLE, str(reason)) from error


class PastLimit(ValueError):
    """A zip holds too much."""


def _tidy(name: str) -> str:
    """A path that can be printed, and that cannot lead out of a folder."""
    name = re.sub(r"[\x00-\x1f]", " ", unicodedata.normalize("NFC", name))
    inside = posixpath.normpath("/" + name).lstrip("/")
    return inside + "/" if inside and name.endswith("/") else inside


def _in_zip(source: Callable[[], Path | io.BytesIO], label: str) -> list[Upload]:
    def fetch(member: zipfile.ZipInfo) -> bytes:
        with zipfile.ZipFile(source()) as archive, archive.open(member) as file:
            return file.read(member.file_size)

    try:
        with zipfile.ZipFile(source()) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError):
        raise ValueError(f"{label} is not a folder, notebook or whole zip") from None
    # A file past its own limit is never unpacked, so it does not count.
    unpacked = sum(m.file_size for m in members if m.file_size <= MAX_FILE_MB * MB)
    if len(members) > MAX_ZIP_FILES or unpacked > MAX_ZIP_MB * MB:
        limit = f"{MAX_ZIP_MB} MB and {MAX_ZIP_FILES} files"
        raise PastLimit(f"{label} is past the limit of {limit}")
    uploads: dict[str, Upload] = {}
    for member in members:
        name = member.filename
        if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if name in uploads and not member.is_dir():
            raise ValueError(f"{label} holds {name} twice: unpack it and keep one")
        tidy = _tidy(name.replace("\\", "/"))
        uploads[name] = Upload(tidy, member.file_size, partial(fetch, member))
    return list(uploads.values())


def _on_disk(root: Path, out: Path) -> Iterator[Upload]:
    """All that a folder holds, or one notebook with the other files beside it."""

    def fetch(path: Path) -> bytes:
        if path.is_symlink() or not path.is_file():
            raise OSError("it is a link or a special file")
        return path.read_bytes()

    if root.is_relative_to(out / "feedback") or root == out:
        raise ValueError("--out must not be the folder of submissions")
    alone = root.is_file()
    folder = root.parent if alone else root
    moodle = "_assignsubmission_" in folder.name  # then its name is the student's
    top = folder.parent if moodle else folder
    for path in sorted(folder.iterdir() if alone and not moodle else folder.rglob("*")):
        rival = is_alone(path) or path.suffix.lower() == ".zip" or not path.is_file()
        output = out.is_relative_to(root) and path.is_relative_to(out)
        if path == root or not (rival if alone else output):
            raw = path.relative_to(top).as_posix().encode(errors="surrogateescape")
            name = raw.decode(errors="backslashreplace") + "/" * path.is_dir()
            yield Upload(_tidy(name), path.lstat().st_size, partial(fetch, path))


def _opened(file: Upload) -> list[Upload]:
    """What a student's own zip holds; or else the file itself."""
    if not file.name.lower().endswith(".zip"):
        return [file]
    try:
        inner = _in_zip(lambda: io.BytesIO(file.read()), file.name)
    except PastLimit:
        return [Upload(file.name, MAX_ZIP_MB * MB, bytes)]  # to be refused as too large
    except (ValueError, Refused):
        return [file]
    return [Upload(f"{file.name}/{u.name}", u.size, u.fetch) for u in inner] or [file]


def is_alone(root: Path) -> bool:
    return root.is_file() and bool(NOTEBOOK.search(root.name))


def listing(root: Path, out: Path) -> tuple[list[Upload], list[str]]:
    """Each file or empty folder that may be a student's, and what was passed over."""
    if not root.exists():
        raise ValueError(f"{root} does not exist")
    if root.is_dir() or is_alone(root):
        outer = list(_on_disk(root.resolve(), out.resolve()))
    else:
        outer = _in_zip(lambda: root, f"{root}")
    names = {upload.name for upload in outer}
    graded = [n.removesuffix("grades.csv") for n in names if n.endswith("/grades.csv")]
    earlier = tuple(f for f in graded if {f + "feedback.zip", f + "marks.csv"} & names)
    files = [f for u in outer if not u.name.startswith(earlier) for f in _opened(u)]
    passed_over = sorted(earlier)
    for index, file in enumerate(files):
        if litter := LITTER.search(file.name):
            if file.is_notebook and not MADE_BY_TOOLS.fullmatch(litter[1]):
                passed_over.append(file.name)
            # The folder above may be all that there is to show of a student.
            files[index] = Upload(file.name[: litter.start()], 0, bytes)
    occupied = {f"{up}/" for file in files for up in PurePosixPath(file.name).parents}
    return [f for f in files if f.name and f.name not in occupied], passed_over
