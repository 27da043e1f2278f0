"""A results file as columns."""

import sqlite3
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats, Ints, frozen
from pygames._checks import PathLike, file_path, whole
from pygames.errors import BadValueError
from pygames.pig._settings import Settings
from pygames.pig._sweeps import store
from pygames.pig._sweeps.grid import FIELDS, Cell

_RUN = np.dtype(
    [
        ("seed", np.int64),
        ("fitness", np.float64),
        ("weights", object),
        ("evaluations", np.int64),
        ("cache_hits", np.int64),
        ("seconds", np.float64),
        ("curve", object),
    ]
)
_FIELD_TYPES = {int: np.int64, float: np.float64, str: object, tuple: object}


@dataclass(frozen=True, eq=False, repr=False)
class SweepResults:
    """Every run in a results file, ordered by settings and then by seed.

    `columns` holds equal-length arrays, ready for `pandas.DataFrame`: each field of `Settings`
    and `Game`, then seed, fitness, weights, evaluations, cache_hits and seconds.
    """

    columns: dict[str, NDArray[Any]]
    ga_version: int | None
    _cells: dict[Cell, range] = field(repr=False)
    _curves: NDArray[np.object_] = field(repr=False)

    def __len__(self) -> int:
        return len(self._curves)

    def __repr__(self) -> str:
        return f"SweepResults({len(self):,} runs of {len(self._cells):,} settings)"

    def history(self, row: int) -> Floats:
        """The best fitness so far at each generation of a run: its `history.best`."""
        row = whole("row", row, -len(self), len(self) - 1)
        generations, best = self._improvements(row)
        return np.repeat(best, np.diff(generations, append=self.columns["generations"][row]))

    def _improvements(self, row: int) -> tuple[Ints, Floats]:
        curve = np.frombuffer(self._curves[row], store.CURVE)
        generations = curve["generation"].astype(np.int64)
        ends = np.append(generations[1:], self.columns["generations"][row])
        if (
            generations[0]
            or (ends <= generations).any()
            or curve["best"][-1] != self.columns["fitness"][row]
        ):
            raise BadValueError(f"the results file is damaged: run {row} has an impossible history")
        return generations, curve["best"]


def _record(run: store.Run, settings: Settings) -> tuple[object, ...]:
    if not (np.frombuffer(run.curve, store.CURVE).size and run.fitness >= 0):
        raise BadValueError(f"the run with seed {run.seed} has no result")
    shape = settings.units, len(settings.features) + 1
    rows = np.frombuffer(run.weights, store.WEIGHT).reshape(shape).tolist()
    weights = tuple(rows[0]) if settings.units == 1 else tuple(map(tuple, rows))
    return run.seed, run.fitness, weights, run.evaluations, run.cache_hits, run.seconds, run.curve


def _read(database: sqlite3.Connection) -> dict[Cell, NDArray[Any]]:
    return {
        cell: np.fromiter(
            (_record(run, cell.settings) for run in store.read_runs(database, number)), _RUN
        )
        for number, cell in store.read_cells(database).items()
    }


def load_sweep(path: PathLike) -> SweepResults:
    """Read what a sweep has committed. It may still be running."""
    with store.opened(file_path("path", path)) as file:
        ga_version = file.ga_version()
        by_cell = {} if ga_version is None else file.transact(_read)

    counts = [len(runs) for runs in by_cell.values()]
    defaults, values = Cell.of({}).values(), [cell.values() for cell in by_cell]
    columns = {
        name: np.fromiter(
            (cell[name] for cell in values), _FIELD_TYPES[type(defaults[name])]
        ).repeat(counts)
        for name in FIELDS
    }
    for name in _RUN.names or ():
        columns[name] = np.concatenate(
            [runs[name] for runs in (np.empty(0, _RUN), *by_cell.values())]
        )
    ends = np.cumsum(counts, dtype=np.int64).tolist()
    cells = {
        cell: range(end - count, end)
        for cell, count, end in zip(by_cell, counts, ends, strict=True)
        if count
    }
    curves = columns.pop("curve")
    return SweepResults(
        {name: frozen(column) for name, column in columns.items()}, ga_version, cells, curves
    )
