"""The inverse problem: all the nontransitive sets that some faces allow."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from pygames._checks import Progress, flag, items, progress, whole
from pygames._core.dice import cycles as kernel
from pygames._threads import run_slices, thread_count
from pygames.dice._die import Die, Face, checked_face, count_wins
from pygames.errors import BadValueError

MAX_CANDIDATES = 60_000
MAX_SIDES = 120
MAX_VALUES = 1_000
MAX_LENGTH = 12
MAX_LIMIT = 100_000
DICE_A_SLICE = 64


@dataclass(frozen=True)
class Cycle:
    """A nontransitive set, as `find_cycles` lists it.

    Attributes
    ----------
    dice : tuple of Die
        Each beats the next, and the last the first.
    probability : Fraction
        The least chance that any of them has of winning a throw against the next.

    Examples
    --------
    >>> find_cycles(3, range(1, 10))[0].probability
    Fraction(5, 9)
    """

    dice: tuple[Die, ...]
    probability: Fraction


class _Candidates:
    """Every die with these sides and values, and the graph of who beats whom."""

    def __init__(
        self, sides: int, values: Iterable[Face], majority: bool, threads: int | None
    ) -> None:
        self.sides = whole("sides", sides, 1, MAX_SIDES)
        self.values = sorted(
            {checked_face("values", value) for value in items("values", values, MAX_VALUES)}
        )
        self.least_wins = self.sides**2 // 2 + 1 if flag("majority", majority) else 1
        self.threads = thread_count(threads)
        self.count = math.comb(len(self.values) + self.sides - 1, self.sides)
        if self.count > MAX_CANDIDATES:
            raise BadValueError(
                f"{self.sides} sides and {len(self.values):,} values make {self.count:,} dice, "
                f"past the limit of {MAX_CANDIDATES:,}"
            )
        ranks = np.array(
            list(combinations_with_replacement(range(len(self.values)), self.sides)), np.int16
        )
        self.ranks = ranks[np.argsort(ranks.sum(axis=1), kind="stable")]
        self.graph = kernel.Graph(self.ranks, len(self.values))

    def connect(self, least_wins: int, on_progress: Progress) -> None:
        run_slices(
            lambda first, stop: self.graph.connect(least_wins, first, stop),
            self.count,
            8 * DICE_A_SLICE,
            self.threads,
            on_progress,
        )

    def cycle(self, numbers: tuple[int, ...]) -> Cycle:
        dice = [Die([self.values[rank] for rank in self.ranks[number]]) for number in numbers]
        first = min(range(len(dice)), key=lambda place: dice[place].faces)
        dice = dice[first:] + dice[:first]
        weakest = min(count_wins(dice[place - 1], die)[0] for place, die in enumerate(dice))
        return Cycle(tuple(dice), Fraction(weakest, self.sides**2))


def count_cycles(
    sides: int,
    values: Iterable[Face],
    *,
    majority: bool = False,
    threads: int | None = None,
    on_progress: Progress | None = None,
) -> int:
    """Count the nontransitive triples among all dice with the given sides and values.

    Parameters
    ----------
    sides : int
        Sides on each die, from 1 to 120.
    values : iterable of numbers
        The faces allowed, up to 1,000. Each may be used any number of times.
    majority : bool, default False
        Whether beating means winning more than half of all pairs of faces, rather than more
        than are lost.
    threads : int, optional
        How many to use; by default, every usable core. The result does not depend on it.
    on_progress : callable, optional
        Called with ``(done, total)``, counting each possible die twice: when it is compared
        with the rest, and when its triples are counted.

    Returns
    -------
    int
        The unordered triples in which each die beats one of the others and loses to the other.

    Raises
    ------
    ValueError
        If an argument is out of range, or `sides` and `values` make over 60,000 different dice.
    TypeError
        If an argument, or a face, is of the wrong type.

    Examples
    --------
    >>> count_cycles(6, range(1, 8), majority=True)
    9780
    """
    report, dice = progress(on_progress), _Candidates(sides, values, majority, threads)
    dice.connect(dice.least_wins, lambda done, total: report(done, 2 * dice.count))
    counts: list[int] = []
    run_slices(
        lambda first, stop: counts.append(dice.graph.count_triples(first, stop)),
        dice.count,
        DICE_A_SLICE,
        dice.threads,
        lambda done, total: report(dice.count + done, 2 * dice.count),
    )
    return sum(counts)


def find_cycles(
    sides: int,
    values: Iterable[Face],
    *,
    length: int = 3,
    majority: bool = False,
    limit: int = 10,
    threads: int | None = None,
    on_progress: Progress | None = None,
) -> list[Cycle]:
    """Find the cycles of different dice whose weakest link is strongest.

    Parameters
    ----------
    sides : int
        Sides on each die, from 1 to 120.
    values : iterable of numbers
        The faces allowed, up to 1,000. Each may be used any number of times.
    length : int, default 3
        Dice in a cycle, from 3 to 12.
    majority : bool, default False
        Whether beating means winning more than half of all pairs of faces, rather than more
        than are lost.
    limit : int, default 10
        The most cycles to list, from 1 to 100,000.
    threads : int, optional
        How many to use; by default, every usable core. The result does not depend on it.
    on_progress : callable, optional
        Called with ``(done, total)``, counting rounds of bisection on the strength of the
        weakest link.

    Returns
    -------
    list of Cycle
        Best first, and empty if there is none. Of cycles that tie for the last place, some may
        be left out.

    Raises
    ------
    ValueError
        If an argument is out of range, or `sides` and `values` make over 60,000 different dice.
    TypeError
        If an argument, or a face, is of the wrong type.

    Examples
    --------
    >>> [die.faces for die in find_cycles(4, range(1, 5))[0].dice]
    [(1, 1, 4, 4), (1, 3, 3, 3), (2, 2, 2, 4)]
    """
    length, limit = whole("length", length, 3, MAX_LENGTH), whole("limit", limit, 1, MAX_LIMIT)
    report, dice = progress(on_progress), _Candidates(sides, values, majority, threads)
    found = np.empty((limit, length), np.int32)

    # Bisect for the strength of link at which there stop being `limit` cycles.
    enough, too_few = dice.least_wins - 1, dice.sides**2 + 1
    strong: list[tuple[int, ...]] = []
    fillers: list[tuple[int, ...]] = []
    rounds, most_rounds = 0, (too_few - enough).bit_length()
    while too_few - enough > 1:
        middle = (enough + too_few) // 2
        dice.connect(middle, lambda done, total: None)
        cycles = list(map(tuple, found[: dice.graph.find(found)].tolist()))
        if len(cycles) == limit:
            enough, fillers = middle, cycles
        else:
            too_few, strong = middle, cycles
        report(rounds := rounds + 1, most_rounds)
    report(most_rounds, most_rounds)
    chosen = map(dice.cycle, list(dict.fromkeys(strong + fillers))[:limit])
    return sorted(chosen, key=lambda cycle: (-cycle.probability, [die.faces for die in cycle.dice]))
