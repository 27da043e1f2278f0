import itertools
import time

import pytest

from pygames import pig
from tests.support import memory_of


@pytest.fixture
def sweep(tmp_path):
    """A sweep of the default settings into a new file; returns each run's fitness."""
    paths = (tmp_path / f"{number}.db" for number in itertools.count())
    return lambda runs, **where: (
        pig.sweep({}, runs, next(paths), **where).columns["fitness"].tolist()
    )


def test_one_worker(race, sized, sweep):
    runs = sized(300, 4)
    ours, theirs = race(
        "Sweep of 300 runs, one worker",
        "itself, in a bare loop over evolve",
        lambda: sweep(runs, workers=1),
        lambda: [pig.evolve(rng=seed, threads=1).fitness for seed in range(runs)],
        repeats=1,
        floor=0.85,
    )
    assert ours == theirs


def test_two_workers(race, sized, sweep, two_core_floor):
    runs = sized(500, 4)
    two, one = race(
        "Sweep of 500 runs, two workers",
        "one worker",
        lambda: sweep(runs, workers=2),
        lambda: sweep(runs, workers=1),
        repeats=1,
        floor=two_core_floor(1.7, lambda: pig.evolve(rng=0, threads=1)),
    )
    assert two == one


def test_dask(race, sized, sweep):
    distributed = pytest.importorskip("distributed")
    started = time.perf_counter()
    sweep(trial := sized(2000, 4), workers=2)
    runs = sized(round(trial * 20 / (time.perf_counter() - started)), 4)
    with distributed.Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        dask, threads = race(
            "Sweep of about 20 s, two Dask processes",
            "two threads",
            lambda: sweep(runs, client=client),
            lambda: sweep(runs, workers=2),
            rounds=1,
            repeats=1,
            warm=False,
            floor=0.75,
        )
    assert dask == threads


def test_memory_while_running(note, sized, tmp_path):
    def peak(runs):
        return memory_of(
            "from pygames import pig",
            f"grid = pig.SweepGrid(dict(population=4, generations=2), {runs})\n"
            f"grid.run({str(tmp_path / str(runs))!r}, workers=1)",
        )[1]

    few, many = sized((10_000, 100_000), (10, 100))
    small, large = peak(few), peak(many)
    note(
        "Peak memory of a running sweep",
        f"{small / 1e6:.0f} MB for {few:,} runs, {large / 1e6:.0f} MB for {many:,}",
    )
    assert large < small + 5e6
