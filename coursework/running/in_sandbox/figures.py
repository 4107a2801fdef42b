"""The matplotlib backend of a graded notebook, which shows a figure as output."""

import builtins
from typing import Any

from matplotlib import pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg

FigureCanvas = FigureCanvasAgg


def show(**_: Any) -> None:
    """Show and close every open figure, as Jupyter does."""
    figures = [plt.figure(number) for number in plt.get_fignums()]
    plt.close("all")
    vars(builtins)["display"](*(figure for figure in figures if figure.axes))
