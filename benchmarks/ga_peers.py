"""The same search in other GA libraries, each given the compiled, exact baseline fitness.

Each returns the best fitness found. All but one score a generation in one call, their fastest way.
"""

import random
from unittest.mock import patch

import numpy as np

from benchmarks.baselines import pig_fitness_scalar

SPAN = np.array([1.0, 1.0, 20.0])


def score(genes):
    return pig_fitness_scalar(np.asarray(genes) * SPAN, 100)


def shortfalls(peer, generations, population=128):
    """How an untimed run of a peer falls short of the whole search.

    Its best fitness cannot tell, since random search finds the optimum too. The median of its last
    generation can: that of random genomes is above 30 turns, and that of bred ones below 13.
    """
    seen, unwatched = [], score

    def watched(genes):
        seen.extend(turns := unwatched(genes))
        return turns

    with patch(f"{__name__}.score", watched):
        peer(0, generations=generations)
    # PyGAD does not score again the one genome that it keeps from each generation.
    is_whole = (population - 1) * generations <= len(seen) <= population * generations
    is_bred = np.median(seen[-population:]) < 14
    return [f"{len(seen):,} evaluations"] * (not is_whole) + ["no selection"] * (not is_bred)


def deap(seed, population=128, generations=100):
    from deap import algorithms, base, tools

    class Fitness(base.Fitness):
        weights = (-1.0,)

    class Genome(list):
        def __init__(self, genes):
            super().__init__(genes)
            self.fitness = Fitness()

    toolbox = base.Toolbox()
    toolbox.register("clone", Genome)  # far cheaper than the default deepcopy
    toolbox.register("mate", tools.cxBlend, alpha=0.5)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.1, indpb=0.3)
    random.seed(seed)
    genomes = [Genome(random.uniform(-1, 1) for _ in SPAN) for _ in range(population)]
    best = np.inf
    for _ in range(generations):
        turns = score(genomes)
        best = min(best, turns.min())
        for genome, value in zip(genomes, turns.tolist(), strict=True):
            genome.fitness.values = (value,)
        parents = tools.selBest(genomes, max(2, population // 8))
        genomes = algorithms.varAnd(random.choices(parents, k=population), toolbox, 1.0, 1.0)
    return best


def deap_tutorial(seed, population=128, generations=100):
    """DEAP as most programs use it: `creator`, `eaSimple`, and a call for each genome."""
    from deap import algorithms, base, creator, tools

    if not hasattr(creator, "Genome"):
        creator.create("Turns", base.Fitness, weights=(-1.0,))
        creator.create("Genome", list, fitness=creator.Turns)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genes: tuple(score([genes])))
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", tools.cxBlend, alpha=0.5)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.1, indpb=0.3)
    random.seed(seed)
    genomes = [creator.Genome(random.uniform(-1, 1) for _ in SPAN) for _ in range(population)]
    best = tools.HallOfFame(1)
    algorithms.eaSimple(genomes, toolbox, 1.0, 1.0, generations - 1, halloffame=best, verbose=False)
    return best[0].fitness.values[0]


def pygad(seed, population=128, generations=100):
    import pygad

    search = pygad.GA(
        num_generations=generations - 1,
        sol_per_pop=population,
        num_parents_mating=population // 8,
        num_genes=3,
        fitness_func=lambda _search, genes, _indices: -score(genes),
        fitness_batch_size=population,
        init_range_low=-1,
        init_range_high=1,
        mutation_num_genes=1,
        random_mutation_min_val=-0.2,
        random_mutation_max_val=0.2,
        random_seed=seed,
        suppress_warnings=True,
    )
    search.run()
    return -max(search.last_generation_fitness)


def pymoo(seed, population=128, generations=100):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    class Pig(Problem):
        def _evaluate(self, genes, out, *args, **kwargs):
            out["F"] = score(genes)

    algorithm = GA(pop_size=population, eliminate_duplicates=False)
    return minimize(Pig(n_var=3, xl=-1, xu=1), algorithm, ("n_gen", generations), seed=seed).F[0]
