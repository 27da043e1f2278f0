"""Slow, obvious versions of the kernels for weighted rolls and wipe-outs: each has an equation for
every state, and solves them all together."""

from collections import defaultdict

import numpy as np
from hypothesis import strategies as st

from pygames import pig


def rolls_of(game):
    weights = game.frequencies or [1] * len(game.faces)
    return [(face, weight / sum(weights)) for face, weight in zip(game.faces, weights, strict=True)]


def turn_outcomes(policy, game, score=0, opponent=0):
    outcomes, rolling, rolls = defaultdict(float), {0: 1.0}, 0
    while rolling:
        before, rolling, rolls = rolling, defaultdict(float), rolls + 1
        for so_far, reached in before.items():
            for face, chance in rolls_of(game):
                total = so_far + face if face > 0 else face
                goes_on = 0 < total < game.target - score and policy.rolls_again(
                    rolls, total, score, opponent
                )
                (rolling if goes_on else outcomes)[total] += reached * chance
    return {total: chance for total, chance in outcomes.items() if chance}


def after(score, total):
    return 0 if total == pig.WIPE_OUT else score + total


def solitaire_steps(policy, game):
    """[score, score after a turn]; what a row lacks of 1 is the chance to finish."""
    steps = np.zeros((game.target, game.target))
    for score in range(game.target):
        for total, chance in turn_outcomes(policy, game, score).items():
            if after(score, total) < game.target:
                steps[score, after(score, total)] += chance
    return steps


def expected_turns(policy, game):
    steps = solitaire_steps(policy, game)
    return np.linalg.solve(np.eye(game.target) - steps, np.ones(game.target))[0]


def turns_distribution(policy, game, length):
    steps, playing, chances = solitaire_steps(policy, game), np.eye(game.target)[0], [0]
    while len(chances) < length:
        chances.append(playing.sum() - (playing := playing @ steps).sum())
    return chances


def match(policies, game, start):
    seats = len(policies)
    states = list(np.ndindex(seats, *[game.target] * seats))
    number = {state: index for index, state in enumerate(states)}
    steps, wins = np.zeros((len(states), len(states))), np.zeros((len(states), seats))
    for row, (mover, *scores) in enumerate(states):
        before, score, behind = scores[:mover], scores[mover], scores[mover + 1 :]
        outcomes = turn_outcomes(policies[mover], game, score, max(before + behind))
        for total, chance in outcomes.items():
            if after(score, total) >= game.target:
                wins[row, mover] += chance
            else:
                then = ((mover + 1) % seats, *before, after(score, total), *behind)
                steps[row, number[then]] += chance
    return np.linalg.solve(np.eye(len(states)) - steps, wins)[number[0, *start]]


def _best_turns(game, ending, win, best):
    """[score, ...]: the worth of a turn, from that of ending one on each score."""
    starts = []
    for score in range(game.target):
        worth = {0: ending[score], pig.WIPE_OUT: ending[0]}
        for total in reversed(range(game.target - score)):
            rolling = sum(
                chance * worth.get(total + face if face > 0 else face, win)
                for face, chance in rolls_of(game)
            )
            if total:
                worth[total] = best(rolling, ending[score + total])
        starts.append(rolling + np.zeros_like(ending[0]))
    return np.array(starts)


def _settled(step, values):
    while np.abs((new := step(values)) - values).max() > 1e-14 * max(1, new.max()):
        values = new
    return new


def fewest_turns(game):
    return _settled(lambda turns: 1 + _best_turns(game, turns, 0, min), np.zeros(game.target))[0]


def optimal_wins(game):
    """[score, opponent], for the player to move."""
    start = np.full((game.target, game.target), 0.5)
    return _settled(lambda wins: _best_turns(game, 1 - wins.T, 1, np.maximum), start)


def best_response_wins(rival, game):
    pairs = list(np.ndindex(game.target, game.target))
    turns = {pair: turn_outcomes(rival, game, *pair) for pair in pairs}

    def step(wins):
        waiting = np.zeros_like(wins)
        for theirs, ours in pairs:
            for total, chance in turns[theirs, ours].items():
                if after(theirs, total) < game.target:
                    waiting[ours, theirs] += chance * wins[ours, after(theirs, total)]
        return _best_turns(game, waiting, 1, np.maximum)

    return _settled(step, np.full((game.target, game.target), 0.5))[0, 0]


@st.composite
def games(draw, most=9):
    """With zero frequencies, no bust, only wipe-outs, and faces past the target. A roll scores at
    least half of the time, so that iteration ends soon."""
    scoring = draw(
        st.dictionaries(st.sampled_from([1, 2, 3, 5, 30]), st.integers(0, 4), max_size=3)
    )
    scoring[draw(st.integers(1, 4))] = draw(st.sampled_from([3, 4.5, 7]))
    failing = st.dictionaries(st.sampled_from([pig.WIPE_OUT, 0]), st.sampled_from([0, 0.1, 1, 1.5]))
    die = draw(failing | st.just({pig.WIPE_OUT: 1, 0: 2})) | scoring
    return pig.Game(draw(st.integers(1, most)), list(die), list(die.values()))


WEIGHTS = st.lists(st.integers(-3, 3), min_size=5, max_size=5)
FEATURES = ("rolls", "turn_total", "score", "opponent")
POLICIES = (
    st.builds(pig.HoldAt, st.integers(1, 6))
    | st.builds(pig.RollTimes, st.integers(1, 3))
    | st.builds(pig.Perceptron, WEIGHTS, st.just(FEATURES))
)
