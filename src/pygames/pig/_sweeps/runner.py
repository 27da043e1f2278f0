"""Hands out the missing runs of a sweep, and stores what comes back."""

import math
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from pygames._checks import Progress, progress
from pygames._threads import thread_count, within_quota
from pygames.errors import BadValueError
from pygames.pig._evolution import estimated_seconds
from pygames.pig._sweeps.cluster import Cluster
from pygames.pig._sweeps.plan import Plan
from pygames.pig._sweeps.rescoring import told_apart
from pygames.pig._sweeps.runs import Finished
from pygames.pig._sweeps.store import Store, opened_alone
from pygames.pig._sweeps.workers import Batch, Threads, Workers

COMMIT_SECONDS = 1.0
POLL_SECONDS = 0.25
BATCHES_A_WORKER = 3
MAX_ATTEMPTS = 5


def complete(
    plans: Sequence[Plan],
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
    for plan in {(plan.cell.contest, plan.settings.features): plan for plan in plans}.values():
        plan.try_out()
    pool: Workers = (
        Threads(within_quota(thread_count(workers, "workers")))
        if client is None
        else Cluster(client)
    )
    with closing(pool), opened_alone(path) as store:
        plans = [plan._replace(cell=store.own(plan.cell)) for plan in told_apart(plans, store)]
        missing = [(plan, sum(1 for _ in store.missing(plan.cell, seeds))) for plan in plans]
        added, total = sum(count for _, count in missing), len(plans) * len(seeds)
        if not added:
            report(total, total)
            return 0
        seconds = sum(
            count * estimated_seconds(plan.settings, plan.game) for plan, count in missing
        )
        jobs = (
            (plan, seed)
            for plan, count in missing
            if count
            for seed in store.missing(plan.cell, seeds)
        )
        # A short sweep gets small batches, so that the workers finish together.
        batches = _batches(jobs, min(pool.batch_seconds, seconds / max(1, pool.count()) / 20))
        _collect(_results(pool, batches), store, total - added, total, report)
    return added


def _batches(jobs: Iterable[tuple[Plan, int]], seconds: float) -> Iterator[Batch]:
    batch: Batch = []
    filled, last_plan, cost = 0.0, None, 0.0
    for plan, seed in jobs:
        if plan is not last_plan:
            # A user's function may take any time, so each of its runs ends a batch.
            cost = math.inf if plan.cell.function else estimated_seconds(plan.settings, plan.game)
            last_plan = plan
        batch.append((plan, seed))
        filled += cost
        if filled >= seconds:
            yield batch
            batch, filled = [], 0.0
    if batch:
        yield batch


def _results(pool: Workers, batches: Iterator[Batch]) -> Iterator[Finished]:
    """Each batch's runs as it ends, and an empty list now and then while none does."""
    flying: dict[Future[Any], tuple[Batch, int]] = {}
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
            if (finished := pool.result(future, batch)) is not None:
                yield finished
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
