"""The genetic algorithm that breeds perceptrons."""

from dataclasses import dataclass, field

import numpy as np

from pygames._arrays import Floats, frozen
from pygames._checks import Progress, instance, progress
from pygames._core.ga.population import Population
from pygames._random import Seed, stream_seed
from pygames._threads import thread_count
from pygames.pig._cache import FitnessCache
from pygames.pig._game import BUSTS, STANDARD_GAME, Game
from pygames.pig._objectives import check_size, scorer_maker, seconds_a_genome
from pygames.pig._policies import Perceptron
from pygames.pig._settings import DEFAULT_SETTINGS, Settings, settled
from pygames.pig._team import SLICE_SECONDS, Team

CACHE_BYTES = 16 * 2**20
REPORT_SECONDS = 0.05
SETUP_SECONDS = 2e-4


@dataclass(frozen=True, eq=False)
class History:
    """The course of a run, with an entry for each generation.

    Attributes
    ----------
    best : ndarray
        The best fitness so far.
    mean : ndarray
        The generation's mean fitness.
    """

    best: Floats
    mean: Floats


@dataclass(frozen=True, eq=False)
class Evolution:
    """The result of a run of the genetic algorithm.

    Attributes
    ----------
    best : Perceptron
        The fittest of the whole run.
    fitness : float
        Its fitness; lower is better.
    evaluations : int
        The genomes that were scored, cache hits included.
    cache_hits : int
        Those that played like an earlier one, and so cost nothing.
    settings : Settings
        Those given, with a value in place of each default.
    history : History
        The best and the mean at each generation.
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
    on the line through two of them and is then mutated.

    Parameters
    ----------
    settings : Settings, optional
        The algorithm, the shape of the perceptrons and the objective.
    game : Game, optional
        The target and the die. Default: ordinary Pig to 100.
    rng : int, or whatever numpy.random.default_rng takes, optional
        The seed, or a generator to draw it from. Default: a fresh one.
    threads : int, optional
        How many to use; the result does not depend on it. Default: every usable core.
    on_progress : callable, optional
        Called as ``on_progress(done, total)``, counting generations.

    Returns
    -------
    Evolution
        The best perceptron, its fitness, and the course of the run.

    Raises
    ------
    ValueError
        If the target is too high for the objective and features, or a number is out of range.
    TypeError
        If an argument has the wrong type.

    Examples
    --------
    >>> round(evolve(rng=1).fitness, 7)
    12.6086413
    """
    settings = settled(instance("settings", settings, Settings))
    check_size(settings.objective, instance("game", game, Game), settings.features)
    threads, on_progress = thread_count(threads), progress(on_progress)
    return breed(settings, game, stream_seed(rng), FitnessCache(CACHE_BYTES), threads, on_progress)


def breed(
    settings: Settings,
    game: Game,
    seed: int,
    cache: FitnessCache | None,
    threads: int,
    on_progress: Progress,
) -> Evolution:
    earlier_hits = cache.hits if cache else 0
    features, generations = settings.features, settings.generations
    new_scorer = scorer_maker(settings.objective, game, features, settings.units, cache)
    population = Population(settings, *gene_scaling(game, features), seed)

    seconds = seconds_a_genome(settings.objective, game, features)
    if threads > 1 and seconds * settings.population > SLICE_SECONDS:
        team = Team(new_scorer, seconds, threads)
        while population.generation < generations:
            population.tell(team.fitness(population.ask(), progress(None)))
            on_progress(population.generation, generations)
    else:
        scorer, stride = new_scorer(), 1 + int(REPORT_SECONDS / seconds / settings.population)
        while population.generation < generations:
            population.run(scorer, min(stride, generations - population.generation))
            on_progress(population.generation, generations)

    best, mean = np.array(population.best), np.array(population.mean)
    return Evolution(
        best=Perceptron(np.asarray(population.fittest).reshape(settings.units, -1), features),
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
    scoring = game._table.scoring
    points = sum(row.points * row.weight for row in scoring)
    busts = sum(row.weight for row in game._table.rows if row.effect == BUSTS)
    # A turn is of the length at which a roll risks as much as it gains, or else the whole game.
    turn_total = min(points / busts, game.target) if busts else game.target
    typical = {
        "rolls": turn_total * sum(row.weight for row in scoring) / points,
        "turn_total": turn_total,
        "score": game.target / 2,
        "opponent": game.target / 2,
    }
    centres = np.array([typical[name] for name in features], np.float64)
    return centres, 2 / centres
