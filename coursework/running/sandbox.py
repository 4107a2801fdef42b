"""Where a notebook runs: under bubblewrap, in WebAssembly, or with no isolation."""

import os
import re
import shutil
import site
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from book.tools import ROOT, deno
from book.tools.live import runtime

PROGRAM = Path(__file__).with_name("in_sandbox")
# The first import is made before the notebook's folder is on the path.
LAUNCH = """import sys
sys.path[0] = sys.argv[1]
import in_sandbox
del sys.path[0]
in_sandbox.main(sys.argv[2])"""
# Other variables may hold the instructor's tokens, and output goes into feedback.
INHERITED = r"PATH|LANG|LC_.*|PYTHON.*|(DY)?LD_LIBRARY_PATH|SYSTEMROOT|COMSPEC|PATHEXT"
HOMES = "HOME USERPROFILE APPDATA LOCALAPPDATA TMPDIR TEMP MPLCONFIGDIR DENO_DIR"
SETTINGS = {
    "MPLBACKEND": "module://in_sandbox.figures",
    "PYTHONUSERBASE": site.getuserbase(),
    # A "pip install" left in from Colab must not change what others run on.
    **dict.fromkeys(["PIP_NO_INDEX", "PIP_DRY_RUN", "DENO_NO_UPDATE_CHECK"], "1"),
    **{f"{k}_NUM_THREADS": "1" for k in ("OMP", "OPENBLAS", "MKL")},
    **dict.fromkeys(["PYTHONUTF8", "NO_COLOR"], "1"),
}
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
# Not the whole prefix: after "python -m venv .", that is the instructor's own folder.
OF_PYTHON = ["bin", "lib", "lib64", "pyvenv.cfg"]
# In a run of a few seconds, most optimisation takes longer than it saves.
QUICK = "--no-wasm-inlining,--no-wasm-loop-unrolling,--wasm-tiering-budget=200000000"


def environment(home: Path) -> dict[str, str]:
    # Importing it leaves a list of fonts, which would cost each notebook seconds.
    import matplotlib.font_manager

    for font_list in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(font_list, home)
    env = {k: v for k, v in os.environ.items() if re.fullmatch(INHERITED, k)}
    return env | dict.fromkeys(HOMES.split(), str(home)) | SETTINGS


class Sandbox:
    """This one isolates nothing: it is what ``--no-isolate`` chooses."""

    name = version = "Python"
    advice = lacks = ""  # for when it cannot start, and when a set's solutions fail

    def command(self, home: Path, role: str) -> list[str]:
        """What starts the "notebook" or the "examiner" in the folder ``home/work``."""
        return [sys.executable, "-c", LAUNCH, str(PROGRAM.parent), role]

    def cannot_start(self, reason: bytes) -> ValueError:
        said = deno.explain(reason) if reason else "it gave no reason."
        return ValueError(
            f"{self.name} cannot start, so no notebook was run: {said}\n{self.advice}"
        )


class Bubblewrap(Sandbox):
    """A process sees the system's programs, Python, our code and its own folder."""

    name = version = "bubblewrap"
    advice = (
        "It needs Linux, with user namespaces allowed (on Debian or Ubuntu: sudo apt "
        "install bubblewrap). Or give --sandbox wasm, which runs on any computer."
    )

    def __init__(self, private: list[Path]) -> None:
        if not (program := shutil.which("bwrap")):
            raise self.cannot_start(b"it is not installed.")
        self.program, self.mounts = program, _mounts(private)
        with TemporaryDirectory() as home:
            command = [*self.enter(Path(home)), sys.executable, "-c", ""]
            trial = subprocess.run(command, capture_output=True)
        if trial.returncode:
            raise self.cannot_start(trial.stderr)

    def enter(self, home: Path) -> list[str]:
        return [
            *(self.program, "--unshare-all", "--cap-drop", "ALL", "--new-session"),
            *("--die-with-parent", "--proc", "/proc", "--dev", "/dev"),
            *("--bind", str(home), "/tmp", *self.mounts),
            *("--bind", str(home), str(home), "--remount-ro", "/"),
        ]

    def command(self, home: Path, role: str) -> list[str]:
        return [*self.enter(home), *super().command(home, role)]


def _mounts(private: list[Path]) -> list[str]:
    """The options that show what is needed, and cover what is private within it."""
    needed = [*map(Path, SYSTEM), Path(sys.executable).resolve()]
    needed += [Path(p, sub) for p in (sys.base_prefix, sys.prefix) for sub in OF_PYTHON]
    needed += [Path(path) for path in sys.path if path.endswith("-packages")]
    mounts = {}
    for shown in filter(Path.exists, [*needed, PROGRAM, ROOT / "radlib"]):
        mounts[shown] = ["--ro-bind", str(shown)]
        for path in filter(Path.exists, map(Path.resolve, private)):
            if shown.resolve() in path.parents:
                cover = ["--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]
                mounts.setdefault(shown / path.relative_to(shown.resolve()), cover)
    # A folder comes before what it holds.
    return [word for path in sorted(mounts) for word in (*mounts[path], str(path))]


class Wasm(Sandbox):
    """The notebook runs in the page's Python, under Deno. The examiner runs in ours."""

    name = "the WebAssembly sandbox"
    advice = (
        "To do without a sandbox, add --no-isolate. The students' code then runs with "
        "your rights, so use a computer that holds nothing of value."
    )
    lacks = (
        "The WebAssembly sandbox has NumPy, matplotlib and radlib. A set that needs "
        f"more can be graded on Linux, under bubblewrap. {advice}"
    )

    def __init__(self) -> None:
        try:
            deno.program()
            self.runtime = runtime.fetch()
        except (runtime.Unavailable, FileNotFoundError) as reason:
            raise self.cannot_start(str(reason).encode()) from None
        self.code, self.version = runtime.own_code(), f"wasm {self.runtime.name}"

    def command(self, home: Path, role: str) -> list[str]:
        if role == "examiner":
            return super().command(home, role)
        (home / "code.zip").write_bytes(self.code)
        places = [str(path) for path in (self.runtime, home, PROGRAM)]
        # The script gives up this permission before any code of the student's runs.
        reads = "--allow-read=" + ",".join(p.replace(",", ",,") for p in places)
        flags = f"--v8-flags={QUICK}"
        return [*deno.command(PROGRAM / "wasm.js", reads, flags), *places]


def choose(name: str | None, private: list[Path]) -> Sandbox:
    """The sandbox named; by default bubblewrap where it works, and otherwise wasm."""
    try:
        return Wasm() if name == "wasm" else Bubblewrap(private)
    except ValueError:
        if name:
            raise
    return Wasm()
