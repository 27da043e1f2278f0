"""What genomes are scored by: each objective's kernel, limits and cost."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats
from pygames._checks import Progress
from pygames._core import pig_duel_fitness, pig_fitness
from pygames._threads import run_slices
from pygames.errors import BadValueError
from pygames.pig._cache import FitnessCache
from pygames.pig._duel import solve_duel
from pygames.pig._game import Game, feature_codes
from pygames.pig._policies import rule_of

if TYPE_CHECKING:
    from pygames._core._types import Scorer

OBJECTIVES = ("turns", "duel")
SLICE_SECONDS = 0.002
MOST_GENOMES_A_SLICE = 2**14

# A key holds a turn for every score that the genome can tell apart, which bounds the target.
TARGET_LIMITS = [
    ("turns", ("score",), 2_000),
    ("duel", ("rolls", "opponent"), 250),
    ("duel", (), 500),
]


def check_size(objective: str, game: Game, features: tuple[str, ...]) -> None:
    for name, seen, limit in TARGET_LIMITS:
        if name == objective and set(seen) <= set(features) and game.target > limit:
            genomes = f" and genomes that see {' and '.join(seen)}" if seen else ""
            raise BadValueError(
                f"target must be at most {limit:,} for the objective {objective!r}{genomes}, "
                f"not {game.target:,}"
            )


def seconds_a_genome(objective: str, game: Game, features: tuple[str, ...]) -> float:
    """A rough cost, used only to cut work into slices and to choose whether to use threads."""
    if objective == "duel":
        return 1e-7 + 6e-9 * game.target**2 * (25 if {"rolls", "opponent"} <= {*features} else 1)
    return 2e-9 * (20 + game.target) * (60 if "score" in features else 1)


@lru_cache(maxsize=1)
def _arena(game: Game) -> pig_duel_fitness.Arena:
    return pig_duel_fitness.Arena(game, rule_of(solve_duel(game).policy, game))


class Objective:
    """Scores genomes of one shape in one game."""

    def __init__(
        self,
        name: str,
        game: Game,
        features: tuple[str, ...],
        units: int,
        cache: FitnessCache | None,
    ) -> None:
        check_size(name, game, features)
        self.seconds_a_genome = seconds_a_genome(name, game, features)
        self._game, self._arena = game, _arena(game) if name == "duel" else None
        self._shape = feature_codes(features), units
        self._cache = (cache._table, cache._number((name, game, features))) if cache else (None, 0)
        self._idle: list[Scorer] = []

    @contextmanager
    def scorer(self) -> Iterator["Scorer"]:
        """Scratch space for one thread. It is used again, unless its work was cut short."""
        try:
            scorer = self._idle.pop()
        except IndexError:
            if self._arena:
                scorer = pig_duel_fitness.Scorer(self._arena, *self._shape, *self._cache)
            else:
                scorer = pig_fitness.Scorer(self._game, *self._shape, *self._cache)
        yield scorer
        self._idle.append(scorer)

    def score(
        self, genomes: NDArray[Any], result: Floats, threads: int, on_progress: Progress
    ) -> None:
        def score_slice(start: int, stop: int) -> None:
            # Converting a slice at a time keeps memory flat, whatever the input's type and strides.
            flat = np.require(genomes[start:stop], np.float64, ["C", "A"])
            with self.scorer() as scorer:
                scorer.score(flat.reshape(stop - start, -1), result[start:stop])

        size = 4 * max(1, int(SLICE_SECONDS / self.seconds_a_genome / 4))  # whole groups of lanes
        run_slices(score_slice, len(genomes), min(size, MOST_GENOMES_A_SLICE), threads, on_progress)
