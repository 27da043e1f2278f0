"""The look that all figures share. No pyplot, so no window system and no global state."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pygames.files import replacing

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, SKY, RED = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
COLOURS = (BLUE, ORANGE, GREEN, PINK, SKY, RED)


def new_figure(
    columns: int = 1, rows: int = 1, size: tuple[float, float] = (7, 4.4)
) -> tuple[Figure, list[Axes]]:
    """A figure of panels, each of `size` inches, listed row by row."""
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(rows * columns)]
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def save_figure(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)
