"""Exact, noisy and self-play fitness side by side. Each rule is then graded exactly."""

from dataclasses import replace

import numpy as np

from pygames import pig

GAME, GAMES = pig.Game(), 1000
SETTINGS = pig.Settings(objective="duel", units=2, generations=150)


def disadvantage(genomes, opponent=None):
    return pig.fitness(
        genomes, GAME, features=SETTINGS.features, objective="duel", opponent=opponent
    )


def exact(seed):
    return pig.evolve(SETTINGS, GAME, rng=seed)


def noisy(seed, changing=None):
    """As if each genome had played 1,000 games. `evolve` notices that no score repeats."""
    rng = np.random.default_rng(seed)

    def sampled(genomes):
        wins = rng.binomial(GAMES, (1 - disadvantage(genomes).clip(-1, 1)) / 2)
        return 1 - 2 * wins / GAMES

    return pig.evolve(replace(SETTINGS, objective=sampled, changing=changing), GAME, rng=seed)


def self_play(seed, changing=True):
    """Each generation meets the winner of the one before, and never sees optimal play."""
    search = pig.Search(replace(SETTINGS, changing=changing), GAME, rng=seed)
    champion = search.ask()[0]
    while not search.done:
        genomes = search.ask()
        scores = disadvantage(genomes, pig.Perceptron(champion, SETTINGS.features))
        search.tell(scores)
        champion = genomes[scores.argmin()]
    return search.result()


if __name__ == "__main__":
    runs = {
        "exact": exact(1),
        "noisy": noisy(1),
        "self-play": self_play(1),
        "noisy, changing=False": noisy(1, changing=False),
        "self-play, changing=False": self_play(1, changing=False),
    }
    print(f"{'fitness':26}{'the run says':>14}{'exact disadvantage':>20}")
    for name, run in runs.items():
        print(f"{name:26}{run.fitness:14.2%}{pig.disadvantage(run.best, GAME):20.2%}")
