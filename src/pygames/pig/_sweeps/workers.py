"""Where batches of runs are bred: on threads here, or as in cluster.py."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Protocol

import numpy as np

from pygames import __version__
from pygames._random import stream_seed
from pygames._threads import checkpoint, stopped_by
from pygames.errors import BadValueError
from pygames.pig._cache import FitnessCache
from pygames.pig._evolution import CACHE_BYTES, breed, ga_version
from pygames.pig._settings import Settings
from pygames.pig._sweeps.cell import Cell
from pygames.pig._sweeps.notices import SAME_SOURCE
from pygames.pig._sweeps.runs import CURVE, WEIGHT, Finished, Run

Batch = list[tuple[Cell, int]]  # each run's cell and seed


def run_batch(batch: Batch) -> Finished:
    cache = FitnessCache(CACHE_BYTES)  # runs meet many of the same policies
    finished: Finished = []
    warm = None
    for cell, jobs in groupby(batch, itemgetter(0)):
        settings, stored = cell.to_breed(), cell.as_stored()
        if cell.contest != warm and not cell.function:
            warm = cell.contest
            _warm_up(cell, settings)
        finished += ((stored, _run(cell, settings, seed, cache)) for _, seed in jobs)
    return finished


def _stop_if_asked(*_: object) -> None:
    checkpoint()


def _warm_up(cell: Cell, settings: Settings) -> None:
    """Pay for imports and for solving the game now, so that no run's time includes them."""
    least = replace(settings, population=2, parents=1, generations=1, budget=None)
    breed(least, cell.game, stream_seed(0), None, 1, _stop_if_asked)


def _run(cell: Cell, settings: Settings, seed: int, cache: FitnessCache) -> Run:
    if (version := ga_version(cell.settings, cell.game)) != cell.ga_version:
        raise BadValueError(
            f"a worker has version {version} of the genetic algorithm, not {cell.ga_version}: "
            f"install pygames on every machine {SAME_SOURCE}"
        )
    checkpoint()
    started = time.perf_counter()
    run = breed(settings, cell.game, stream_seed(seed), cache, 1, _stop_if_asked)
    seconds = time.perf_counter() - started
    best = run.history.best
    improved = [0, *(np.flatnonzero(best[1:] < best[:-1]) + 1).tolist()]
    curve = np.array([(generation, best[generation]) for generation in improved], CURVE)
    weights = run.best.weights.astype(WEIGHT).tobytes()
    return Run(
        seed,
        run.fitness,
        weights,
        run.evaluations,
        run.cache_hits,
        seconds,
        curve.tobytes(),
        __version__,
    )


class Workers(Protocol):
    batch_seconds: float

    def count(self) -> int:
        """The threads that can take a batch now; there may be none."""

    def submit(self, batch: Batch) -> Future[Finished]: ...
    def lost(self, future: Future[Finished]) -> bool:
        """Whether the batch failed through no fault of its own, and is worth sending again."""

    def close(self) -> None: ...


class Threads:
    batch_seconds = 0.1

    def __init__(self, count: int) -> None:
        self._count, self._pool, self._stop = count, ThreadPoolExecutor(count), threading.Event()

    def count(self) -> int:
        return self._count

    def submit(self, batch: Batch) -> Future[Finished]:
        return self._pool.submit(self._work, batch)

    def _work(self, batch: Batch) -> Finished:
        with stopped_by(self._stop):
            return run_batch(batch)

    def lost(self, future: Future[Finished]) -> bool:
        return False

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)
