"""What the figures of a sweep share: names for its settings, and the spread of its runs."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import NDArray

from pygames import pig
from pygames.errors import BadValueError
from pygames.plots._figure import given

MOST_POINTS = 200
DAMAGED = "From a damaged file: runs may be missing"
GAME = [field.name for field in fields(pig.Game)]
FIELDS = [*(field.name for field in fields(pig.Settings)), *GAME, "ga_version"]
# These come first, since generations follow a budget, and several defaults the mutation.
LEADING = ("objective", "population", "budget", "mutation")

Ranking = dict[str, NDArray[Any]]  # rows of `SweepResults.ranking`


def ranking_of(results: pig.SweepResults) -> Ranking:
    if not len(given("results", results, pig.SweepResults)):
        raise BadValueError("results has no runs to plot yet")
    return results.ranking()


def label(value: object) -> str:
    if value is None:
        return "none"
    if isinstance(value, tuple | list):
        return ",".join(map(label, value))
    return format(value, "g" if isinstance(value, float) else "")


def setting(ranking: Ranking, name: str, value: object) -> str:
    """In brief, or with all its digits if another of the setting's values would look the same."""
    alike = {other for other in ranking[name].tolist() if label(other) == label(value)}
    return label(value) if len(alike) == 1 else str(value)


def values(ranking: Ranking, names: Sequence[str]) -> list[tuple[Any, ...]]:
    return list(zip(*(ranking[name].tolist() for name in names), strict=True))


def none_last(key: tuple[Any, ...]) -> list[tuple[bool, Any]]:
    return [(value is None, value) for value in key]


def free_settings(ranking: Ranking, beside: Sequence[str] = ()) -> list[str]:
    """Those varied, less any that only follows another, as default parents follow population."""
    free: list[str] = []
    combinations = len(set(values(ranking, beside))) or 1
    for name in (*LEADING, *FIELDS):
        if (with_it := len(set(values(ranking, [*beside, *free, name])))) > combinations:
            free.append(name)
            combinations = with_it
    return free


def rows_of(ranking: Ranking, rank: int) -> list[int]:
    return list(range(first := ranking["first_row"][rank], first + ranking["runs"][rank]))


def against_evaluations(axes: Axes) -> None:
    axes.set(xscale="log", xlabel="evaluations")
    axes.xaxis.set_minor_formatter(NullFormatter())
    if 0 < axes.dataLim.x1 < 300 * axes.dataLim.x0:  # too few powers of ten to read it by
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set_major_formatter("{x:,.0f}")


def draw_band(
    axes: Axes, results: pig.SweepResults, rows: list[int], less: float = 0, **style: Any
) -> tuple[Any, NDArray[np.float64]]:
    """The runs' median and quartiles. Returns the line, and all three by evaluations."""
    populations = results.columns["population"][rows]
    start, end = populations.max(), results.columns["evaluations"][rows].max()
    evaluations = np.unique(np.geomspace(start, end, MOST_POINTS).round().astype(int))
    # A run that stopped early stays at its last fitness.
    fitness = np.array(
        [
            results.history(row).take(evaluations // population - 1, mode="clip")
            for row, population in zip(rows, populations, strict=True)
        ]
    )
    method: Any = "linear" if np.isfinite(fitness).all() else "nearest"
    low, middle, high = band = np.quantile(fitness - less, [0.25, 0.5, 0.75], 0, method=method)
    axes.update_datalim([(start, 0)], updatey=False)  # even if all fitness is inf
    axes.fill_between(evaluations, low, high, step="post", color=style["color"], alpha=0.15, lw=0)
    marker = "o" if start == end else None
    return axes.step(evaluations, middle, where="post", marker=marker, **style)[0], band
