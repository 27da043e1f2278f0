import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pygames import pig
from pygames._random import stream_seed
from pygames.pig._evolution import ga_version, gene_scaling
from tests.common.twins import stream
from tests.pig import twins


def test_default_settings_find_the_best_known_perceptron():
    assert sum(pig.evolve(rng=seed).fitness <= 12.6086413 for seed in range(100)) >= 95


def test_a_run_describes_itself():
    reports = []
    run = pig.evolve(rng=3, on_progress=lambda *report: reports.append(report))
    assert run.fitness == run.history.best[-1] == pig.expected_turns(run.best)
    assert len(run.history.best) == len(run.history.mean) == 100
    assert (np.diff(run.history.best) <= 0).all()
    assert 0.5 * run.evaluations < run.cache_hits < run.evaluations == 12_800
    assert reports[-1] == (100, 100)


def test_threads_do_not_change_a_run():
    settings = pig.Settings(
        population=300, generations=8, features=("turn_total", "score"), units=2
    )
    one, three = (pig.evolve(settings, rng=5, threads=count) for count in (1, 3))
    assert one.best == three.best
    assert np.array_equal(one.history.mean, three.history.mean)


def test_a_change_to_what_a_seed_breeds_raises_the_ga_version():
    version = ga_version(pig.Settings(), pig.Game())
    assert (version, pig.evolve(rng=0).history.mean.sum().hex()) == (1, "0x1.4014aacdda775p+10")


def test_repeated_faces_that_score_have_a_version_of_their_own():
    dice = [(0, 0, 1, 2), (0, 1, 1, 2)]
    assert [ga_version(pig.Settings(), pig.Game(9, faces)) for faces in dice] == [1, 2]


def test_a_run_in_a_shared_cache_counts_only_its_own_hits():
    columns = pig.sweep({"generations": 3}, 200, "results.db", workers=1).columns
    assert (columns["cache_hits"] <= columns["evaluations"]).all()


def evolve_slowly(settings, game, seed, score):
    """The generation loop in plain Python: (best genome, each generation's mean fitness)."""
    words = stream(stream_seed(seed), 0)
    centres, scales = gene_scaling(game, settings.features)

    def bell(word):
        return (sum(word >> shift & 0xFFFF for shift in (0, 16, 32)) - 98302.5) / 32768

    def normalised(unit):
        return unit * (1 / math.sqrt(np.cumsum([1e-300, *unit * unit])[-1]))

    def genome(genes):
        slopes = genes[:, :-1] * scales
        return np.c_[slopes, np.cumsum(np.c_[genes[:, -1], -slopes * centres], axis=1)[:, -1]]

    def child(parents):
        pair, shape = next(words), next(words)
        mother, father = (parents[half * len(parents) >> 32] for half in (pair % 2**32, pair >> 32))
        genes = mother + ((shape >> 32) / 2**31 - 0.5) * (father - mother)
        for gene in np.ndindex(genes.shape):
            if (noise := next(words)) >> 48 < int(settings.mutation_rate * 2**16):
                genes[gene] += settings.mutation_scale / 2 ** (shape % 8) * bell(noise)
        return genes

    shape = (settings.population, settings.units, len(scales) + 1)
    children = np.reshape([bell(next(words)) for _ in range(math.prod(shape))], shape)
    fittest, means = {}, []
    for _ in range(settings.generations):
        scores = [
            score(pig.Perceptron(genome(genes), settings.features), game) for genes in children
        ]
        means.append(np.mean(scores))
        fittest.update(zip(scores, children, strict=True))
        chosen = [fittest[value] for value in sorted(fittest)[: settings.parents]]
        parents = [np.array([normalised(unit) for unit in genes]) for genes in chosen]
        children = [child(parents) for _ in children]
    return pig.Perceptron(genome(chosen[0]), settings.features), means


@given(twins.games(), twins.populations(1), st.integers(1, 6), st.floats(0, 1), st.integers(0, 99))
def test_the_generation_loop_matches_its_twin(game, population, parents, rate, seed):
    genomes, features = population
    settings = pig.Settings(
        population=6,
        generations=5,
        parents=parents,
        mutation_rate=rate,
        features=features,
        units=genomes.shape[1],
    )
    run = pig.evolve(settings, game, rng=seed)
    best, means = evolve_slowly(run.settings, game, seed, pig.expected_turns)
    assert run.best == best
    assert run.history.mean == pytest.approx(means)
