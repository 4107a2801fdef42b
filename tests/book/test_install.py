"""radlib and a downloaded chapter, in fresh environments outside the checkout."""

import functools
import http.server
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sysconfig
import threading
import venv
import zipfile
from pathlib import Path

import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from book.tools import ROOT
from book.tools.install import python_in
from book.tools.site import downloads

CHAPTER = ROOT / "notebooks" / "01-definition.ipynb"
NEEDS = {Requirement(r).name for r in downloads.PROJECT["project"]["dependencies"]}
# Exact values for d = 1, 2, 10, 100 by n = 100, 1000, 10000, computed independently.
TABLE = [
    *(0.18703448, 0.06126099, 0.01958718, 0.21379109, 0.06978041, 0.02228308),
    *(0.27229607, 0.08847602, 0.02820124, 0.34283881, 0.11120420, 0.03540158),
]
REPRODUCE = """
import json, numpy as np, radlib as rl
rng, rows = np.random.default_rng(0), []
for d in (1, 2, 10, 100):
    for n in (100, 1000, 10000):
        found = rl.empirical_rademacher(rl.Stumps(), rng.normal(size=(n, d)), rng=rng)
        rows.append([rl.stump_complexity(n, d), found.value, found.stderr])
print(json.dumps([rl.__file__, rows]))
"""


def run(*command, cwd):
    env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    env["PATH"] = f"{python_in(cwd / 'env').parent}{os.pathsep}{env['PATH']}"
    env["PIP_COMPILE"] = "0"  # most of what is installed is never imported
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def link(name, folder):
    """Link an installed package, and all that it requires, into a folder."""
    package = importlib.metadata.distribution(name)
    tops = {file.parts[0] for file in package.files} - {"..", "__pycache__"}
    new = [top for top in tops if not (folder / top).exists()]
    for top in new:
        (folder / top).symlink_to(package.locate_file(top))
    if not new:
        return
    for need in map(Requirement, package.requires or []):
        if not need.marker or need.marker.evaluate({"extra": ""}):
            link(need.name, folder)


def fresh_python(folder, *packages):
    """A Python with only pip and these. Linking them is far quicker than installing.

    The links stand outside the environment, where pip never removes anything.
    """
    venv.create(env := folder / "env", symlinks=os.name != "nt")
    (linked := folder / "linked").mkdir()
    for name in ("pip", *packages):
        link(name, linked)
    own = Path(sysconfig.get_path("purelib", "venv", {"base": env}))
    (own / "linked.pth").write_text(str(linked), "utf-8")
    return python_in(env)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "book" / "downloads"
    [path] = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    return Path(path)


@pytest.fixture
def site(wheel, monkeypatch):
    """Serve the wheel from a sub-path on this machine, which is the book's address."""
    root = wheel.parents[2]
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=root)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("BOOK_URL", f"http://127.0.0.1:{server.server_port}/book")
        yield
        server.shutdown()


def git_address(folder):
    """A repository that holds the package as it is in the work tree."""
    shutil.copytree(ROOT / "radlib", folder / "radlib")
    for name in ("pyproject.toml", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run("git", *identity, *command, cwd=folder)
    return f"git+{folder.as_uri()}"


def test_the_wheel_holds_every_file_of_radlib(wheel):
    files = [p for p in ROOT.glob("radlib/**/[!.]*.*") if p.suffix != ".pyc"]
    names = {path.relative_to(ROOT).as_posix() for path in files}
    with zipfile.ZipFile(wheel) as archive:
        assert {n for n in archive.namelist() if n.startswith("radlib/")} == names


def test_with_numpy_alone_the_wheel_reproduces_the_table(wheel, tmp_path):
    python = fresh_python(tmp_path, "numpy")
    run(python, "-m", "pip", "install", "--no-deps", wheel, cwd=tmp_path)
    place, rows = json.loads(run(python, "-c", REPRODUCE, cwd=tmp_path))
    assert "site-packages" in place
    for truth, (exact, value, stderr) in zip(TABLE, rows, strict=True):
        assert exact == pytest.approx(truth, abs=1e-8)
        assert abs(value - truth) < 4 * stderr


def test_a_git_address_installs_the_same_files_as_the_wheel(wheel, tmp_path):
    python, address = fresh_python(tmp_path), git_address(tmp_path / "repository")
    run(python, "-m", "pip", "install", "--no-deps", address, cwd=tmp_path)
    [installed] = tmp_path.glob("env/[Ll]ib/**/site-packages")
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if not name.endswith("/RECORD"):  # pip writes its own
                assert (installed / name).read_bytes() == archive.read(name), name


def test_an_installed_radlib_runs_the_readme_s_example(wheel, tmp_path, capsys):
    python = fresh_python(tmp_path, "scikit-learn")
    run(python, "-m", "pip", "install", "--no-deps", wheel, cwd=tmp_path)
    readme = (ROOT / "README.md").read_text("utf-8")
    [example] = re.findall(r"(?s)```python\n(.*?)```", readme)
    exec(example, {})
    assert run(python, "-c", example, cwd=tmp_path) == capsys.readouterr().out != ""


def test_a_downloaded_chapter_installs_radlib_and_runs(site, tmp_path):
    """anywidget is left out, so pip has to fetch something that radlib requires."""
    nbformat.write(downloads.plain_notebook(CHAPTER), tmp_path / "mine.ipynb")
    others = ["nbclient", "ipykernel", "pandas", "scikit-learn"]
    python = fresh_python(tmp_path, *others, *NEEDS - {"anywidget"})
    execute = "import nbclient.cli; nbclient.cli.main()"
    run(python, "-c", execute, "--inplace", "mine.ipynb", cwd=tmp_path)

    def printed(path):
        cells = nbformat.read(path, as_version=4).cells
        return "".join(o.get("text", "") for c in cells for o in c.get("outputs", []))

    first, _, rest = printed(tmp_path / "mine.ipynb").partition("\n")
    assert first.startswith("Installed")
    assert rest == printed(CHAPTER)
    assert list(tmp_path.glob("env/**/site-packages/anywidget"))
