"""Find and start the browser that prints the PDF and runs the site's tests."""

import os
import shutil
from functools import cache
from pathlib import Path

from playwright.sync_api import Browser, Playwright

HOW_TO_INSTALL = (
    "No browser was found. Install Chrome, Edge or Chromium (on Debian, "
    "`sudo apt-get install chromium-headless-shell`), or set CHROMIUM to its path."
)
NAMES = [
    "chromium-headless-shell",  # first, as it draws no window parts for each new page
    "google-chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
]
MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"]
WINDOWS_FOLDERS = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"]
WINDOWS_PROGRAMS = [
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
]
PLAYWRIGHT_PROGRAMS = ["chrome-headless-shell", "headless_shell", "chrome"]


def _installed() -> list[Path]:
    """Where macOS and Windows keep browsers, which are not on their PATH."""
    apps = [Path("/Applications"), Path.home() / "Applications"]
    windows = [Path(os.environ[name]) for name in WINDOWS_FOLDERS if name in os.environ]
    return [f / f"{app}.app/Contents/MacOS/{app}" for app in MAC_APPS for f in apps] + [
        folder / program for program in WINDOWS_PROGRAMS for folder in windows
    ]


def _downloaded() -> list[Path]:
    """The browsers that `playwright install` has fetched."""
    caches = [".cache", "Library/Caches", os.environ.get("LOCALAPPDATA", ".")]
    folders = [Path.home() / cache / "ms-playwright" for cache in caches]
    if chosen := os.environ.get("PLAYWRIGHT_BROWSERS_PATH"):
        folders.insert(0, Path(chosen))
    return [
        path
        for folder in folders
        for program in PLAYWRIGHT_PROGRAMS
        for suffix in ("", ".exe")
        for path in folder.glob(f"*/*/{program}{suffix}")
    ]


@cache
def find() -> str | None:
    """The path in CHROMIUM if that is set, or the system's browser, or Playwright's."""
    if chosen := os.environ.get("CHROMIUM"):
        return shutil.which(chosen)
    places = [*NAMES, *map(str, _installed() + _downloaded())]
    return next(filter(None, map(shutil.which, places)), None)


def launch(playwright: Playwright, *flags: str) -> Browser:
    """A headless browser that can look up no host but this machine."""
    if find() is None:
        raise SystemExit(HOW_TO_INSTALL)
    offline = (
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
    )
    even = "--font-render-hinting=none"  # or the shell rounds each letter's width
    return playwright.chromium.launch(
        executable_path=find(), args=[offline, "--no-proxy-server", even, *flags]
    )
