"""A solved game of chance."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Words
from pygames._checks import shown
from pygames._core.graph.numbering import Numbering
from pygames._core.graph.rules import PlainRules
from pygames._tables import ShownAsTable, Table
from pygames.errors import BadValueError
from pygames.graph._chance_values import Terms
from pygames.graph._game import Game
from pygames.graph._move import Move
from pygames.graph._positions import SolvedPositions


@dataclass(frozen=True, eq=False, repr=False)
class ChanceSolution(SolvedPositions, ShownAsTable):
    """The value of each of ``len(solution)`` positions, as `solve_chance` finds them.

    ``position in solution`` says whether one can be reached, and a loop goes over them all, the
    start first.
    """

    _cells: NDArray[Any]
    _numbering: Numbering
    _game: Game
    _terms: Terms
    _digests: Words  # of each position's turn, as it was solved
    _ranks: Words  # see src/core/graph/progress.pxd

    def __repr__(self) -> str:
        return f"ChanceSolution({len(self):,} positions)"

    def value(self, position: Hashable) -> float:
        """Give the mover's expected payoff under best play, before the roll.

        Parameters
        ----------
        position : hashable
            A position of the solved game.

        Returns
        -------
        float
            The points still to come, and the outcome. If every game ends in 1 or -1, with no
            points, the chance to win is ``(1 + value) / 2``.

        Raises
        ------
        ValueError
            If `position` is not one of the solved game.

        Examples
        --------
        >>> def moves(position, roll):  # keep a roll of a d6, or throw it once more
        ...     yield ("kept", True, roll)
        ...     yield ("last" if position == "first" else "kept", True)
        >>> def rolls(position):
        ...     return [(face, 1) for face in range(1, 7)]
        >>> solve_chance("first", rolls, moves, {"kept": 0}.get).value("first")
        4.25
        """
        return float(self._cells["value"][self._number(position)]) + 0.0

    def best_move(self, position: Hashable, roll: Any) -> Any:
        """Choose the move with the best expected payoff, once the roll is known.

        Parameters
        ----------
        position : hashable
            A position of the solved game.
        roll : object
            One that `rolls` yields there, with a weight above 0.

        Returns
        -------
        hashable
            The position to move to. Of moves that are equal within the tolerance it is the first
            listed, unless that would never bring the game to its end.

        Raises
        ------
        ValueError
            If `position` is finished or not one of the solved game, `roll` cannot come up, or the
            rules no longer answer as they did.

        Examples
        --------
        >>> def moves(position, roll):
        ...     yield ("kept", True, roll)
        ...     yield ("last" if position == "first" else "kept", True)
        >>> def rolls(position):
        ...     return [(face, 1) for face in range(1, 7)]
        >>> solution = solve_chance("first", rolls, moves, {"kept": 0}.get)
        >>> solution.best_move("first", 3), solution.best_move("first", 4)
        ('last', 'kept')
        """
        number = self._number(position)
        moves = self._moves(number, roll)
        children = [self._numbering.find(move.position) for move in moves]
        worths = [
            move.points + self._terms.discount * (value if move.same_player else -value)
            for move, value in zip(moves, self._cells["value"][children].tolist(), strict=True)
        ]
        least = max(worths) - self._terms.tolerance * max(1, abs(max(worths)))
        equal = [child for child, worth in zip(children, worths, strict=True) if worth >= least]
        onward = (child for child in equal if self._ranks[child] < self._ranks[number])
        return self._numbering[next(onward, equal[0])]

    def _moves(self, number: int, roll: Any) -> list[Move]:
        digest, turn = PlainRules(self._game, self._numbering, False).turn(number)
        at = shown(self._numbering[number])
        if digest != self._digests[number]:
            raise BadValueError(
                f"the rules have changed since this game was solved: at position {at} they answer "
                "otherwise. Put back what they read, or solve it again"
            )
        if not isinstance(turn, list):
            raise BadValueError(f"position {at} is finished, so it has no moves")
        for one, _, moves in () if isinstance(roll, np.ndarray) else turn:
            if one == roll:
                return [Move(*move) for move in moves]
        rolls = [one for one, *_ in turn]
        raise BadValueError(f"roll must be one of {shown(rolls)} at {at}, not {shown(roll)}")

    def _as_table(self) -> Table:
        rows = ((position, self.value(position)) for position in self)
        return Table(repr(self), ("position", "value"), rows, len(self))
