"""Turn a file's bytes into text."""

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# With cp1250, cp1251 or big5 here, chardet misreads many Western or Japanese files.
GUESSED = ("cp1252", "cp932", "gb18030", "cp949")


def detect(data: bytes) -> str:
    """The likeliest encoding. Bytes that are not text are a UnicodeError."""
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=UNICODE + GUESSED,
        no_match_encoding="cp932",  # chardet finds no match for text in kana alone
        compat_names=False,
    )
    if found["encoding"] is None:
        raise UnicodeError(f"this is not a table, and not text: {found['mime_type']}")
    return found["encoding"]


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without a byte-order mark, in `encoding` or else the likeliest one."""
    try:
        return data.decode(encoding := encoding or detect(data)).lstrip("\ufeff")
    except UnicodeDecodeError:
        raise UnicodeError(f"the file is not text in the encoding {encoding}") from None
