"""The chance of each value: of a die, or of a game's payoff or length."""

import math
import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from pygames import dice
from pygames.errors import BadTypeError, BadValueError, InputError
from pygames.plots._figure import BLUE, RED, literally, panel

MOST_BARS = 120
THIN_TAIL = 0.0005
LARGEST_VALUE = 1e150
Floats = NDArray[np.float64]


def _checked(chances: Any) -> tuple[Floats, Floats]:
    """The values in rising order, and their chances."""
    weights: dict[Any, Any]
    if isinstance(chances, list | tuple) or (isinstance(chances, np.ndarray) and chances.ndim == 1):
        weights = dict(enumerate(chances))
    elif isinstance(chances, dice.Die | Mapping):
        weights = chances.counts if isinstance(chances, dice.Die) else dict(chances.items())
    else:
        raise BadTypeError(
            f"chances must be a die, a mapping or a 1-D array, not {reprlib.repr(chances)}"
        )
    try:
        die = dice.Die(weights)
    except InputError as error:
        raise type(error)(f"chances is not a distribution: {error}") from None
    # Chances that fall short of 1, as those of a game that may never end do, stay as they are.
    total = 2.0 if max(weights.values()) > 1 else math.fsum(weights.values())
    if total > 1.001 and isinstance(chances, list | tuple):
        raise BadValueError("chances sum to over 1: if they are faces, pass dice.Die(faces)")
    if max(max(die.counts), -min(die.counts)) > LARGEST_VALUE:
        raise BadValueError(f"a value of chances is past the limit of {LARGEST_VALUE:g} to draw")
    values, places = np.unique(np.array(list(die.counts), float), return_inverse=True)
    shares = [ways / die.sides for ways in die.counts.values()]
    return values, np.bincount(places, shares).astype(float) * min(total, 1)


def _in_view(values: Floats, chances: Floats) -> NDArray[np.bool_]:
    """All but the tails that are too thin to see, and would squeeze the rest."""
    below = np.cumsum(chances) / chances.sum()
    low, high = values[np.searchsorted(below, [THIN_TAIL, 1 - THIN_TAIL])]
    margin = (high - low) / 4 or np.inf
    return np.asarray((values >= low - margin) & (values <= high + margin))


def _draw(axes: Axes, values: Floats, chances: Floats) -> None:
    span = values[-1] - values[0]
    gap = np.diff(values).min() if span else max(1, abs(values[0]) / 100)
    axes.set_ylabel("chance")
    if span <= MOST_BARS * gap:
        axes.bar(values, chances, 0.85 * min(gap, span / 8 or gap / 4), color=BLUE)
        if not span:
            axes.set_xlim(values[0] - gap, values[0] + gap)
    elif len(values) <= MOST_BARS:
        axes.vlines(values, 0, chances, color=BLUE)
        axes.plot(values, chances, ".", color=BLUE)
    else:
        # A whole number of gaps, or bands would hold unequal numbers of evenly spaced values.
        gap = max(gap, span / 1e9)
        width = gap * math.ceil(span / gap / MOST_BARS)
        heights = np.bincount(((values - values[0] + gap / 2) // width).astype(int), chances)
        edges = values[0] - gap / 2 + width * np.arange(len(heights) + 1)
        axes.stairs(heights, edges, fill=True, color=BLUE)
        axes.set_ylabel(f"chance in each band of {width:.3g}")


def distribution(chances: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the chance of each value, and the mean.

    Over 120 values are gathered into bands. A long tail with under 0.05% of the chance is left
    out, and the axis says so.

    Parameters
    ----------
    chances : Die, mapping from value to chance, or 1-D array
        An array's index is the value. Weights that sum to over 1 are scaled to chances. Chances
        that sum to less are drawn as they are, without a mean.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        What was drawn on.

    Raises
    ------
    ValueError
        If a number is not finite, a value is past 1e150, or a chance is negative or all are 0.
    TypeError
        If `chances` is none of these, or holds something other than numbers.

    Examples
    --------
    >>> from pygames import dice
    >>> axes = distribution(dice.parse("8d6"))
    """
    values, heights = _checked(chances)
    axes, shown = panel(ax), _in_view(values, heights)
    _draw(axes, values[shown], heights[shown])
    if heights.sum() > 1 - 1e-6:
        mean = float(values @ heights)
        is_in_view = axes.get_xlim()[0] <= mean <= axes.get_xlim()[1]
        line = axes.axvline(mean if is_in_view else math.nan, color=RED, linestyle="--")
        mean = 0 if abs(mean) < 1e-12 * (abs(values) @ heights) else mean
        axes.legend([line], [f"mean {mean:,.6g}"], frameon=False, loc="upper right")
    label = "value"
    if not shown.all():
        label += (
            f" (in all, {values[0]:,.6g} to {values[-1]:,.6g}; "
            f"a chance of {heights[~shown].sum():.1g} is out of view)"
        )
    axes.set_xlabel(label)
    axes.set_ylim(0, 1.18 * axes.dataLim.ymax)  # with room for the legend
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(
        MaxNLocator("auto", steps=[1, 2, 5, 10], integer=not (values % 1).any(), min_n_ticks=1)
    )
    if isinstance(chances, dice.Die) and chances.name:
        text, style = literally(chances.name)
        axes.set_title(text, **style)
    return axes
