"""Where batches of runs are bred: on threads here, or on a Dask cluster."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np

from pygames import __version__
from pygames._checks import progress, shown
from pygames._random import stream_seed
from pygames._threads import checkpoint, stopped_by
from pygames.errors import BadTypeError, BadValueError
from pygames.pig._cache import FitnessCache
from pygames.pig._evolution import CACHE_BYTES, breed, ga_version
from pygames.pig._sweeps.cell import Cell
from pygames.pig._sweeps.store import CURVE, WEIGHT, Finished, Run

Batch = list[tuple[Cell, int]]  # each run's cell and seed


def run_batch(batch: Batch) -> Finished:
    cache = FitnessCache(CACHE_BYTES)  # runs meet many of the same policies
    return [(cell, _run(cell, seed, cache)) for cell, seed in batch]


def _run(cell: Cell, seed: int, cache: FitnessCache) -> Run:
    if (version := ga_version(cell.settings, cell.game)) != cell.ga_version:
        raise BadValueError(
            f"a worker has version {version} of the genetic algorithm, not {cell.ga_version}: "
            "install the same pygames on every machine"
        )
    checkpoint()
    started = time.perf_counter()
    run = breed(cell.settings, cell.game, stream_seed(seed), cache, 1, progress(None))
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

    def count(self) -> int: ...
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


class Cluster:
    batch_seconds = 0.5  # Dask spends some milliseconds on each task

    def __init__(self, client: Any) -> None:
        if not hasattr(client, "get_executor"):
            raise BadTypeError(f"client must be a dask.distributed.Client, not {shown(client)}")
        self._client = client
        self._check_connection()
        self._pool = client.get_executor(pure=False)

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise ConnectionError(
                "the connection to the Dask scheduler is gone; run the sweep again to resume it"
            )

    def count(self) -> int:
        self._check_connection()
        return max(1, int(sum(self._client.nthreads().values())))

    def submit(self, batch: Batch) -> Future[Finished]:
        self._check_connection()
        future: Future[Finished] = self._pool.submit(run_batch, batch)
        return future

    def lost(self, future: Future[Finished]) -> bool:
        from distributed import KilledWorker

        return future.cancelled() or isinstance(future.exception(), KilledWorker)

    def close(self) -> None:
        if self._client.status == "running":
            self._pool.shutdown(wait=False)
