"""What every stored file shares: a format version, and writes that cannot be cut."""

import hashlib
import json
import os
import shutil
from pathlib import Path
from uuid import uuid4

FORMAT = 3


def digest(*parts: object) -> str:
    """A short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def check_format(version: object, what: str) -> None:
    """Refuse a format that this release does not know."""
    digits = str(version).removesuffix(".0")  # some JSON writers have only floats
    if not digits.isdecimal() or int(digits) < 1:
        raise ValueError(f"{what} has the format {version!r}, which is not a version")
    if int(digits) > FORMAT:
        raise ValueError(
            f"{what} has format {version}, and this coursework reads up to format "
            f"{FORMAT}: update your copy of the book"
        )


def encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def write(path: Path, content: str | bytes, *, durable: bool = False) -> None:
    """Replace a file in one step, unless it already holds this content.

    A link still leads to the file afterwards, and the file keeps its permissions.
    """
    data = encoded(content)
    if path.is_file() and path.read_bytes() == data:
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid4().hex}.tmp")  # threads write side by side
    try:
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            if durable:  # it must survive a power cut too
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    except PermissionError as error:
        raise ValueError(
            f"cannot write {path}: if a spreadsheet has it open, close it and run again"
        ) from error
    finally:
        draft.unlink(missing_ok=True)
