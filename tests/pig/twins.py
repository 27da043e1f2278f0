"""Slow, obvious versions of the Pig kernels, and inputs to compare them on."""

from fractions import Fraction
from functools import cache
from itertools import product
from statistics import fmean

import numpy as np
from hypothesis import strategies as st

from pygames import pig


def expected_turns(rolls_again, game):
    """In exact fractions. An outlook is (later turns if the turn survives, chance of a bust)."""

    @cache
    def outlook(score, rolls, total):
        if score + total >= game.target:
            return 0, 0
        if rolls and not rolls_again(rolls, total, score):
            return turns(score + total), 0
        after = [outlook(score, rolls + 1, total + face) if face else (0, 1) for face in game.faces]
        return tuple(Fraction(sum(part), len(after)) for part in zip(*after, strict=True))

    @cache
    def turns(score):
        later, bust = outlook(score, 0, 0)
        return (1 + later) / (1 - bust)

    return float([turns(score) for score in reversed(range(game.target))][-1])


def fewest_turns(game):
    """Value iteration over (score, turn total)."""
    turns = {}
    for score in reversed(range(game.target)):
        previous, turns[score] = None, 0.0
        while turns[score] != previous:
            previous, later = turns[score], {}
            for total in reversed(range(game.target - score)):
                roll = sum(later.get(total + face, 0) if face else previous for face in game.faces)
                later[total] = min(
                    roll / len(game.faces), turns[score + total] if total else np.inf
                )
            turns[score] = 1 + later[0]
    return turns[0]


def perceptron(weights, features):
    def rolls_again(rolls, turn_total, score=0, opponent=0):
        state = {"rolls": rolls, "turn_total": turn_total, "score": score, "opponent": opponent}
        for *slopes, bias in np.atleast_2d(weights).tolist():
            dot = 0.0
            for slope, name in zip(slopes, features, strict=True):
                dot += slope * state[name]
            if dot + bias >= 0:
                return True
        return False

    return rolls_again


def games(most=22):
    odd_dice = st.lists(st.sampled_from([0, 0, 1, 2, 3, 4, 7, 30]), min_size=1, max_size=6).filter(
        any
    )
    dice = odd_dice | st.sampled_from([(0, 2, 3, 4, 5, 6), (0, 0, 1, 2, 3, 4, 5), (0, 1, 1, 3)])
    return st.builds(pig.Game, st.integers(1, most), dice)


# Small whole numbers and tenths give exact ties and near ties; the extremes absorb other terms.
WEIGHTS = (
    st.integers(-3, 3).map(float)
    | st.integers(-150, 150).map(lambda tenths: tenths / 10)
    | st.floats(-20, 20)
    | st.sampled_from([1e-17, -1e-17, 5e-324, -1e-300, 1e17, -1e17, 1e290, -0.0])
)


@st.composite
def populations(draw, most=7):
    names = st.sampled_from(["rolls", "turn_total", "score", "opponent"])
    features = tuple(draw(st.lists(names, min_size=1, unique=True)))
    shape = (draw(st.integers(1, most)), draw(st.integers(1, 3)), len(features) + 1)
    size = int(np.prod(shape))
    return np.reshape(draw(st.lists(WEIGHTS, min_size=size, max_size=size)), shape), features


def near_hold_at_20(count, seed=0):
    return [0, -1, 20] + np.random.default_rng(seed).normal(size=(count, 3)) * [0.7, 0.15, 3]


def duel_by_iteration(game, first=None, second=None):
    """wins[mover][score, opponent, turn total]. A player of None plays its best."""
    target, players = game.target, (first, second)
    starts = [dict.fromkeys(product(range(target), repeat=2), 0.5) for _ in players]
    wins = [{}, {}]

    def turn(mover, score, opponent):
        decide, other = players[mover], starts[1 - mover]

        @cache
        def value(rolls, total):
            if score + total >= target:
                return 1
            hold = 1 - other[opponent, score + total]
            if rolls and decide and not decide(rolls, total, score, opponent):
                return hold
            bust, later = 1 - other[opponent, score], rolls + 1 if decide else 1
            roll = fmean(value(later, total + face) if face else bust for face in game.faces)
            wins[mover][score, opponent, total] = max(roll, hold) if rolls and not decide else roll
            return wins[mover][score, opponent, total]

        return value(0, 0)

    for score, opponent in sorted(starts[0], key=sum, reverse=True):
        change = 1
        while change > 1e-14:
            before = starts[0][score, opponent]
            starts[1][opponent, score] = turn(1, opponent, score)
            starts[0][score, opponent] = turn(0, score, opponent)
            change = abs(starts[0][score, opponent] - before)
        starts[1][opponent, score] = turn(1, opponent, score)
    return wins
