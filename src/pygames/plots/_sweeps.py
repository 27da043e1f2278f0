"""The figure of a sweep: a heat map and convergence bands for each game."""

import textwrap
from collections import defaultdict
from dataclasses import fields
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter
from numpy.typing import NDArray

from pygames import pig
from pygames.errors import BadValueError
from pygames.plots._figure import COLOURS, given, literally, new_figure

MOST_CONTESTS = 8
MOST_LABELS = 12
MOST_POINTS = 200
NEGLIGIBLE = 1e-5  # the log scales turn linear below this, so that zero has a place
TITLE_WIDTH = 56
GAME = [field.name for field in fields(pig.Game)]
# These come first, since generations follow a budget, and several defaults the mutation.
LEADING = ("population", "budget", "mutation")

Contest = dict[str, NDArray[Any]]  # one group's rows of `SweepResults.ranking`


def _label(value: object) -> str:
    if value is None:
        return "none"
    if isinstance(value, tuple | list):
        return ",".join(map(_label, value))
    return format(value, "g" if isinstance(value, float) else "")


def _setting(contest: Contest, name: str, value: object) -> str:
    """In brief, or with all its digits if another of the setting's values would look the same."""
    alike = {other for other in contest[name].tolist() if _label(other) == _label(value)}
    return _label(value) if len(alike) == 1 else str(value)


def _values(contest: Contest, names: list[str]) -> list[tuple[Any, ...]]:
    return list(zip(*(contest[name].tolist() for name in names), strict=True))


def _free_settings(contest: Contest) -> list[str]:
    """Those varied, less any that only follows another, as default parents follow population."""
    free: list[str] = []
    combinations = 1
    for name in (*LEADING, *(field.name for field in fields(pig.Settings)), *GAME, "ga_version"):
        if (with_it := len(set(_values(contest, [*free, name])))) > combinations:
            free.append(name)
            combinations = with_it
    return free or ["population"]


def _mean_gaps(contest: Contest, names: list[str]) -> dict[tuple[object, ...], float]:
    gaps = defaultdict(list)
    for key, (mean, best) in zip(
        _values(contest, names), _values(contest, ["mean", "best"]), strict=True
    ):
        gaps[key].append(mean - best if mean > best else 0)
    return {key: float(np.mean(values)) for key, values in gaps.items()}


def _none_last(values: tuple[Any, ...]) -> list[tuple[bool, Any]]:
    return [(value is None, value) for value in values]


def _set_title(axes: Axes, contest: Contest, averaged: list[str]) -> None:
    game = (f"{name} {_label(contest[name][0]):.40}" for name in GAME if contest[name][0])
    objective, opponent = contest["objective"][0], contest["opponent"][0]
    lines = [", ".join(game).capitalize(), objective + f" against {opponent}" * bool(opponent)]
    if averaged:
        lines.append(f"averaged over {', '.join(averaged)}")
    title, style = literally("\n".join(textwrap.fill(line, TITLE_WIDTH) for line in lines))
    axes.set_title(title, size=11, **style)


def _heat_map(figure: Figure, axes: Axes, contest: Contest) -> None:
    def effect(name: str) -> float:
        gaps = _mean_gaps(contest, [name]).values()
        return max(gaps) - min(gaps)

    free = _free_settings(contest)
    # Versions of the algorithm are never averaged.
    names = sorted(free, key=lambda name: (name != "ga_version", -effect(name)))[:2]
    gaps = _mean_gaps(contest, names)
    across, up = (
        sorted({key[part] for key in gaps}, key=_none_last) for part in (slice(1), slice(1, 2))
    )
    grid = np.ma.masked_invalid([[gaps.get(x + y, np.nan) for x in across] for y in up])
    scale = SymLogNorm(NEGLIGIBLE, vmin=0, vmax=max(grid.filled(0).max(), NEGLIGIBLE))
    image = axes.imshow(grid, origin="lower", aspect="auto", cmap="viridis_r", norm=scale)
    figure.colorbar(image, ax=axes, label="mean fitness above the best")
    for axis, ticks, name in zip(
        (axes.xaxis, axes.yaxis), (across, up), [*names, ""], strict=False
    ):
        step = 1 + len(ticks) // MOST_LABELS
        labels = [_setting(contest, name, *tick) if tick else "" for tick in ticks[::step]]
        axis.set_ticks(range(0, len(ticks), step), [text.replace(",", ",\n") for text in labels])
        axis.set_label_text(name)
    if max(grid.shape) <= MOST_LABELS // 2 + 2:
        for row, column in np.argwhere(~np.ma.getmaskarray(grid)):
            gap = grid[row, column]
            colour = "white" if scale(gap) > 0.5 else "black"
            axes.text(
                column,
                row,
                f"{gap:.2g}" if gap > 1e-9 else "0",
                ha="center",
                va="center",
                color=colour,
                size=9,
            )
    _set_title(axes, contest, [name for name in free if name not in names])


