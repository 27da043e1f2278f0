"""Games of many throws: drawn, and exact."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from pygames._arrays import Ints, frozen
from pygames._checks import Progress, progress, whole
from pygames._core import dice_throws
from pygames._random import Seed, stream_seed
from pygames._threads import run_slices, thread_count
from pygames.dice._die import DieLike, faces_of, wins_and_losses
from pygames.errors import BadValueError

MAX_THROWS = 10**13  # in all the games of a call
MAX_GAMES = 10**8
MAX_BANKROLL = 10**8
MAX_ODDS_THROWS = 10**9
THROWS_A_SLICE = (10**6, 10**8)  # least and most


@dataclass(frozen=True, eq=False)
class Simulation:
    """The first die's `wins`, `losses`, `ties` and `profit`, with an entry a game."""

    wins: Ints
    losses: Ints
    ties: Ints
    profit: Ints


@dataclass(frozen=True)
class Odds:
    """The first die's chances in one throw (`win`, `tie`, `loss`) and of how the game ends."""

    win: Fraction
    tie: Fraction
    loss: Fraction
    ahead: float
    level: float
    behind: float


def _outcomes(dice1: DieLike, dice2: DieLike) -> tuple[int, int, int]:
    first, second = faces_of("dice1", dice1), faces_of("dice2", dice2)
    return *wins_and_losses(first, second), len(first) * len(second)


def _draw(dice1: DieLike, dice2: DieLike) -> tuple[int, list[int]]:
    """The width of field that gets most throws from a word, and its bounds; see dice_throws.pyx."""
    wins, losses, pairs = _outcomes(dice1, dice2)
    # The lowest value stays unused, so that every bound fits in a field.
    bits = max((8, 16, 32, 64), key=lambda bits: (2**bits - 1) // pairs * pairs / 2**bits / bits)
    values_a_pair, highest = (2**bits - 1) // pairs, 2 ** (bits - 1) - 1
    return bits, [highest - values_a_pair * count for count in (wins, wins + losses, pairs)]


def simulate(
    dice1: DieLike,
    dice2: DieLike,
    throws: int = 10_000,
    *,
    games: int = 1,
    rng: Seed = None,
    threads: int | None = None,
    on_progress: Progress | None = None,
) -> Simulation:
    """Play games in which the higher face takes $1 a throw, drawing every throw."""
    bits, bounds = _draw(dice1, dice2)
    throws, games = whole("throws", throws, 0, MAX_THROWS), whole("games", games, 1, MAX_GAMES)
    if throws * games > MAX_THROWS:
        raise BadValueError(
            f"throws times games is {throws * games:,}, past the limit of {MAX_THROWS:,}"
        )
    threads, on_progress = thread_count(threads), progress(on_progress)

    key, wins, losses = stream_seed(rng), np.empty(games, np.int64), np.empty(games, np.int64)
    cost = throws + 500  # starting a game costs about as much as that many throws
    least, most = THROWS_A_SLICE
    run_slices(
        lambda start, stop: dice_throws.play(
            bits, bounds, throws, key, start, wins[start:stop], losses[start:stop]
        ),
        games,
        math.ceil(min(max(cost * games / threads / 10, least), most) / cost),
        threads,
        on_progress,
    )
    return Simulation(
        frozen(wins), frozen(losses), frozen(throws - wins - losses), frozen(wins - losses)
    )


def bankroll(dice1: DieLike, dice2: DieLike, throws: int = 10_000, *, rng: Seed = None) -> Ints:
    """The first die's profit after each throw of the first game that `simulate` would play."""
    bits, bounds = _draw(dice1, dice2)
    profits = np.empty(whole("throws", throws, 0, MAX_BANKROLL), np.int64)
    dice_throws.trace(bits, bounds, stream_seed(rng), profits)
    return profits


def odds(
    dice1: DieLike, dice2: DieLike, throws: int = 10_000, *, on_progress: Progress | None = None
) -> Odds:
    """Exact chances for one throw, and for finishing `throws` of them ahead, level or behind.

    The number of throws that are not ties is binomial, and so is the number of wins among them.

    >>> round(odds(*named_set("miwin")[:2]).ahead, 9)
    0.998114728
    """
    wins, losses, pairs = _outcomes(dice1, dice2)
    throws = whole("throws", throws, 0, MAX_ODDS_THROWS)
    return odds_of(Fraction(wins, pairs), Fraction(losses, pairs), throws, on_progress)


def odds_of(
    win: Fraction, loss: Fraction, throws: int, on_progress: Progress | None = None
) -> Odds:
    one_throw, report = (win, 1 - win - loss, loss), progress(on_progress)
    if not (win + loss) * throws:
        return Odds(*one_throw, 0.0, 1.0, 0.0)
    from scipy.stats import binom

    decisive = float(win + loss)
    wins, losses = float(win / (win + loss)), float(loss / (win + loss))
    # Further from the mean than this, a count's chance is below the smallest float.
    reach = 40 * math.sqrt(throws * decisive * (1 - decisive)) + 600
    counts = np.arange(
        max(0, int(throws * decisive - reach)), min(throws, int(throws * decisive + reach)) + 1
    )
    totals = np.zeros(3)

    def add(start: int, stop: int) -> None:
        count = counts[start:stop]
        ahead = binom.sf(count // 2, count, wins)
        level = binom.pmf(count // 2, count, wins) * (count % 2 == 0)
        behind = binom.sf(count // 2, count, losses)
        weights = binom.pmf(count, throws, decisive)
        totals[:] += (np.array([ahead, level, behind]) * weights).sum(axis=1)

    run_slices(add, len(counts), 512, 1, report)
    return Odds(*one_throw, *(totals / totals.sum()).tolist())
