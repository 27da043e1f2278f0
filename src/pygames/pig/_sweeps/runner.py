"""Hands out the missing runs of a sweep, and stores what comes back."""

import math
import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from pygames._checks import Progress, progress
from pygames._threads import thread_count, within_quota
from pygames.errors import BadValueError
from pygames.pig._evolution import estimated_seconds
from pygames.pig._sweeps.cell import Cell
from pygames.pig._sweeps.cluster import Cluster
from pygames.pig._sweeps.runs import Finished
from pygames.pig._sweeps.store import Store, opened_alone
from pygames.pig._sweeps.workers import Batch, Threads, Workers

COMMIT_SECONDS = 1.0
POLL_SECONDS = 0.25
BATCHES_A_WORKER = 3
MAX_ATTEMPTS = 5


def complete(
    cells: Sequence[Cell],
    seeds: Sequence[int],
    path: Path,
    workers: int | None,
    client: Any,
    on_progress: Progress | None,
) -> int:
    """Add the runs that the file lacks, and return how many that was."""
    if workers is not None and client is not None:
        raise BadValueError("give workers or client, not both: a cluster has its own workers")
    report = progress(on_progress)
    pool: Workers = (
        Threads(within_quota(thread_count(workers, "workers")))
        if client is None
        else Cluster(client)
    )
    with closing(pool), opened_alone(path) as store:
        ids = store.cell_ids()
        cells = _as_stored(cells, ids)
        missing = {cell: sum(1 for _ in store.missing(ids.get(cell), seeds)) for cell in cells}
        added, total = sum(missing.values()), len(cells) * len(seeds)
        if not added:
            report(total, total)
            return 0
        seconds = sum(
            count * estimated_seconds(cell.settings, cell.game) for cell, count in missing.items()
        )
        jobs = (
            (cell, seed)
            for cell in cells
            if missing[cell]
            for seed in store.missing(ids.get(cell), seeds)
        )
        # A short sweep gets small batches, so that the workers finish together.
        batches = _batches(jobs, min(pool.batch_seconds, seconds / max(1, pool.count()) / 20))
        _collect(_results(pool, batches), store, total - added, total, report)
    return added


def _as_stored(cells: Iterable[Cell], stored: Collection[Cell]) -> list[Cell]:
    """A new cell is rounded. One that the file holds, however it is rounded there, is resumed."""
    exact, twins = {cell: cell for cell in stored}, {cell.rounded(): cell for cell in stored}
    return [
        (exact.get(cell) or twins.get(cell.rounded(), cell.rounded()))._replace(
            function=cell.function, opponent=cell.opponent
        )
        for cell in cells
    ]


def _batches(jobs: Iterable[tuple[Cell, int]], seconds: float) -> Iterator[Batch]:
    batch: Batch = []
    filled, last_cell, cost = 0.0, None, 0.0
    for cell, seed in jobs:
        if cell is not last_cell:
            # A user's function may take any time, so each of its runs ends a batch.
            cost = math.inf if cell.function else estimated_seconds(cell.settings, cell.game)
            last_cell = cell
        batch.append((cell, seed))
        filled += cost
        if filled >= seconds:
            yield batch
            batch, filled = [], 0.0
    if batch:
        yield batch


def _results(pool: Workers, batches: Iterator[Batch]) -> Iterator[Finished]:
    """Each batch's runs as it ends, and an empty list now and then while none does."""
    flying: dict[Future[Finished], tuple[Batch, int]] = {}
    unsent: deque[tuple[Batch, int]] = deque()
    room, counted_at = 0, -COMMIT_SECONDS
    while True:
        if not room or time.monotonic() - counted_at > COMMIT_SECONDS:  # workers come and go
            room, counted_at = BATCHES_A_WORKER * pool.count(), time.monotonic()
        # One batch more than there is room for, to tell a wait for workers from the end.
        wanted = max(0, room + 1 - len(flying) - len(unsent))
        unsent.extend((batch, 1) for batch in islice(batches, wanted))
        while unsent and len(flying) < room:
            batch, attempt = unsent.popleft()
            flying[pool.submit(batch)] = batch, attempt
        if not flying and not unsent:
            return
        if not flying:
            time.sleep(POLL_SECONDS)
        ended, _ = wait(flying, timeout=POLL_SECONDS, return_when=FIRST_COMPLETED)
        if not ended:
            yield []
        for future in ended:
            batch, attempt = flying.pop(future)
            if not pool.lost(future):
                yield future.result()
            elif attempt < MAX_ATTEMPTS:
                unsent.append((batch, attempt + 1))
            else:
                raise ConnectionError(
                    f"the cluster lost the same runs {attempt} times: see the workers' logs, "
                    "then run the sweep again to resume it"
                )


def _collect(
    results: Iterator[Finished], store: Store, done: int, total: int, on_progress: Progress
) -> None:
    unsaved: Finished = []
    saved_at = time.monotonic()
    try:
        on_progress(done, total)
        for runs in results:
            unsaved += runs
            if unsaved and time.monotonic() - saved_at >= COMMIT_SECONDS:
                store.add(unsaved)
                unsaved, saved_at = [], time.monotonic()
            if runs:
                done += len(runs)
                on_progress(done, total)
    except BaseException:
        with suppress(OSError):  # the first error is the one to report
            store.add(unsaved, patience=0.3)
        raise
    store.add(unsaved)
