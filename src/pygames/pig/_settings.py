"""The settings of the genetic algorithm."""

from dataclasses import dataclass, replace

from pygames._checks import one_of, real, whole
from pygames.pig._game import DEFAULT_FEATURES, checked_features
from pygames.pig._objectives import OBJECTIVES
from pygames.pig._policies import MAX_UNITS

MAX_POPULATION = 100_000
MAX_GENERATIONS = 1_000_000

# A duel's genomes have several units. Rare, large steps move one while the others stay good.
MUTATIONS = {
    "turns": {"mutation_rate": 0.3, "mutation_scale": 0.3},
    "duel": {"mutation_rate": 0.15, "mutation_scale": 1.0},
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How `evolve` breeds. None stands for a default that suits the population and objective.

    Parameters
    ----------
    population : int, default 128
        The genomes in each generation, 2 to 100,000.
    generations : int, default 100
        How many there are, the random first one included; up to a million.
    parents : int, optional
        How many of the fittest so far breed. Default: an eighth of the population, at least 2.
    mutation_rate : float, optional
        The chance that a child's gene is mutated. Default: 0.3; for a duel, 0.15.
    mutation_scale : float, optional
        The largest spread of a mutation; a unit's genes have length 1. Default: 0.3; for a duel, 1.
    features : tuple of str, default ("rolls", "turn_total")
        What the perceptrons see.
    units : int, default 1
        The rows of each perceptron, up to 64.
    objective : {"turns", "duel"}, default "turns"
        The expected turns in solitaire, or the disadvantage for two.

    Raises
    ------
    ValueError
        If a value is out of range, or a name is unknown.
    TypeError
        If an argument has the wrong type.

    Examples
    --------
    >>> evolve(Settings(population=32, generations=10), rng=0).evaluations
    320
    """

    population: int = 128
    generations: int = 100
    parents: int | None = None
    mutation_rate: float | None = None
    mutation_scale: float | None = None
    features: tuple[str, ...] = DEFAULT_FEATURES
    units: int = 1
    objective: str = "turns"

    def __post_init__(self) -> None:
        population = whole("population", self.population, 2, MAX_POPULATION)
        checked: dict[str, object] = {
            "population": population,
            "generations": whole("generations", self.generations, 1, MAX_GENERATIONS),
            "features": checked_features(self.features),
            "units": whole("units", self.units, 1, MAX_UNITS),
            "objective": one_of("objective", self.objective, OBJECTIVES),
        }
        if self.parents is not None:
            checked["parents"] = whole(
                "parents (at most the population)", self.parents, 1, population
            )
        if self.mutation_rate is not None:
            checked["mutation_rate"] = real("mutation_rate", self.mutation_rate, 0, 1)
        if self.mutation_scale is not None:
            checked["mutation_scale"] = real("mutation_scale", self.mutation_scale, 0, 1000)
        for name, value in checked.items():
            object.__setattr__(self, name, value)


DEFAULT_SETTINGS = Settings()


def settled(settings: Settings) -> Settings:
    """The same settings with a value in place of each None."""
    defaults = {
        "parents": max(2, settings.population // 8),
        **MUTATIONS[settings.objective],
    }
    missing = {name: value for name, value in defaults.items() if getattr(settings, name) is None}
    return replace(settings, **missing) if missing else settings  # type: ignore[arg-type]
