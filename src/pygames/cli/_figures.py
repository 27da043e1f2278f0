"""Where a command's --plot draws. Import it only then, since matplotlib is slow to load."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import pyplot
from matplotlib.axes import Axes

from pygames import plots
from pygames.cli._terminal import warnings_as_notes


@contextmanager
def drawing(path: Path) -> Iterator[None]:
    """Saves the figure that the block makes."""
    with warnings_as_notes():
        try:
            yield
            plots.save_figure(pyplot.gcf(), path)
        finally:
            pyplot.close("all")


def panels(count: int, size: tuple[float, float]) -> list[Axes]:
    """Of a new figure, two to a row, each of `size` inches."""
    columns, rows = min(count, 2), -(-count // 2)
    figure = pyplot.figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    made = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    for axes in made:
        axes.spines[["top", "right"]].set_visible(False)
    return made
