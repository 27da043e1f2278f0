"""How good a learner is, by the solved game, which the learner itself never sees."""

import numpy as np
from numpy.typing import NDArray

from pygames.nim import Learner, winning_moves


def right_takes(learner: Learner) -> dict[int, int]:
    """The winning take of each pile that has one."""
    takes = range(1, learner.max_take + 1)
    return {
        pile: take
        for pile in range(1, learner.sticks + 1)
        for _, take in winning_moves([pile], takes, misere=learner.misere)
    }


def mastered_piles(learner: Learner) -> list[int]:
    return [
        pile for pile, take in right_takes(learner).items() if learner.best_takes(pile) == [take]
    ]


def learning_curve(learners: int, games: int, seed: int) -> NDArray[np.float64]:
    """For each game, the share of fresh learners that win it, moving first against perfect play."""
    rng, right, wins = np.random.PCG64(seed), right_takes(Learner()), np.zeros(games)
    blank = Learner()  # which takes at random
    for _ in range(learners):
        learner = Learner()
        for game in range(games):
            takes: list[int] = []
            while pile := learner.sticks - sum(takes):
                if len(takes) % 2 == 0:
                    takes.append(learner.choose(pile, rng=rng))
                else:
                    takes.append(right.get(pile) or blank.choose(pile, rng=rng))
            learner.learn(takes)
            wins[game] += len(takes) % 2
    return wins / learners
