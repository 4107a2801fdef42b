"""Compile the standard library and the wheels, so that no reader's browser has to.

bundle.js runs this inside Pyodide, since bytecode belongs to one version of Python.
"""

import importlib.util
import io
import marshal
import re
import site
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

WORK = Path("/work")
UNUSED_FOLDERS = {"tests", "f2py", "include", "_pyinstaller", "_examples"}
UNUSED_SUFFIXES = {".pyi", ".pxd", ".a"}
UNCHECKED_HEADER = importlib.util.MAGIC_NUMBER + bytes([1, 0, 0, 0]) + bytes(8)

UNUSED_FOR_PLOTS = re.compile(
    r"""
    .*-linux-gnu\.so | matplotlib\.libs/ | fonttools-.*\.data/
    | matplotlib/(testing|sphinxext)/
    | matplotlib/backends/(?!__init__|registry|backend_svg)
    | matplotlib/mpl-data/(images|sample_data|plot_directive|fonts/(afm|pdfcorefonts))/
    | matplotlib/mpl-data/fonts/ttf/LastResort
    | fontTools/(?!__init__|agl|unicode\.|(config|encodings|feaLib|misc|pens|ttLib)/)
    | fontTools/feaLib/(?!__init__|lookupDebugInfo)
    | packaging/(?!__init__|version|_structures)
    | .*\.dist-info/RECORD
    """,
    re.VERBOSE,
)
LARGE_FONT = re.compile(r".*/DejaVu(?!.*Display).*\.ttf")
# Latin, Greek and Cyrillic; then punctuation, arrows, mathematics and shapes; then
# mathematical alphabets. The browser's own fonts draw all other characters.
CHARACTERS = [*range(0x460), *range(0x1D00, 0x2C00), *range(0x1D400, 0x1D800)]

Files = dict[str, bytes]


def read(archives: Iterable[Path]) -> Files:
    return {
        name: archive.read(name)
        for archive in map(zipfile.ZipFile, archives)
        for name in filter(is_used, archive.namelist())
    }


def is_used(name: str) -> bool:
    path = Path(name)
    return path.suffix not in UNUSED_SUFFIXES and not UNUSED_FOLDERS & set(path.parts)


def pack(files: Files, target: Path) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, data in files.items():
            if name.endswith(".py"):
                code = compile(data, name, "exec", dont_inherit=True)
                name, data = name + "c", UNCHECKED_HEADER + marshal.dumps(code)
            packed.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def plot_files(wheels: list[Path], standins: Path) -> Files:
    """The wheels' files, with the stand-ins in place of compiled code."""
    files = {
        name: smaller_font(data) if LARGE_FONT.match(name) else data
        for name, data in read(wheels).items()
        if not UNUSED_FOR_PLOTS.match(name)
    }
    for path in sorted(standins.rglob("*.py")):
        files[path.relative_to(standins).as_posix()] = path.read_bytes()
    return files


def smaller_font(data: bytes) -> bytes:
    from fontTools import subset, ttLib  # type: ignore[import-untyped]

    options = subset.Options(hinting=False, glyph_names=True, legacy_kern=True)
    options.drop_tables += ["GDEF", "GPOS", "GSUB", "MATH", "FFTM"]
    options.name_IDs, options.name_legacy = ["*"], True  # the licence is among them
    font = ttLib.TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=CHARACTERS)
    subsetter.subset(font)
    font.save(file := io.BytesIO())
    return file.getvalue()


def add_font_list(plots: Path, packages: Path) -> None:
    """Import matplotlib once, and keep the list of fonts that it makes."""
    folder = Path(site.getsitepackages()[0])
    for archive in (packages, plots):
        zipfile.ZipFile(archive).extractall(folder)
    importlib.invalidate_caches()
    importlib.import_module("matplotlib.font_manager")
    (made,) = folder.glob("matplotlib/*/fontlist-*.json")
    with zipfile.ZipFile(plots, "a") as packed:
        entry = zipfile.ZipInfo(made.relative_to(folder).as_posix())
        packed.writestr(entry, made.read_bytes(), zipfile.ZIP_DEFLATED)


def main(out: Path) -> None:
    library = next(Path(path) for path in sys.path if path.endswith(".zip"))
    pack(read([library]), out / "python_stdlib.zip")
    packages = read(sorted(WORK.glob("wheels/*.whl")))
    packages["numpy/f2py.py"] = b""  # `from numpy import *` imports it
    pack(packages, out / "packages.zip")
    wheels = sorted(WORK.glob("plots/*.whl"))
    sys.path += [str(wheel) for wheel in wheels if wheel.name.startswith("fonttools")]
    pack(plot_files(wheels, WORK / "standins"), out / "plots.zip")
    add_font_list(out / "plots.zip", out / "packages.zip")


if __name__ == "__main__":
    main(WORK / "out")
