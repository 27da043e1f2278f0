"""Scoring a population on several threads."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats
from pygames._checks import Progress
from pygames._core.ga.scorer import Scorer
from pygames._core.pig.fast.keyed import lanes
from pygames._threads import run_slices

SLICE_SECONDS, LEAST_SECONDS = 0.002, 0.0003  # the second, to be worth waking a thread
MOST_GENOMES_A_SLICE = 2**14


class Team:
    """Threads that share out genomes in slices, each with a scorer of its own."""

    def __init__(
        self, new_scorer: Callable[[], Scorer], seconds_a_genome: float, threads: int
    ) -> None:
        self._new_scorer, self._threads, self._seconds = new_scorer, threads, seconds_a_genome
        groups = max(1, int(SLICE_SECONDS / seconds_a_genome / lanes))
        self._slice = min(lanes * groups, MOST_GENOMES_A_SLICE)
        self._idle: list[Scorer] = []

    def fitness(self, genomes: NDArray[Any], on_progress: Progress) -> Floats:
        def work(start: int, stop: int) -> None:
            try:
                scorer = self._idle.pop()
            except IndexError:
                scorer = self._new_scorer()
            # Converting a slice at a time keeps memory flat, whatever the input's type and strides.
            flat = np.require(genomes[start:stop], np.float64, ["C", "A"])
            scorer.fill(flat.reshape(stop - start, -1), result[start:stop])
            self._idle.append(scorer)  # but not one whose work was cut short

        result = np.empty(len(genomes))
        size, share = self._slice, -(-len(genomes) // self._threads)
        if share < size and share * self._seconds > LEAST_SECONDS:  # as in a small generation
            size = share
        run_slices(work, len(genomes), size, self._threads, on_progress)
        return result
