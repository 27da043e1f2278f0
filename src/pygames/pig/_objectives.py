"""What genomes are scored by: each objective's kernel, limits and cost."""

from collections.abc import Callable
from functools import lru_cache, partial

from pygames._core.ga.scorer import Scorer
from pygames._core.pig.fast.duel_scorer import DuelScorer, TurnTables
from pygames._core.pig.fast.turns_scorer import TurnsScorer
from pygames.errors import BadValueError
from pygames.pig._cache import FitnessCache
from pygames.pig._duel import solve_duel
from pygames.pig._game import Game, feature_codes
from pygames.pig._policies import for_kernels

OBJECTIVES = ("turns", "duel")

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
def _turn_tables(game: Game) -> TurnTables:
    return TurnTables(game._table, for_kernels(solve_duel(game).policy, game))


def scorer_maker(
    objective: str, game: Game, features: tuple[str, ...], units: int, cache: FitnessCache | None
) -> Callable[[], Scorer]:
    """Makes scorers of genomes of this shape; each thread needs its own."""
    table, context = (
        (cache._table, cache._number((objective, game._table, features))) if cache else (None, 0)
    )
    arguments = game._table, feature_codes(features), units, table, context
    if objective == "duel":
        return partial(DuelScorer, *arguments, _turn_tables(game))
    return partial(TurnsScorer, *arguments)
