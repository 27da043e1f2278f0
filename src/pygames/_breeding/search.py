"""Drives the genetic algorithm of src/core/ga/, for fitness that is fixed or changing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pygames._arrays import Floats, frozen
from pygames._checks import Progress
from pygames._core.ga.population import Population
from pygames._tables import ShownAsTable

# In the order of src/core/ga/pool.pxd.
OPERATORS = {
    "selection": ("truncation", "tournament"),
    "crossover": ("line", "uniform", "none"),
    "mutation": ("ladder", "gaussian", "adaptive"),
}


class Plan(NamedTuple):
    """The fields of `pig.Settings` that the kernel reads."""

    units: int
    generations: int
    population: int = 25
    parents: int = 12
    selection: str = "truncation"
    crossover: str = "line"
    mutation: str = "adaptive"
    mutation_rate: float = 1
    mutation_scale: float = 0.5
    patience: int | None = None
    stop_at: float | None = None
    changing: bool | None = None


class Scaling(NamedTuple):
    """Genes are weights on features less their centres, times their scales."""

    centres: Floats
    scales: Floats

    def genes(self, genomes: Floats) -> Floats:
        genes = genomes / np.maximum(np.abs(genomes).max(axis=-1, keepdims=True), 1e-300)
        for feature, (centre, scale) in enumerate(zip(*self, strict=True)):
            genes[..., -1] += genes[..., feature] * centre
            genes[..., feature] /= scale
        return np.asarray(genes)


class Bred(NamedTuple):
    genome: Floats  # (units, weights)
    best: Floats  # by generation
    mean: Floats
    population: Floats  # the last, fittest first


@dataclass(frozen=True, eq=False)
class History(ShownAsTable):
    """The course of a run, with an entry for each generation that ran.

    Attributes
    ----------
    best : ndarray
        The best fitness so far. If fitness is changing, the same as `mean`.
    mean : ndarray
        The generation's mean fitness; NaN in a screened run, which has no exact one.
    """

    best: Floats
    mean: Floats


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the work so far."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class Run:
    """Ask, then tell. If fitness is changing, a run is where its parents' mean is.

    Its last generation is then all copies of that mean, whose fitness no luck has picked.
    """

    def __init__(self, plan: Plan, scaling: Scaling, first: Floats | None, seed: int) -> None:
        operators = [names.index(getattr(plan, kind)) for kind, names in OPERATORS.items()]
        given = np.empty((2, 0, plan.units * (len(scaling.scales) + 1)))
        if first is not None and len(first):
            given = np.array([first, scaling.genes(first)]).reshape(2, len(first), -1)
        self.plan, self._scaling, self._centre = plan, scaling, np.empty(0)
        self.population = Population(plan, tuple(operators), *scaling, given, seed)

    def ask(self) -> Floats:
        genomes = self.population.ask()
        if self._is_last():
            genomes[:] = self._centre
        return genomes

    def tell(self, fitness: Floats) -> None:
        is_last = self._is_last()
        self.population.tell(fitness)
        if self.plan.changing and not is_last:
            parents = self._ranked()[: self.plan.parents]
            lengths = np.sqrt((self._scaling.genes(parents) ** 2).sum(axis=-1, keepdims=True))
            lengths *= np.abs(parents).max(axis=-1, keepdims=True)
            self._centre = (parents / np.maximum(lengths, 1e-300)).mean(axis=0)

    def so_far(self) -> Bred:
        population, ran = self.population, self.population.generation
        fittest = np.array(population.fittest).reshape(self.plan.units, -1)
        return Bred(
            self._centre if self.plan.changing else fittest,
            frozen(np.array(population.best[:ran])),
            frozen(np.array(population.mean[:ran])),
            frozen(self._ranked()),
        )

    def finish(self, advance: Callable[[], object], on_progress: Progress) -> Bred:
        """`advance` takes it on by a generation or more."""
        population = self.population
        try:
            while not population.done:
                advance()
                if not population.done:
                    on_progress(population.generation, self.plan.generations)
            on_progress(population.generation, population.generation)
        except KeyboardInterrupt:
            if not population.generation:
                raise
            raise Interrupted(self.so_far()) from None
        return self.so_far()

    def _is_last(self) -> bool:
        last = self.plan.generations - 1
        return bool(self.plan.changing) and 0 < self.population.generation == last

    def _ranked(self) -> Floats:
        order = np.asarray(self.population.fitness).argsort(kind="stable")
        return self.population.last_told()[order]
