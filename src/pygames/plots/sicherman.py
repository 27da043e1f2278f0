"""The figure of relabelled dice."""

from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pygames.dice import sum_chances
from pygames.plots._figure import COLOURS, SKY, new_figure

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


def relabellings(
    solutions: list[DiceSet], originals: list[int], reference: DiceSet, label: str
) -> Figure:
    """The first few new sets, each beside its sums; or the reference, if there are none."""
    new = [
        index
        for index, dice in enumerate(solutions)
        if originals[index] == index and dice != reference
    ]
    shown = {
        f"Set {index + 1} of {len(solutions):,}": solutions[index] for index in new[:MOST_SETS]
    }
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
