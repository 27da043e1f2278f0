"""The figure of a Nim learner."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from pygames import nim
from pygames.plots._figure import BLUE, given, new_figure

MOST_TICKS = 20


def q_table(learner: nim.Learner, *, curve: ArrayLike | None = None) -> Figure:
    """Draw what a learner thinks of each take from each pile, and mark its choices.

    Parameters
    ----------
    learner : nim.Learner
        As it is now.
    curve : sequence of float, optional
        A share of games won, for each game in turn. It is drawn below.

    Returns
    -------
    matplotlib.figure.Figure
        A new one.

    Raises
    ------
    TypeError
        If `learner` is not a Learner.

    Examples
    --------
    >>> from pygames import nim
    >>> q_table(nim.Learner()).axes[0].get_xlabel()
    'sticks left'
    """
    given("learner", learner, nim.Learner)
    figure, (table, *below) = new_figure(rows=1 + (curve is not None), size=(7, 3))
    piles, takes = np.arange(1, learner.sticks + 1), np.arange(1, learner.max_take + 1)
    is_small = learner.sticks <= MOST_TICKS
    legal = np.where(takes[:, None] <= piles, learner.q, np.nan)
    mesh = table.pcolormesh(
        piles,
        takes,
        legal,
        cmap="RdBu",
        vmin=-1.3,
        vmax=1.3,
        edgecolors="white" if is_small else None,
    )
    figure.colorbar(mesh, ax=table, ticks=[-1, 0, 1]).set_ticklabels(["loses", "not known", "wins"])
    chosen = [(pile, take) for pile in piles for take in learner.best_takes(int(pile))]
    dot = 6 if is_small else 2.5
    table.plot(*zip(*chosen, strict=True), "o", color="white", markeredgecolor="black", ms=dot)
    table.set(xlabel="sticks left", ylabel="take")
    for axis in (table.xaxis, table.yaxis):
        axis.set_major_locator(MaxNLocator(MOST_TICKS, integer=True, min_n_ticks=1))
    table.set_title(f"Q-values (games learned: {learner.games:,}); dots mark its choices")

    for progress in below:
        shares = np.asarray(curve, float)
        progress.plot(np.arange(1, len(shares) + 1), shares, "o-", color=BLUE)
        progress.set(xlabel="game", ylabel="games won", ylim=(-0.03, 1.05))
        progress.xaxis.set_major_locator(MaxNLocator(integer=True))
        progress.yaxis.set_major_formatter(PercentFormatter(1))
    return figure
