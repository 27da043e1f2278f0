"""The genetic algorithm that breeds perceptrons."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from pygames._arrays import Floats, frozen
from pygames._checks import Progress, instance, progress
from pygames._core.ga.population import Population
from pygames._random import Seed, stream_seed
from pygames._tables import ShownAsTable, Table
from pygames._threads import thread_count
from pygames.pig._cache import FitnessCache
from pygames.pig._game import STANDARD_GAME, Game
from pygames.pig._genes import Initial, first_genomes, gene_scaling, with_genes
from pygames.pig._objectives import check_size, scorer_maker, seconds_a_genome
from pygames.pig._policies import Perceptron
from pygames.pig._settings import DEFAULT_SETTINGS, OPERATORS, Settings, settled
from pygames.pig._team import SLICE_SECONDS, Team
from pygames.pig._told import fitness_by

GA_VERSION = 3  # raise it if a seed would breed something else, so that sweeps never mix the two
CACHE_BYTES = 16 * 2**20
REPORT_SECONDS = 0.05
SETUP_SECONDS = 2e-4


@dataclass(frozen=True, eq=False)
class History(ShownAsTable):
    """The course of a run, with an entry for each generation that ran.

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
class Evolution(ShownAsTable):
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
    game : Game
        The game that it was bred for.
    population : ndarray
        The last generation's genomes, fittest first: shape (population, units, weights).
    """

    best: Perceptron
    fitness: float
    evaluations: int
    cache_hits: int
    settings: Settings = field(repr=False)
    history: History = field(repr=False)
    game: Game = field(repr=False)
    population: Floats = field(repr=False)

    def _as_table(self) -> Table:
        rows = [("best", self.best.describe()), ("fitness", self.fitness)]
        rows += [("evaluations", f"{self.evaluations:,}"), ("cache hits", f"{self.cache_hits:,}")]
        return Table(f"Evolution of {len(self.history.best):,} generations", (), rows)


def evolve(
    settings: Settings = DEFAULT_SETTINGS,
    game: Game = STANDARD_GAME,
    *,
    rng: Seed = None,
    initial: Initial = None,
    threads: int | None = None,
    on_progress: Progress | None = None,
) -> Evolution:
    """Breed perceptrons from random genomes, scoring each exactly.

    By default the fittest genomes so far, one for each value of fitness, are the parents. Each
    child lies on the line through two of them and is then mutated.

    Parameters
    ----------
    settings : Settings, optional
        The algorithm, the shape of the perceptrons and the objective.
    game : Game, optional
        The target and the die. Default: ordinary Pig to 100.
    rng : int, or whatever numpy.random.default_rng takes, optional
        The seed, or a generator to draw it from. Default: a fresh one.
    initial : Perceptron, or sequence of genomes or Perceptrons, optional
        They take the place of the first random genomes; an earlier run's `population` will do.
        One with fewer units has them repeated, and a Perceptron may see fewer features.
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
        If the target is too high for the objective and features, if `initial` does not fit the
        settings, or if a function given as the objective raises, or returns NaN or a wrong shape.
    TypeError
        If an argument has the wrong type.

    Examples
    --------
    >>> round(evolve(rng=1).fitness, 7)
    12.6086413
    """
    settings, first = checked_request(settings, game, initial)
    threads, on_progress = thread_count(threads), progress(on_progress)
    cache = FitnessCache(CACHE_BYTES)
    return breed(settings, game, stream_seed(rng), cache, threads, on_progress, first)


def checked_request(settings: Settings, game: Game, initial: Initial) -> tuple[Settings, Floats]:
    """The settled settings, and the first genomes."""
    settings = settled(instance("settings", settings, Settings))
    check_size(settings.objective, instance("game", game, Game), settings.features)
    return settings, first_genomes(initial, settings)


def new_population(settings: Settings, game: Game, seed: int, first: Floats | None) -> Population:
    selection, crossover, mutation = (
        names.index(getattr(settings, kind)) for kind, names in OPERATORS.items()
    )
    scaling = gene_scaling(game, settings.features)
    given = with_genes(first_genomes(None, settings) if first is None else first, *scaling)
    return Population(settings, (selection, crossover, mutation), *scaling, given, seed)


def breed(
    settings: Settings,
    game: Game,
    seed: int,
    cache: FitnessCache | None,
    threads: int,
    on_progress: Progress,
    first: Floats | None = None,
) -> Evolution:
    earlier_hits = cache.hits if cache else 0
    population = new_population(settings, game, seed, first)
    advance = _driver(population, settings, game, cache, threads)
    while not population.done:
        advance()
        done = population.generation
        on_progress(done, done if population.done else settings.generations)
    return result_of(population, settings, game, cache.hits - earlier_hits if cache else 0)


def _driver(
    population: Population, settings: Settings, game: Game, cache: FitnessCache | None, threads: int
) -> Callable[[], None]:
    """Takes the run a generation on, or as many as are quick."""
    objective, features = settings.objective, settings.features
    if not isinstance(objective, str):
        return lambda: population.tell(
            fitness_by(objective, population.ask(), population.generation)
        )
    new_scorer = scorer_maker(objective, game, features, settings.units, settings.opponent, cache)
    seconds = seconds_a_genome(objective, game, features)
    if threads > 1 and seconds * settings.population > SLICE_SECONDS:
        team = Team(new_scorer, seconds, threads)
        return lambda: population.tell(team.fitness(population.ask(), progress(None)))
    generations = 1 + int(REPORT_SECONDS / seconds / settings.population)
    return partial(population.run, new_scorer(), generations)


def result_of(population: Population, settings: Settings, game: Game, cache_hits: int) -> Evolution:
    ran = population.generation
    best, mean = np.array(population.best[:ran]), np.array(population.mean[:ran])
    order = np.asarray(population.fitness).argsort(kind="stable")
    return Evolution(
        best=Perceptron(
            np.asarray(population.fittest).reshape(settings.units, -1), settings.features
        ),
        fitness=float(best[-1]),
        evaluations=settings.population * ran,
        cache_hits=cache_hits,
        settings=settings,
        history=History(frozen(best), frozen(mean)),
        game=game,
        population=frozen(population.last_told()[order]),
    )


def estimated_seconds(settings: Settings, game: Game) -> float:
    evaluations = settings.population * settings.generations
    return SETUP_SECONDS + evaluations * seconds_a_genome(
        settings.objective, game, settings.features
    )
