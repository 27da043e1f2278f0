"""A cheat sheet of best play in a user's game."""

import reprlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from pygames import graph
from pygames.errors import BadTypeError, BadValueError
from pygames.plots._figure import COLOURS, given, literally, name_legend, panel

MOST_LABELS, MOST_CELLS, MOST_TICKS = 20, 1_000_000, 16
PALE = 0.4
Coordinate = Callable[[Any, Any], Any]


def _best_labels(
    solution: graph.ChanceSolution, x: Coordinate, y: Coordinate
) -> dict[tuple[Any, Any], Counter[Any]]:
    """By cell. A roll whose moves all have one label is no decision."""
    cells: dict[tuple[Any, Any], Counter[Any]] = defaultdict(Counter)
    for position in solution:
        for roll in solution.rolls(position):
            cell = x(position, roll), y(position, roll)
            if cell[0] is not None and cell[1] is not None:
                if not all(isinstance(each, Hashable) and each == each for each in cell):
                    raise BadValueError(
                        "x and y must each give a number, a name or None, but at position "
                        f"{position!r:.200} they give {reprlib.repr(cell)}"
                    )
                labels = [option.label for option in solution.options(position, roll)]
                if any(label != labels[0] for label in labels):
                    cells[cell][str(labels[0])] += 1
    return cells


def _mark(axis: Axis, values: list[Any], function: Coordinate) -> None:
    """Cells are evenly spaced, whatever their values."""
    is_named = len(values) <= 2 * MOST_TICKS and any(isinstance(each, str) for each in values)
    places = np.arange(len(values))
    if len(values) > MOST_TICKS and not is_named:
        locator = MaxNLocator(10, steps=[1, 2, 5, 10], integer=True)
        places = np.intersect1d(places, locator.tick_values(0, len(values) - 1)).astype(int)
    names = [f"{each:g}" if isinstance(each, float) else str(each)[:30] for each in values]
    text, style = literally("\n".join(" ".join(names[place].split()) for place in places))
    axis.set_ticks(places, text.split("\n"), **style)
    name = getattr(function, "__name__", "<lambda>").removeprefix("<lambda>").replace("_", " ")
    axis.set_label_text(name, **literally(name)[1])


def decisions(
    solution: graph.ChanceSolution, x: Coordinate, y: Coordinate, *, ax: Axes | None = None
) -> Axes:
    """Draw a cheat sheet: the label of the best move, by two things that a player can see.

    Where the decisions in one cell differ, it is pale, in the colour of the commonest.

    Parameters
    ----------
    solution : graph.ChanceSolution
        Of a game whose moves have labels; up to 20 may be best.
    x, y : function(position, roll)
        Each gives a number or a name, or None to leave that decision out. A function's own name
        goes on its axis.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        What was drawn on.

    Raises
    ------
    ValueError
        If `x` or `y` gives NaN or a list, no decision between labels is left, or there are too
        many labels, or a million cells.
    TypeError
        If an argument is of the wrong type, or an axis has values that do not sort.

    Examples
    --------
    >>> from pygames import dice, graph
    >>> def moves(left, face):  # keep a d6, or throw it again
    ...     return [(0, True, face, "keep"), (left - 1, True, 0, "throw")]
    >>> solution = graph.solve_chance(5, dice.parse("d6"), moves, {0: 0}.get)
    >>> axes = decisions(solution, lambda left, face: left, lambda left, face: face)
    """
    given("solution", solution, graph.ChanceSolution)
    for name, function in (("x", x), ("y", y)):
        if not callable(function):
            raise BadTypeError(
                f"{name} must be a function of (position, roll), not {reprlib.repr(function)}"
            )
    if not (cells := _best_labels(solution, x, y)):
        raise BadValueError("x and y leave no decision between moves with different labels")
    try:
        xs, ys = (sorted(set(values)) for values in zip(*cells, strict=True))
    except TypeError:
        raise BadTypeError("x and y must each give values of one kind that sorts") from None
    tops = {cell: counts.most_common(1)[0][0] for cell, counts in cells.items()}
    labels = sorted(set(tops.values()), key=lambda label: (len(label) * label.isdigit(), label))
    if len(labels) > MOST_LABELS or len(xs) * len(ys) > MOST_CELLS:
        raise BadValueError(
            f"{len(labels):,} labels in {len(xs):,} by {len(ys):,} cells are past the limit of "
            f"{MOST_LABELS} in {MOST_CELLS:,}"
        )
    palette = COLOURS if len(labels) <= len(COLOURS) else colormaps["tab20"](range(MOST_LABELS))
    colours = dict(zip(labels, palette, strict=False))
    columns, rows = ({value: place for place, value in enumerate(each)} for each in (xs, ys))
    image = np.zeros((len(ys), len(xs), 4))
    for cell, label in tops.items():
        alpha = PALE if len(cells[cell]) > 1 else 1
        image[rows[cell[1]], columns[cell[0]]] = to_rgba(colours[label], alpha)

    axes = panel(ax)
    axes.imshow(image, origin="lower", aspect="auto", interpolation="nearest")
    _mark(axes.xaxis, xs, x)
    _mark(axes.yaxis, ys, y)
    handles = [Patch(color=colour) for colour in colours.values()]
    if any(len(counts) > 1 for counts in cells.values()):
        handles, labels = [*handles, Patch(color="grey", alpha=PALE)], [*labels, "pale: it depends"]
    options = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    name_legend(axes, handles, [label[:30] for label in labels], title="best move", **options)
    return axes
