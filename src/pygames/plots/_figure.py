"""The look that all figures share. No pyplot, so no window system and no global state."""

from pathlib import Path

from matplotlib import font_manager, rcParams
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


def save_figure(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)
