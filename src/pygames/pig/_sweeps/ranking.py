"""Which settings win. Only those that share a game, an objective and an opponent are compared."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats
from pygames.pig._sweeps.cell import Cell

TIE = 1e-10  # fitness this close, relative to its size or to 1, differs only by rounding
LEVEL = 0.05

Columns = Mapping[str, NDArray[Any]]
EvaluationsToReach = Callable[[int, float], int]  # of a run's row and a fitness


class Standing(NamedTuple):
    """What `SweepResults.ranking` says of a setting."""

    runs: int
    mean: float
    margin: float
    reach_best: float
    evaluations_to_best: float
    p_value: float
    group: int
    best: float
    first_row: int
    no_worse: bool


def with_rounding(fitness: Any, cell: Cell) -> Any:
    """The highest fitness that ties with this one. A function's may be of any size."""
    return fitness + TIE * np.maximum(np.abs(fitness), 0 if cell.function else 1)


def _margin(fitness: Floats) -> float:
    from scipy.special import stdtrit

    runs = len(fitness)
    if runs == 1 or np.abs(fitness).max() >= 1e150:  # its square would overflow
        return math.nan
    return float(stdtrit(runs - 1, 0.975) * fitness.std(ddof=1) / math.sqrt(runs))


def _sign_test(cell: Cell, columns: Columns, rows: slice, rival_rows: slice) -> tuple[float, bool]:
    """The exact two-sided p-value over shared seeds, NaN for none; and whether it wins on more."""
    from scipy.special import bdtr

    seeds, fitness = columns["seed"], columns["fitness"]
    shared, own, rival = np.intersect1d(seeds[rows], seeds[rival_rows], return_indices=True)
    if not shared.size:
        return math.nan, False
    ours, theirs = fitness[rows][own], fitness[rival_rows][rival]
    losses = int((ours > with_rounding(theirs, cell)).sum())
    wins = int((theirs > with_rounding(ours, cell)).sum())
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5))), wins > losses


def holm(p_values: Floats) -> Floats:
    """Holm's correction. A NaN is no comparison, and stays."""
    tests = int((~np.isnan(p_values)).sum())
    ascending = np.argsort(p_values)[:tests]
    corrected = p_values.copy()
    corrected[ascending] = np.maximum.accumulate(p_values[ascending] * np.arange(tests, 0, -1))
    return np.minimum(corrected, 1)


def _ranked(
    group: int, cells: dict[Cell, slice], columns: Columns, to_reach: EvaluationsToReach
) -> dict[Cell, Standing]:
    best = min(float(columns["fitness"][rows].min()) for rows in cells.values())
    goal = float(with_rounding(best, next(iter(cells))))

    def standing(rows: slice) -> Standing:
        fitness = columns["fitness"][rows]
        needed = [to_reach(rows.start + int(run), goal) for run in np.flatnonzero(fitness <= goal)]
        return Standing(
            runs=len(fitness),
            mean=float(fitness.mean()),
            margin=_margin(fitness),
            reach_best=len(needed) / len(fitness),
            evaluations_to_best=float(np.median(needed)) if needed else math.inf,
            p_value=1.0,
            group=group,
            best=best,
            first_row=rows.start,
            no_worse=True,
        )

    def merit(cell: Cell) -> tuple[float, ...]:
        own = found[cell]
        return max(own.mean, goal), -own.reach_best, own.evaluations_to_best

    found = {cell: standing(rows) for cell, rows in cells.items()}
    winner, *others = sorted(found, key=merit)
    tests = [_sign_test(cell, columns, cells[cell], cells[winner]) for cell in others]
    p_values = holm(np.array([p_value for p_value, _ in tests]))
    return {winner: found[winner]} | {
        cell: found[cell]._replace(p_value=p_value, no_worse=p_value >= LEVEL or wins_more)
        for cell, p_value, (_, wins_more) in zip(others, p_values.tolist(), tests, strict=True)
    }


def standings(
    cells: dict[Cell, slice], columns: Columns, to_reach: EvaluationsToReach
) -> dict[Cell, Standing]:
    """Group after group, by mean fitness and then by the evaluations that they needed."""
    groups: dict[tuple[Any, ...], dict[Cell, slice]] = defaultdict(dict)
    for cell, rows in cells.items():
        groups[cell.contest][cell] = rows
    ranked: dict[Cell, Standing] = {}
    for group, contest in enumerate(sorted(groups)):
        ranked |= _ranked(group, groups[contest], columns, to_reach)
    return ranked
