from itertools import combinations_with_replacement

import numpy as np
import pytest

from benchmarks import baselines
from pygames import dice
from tests.support import memory_of

MIWIN = [list(die.faces) for die in dice.named_set("miwin")[:2]]


def assert_same_odds(ours, their_wins):
    """A game's wins have a deviation of 50, and swapping the dice would move them by 278."""
    expected = 10_000 * np.mean(np.greater.outer(*MIWIN))
    for wins in (ours.wins, their_wins):
        assert np.mean(wins) == pytest.approx(expected, abs=4 * 50 / len(wins) ** 0.5)


@pytest.mark.parametrize(
    ("rival", "theirs", "floor"),
    [
        ("NumPy on raw bytes", baselines.dice_raw_bytes, 10),
        ("NumPy on raw bytes, no second draws", baselines.dice_raw_bytes_at_once, None),
    ],
)
def test_throws(race, sized, rival, theirs, floor):
    games, rng = sized(2000, 10), np.random.default_rng(0)
    ours, (their_wins, _) = race(
        "Dice, 2,000 games of 10,000 throws",
        rival,
        lambda: dice.simulate(*MIWIN, games=games, rng=0, threads=1),
        lambda: theirs(*MIWIN, rng, games),
        rounds=11,
        repeats=9,
        floor=floor,
    )
    assert_same_odds(ours, their_wins)


@pytest.mark.parametrize(("games", "gain"), [(2000, 1.45), (200_000, 1.7)])
def test_throws_threads(race, sized, games, gain, two_core_floor):
    two, one = race(
        f"Dice, {games:,} games, two threads",
        "one thread",
        lambda: dice.simulate(*MIWIN, games=sized(games, 10), rng=0, threads=2),
        lambda: dice.simulate(*MIWIN, games=sized(games, 10), rng=0, threads=1),
        rounds=max(11, 400_000 // games),
        repeats=1,
        floor=two_core_floor(gain, lambda: dice.simulate(*MIWIN, games=games, rng=0, threads=1)),
    )
    assert np.array_equal(two.profit, one.profit)


def test_one_game(race):
    """A hundred calls a round, since the first after the rival's finds the caches cold."""
    rng = np.random.default_rng(0)
    ours, theirs = race(
        "Dice, one game at a time, 100 calls",
        "NumPy, one draw a throw",
        lambda: [dice.simulate(*MIWIN, rng=rng) for _ in range(100)],
        lambda: [baselines.dice_one_draw_a_throw(*MIWIN, rng)[0] for _ in range(100)],
        rounds=50,
        repeats=1,
        floor=4,
    )
    assert_same_odds(ours[0], theirs)


def histogram_product(dices):
    counts = (dices[:, :, None] == np.arange(dices.max() + 1)).sum(axis=1, dtype=np.float32)
    return counts @ (counts.cumsum(axis=1) - counts).T


@pytest.fixture
def dices(sized):
    return np.random.default_rng(0).integers(1, 21, (sized(2000, 30), 6))


def test_win_matrix(race, dices):
    answers = race(
        "Dice win_matrix, 2,000 d6",
        "NumPy histogram product",
        lambda: dice.win_matrix(dices, threads=1),
        lambda: histogram_product(dices),
        rounds=50,
    )
    assert np.array_equal(*answers)


def test_count_shared_cycles(race, sized):
    sides = sized(6, 3)
    ours, theirs = race(
        "Dice count_cycles, three d6 that share 1 to 18",
        "enumeration, Numba",
        lambda: dice.count_cycles(sides, range(1, 3 * sides + 1), once=True),
        lambda: baselines.count_shared_cycles(sides),
        floor=5,
    )
    assert ours == theirs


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
