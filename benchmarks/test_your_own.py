"""The manual's example: put your own fitness in place of `mine`."""

import numpy as np
import pytest

from pygames import pig

GENOMES = np.random.default_rng(0).normal([0, -1, 20], [0.7, 0.15, 3], (200, 3))


def mine(genomes):
    return [pig.expected_turns(pig.Perceptron(genome)) for genome in genomes]


@pytest.mark.parametrize("fitness", [mine, lambda genomes: pig.fitness(genomes, threads=1)])
def test_race(benchmark, fitness):
    assert np.allclose(benchmark(fitness, GENOMES), pig.fitness(GENOMES))
