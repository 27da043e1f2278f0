"""Who should pick first, and what."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pygames._checks import Progress, progress
from pygames._threads import thread_count
from pygames.dice._die import DieLike
from pygames.dice._matrix import Ranked, ranked, wins_of

Strategy = dict[str | int, int]


class Tournament(NamedTuple):
    """wins[i, j] of sides[i] * sides[j] pairs. The arrays hold Python ints if they must."""

    wins: NDArray[Any]
    sides: NDArray[Any]

    def margins(self, die: int) -> NDArray[Any]:
        """Wins less losses of every die against this one."""
        margins: NDArray[Any] = self.wins[:, die] - self.wins[die]
        return margins

    def chance(self, die: int, other: int) -> Fraction:
        return Fraction(int(self.wins[die, other]), int(self.sides[die]) * int(self.sides[other]))

    def profit(self, die: int, other: int) -> Fraction:
        return self.chance(die, other) - self.chance(other, die)

    def reply(self, die: int) -> int | None:
        """The other die with the most expected profit against this one; the first, in a tie."""
        margins = self.margins(die)
        gains = margins / (self.sides * self.sides[die])
        gains[die] = -np.inf
        # Floats find the few that could be best, and exact numbers settle it.
        is_close = gains >= gains.max() - 1e-12 * abs(gains.max())
        close = [other for other in np.flatnonzero(is_close).tolist() if other != die]
        if len(set(self.sides[close].tolist())) == 1:
            return int(close[margins[close].argmax()])
        return max(close, key=lambda other: self.profit(other, die), default=None)

    def best(self) -> int | None:
        dice = range(len(self.sides))
        return next((die for die in dice if (self.margins(die) < 0).sum() == len(dice) - 1), None)

    def strategy(self) -> Strategy:
        replies: Strategy = {}
        for die in range(len(self.sides)):
            reply = self.reply(die)
            # A die that beats all others is the only one that nothing beats.
            if reply is None or self.profit(reply, die) <= 0:
                return {"choose_first": True, "first_dice": die}
            replies[die] = reply
        return {"choose_first": False, **replies}


def tournament(dice: Ranked, on_progress: Progress | None) -> Tournament:
    return Tournament(wins_of(dice, thread_count(None), progress(on_progress)), dice.sides)


def find_the_best_dice(dices: Iterable[DieLike], *, on_progress: Progress | None = None) -> int:
    """Find the die that beats all the others.

    One die beats another when it wins more pairs of faces than it loses.

    Parameters
    ----------
    dices : iterable of dice
        From 1 to 20,000 dice, each a `Die` or whatever it takes.
    on_progress : callable, optional
        Called with ``(done, total)``, counting dice compared with all the others.

    Returns
    -------
    int
        Its index, or -1 if there is none.

    Raises
    ------
    ValueError
        If there are no dice, a die is empty, a face is not finite, or the set is past its limit
        of dice or of 10 million faces.

    Examples
    --------
    >>> find_the_best_dice([[1, 1, 2, 4, 5, 7], [1, 2, 2, 3, 4, 7], [1, 2, 3, 4, 5, 6]])
    2
    >>> find_the_best_dice(named_set("efron"))
    -1
    """
    best = tournament(ranked(dices), on_progress).best()
    return -1 if best is None else best


def compute_strategy(dices: Iterable[DieLike], *, on_progress: Progress | None = None) -> Strategy:
    """Decide whether to pick a die first or second, and which.

    Parameters
    ----------
    dices : iterable of dice
        From 1 to 20,000 dice, each a `Die` or whatever it takes.
    on_progress : callable, optional
        Called with ``(done, total)``, counting dice compared with all the others.

    Returns
    -------
    dict
        ``{"choose_first": True, "first_dice": index}``, with the first die that nothing beats.
        If every die is beaten, ``{"choose_first": False}`` and, under each die's index, that of
        the reply with the most expected profit; the lowest, in a tie.

    Raises
    ------
    ValueError
        If there are no dice, a die is empty, a face is not finite, or the set is past its limit
        of dice or of 10 million faces.

    Examples
    --------
    >>> compute_strategy([[1, 1, 4, 6, 7, 8], [2, 2, 2, 6, 7, 7], [3, 3, 3, 5, 5, 8]])
    {'choose_first': False, 0: 1, 1: 2, 2: 0}
    >>> compute_strategy([[1, 2], [2, 3]])
    {'choose_first': True, 'first_dice': 1}
    """
    return tournament(ranked(dices), on_progress).strategy()
