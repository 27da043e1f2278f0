"""The figure of relabelled dice."""

from collections.abc import Sequence
from itertools import cycle
from typing import cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pygames.dice import Die, sum_chances
from pygames.errors import BadValueError
from pygames.plots._figure import COLOURS, SKY, given, new_figure

DiceSet = tuple[tuple[int, ...], ...]

MOST_SETS = 5
MOST_NUMBERED_SIDES = 14


def _chances(dice: DiceSet) -> tuple[list[int], list[float]]:
    chances = sum_chances(dice)
    return list(map(int, chances)), list(map(float, chances.values()))


def _faces(axes: Axes, dice: DiceSet) -> None:
    sides = max(map(len, dice))
    for row, (die, colour) in enumerate(zip(dice, cycle(COLOURS), strict=False)):
        if sides > MOST_NUMBERED_SIDES:
            axes.plot(range(1, len(die) + 1), die, color=colour, drawstyle="steps-mid")
            continue
        box = {"boxstyle": "round,pad=0.4", "facecolor": colour, "alpha": 0.35}
        for place, face in enumerate(die):
            axes.text(
                place,
                row,
                str(face),
                ha="center",
                va="center",
                family="monospace",
                size=15 if sides <= 9 else 10,
                bbox=box,
            )
    if sides > MOST_NUMBERED_SIDES:
        axes.set(xlabel="side", ylabel="face")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        axes.set(xlim=(-0.6, sides - 0.4), ylim=(len(dice) - 0.2, -0.8))
        axes.set_axis_off()


def _shape(dice: DiceSet) -> DiceSet:
    """Equal for sets that are shifts of each other."""
    return tuple(sorted(tuple(face - die[0] for face in die) for die in dice))


def _is_standard(dice: DiceSet) -> bool:
    return all(die == tuple(range(1, len(die) + 1)) for die in dice)


def relabellings(solutions: Sequence[DiceSet], *, reference: DiceSet | None = None) -> Figure:
    """Draw the first five really new sets of dice, each beside the chances of its sums.

    Parameters
    ----------
    solutions : list
        What `sicherman.solve` or `sicherman.relabel` returned. Mere shifts are skipped.
    reference : tuple of tuple of int, optional
        The dice that they imitate. Default: the standard set among them, or else the first.

    Returns
    -------
    matplotlib.figure.Figure
        A new one.

    Raises
    ------
    ValueError
        If there is no set to draw.
    TypeError
        If `solutions` is not a list of sets of dice.

    Examples
    --------
    >>> from pygames import sicherman
    >>> relabellings(sicherman.solve(6)).axes[0].get_title()
    'Set 1 of 2'
    """
    if not given("solutions", solutions, list) and reference is None:
        raise BadValueError("solutions is empty, so there is nothing to draw without a reference")
    sum_chances(solutions[0] if reference is None else reference)  # which checks that it is dice
    if reference is not None:
        reference = cast(DiceSet, tuple(Die(die).faces for die in reference))
    reference = reference or next(filter(_is_standard, solutions), None)
    seen, shown = {_shape(reference)} if reference else set(), dict[str, DiceSet]()
    by_shift = sorted(enumerate(solutions, 1), key=lambda item: sum(die[0] ** 2 for die in item[1]))
    for number, dice in by_shift:
        if len(shown) < MOST_SETS and _shape(dice) not in seen:
            seen.add(_shape(dice))
            shown[f"Set {number} of {len(solutions):,}"] = dice
    reference = reference or solutions[0]
    label = "standard" if _is_standard(reference) else "given"
    shown = shown or {f"The {label} dice: nothing really new exists": reference}
    figure, panels = new_figure(2, len(shown), size=(5.4, 2.4))
    for (title, dice), faces, sums in zip(shown.items(), panels[::2], panels[1::2], strict=True):
        _faces(faces, dice)
        faces.set_title(title)
        sums.bar(*_chances(reference), color=SKY, label=f"{label} dice")
        sums.plot(
            *_chances(dice),
            ".",
            color="black",
            markersize=6 if len(dice[-1]) < 30 else 2,
            label="this set",
        )
        sums.set(xlabel="sum", ylabel="chance")
        sums.xaxis.set_major_locator(MaxNLocator(integer=True))
        sums.yaxis.set_major_formatter(PercentFormatter(1))
    panels[1].legend(fontsize=8)
    return figure