def _bands(axes: Axes, results: pig.SweepResults, contest: Contest) -> None:
    last, free = len(contest["runs"]) - 1, _free_settings(contest)
    for rank, colour in zip(sorted({0, last // 2, last}), COLOURS, strict=False):
        standing = {name: column[rank] for name, column in contest.items()}
        rows = range(standing["first_row"], standing["first_row"] + standing["runs"])
        longest = results.columns["evaluations"][rows].max() // standing["population"]
        generations = np.unique(np.geomspace(1, longest, MOST_POINTS).round().astype(int))
        # A run that stopped early stays at its last fitness.
        histories = np.array(
            [results.history(row).take(generations - 1, mode="clip") for row in rows]
        )
        best = standing["best"] if np.isfinite(standing["best"]) else 0
        method: Any = "linear" if np.isfinite(histories).all() else "nearest"
        low, middle, high = np.quantile(histories - best, [0.1, 0.5, 0.9], axis=0, method=method)
        name = f"rank {rank + 1}: " + ", ".join(
            _setting(contest, name, standing[name]) for name in free
        )
        evaluations = generations * standing["population"]
        axes.update_datalim([(evaluations[0], 0)], updatey=False)  # even if all fitness is inf
        axes.fill_between(evaluations, low, high, color=colour, alpha=0.2, linewidth=0)
        axes.plot(
            evaluations,
            middle,
            color=colour,
            label=name,
            marker="o" if len(generations) == 1 else None,
        )
    axes.set_yscale("symlog", linthresh=NEGLIGIBLE)
    axes.set(xscale="log", xlabel="evaluations", ylabel="best so far, above the best")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_ylim(bottom=-NEGLIGIBLE / 5)
    axes.set_title("Median run, and the 10th to 90th percentile", size=11)
    axes.legend(title=", ".join(free), fontsize=8, title_fontsize=8)


def sweep(results: pig.SweepResults) -> Figure:
    """Draw a sweep: for each game, a heat map of two settings, and how three of them converge.

    Parameters
    ----------
    results : pig.SweepResults
        What `pig.sweep` or `pig.load_sweep` returned. The first eight games are drawn.

    Returns
    -------
    matplotlib.figure.Figure
        A new one.

    Raises
    ------
    ValueError
        If there are no runs.
    TypeError
        If `results` has the wrong type.

    Examples
    --------
    >>> from pygames import pig
    >>> sweep(pig.sweep({"population": [8, 16]}, 3, "drawn.db")).axes[0].get_xlabel()
    'population'
    """
    if not len(given("results", results, pig.SweepResults)):
        raise BadValueError("results has no runs to plot yet")
    ranking = results.ranking()
    groups = np.unique(ranking["group"])
    shown = [
        {name: column[ranking["group"] == group] for name, column in ranking.items()}
        for group in groups[:MOST_CONTESTS]
    ]
    figure, panels = new_figure(2, len(shown), size=(6.2, 4.6))
    for contest, left, right in zip(shown, panels[::2], panels[1::2], strict=True):
        _heat_map(figure, left, contest)
        _bands(right, results, contest)
    notes = ["From a damaged file: runs may be missing"] if results.damage else []
    if len(shown) < len(groups):
        notes.append(f"The first {len(shown)} of {len(groups)} games, objectives and opponents")
    if notes:
        figure.suptitle("\n".join(notes))
    return figure
