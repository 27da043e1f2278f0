"""All that there is to know about a set of dice."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats, frozen
from pygames._checks import Progress, whole
from pygames._tables import ShownAsTable, Table
from pygames.dice._die import DieLike, listed_dice, ways_of_all
from pygames.dice._matrix import ranked, ranked_ways
from pygames.dice._strategy import Strategy, Tournament, tournament
from pygames.dice._sums import sums_of_copies
from pygames.dice._throws import MAX_ODDS_THROWS, Odds, odds_of

MAX_DICE = 2_000
MAX_COPIES = 50
MAX_CYCLES = 100
MAX_CYCLE_STEPS = 1_000_000
DICE_A_ROUND = 20


@dataclass(frozen=True, eq=False)
class Analysis(ShownAsTable):
    """How to play a set of dice, as `analyse` finds it.

    A die is known by its index in the set. Every chance is that of the sum of its `copies`.

    Attributes
    ----------
    best : int or None
        The die that beats all the others, if one does.
    strategy : dict
        As `compute_strategy` gives it.
    edge : Fraction
        The expected profit a throw that the strategy guarantees; 0 in a level game.
    cycles : tuple of tuple of int
        Shortest first. In each, every die beats the next, and the last the first.
    mix : ndarray of float, shape (n,)
        How often to take each die when both players choose blind: no die profits against it.
    cycles_cut_short : bool
        Whether the search stopped at 100 cycles or a million steps, so that there may be more.

    Examples
    --------
    >>> analysis = analyse(named_set("miwin"))
    >>> analysis.best, analysis.edge, analysis.cycles
    (None, Fraction(1, 36), ((0, 1, 2),))
    """

    best: int | None
    strategy: Strategy
    edge: Fraction
    cycles: tuple[tuple[int, ...], ...]
    mix: Floats
    _tournament: Tournament = field(repr=False)
    cycles_cut_short: bool = False

    def _index(self, name: str, value: int) -> int:
        return whole(name, value, 0, len(self.mix) - 1)

    def chance(self, die: int, other: int) -> Fraction:
        """The exact chance that one die throws higher than another.

        Parameters
        ----------
        die, other : int
            Their indices in the set.

        Returns
        -------
        Fraction
            That of `die`. A tie is no win.

        Raises
        ------
        ValueError
            If an index is out of range.

        Examples
        --------
        >>> analyse(named_set("efron")).chance(0, 1)
        Fraction(2, 3)
        """
        return self._tournament.chance(self._index("die", die), self._index("other", other))

    def reply(self, die: int) -> int | None:
        """The die with the most expected profit against a given one.

        Parameters
        ----------
        die : int
            Its index in the set.

        Returns
        -------
        int or None
            The reply's index; the lowest, in a tie. None if nothing beats `die`.

        Raises
        ------
        ValueError
            If the index is out of range.

        Examples
        --------
        >>> analyse(named_set("efron")).reply(1)
        0
        """
        die = self._index("die", die)
        reply = self._tournament.reply(die)
        return reply if reply is not None and self._tournament.profit(reply, die) > 0 else None

    def odds(
        self, die: int, other: int, throws: int = 10_000, *, on_progress: Progress | None = None
    ) -> Odds:
        """The chances of a game between two of the dice, as `dice.odds` gives them.

        Parameters
        ----------
        die, other : int
            Their indices in the set.
        throws : int, default 10000
            Throws in a game, from 0 to 1e9.
        on_progress : callable, optional
            Called with ``(done, total)``, counting terms of the sum over the number of decisive
            throws.

        Returns
        -------
        Odds
            Those of `die`.

        Raises
        ------
        ValueError
            If an index or `throws` is out of range.

        Examples
        --------
        >>> round(analyse(named_set("efron")).odds(0, 1, throws=3).ahead, 4)
        0.7407
        """
        win, loss = self.chance(die, other), self.chance(other, die)
        return odds_of(win, loss, whole("throws", throws, 0, MAX_ODDS_THROWS), on_progress)

    def _as_table(self) -> Table:
        def row(die: int) -> tuple[object, ...]:
            reply = self.reply(die)
            answer = ("nothing", "") if reply is None else (reply, self.chance(reply, die))
            return die, *answer, f"{self.mix[die]:.1%}"

        headings, size = ("die", "beaten by", "which wins", "blind pick"), len(self.mix)
        return Table(
            f"An edge of {float(self.edge):.6g} a throw", headings, map(row, range(size)), size
        )


def _cycles(beats: NDArray[np.bool_]) -> tuple[list[tuple[int, ...]], bool]:
    """Shortest first, each from its lowest die; and whether a limit ended the search."""
    found: list[tuple[int, ...]] = []
    if np.count_nonzero(beats) < 3:
        return found, False
    from scipy.sparse.csgraph import connected_components

    _, parts = connected_components(beats, connection="strong")
    beats = beats & (parts[:, None] == parts)
    ways_home: dict[int, NDArray[np.int64]] = {}
    steps = 0
    for length in range(3, int(np.bincount(parts).max()) + 1):
        for start in np.flatnonzero(beats.any(axis=1)).tolist():
            if start not in ways_home:
                ways_home[start] = _steps_to(start, beats)
            paths: list[tuple[int, ...]] = [(start,)]
            while paths:
                if (steps := steps + 1) > MAX_CYCLE_STEPS:
                    return found, True
                path = paths.pop()
                if len(path) == length:
                    found.append(path)
                    if len(found) == MAX_CYCLES:
                        return found, True
                    continue
                onward = np.flatnonzero(beats[path[-1]] & (ways_home[start] <= length - len(path)))
                paths += [(*path, die) for die in onward[::-1].tolist() if die not in path]
    return found, False


def _steps_to(goal: int, beats: NDArray[np.bool_]) -> NDArray[np.int64]:
    """How many links lead from each die to `goal`, through higher dice only."""
    never = len(beats) + 1
    steps, front, distance = np.full(len(beats), never), np.array([goal]), 0
    while len(front):
        distance += 1
        new = beats[goal + 1 :, front].any(axis=1) & (steps[goal + 1 :] == never)
        front = np.flatnonzero(new) + goal + 1
        steps[front] = distance
    return steps


def _equilibrium(profits: Floats) -> Floats:
    """A mix that no die profits against. The programme takes in dice only as they threaten it."""
    from scipy.optimize import linprog

    chosen = np.arange(min(len(profits), DICE_A_ROUND))
    while True:
        among = profits[np.ix_(chosen, chosen)]
        zeros = np.zeros(len(chosen))
        scale = np.abs(among).max() or 1
        solution = linprog(zeros, A_ub=among / scale, b_ub=zeros, A_eq=[zeros + 1], b_eq=[1])
        if solution.x is None:
            raise ArithmeticError(f"no equilibrium was found: {solution.message}")
        mix = np.zeros(len(profits))
        mix[chosen] = np.maximum(solution.x, 0)
        threats = profits @ mix
        threats[chosen] = 0
        worst = np.argsort(-threats)[:DICE_A_ROUND]
        if threats.max() <= 1e-12:
            return mix / float(mix.sum())
        chosen = np.concatenate([chosen, worst[threats[worst] > 1e-12]])


def analyse(
    dices: Iterable[DieLike], *, copies: int = 1, on_progress: Progress | None = None
) -> Analysis:
    """Find the strategy, its edge, the cycles and the blind equilibrium of a set of dice.

    Parameters
    ----------
    dices : iterable of dice
        From 1 to 2,000 dice, each a `Die` or whatever it takes.
    copies : int, default 1
        Each player throws this many of a die, up to 50, and adds them up.
    on_progress : callable, optional
        Called with ``(done, total)``, counting dice compared with all the others.

    Returns
    -------
    Analysis
        It also gives the chances of any two of the dice.

    Raises
    ------
    ValueError
        If there are no dice, a die is empty, a face is not finite, or the set is past its limit
        of dice or of 10 million faces. If `copies` is out of range, or the sums are too many to
        compare.

    Notes
    -----
    The blind game is symmetric and zero-sum, so its value is 0. With ``P[i, j]`` the expected
    profit of die i against die j, `mix` solves the linear programme ``P @ mix <= 0``, in
    float64. All else is exact.

    Examples
    --------
    >>> analyse(named_set("efron")).edge
    Fraction(1, 3)

    Throwing two of each turns this cycle round:

    >>> [analyse(named_set("grime3"), copies=copies).cycles for copies in (1, 2)]
    [((0, 1, 2),), ((0, 2, 1),)]
    """
    listed = listed_dice("dices", dices, MAX_DICE)
    copies = whole("copies", copies, 1, MAX_COPIES)
    if copies == 1:
        dice = ranked(listed)
    else:
        dice = ranked_ways(sums_of_copies(ways_of_all("dices", listed), copies))
    table = tournament(dice, on_progress)
    margins, strategy = table.wins - table.wins.T, table.strategy()

    if strategy["choose_first"]:
        first = strategy["first_dice"]
        reply = table.reply(first)
        edge = Fraction(0) if reply is None else table.profit(first, reply)
        mix = (np.arange(len(listed)) == first).astype(np.float64)
    else:
        edge = min(table.profit(strategy[die], die) for die in range(len(listed)))
        mix = _equilibrium((margins / np.outer(table.sides, table.sides)).astype(np.float64))
    cycles, cut_short = _cycles(margins > 0)
    return Analysis(table.best(), strategy, edge, tuple(cycles), frozen(mix), table, cut_short)
