"""The kernel of the genetic algorithm, on a fitness that has nothing to do with any game."""

import numpy as np
import pytest

from pygames import pig
from pygames._core.ga.population import Population
from pygames._core.ga.scorer import Scorer
from pygames.pig._settings import settled

DIRECTION = np.array([2, -1, 2]) / 3


def new_population():
    return Population(settled(pig.Settings(generations=60)), np.zeros(2), np.ones(2), 5)


def test_asking_and_telling_finds_a_direction():
    population = new_population()
    for _ in range(60):
        genomes = population.ask()
        population.tell(1 - genomes @ DIRECTION / np.linalg.norm(genomes, axis=1))
    found = np.asarray(population.fittest)
    assert found / np.linalg.norm(found) == pytest.approx(DIRECTION, abs=1e-4)


def test_asking_twice_breeds_once():
    population = new_population()
    first = population.ask().copy()
    assert np.array_equal(population.ask(), first)
    population.tell(first[:, 0].copy())
    assert not np.array_equal(population.ask(), first)


def test_only_a_scorer_with_a_fitness_is_run():
    for scorer in (object(), Scorer()):
        with pytest.raises(TypeError, match="Scorer"):
            new_population().run(scorer, 1)
