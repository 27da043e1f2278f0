"""Exact fitness of whole populations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pygames._arrays import Floats
from pygames._breeding.units import checked_weights
from pygames._checks import Progress, instance, one_of, progress, whole
from pygames._threads import thread_count
from pygames.pig._cache import FitnessCache
from pygames.pig._game import DEFAULT_FEATURES, STANDARD_GAME, Game, checked_features
from pygames.pig._objectives import (
    OBJECTIVES,
    check_size,
    checked_opponent,
    scorer_maker,
    seconds_a_genome,
)
from pygames.pig._policies import Policy
from pygames.pig._team import Team

MAX_GENOMES = 10**9


def fitness(
    genomes: ArrayLike,
    game: Game = STANDARD_GAME,
    *,
    features: Sequence[str] = DEFAULT_FEATURES,
    objective: str = "turns",
    opponent: Policy | None = None,
    cache: FitnessCache | None = None,
    threads: int | None = None,
    on_progress: Progress | None = None,
) -> Floats:
    """Compute the exact fitness of many perceptrons at once; lower is better.

    Parameters
    ----------
    genomes : array_like
        The weights of a `Perceptron` in each row: shape (n, weights) or (n, units, weights).
    game : Game, optional
        The target and the die. Default: ordinary Pig to 100.
    features : sequence of str, default ("rolls", "turn_total")
        What the weights are on, before the bias.
    objective : {"turns", "duel"}, default "turns"
        `expected_turns`, with the very same bits, or `disadvantage`.
    opponent : Policy, optional
        Whom a duel is against. Fitness is its win rate less ours, starts averaged, so it is
        below 0 when we are ahead. Default: optimal play.
    cache : FitnessCache, optional
        Spares the work on policies that it has seen. It never changes a result.
    threads : int, optional
        How many to use; the result does not depend on it. Default: every usable core.
    on_progress : callable, optional
        Called as ``on_progress(done, total)``, counting genomes.

    Returns
    -------
    ndarray
        Shape (n,).

    Raises
    ------
    ValueError
        If the shape does not fit the features, a weight is not finite, or the target is too high.

    Examples
    --------
    >>> fitness([[0, -1, 19], [-1, 0, 4]]).round(4)
    array([12.6368, 12.9228])
    """
    names, objective = checked_features(features), one_of("objective", objective, OBJECTIVES)
    if isinstance(genomes, np.ndarray) and genomes.ndim:
        whole("the number of genomes", len(genomes), 0, MAX_GENOMES)
    array = checked_weights("genomes", genomes, names, {2: "(n, {})", 3: "(n, units, {})"})
    if cache is not None:
        instance("cache", cache, FitnessCache)
    units = array.shape[1] if array.ndim == 3 else 1
    threads, on_progress = thread_count(threads), progress(on_progress)
    check_size(objective, instance("game", game, Game), names)
    new_scorer = scorer_maker(
        objective, game, names, units, checked_opponent(opponent, objective), cache
    )
    team = Team(new_scorer, seconds_a_genome(objective, game, names), threads)
    return team.fitness(array, on_progress)
