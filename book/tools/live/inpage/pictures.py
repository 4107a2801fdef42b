"""Turn matplotlib's figures into pictures for the page.

matplotlib is downloaded only when some code imports it. `MatplotlibNeeded` then ends
the request; worker.js unpacks plots.zip, calls `start`, and repeats the request.
"""

import importlib
import re
import sys
from typing import Any, TypedDict

PACKAGES = {"matplotlib", "mpl_toolkits", "pylab", "cycler"}
SIZE = re.compile(r'width="([\d.]+)pt" height="([\d.]+)pt"')
PIXELS_PER_POINT = 200 / 72  # as in the pictures that the build draws


class Picture(TypedDict):
    svg: str
    #: For the text alternative: the title, labels and legend of each Axes.
    axes: list[dict[str, str]]


class MatplotlibNeeded(BaseException):
    """Some code imported matplotlib, which has not been downloaded."""


class _Watcher:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in PACKAGES:
            raise MatplotlibNeeded


def watch_imports() -> None:
    sys.meta_path.append(_Watcher)


def start(words: str) -> None:
    """In a translated page, `words` is the code that translates its figures."""
    sys.meta_path.remove(_Watcher)
    importlib.invalidate_caches()
    from . import plots

    plots.start()
    exec(words, {})


def restyle() -> None:
    if "matplotlib.pyplot" in sys.modules:
        from . import plots

        plots.restyle()


def is_figure(value: object) -> bool:
    module = sys.modules.get("matplotlib.figure")
    return module is not None and isinstance(value, module.Figure)


def take_figures() -> list[Any]:
    """Close the figures that are open or were shown, and return them."""
    if "matplotlib.pyplot" not in sys.modules:
        return []
    from . import plots

    return plots.figures()


def picture(figure: Any, *, crop: bool = False) -> Picture:
    from . import plots

    def in_pixels(size: re.Match[str]) -> str:
        width, height = (round(float(s) * PIXELS_PER_POINT) for s in size.groups())
        return f'width="{width}" height="{height}"'

    svg = SIZE.sub(in_pixels, plots.svg(figure, crop=crop), count=1)
    return {"svg": svg, "axes": [_texts(ax) for ax in figure.axes]}


def _texts(ax: Any) -> dict[str, str]:
    legend = ax.get_legend()
    titles = [ax.get_title(side) for side in ("left", "center", "right")]
    return {
        "title": " ".join(filter(None, titles)),
        "x": ax.get_xlabel(),
        "y": ax.get_ylabel(),
        "legend": ", ".join(t.get_text() for t in legend.get_texts()) if legend else "",
    }
