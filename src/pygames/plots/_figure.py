"""The look that all figures share, and users' text within them."""

import os
import reprlib
from pathlib import Path
from typing import Any, TypeVar

from matplotlib import font_manager, pyplot, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pygames.errors import BadTypeError
from pygames.files import replacing

T = TypeVar("T")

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


def given(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise BadTypeError(f"{name} must be of type {kind.__name__}, not {reprlib.repr(value)}")
    return value


def new_figure(
    columns: int = 1, rows: int = 1, size: tuple[float, float] = (7, 4.4)
) -> tuple[Figure, list[Axes]]:
    """A figure of panels, each of `size` inches, listed row by row."""
    figure = pyplot.figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(rows * columns)]
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def panel(ax: Axes | None, size: tuple[float, float] = (7, 4.4)) -> Axes:
    return new_figure(size=size)[1][0] if ax is None else given("ax", ax, Axes)


def fonts_for(text: str) -> list[str] | None:
    """The usual font, then others for the letters that it lacks. None if some letter is in none."""

    def lacking(family: str, letters: set[str]) -> set[str]:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        font = font_manager.get_font(path)
        return {letter for letter in letters if not font.get_char_index(ord(letter))}

    families = list(rcParams["font.family"])
    missing = lacking(families[0], set(text) - {"\n"})
    upright = {
        font.name
        for font in font_manager.fontManager.ttflist
        if (font.style, font.weight) == ("normal", 400)
        # These draw boxes, and TeX's symbols in place of letters.
        and not font.name.replace(" ", "").startswith((".", "LastResort", "cm"))
    }
    for family in sorted(upright):
        if missing and (left := lacking(family, missing)) != missing:
            families.append(family)
            missing = left
    return None if missing else families


def literally(text: str) -> tuple[str, dict[str, Any]]:
    """Users' text, with escapes if no font has its letters, and a style that takes no markup."""
    if (fonts := fonts_for(text)) is None:
        text = "\n".join(ascii(line)[1:-1] for line in text.split("\n"))
    return text, {"parse_math": False, "usetex": False, "family": fonts or fonts_for("")}


def name_legend(axes: Axes, handles: list[Any], names: list[str], **options: Any) -> None:
    """A legend of users' names, even of those that begin with an underscore."""
    legend = axes.legend(handles, ["?"] * len(names), **options)
    for label, name in zip(legend.get_texts(), names, strict=True):
        text, style = literally(name)
        label.set(text=text, **style)


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure to a file, whole or not at all.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
        Such as the ``.figure`` of the Axes that a function here returns.
    path : str or path-like
        Its suffix gives the format.

    Raises
    ------
    OSError
        If the file cannot be written.

    Examples
    --------
    >>> from pygames import pig
    >>> save_figure(policy(pig.HoldAt(20)).figure, "policy.png")
    """
    with replacing(path) as file:
        given("figure", figure, Figure).savefig(file, format=Path(path).suffix[1:].lower(), dpi=130)
