"""The figure of a Nim learner."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from pygames import nim
from pygames.plots._figure import BLUE, new_figure


def table_and_curve(learner: nim.Learner, curve: NDArray[np.float64], learners: int) -> Figure:
    figure, (table, progress) = new_figure(rows=2, size=(7, 3))
    piles, takes = np.arange(1, learner.sticks + 1), np.arange(1, learner.max_take + 1)
    legal = np.where(takes[:, None] <= piles, learner.q, np.nan)
    mesh = table.pcolormesh(
        piles, takes, legal, cmap="RdBu", vmin=-1.3, vmax=1.3, edgecolors="white"
    )
    figure.colorbar(mesh, ax=table, ticks=[-1, 0, 1]).set_ticklabels(["loses", "not known", "wins"])
    chosen = [(pile, take) for pile in piles for take in learner.best_takes(int(pile))]
    table.plot(*zip(*chosen, strict=True), "o", color="white", markeredgecolor="black")
    table.set(xticks=piles, yticks=takes, xlabel="sticks left", ylabel="take")
    table.set_title(f"Q-values (games learned: {learner.games:,}); dots mark its choices")

    progress.plot(np.arange(1, len(curve) + 1), curve, "o-", color=BLUE)
    progress.set(xlabel="game", ylabel="games won", ylim=(-0.03, 1.05))
    progress.xaxis.set_major_locator(MaxNLocator(integer=True))
    progress.yaxis.set_major_formatter(PercentFormatter(1))
    progress.set_title(f"{learners} fresh learners against a perfect opponent")
    return figure
