"""The genetic algorithm that breeds perceptrons."""

from dataclasses import dataclass, field

import numpy as np

from pygames._arrays import Floats, frozen
from pygames._checks import Progress, instance, progress
from pygames._core import pig_breed
from pygames._random import Seed, stream_seed
from pygames._threads import thread_count
from pygames.pig._cache import FitnessCache
from pygames.pig._game import STANDARD_GAME, Game
from pygames.pig._objectives import SLICE_SECONDS, Objective, seconds_a_genome
from pygames.pig._policies import Perceptron
from pygames.pig._settings import DEFAULT_SETTINGS, Settings, settled

CACHE_BYTES = 16 * 2**20
REPORT_SECONDS = 0.05
SETUP_SECONDS = 2e-4


@dataclass(frozen=True, eq=False)
class History:
    """An entry a generation: the `best` fitness so far, and the generation's `mean`."""

    best: Floats
    mean: Floats


@dataclass(frozen=True, eq=False)
class Evolution:
    """The `best` perceptron of a run and its `fitness` (lower is better).

    `evaluations` includes `cache_hits`. `settings` has a value in place of each None.
    """

    best: Perceptron
    fitness: float
    evaluations: int
    cache_hits: int
    settings: Settings = field(repr=False)
    history: History = field(repr=False)


def evolve(
    settings: Settings = DEFAULT_SETTINGS,
    game: Game = STANDARD_GAME,
    *,
    rng: Seed = None,
    threads: int | None = None,
    on_progress: Progress | None = None,
) -> Evolution:
    """Breed perceptrons from random genomes, scoring each exactly.

    The fittest genomes so far, one for each value of fitness, are the parents. Each child lies
    on the line through two of them and is then mutated. Progress counts generations.

    >>> round(evolve(rng=1).fitness, 7)
    12.6086413
    """
    settings = settled(instance("settings", settings, Settings))
    instance("game", game, Game)
    threads, on_progress = thread_count(threads), progress(on_progress)
    return breed(settings, game, stream_seed(rng), FitnessCache(CACHE_BYTES), threads, on_progress)


def breed(
    settings: Settings,
    game: Game,
    key: int,
    cache: FitnessCache | None,
    threads: int,
    on_progress: Progress,
) -> Evolution:
    earlier_hits = cache.hits if cache else 0
    objective = Objective(settings.objective, game, settings.features, settings.units, cache)
    generations, weights = settings.generations, len(settings.features) + 1
    genomes = np.empty((settings.population, settings.units * weights))
    scores, fittest = np.empty(settings.population), np.empty(genomes.shape[1])
    best, mean = np.empty(generations), np.empty(generations)
    centres, scales = gene_scaling(game, settings.features)
    population = pig_breed.Population(
        settings, centres, scales, key, genomes, scores, fittest, best, mean
    )

    seconds_a_generation = objective.seconds_a_genome * settings.population
    if threads > 1 and seconds_a_generation > SLICE_SECONDS:
        for generation in range(generations):
            objective.score(genomes, scores, threads, progress(None))
            population.advance()
            on_progress(generation + 1, generations)
    else:
        stride = 1 + int(REPORT_SECONDS / seconds_a_generation)
        with objective.scorer() as scorer:
            for generation in range(0, generations, stride):
                population.run(scorer, min(stride, generations - generation))
                on_progress(min(generation + stride, generations), generations)

    return Evolution(
        best=Perceptron(fittest.reshape(-1, weights), settings.features),
        fitness=float(best[-1]),
        evaluations=settings.population * generations,
        cache_hits=cache.hits - earlier_hits if cache else 0,
        settings=settings,
        history=History(frozen(best), frozen(mean)),
    )


def ga_version(settings: Settings, game: Game) -> int:
    """The version of the algorithm that breeds these settings, so that sweeps never mix two.

    Raise it for exactly those settings whose seeds would breed something else. Version 2 sums a
    repeated face once, with its weight, which rounds otherwise than adding each copy.
    """
    points = [face for face in game.faces if face]
    return 2 if len(set(points)) < len(points) else 1


def estimated_seconds(settings: Settings, game: Game) -> float:
    evaluations = settings.population * settings.generations
    return SETUP_SECONDS + evaluations * seconds_a_genome(
        settings.objective, game, settings.features
    )


def gene_scaling(game: Game, features: tuple[str, ...]) -> tuple[Floats, Floats]:
    """Each feature's typical value, and one over its typical spread."""
    points = [min(face, game.target) for face in game.faces if face]
    busts = len(game.faces) - len(points)
    # A turn is of the length at which a roll risks as much as it gains, or else the whole game.
    turn_total = min(sum(points) / busts, game.target) if busts else game.target
    typical = {
        "rolls": turn_total * len(points) / sum(points),
        "turn_total": turn_total,
        "score": game.target / 2,
        "opponent": game.target / 2,
    }
    centres = np.array([typical[name] for name in features], np.float64)
    return centres, 2 / centres
