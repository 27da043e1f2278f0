"""The genetic algorithm in plain Python, on genes that are their own genomes."""

import math

import numpy as np

from tests.common.twins import draw_below, draw_normal


def bell(word):
    return (sum(word >> shift & 0xFFFF for shift in (0, 16, 32)) - 98302.5) / 32768


def normalised(genes):
    return np.array(
        [unit * (1 / math.sqrt(np.cumsum([1e-300, *unit * unit])[-1])) for unit in genes]
    )


def tournament(words, fitness):
    return min((draw_below(words, len(fitness)) for _ in range(3)), key=fitness.__getitem__)


def child(settings, parents, words):
    pair, shape = next(words), next(words)
    mother, father = (parents[half * len(parents) >> 32] for half in (pair % 2**32, pair >> 32))
    genes = mother.copy()
    if settings.crossover == "line":
        genes += ((shape >> 32) / 2**31 - 0.5) * (father - mother)
    for place, gene in enumerate(np.ndindex(genes.shape)):
        if settings.crossover == "uniform":
            if place % 64 == 0:
                coins = next(words)
            genes[gene] = (mother, father)[coins >> place % 64 & 1][gene]
        if settings.mutation != "adaptive":
            noise = next(words)
            if settings.mutation == "ladder":
                step = settings.mutation_scale / 2 ** (shape % 8) * bell(noise)
            else:
                step = settings.mutation_scale * draw_normal(words)
            genes[gene] += step * (noise >> 48 < int(settings.mutation_rate * 2**16))
    return genes


def scattered(settings, weights, words):
    shape = (settings.population, settings.units, weights)
    return np.reshape([bell(next(words)) for _ in range(math.prod(shape))], shape)


def generations(settings, weights, words, score):
    """Each generation's children, under a mutation that does not learn."""
    children, seen = scattered(settings, weights, words), {}
    while True:
        yield children
        fitness = score(children)
        seen.update(zip(fitness, children, strict=True))
        chosen = [seen[value] for value in sorted(seen)[: settings.parents]]
        if settings.selection == "tournament":
            chosen[1:] = [children[tournament(words, fitness)] for _ in range(settings.parents - 1)]
        parents = list(map(normalised, chosen))
        children = np.array([child(settings, parents, words) for _ in children])


def first_search(settings, weights, words, score):
    """Each generation's children under adaptive mutation, for up to four units, until a restart."""
    size, mu_count, n = settings.population, settings.parents, settings.units * weights
    children = scattered(settings, weights, words)[:, [0] * settings.units]
    yield children
    parents = [normalised(children[score(children).argmin()])]
    centre, shape, path = parents[0], settings.mutation_scale * np.eye(n), np.zeros(n)

    rewards = np.log((mu_count + 0.5) / np.arange(1, mu_count + 1))
    rewards /= rewards.sum()
    mu = 1 / (rewards @ rewards)
    a, b = (mu + 2) / (n + mu + 5), 2 / ((n + 1.3) ** 2 + mu)
    c = min(1 - b, 2 * (mu - 1.75 + 1 / mu) / ((n + 2) ** 2 + mu))
    spared = max(mu_count, size // 2)
    penalties = np.log((spared + 0.5) / np.arange(spared + 1, size + 1))
    penalties *= min(1, (1 - b - c) / (n * c)) / -penalties.sum() if penalties.size else 1
    while True:
        is_line = settings.crossover == "line"
        crossed = [centre if is_line else child(settings, parents, words) for _ in range(size)]
        z = np.reshape([draw_normal(words) for _ in range(n * size)], (n, size)).T
        children = crossed + (z @ shape.T).reshape(children.shape)
        yield children
        fitness = score(children)
        order = fitness.argsort()
        chosen, worst = order[:mu_count], z[order[spared:]]
        if settings.selection == "tournament":
            chosen = sorted((tournament(words, fitness) for _ in chosen), key=fitness.__getitem__)
        parents = children[chosen]
        centre = np.tensordot(rewards, parents, 1)
        path = (1 - a) * path + math.sqrt(a * (2 - a) * mu) * (rewards @ z[chosen])
        worst = worst * np.sqrt(n / (worst * worst).sum(axis=1, keepdims=True))
        pairs = zip([*rewards, *penalties], [*z[chosen], *worst], strict=True)
        spread = sum(weight * (np.outer(step, step) - np.eye(n)) for weight, step in pairs)
        shape = shape @ (np.eye(n) + b / 2 * (np.outer(path, path) - np.eye(n)) + c / 2 * spread)
        shape *= 1 + min(1, a / 2 * (path @ path / n - 1))
