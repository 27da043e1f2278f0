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

SLICE_SECONDS = 0.002
MOST_GENOMES_A_SLICE = 2**14


class Team:
    """Threads that share out genomes in slices, each with a scorer of its own."""

    def __init__(
        self, new_scorer: Callable[[], Scorer], seconds_a_genome: float, threads: int
    ) -> None:
        self._new_scorer, self._threads = new_scorer, threads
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
        run_slices(work, len(genomes), self._slice, self._threads, on_progress)
        return result
