import random
from itertools import combinations_with_replacement

import numpy as np
import pytest

from benchmarks import baselines
from pygames import dice
from tests.support import memory_of

MIWIN = [np.array(die.faces) for die in dice.named_set("miwin")[:2]]
MATRIX = "Dice win_matrix, 2,000 d6"


def assert_same_odds(ours, their_wins):
    """A game's wins have a deviation of 50, and swapping the dice would move them by 278."""
    expected = 10_000 * np.mean(MIWIN[0][:, None] > MIWIN[1])
    for wins in (ours.wins, their_wins):
        assert np.mean(wins) == pytest.approx(expected, abs=4 * 50 / len(wins) ** 0.5)


def test_throws(race, sized):
    games, rng = sized(2000, 10), np.random.default_rng(0)
    ours, theirs = race(
        "Dice, 2,000 games of 10,000 throws",
        "NumPy",
        lambda: dice.simulate(*MIWIN, games=games, rng=0, threads=1),
        lambda: [baselines.dice_throws_numpy(*MIWIN, rng)[0] for _ in range(games)],
        rounds=11,
        repeats=9,
        floor=20,
    )
    assert_same_odds(ours, theirs)


@pytest.mark.parametrize("games", [2000, 200_000])
def test_throws_threads(race, sized, games):
    two, one = race(
        f"Dice, {games:,} games, two threads",
        "one thread",
        lambda: dice.simulate(*MIWIN, games=sized(games, 10), rng=0, threads=2),
        lambda: dice.simulate(*MIWIN, games=sized(games, 10), rng=0, threads=1),
        rounds=max(11, 400_000 // games),
        repeats=1,
        floor=1.7,
    )
    assert np.array_equal(two.profit, one.profit)


@pytest.mark.parametrize("rival", ["NumPy", "plain Python"])
def test_one_game(race, rival):
    rng, (first, second) = np.random.default_rng(0), (die.tolist() for die in MIWIN)
    random.seed(0)
    rivals = {
        "NumPy": lambda: baselines.dice_throws_numpy(*MIWIN, rng)[0],
        "plain Python": lambda: sum(
            random.choice(first) > random.choice(second) for _ in range(10_000)
        ),
    }
    ours, theirs = race(
        "Dice, one game, call overhead included",
        rival,
        lambda: dice.simulate(first, second, rng=rng, threads=1),
        rivals[rival],
        rounds=100,
        repeats=5,
    )
    assert_same_odds(ours, [theirs])


def broadcast(dices):
    return (dices[:, None, :, None] > dices[None, :, None, :]).sum(axis=(2, 3))


def histogram_product(dices):
    counts = (dices[:, :, None] == np.arange(dices.max() + 1)).sum(axis=1, dtype=np.float32)
    return counts @ (counts.cumsum(axis=1) - counts).T


@pytest.fixture
def dices(sized):
    return np.random.default_rng(0).integers(1, 21, (sized(2000, 30), 6))


@pytest.mark.parametrize(
    ("rival", "theirs", "rounds", "floor"),
    [
        ("NumPy broadcasting", broadcast, 3, 30),
        ("NumPy histogram product", histogram_product, 50, None),
    ],
)
def test_win_matrix(race, dices, rival, theirs, rounds, floor):
    answers = race(
        MATRIX,
        rival,
        lambda: dice.win_matrix(dices, threads=1),
        lambda: theirs(dices),
        rounds=rounds,
        floor=floor,
    )
    assert np.array_equal(*answers)


def test_win_matrix_against_icepool(race, dices):
    icepool = pytest.importorskip("icepool")
    few = [icepool.Die(faces) for faces in dices[:30].tolist()]
    ours, theirs = race(
        MATRIX,
        "icepool",
        lambda: dice.win_matrix(dices, threads=1),
        lambda: [[(die > other).quantity(True) for other in few] for die in few],
        share=(30 / len(dices)) ** 2,
    )
    assert ours[:30, :30].tolist() == theirs


def test_count_cycles(race, sized):
    values = range(1, sized(10, 5))

    def matrix_power():
        wins = histogram_product(np.array(list(combinations_with_replacement(values, 6))))
        beats = (wins > wins.T).astype(np.float32)
        return int(((beats @ beats) * beats.T).sum(dtype=np.float64)) // 3

    ours, theirs = race(
        "Dice count_cycles, 3,003 d6",
        "NumPy matrix power",
        lambda: dice.count_cycles(6, values, threads=1),
        matrix_power,
        rounds=3,
    )
    assert ours == theirs


def test_count_cycles_memory(note, sized):
    _, peak = memory_of(
        "from pygames import dice", f"dice.count_cycles(6, range(1, {sized(13, 5)}))"
    )
    note("Dice count_cycles of 12,376 d6", f"{peak / 1e6:.0f} MB at peak, the interpreter included")
    assert peak < 200e6
