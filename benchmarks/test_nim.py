import random

from pygames import nim
from tests.nim import twins


def trained(sticks, max_take, games):
    learner = nim.Learner(sticks, max_take)
    learner.train(games, rng=0)
    return learner


def test_self_play(race, sized):
    sticks, games = sized((100, 20_000), (10, 2000))
    ours, theirs = race(
        "Nim self-play, 20,000 games of 100 sticks",
        "plain Python",
        lambda: trained(sticks, 5, games),
        lambda: twins.self_play(sticks, 5, False, games, random.Random(0).random),
        floor=45,
    )
    assert ours.q.tolist() == theirs
