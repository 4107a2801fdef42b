"""Give a figure sliders, in Jupyter and on the website.

Matplotlib, Pillow, IPython and ipywidgets are imported only when a figure is drawn.
"""

import base64
import gc
import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Any, TypeVar

import numpy as np

from radlib.plots import _book_style
from radlib.words import FigureTranslator, tr

_DPI = 200  # two image pixels to a screen pixel
T = TypeVar("T")


def explore(
    draw: Callable[..., Any],
    sliders: Mapping[str, Iterable[Any]],
    *,
    alt: str,
    start: Mapping[str, Any] | None = None,
    caption: str = "",
) -> None:
    """Show the figure that ``draw`` returns, with a slider for each argument.

    In Jupyter each move calls ``draw``. For the website, every combination is drawn
    in advance.

    Parameters
    ----------
    draw : callable
        Receives one value from each slider, in order. Returns a matplotlib figure,
        an Axes, or several of them.
    sliders : mapping from str to values
        Each slider's label and its values, at least two. ``{}`` gives no sliders.
    alt : str
        A description of the picture, for readers who cannot see it.
    start : mapping from str to a value, optional
        The values that are shown first, and in print. The default is the first of
        each slider.
    caption : str, optional
        Plain text to show under the figure.

    Examples
    --------
    >>> from radlib import plots
    >>> from radlib.explore import explore
    >>> def draw(power):
    ...     ax = plots.panels()
    ...     ax.plot([k**power for k in range(10)])
    ...     return ax
    >>> explore(draw, {"power": [1, 2, 3]}, alt="A rising curve.")
    {...}
    """
    if not alt.strip():
        raise ValueError("alt must describe the picture, but it is empty")
    values = {name: list(options) for name, options in sliders.items()}
    for name, options in values.items():
        if len(options) < 2:
            raise ValueError(f"the slider {name!r} needs two values or more")
    first = dict.fromkeys(values, 0)
    for name, value in (start or {}).items():
        if value not in values.get(name, []):
            raise ValueError(f"there is no slider {name!r} with the value {value!r}")
        first[name] = values[name].index(value)
    show(SliderFigure(draw, values, list(first.values()), alt, caption))


@contextmanager
def _collect_afterwards() -> Iterator[None]:
    """Pause the garbage collector, then collect only the objects made meanwhile.

    A figure that is in use during a collection is kept until Python next collects
    its whole heap. Those full collections are slow enough to make a slider stall.
    """
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        if enabled:
            gc.enable()


@dataclass
class SliderFigure:
    """What `explore` was given, translated. A position has an index for each slider."""

    draw: Callable[..., Any]
    values: dict[str, list[Any]]
    start: list[int]
    alt: str
    caption: str

    def __post_init__(self) -> None:
        self.translator = words = FigureTranslator()
        self.alt, self.caption = words.fixed(self.alt), words.fixed(self.caption)
        #: Each slider's name, and the label of each of its values.
        self.sliders = [
            (words.fixed(name), [words.numbered(_label(v)) for v in options])
            for name, options in self.values.items()
        ]

    def __repr__(self) -> str:
        return f"[Run this cell to see a figure: {self.alt}]"

    @_collect_afterwards()
    def render(self, position: Iterable[int], picture: Callable[[Any], T]) -> list[T]:
        """Draw in the book's style, call `picture` on each figure, and close them."""
        import matplotlib.pyplot as plt

        arguments = [v[i] for v, i in zip(self.values.values(), position)]
        before = set(plt.get_fignums())
        try:
            with _book_style():
                drawn = self.draw(*arguments)
                parts = list(drawn) if isinstance(drawn, Iterable) else [drawn]
                if not parts or not all(hasattr(part, "figure") for part in parts):
                    raise ValueError(f"draw must return figures or Axes, not {drawn!r}")
                figures = dict.fromkeys(part.figure for part in parts)
                return [picture(self.translator.figure(one)) for one in figures]
        except Exception as error:
            error.add_note(f"The sliders were at {arguments}.")
            raise
        finally:
            for number in set(plt.get_fignums()) - before:
                plt.close(number)

    def html(self, position: Iterable[int]) -> str:
        """The pictures at one position, and the caption."""
        images = ""
        for i, (data, width, height) in enumerate(self.render(position, as_webp)):
            alt = tr("Panel {0} of the same figure.", i + 1) if i else escape(self.alt)
            images += (
                f'<img src="data:image/webp;base64,{data}" decoding="sync" '
                f'width="{width // 2}" height="{height // 2}" alt="{alt}" '
                'style="max-width:100%;height:auto">'
            )
        caption = escape(self.caption)
        return f'<div>{images}</div><p style="line-height:1.4">{caption}</p>'


def _label(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float | np.floating) else str(value)


def as_webp(figure: Any) -> tuple[str, int, int]:
    """A matplotlib figure as WebP in base64, and its width and height in pixels."""
    import PIL.Image

    figure.set_dpi(_DPI)
    renderer, file = _renderer(*map(round, figure.bbox.size)), io.BytesIO()
    renderer.clear()
    figure.draw(renderer)
    image = PIL.Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")
    image.save(file, "webp", lossless=True, quality=0, method=1)  # the quickest
    return base64.b64encode(file.getvalue()).decode(), *image.size


@lru_cache(maxsize=4)
def _renderer(width: int, height: int) -> Any:
    """Return a shared renderer. Sharing is faster, as it caches the sizes of texts."""
    from matplotlib.backends.backend_agg import RendererAgg

    return RendererAgg(width, height, _DPI)  # type: ignore[no-untyped-call]


def _show_in_jupyter(figure: SliderFigure) -> None:
    from IPython.display import display

    still = figure.html(figure.start)
    bundle: dict[str, Any] = {"text/plain": repr(figure), "text/html": still}
    if figure.sliders:
        # Shown by a page that has not loaded Jupyter's widgets, as after installing.
        advice = tr("To get the sliders, reload the page and run this cell again.")
        bundle["text/html"] += f"<p><i>{advice}</i></p>"
        box = _slider_widget(figure, still)
        view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
        bundle["application/vnd.jupyter.widget-view+json"] = view
    display(bundle, raw=True)


#: Receives each figure from `explore`. The site's build and its Python replace it.
show: Callable[[SliderFigure], None] = _show_in_jupyter


def _slider_widget(figure: SliderFigure, still: str) -> Any:
    import ipywidgets

    picture = ipywidgets.HTML(still)
    controls = [
        ipywidgets.SelectionSlider(
            description=name,
            options=[(label, i) for i, label in enumerate(options)],
            value=index,
            style={"description_width": "8em"},
            layout={"width": "32em", "max_width": "98%"},
        )
        for (name, options), index in zip(figure.sliders, figure.start)
    ]

    def redraw(_: object) -> None:
        try:
            picture.value = figure.html(control.value for control in controls)
        except Exception as error:  # Jupyter would hide it, and keep the old picture
            picture.value = f"<pre>{escape(repr(error))}</pre>"

    for control in controls:
        control.observe(redraw, "value")
    return ipywidgets.VBox([*controls, picture])
