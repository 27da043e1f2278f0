"""Figures of dice sets and games."""

import math
from fractions import Fraction
from itertools import permutations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from numpy.typing import NDArray

from pygames import dice
from pygames.errors import BadValueError
from pygames.plots._figure import BLUE, SKY, fonts_for, new_figure

MOST_DICE = 40
MOST_LABELLED_DICE = 7
MOST_POINTS = 4000


def check_graph_size(count: int) -> None:
    if count > MOST_DICE:
        raise BadValueError(f"--plot draws up to {MOST_DICE} dice, not {count:,}")


def can_draw(name: str) -> bool:
    return fonts_for(name) is not None


def _profit(analysis: dice.Analysis, die: int, other: int) -> Fraction:
    return analysis.chance(die, other) - analysis.chance(other, die)


def who_beats_whom(analysis: dice.Analysis, names: list[str], copies: int) -> Figure:
    """The dice on a circle, with an arrow from each winner; the strongest replies stand out."""
    figure, (axes,) = new_figure(size=(7, 7))
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(names)) / len(names)
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    box = {"boxstyle": "round,pad=0.6", "facecolor": "white", "edgecolor": "black"}
    size = 12 if len(names) <= 12 else 7
    labels = [
        axes.text(
            x,
            y,
            name[:24],
            ha="center",
            va="center",
            size=size,
            family=fonts_for(name[:24]),
            bbox=box,
            parse_math=False,
            zorder=4,
        )
        for (x, y), name in zip(places, names, strict=True)
    ]
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.2, 1.2), aspect="equal")
    axes.set_axis_off()
    summed = f", summing {copies} copies" if copies > 1 else ""
    axes.set_title(
        f"Who beats whom{summed}\n"
        "Arrows run from the winner, with its chance; blue is the strongest reply",
        size=11,
    )
    figure.draw_without_rendering()  # sizes the boxes, at whose edges the arrows stop

    for winner, loser in permutations(range(len(names)), 2):
        if (profit := _profit(analysis, winner, loser)) <= 0:
            continue
        strongest = profit == _profit(analysis, analysis.reply(loser) or 0, loser)
        colour = BLUE if strongest else "darkgrey"
        axes.add_patch(
            FancyArrowPatch(
                tuple(places[winner]),
                tuple(places[loser]),
                patchA=labels[winner].get_bbox_patch(),
                patchB=labels[loser].get_bbox_patch(),
                arrowstyle="-|>",
                mutation_scale=18,
                color=colour,
                linewidth=2 if strongest else 1,
                zorder=2 if strongest else 1,
            )
        )
        if len(names) <= MOST_LABELLED_DICE:
            x, y = 0.57 * places[winner] + 0.43 * places[loser]
            blank = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            chance = f"{float(analysis.chance(winner, loser)):.1%}"
            axes.text(
                x,
                y,
                chance,
                ha="center",
                va="center",
                size=9,
                color=BLUE if strongest else "dimgrey",
                bbox=blank,
            )
    return figure


def bankroll(profits: NDArray[np.int64], odds: dice.Odds, title: str) -> Figure:
    figure, (axes,) = new_figure()
    throws = np.unique(np.linspace(0, len(profits), MOST_POINTS).astype(np.int64))
    mean = float(odds.win - odds.loss)
    spread = (
        1.96
        * math.sqrt(float(odds.win + odds.loss - (odds.win - odds.loss) ** 2))
        * np.sqrt(throws)
    )
    axes.fill_between(
        throws,
        mean * throws - spread,
        mean * throws + spread,
        color=SKY,
        alpha=0.3,
        label="about 95% of games, at each throw",
    )
    axes.plot(throws, mean * throws, color="grey", linestyle="--", label="expected")
    axes.plot(throws, [0, *profits[throws[1:] - 1]], color=BLUE, label="the first game")
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(xlabel="throws", ylabel="profit in dollars")
    axes.set_title(title, parse_math=False, family=fonts_for(title))
    axes.legend()
    return figure
