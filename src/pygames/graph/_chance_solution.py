"""A solved game of chance."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pygames._checks import shown
from pygames._tables import ShownAsTable, Table
from pygames.errors import BadValueError
from pygames.graph._positions import Names, SolvedPositions, position_at


@dataclass(frozen=True, eq=False, repr=False)
class ChanceSolution(SolvedPositions, ShownAsTable):
    """The value of each of ``len(solution)`` positions, as `solve_chance` finds them.

    ``position in solution`` says whether one can be reached, and a loop goes over them all, the
    start first.
    """

    _cells: NDArray[Any]
    _names: Names
    _game: Any  # with the user's rolls, moves and outcome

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
            The points still to come, and the outcome. With outcomes of 1 and -1 and no points, the
            chance to win is ``(1 + value) / 2``.

        Raises
        ------
        ValueError, TypeError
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
            A position of the solved game. Its rules are called again.
        roll : object
            One that `rolls` yields there, with a weight above 0.

        Returns
        -------
        hashable
            The position to move to. Of moves with equal values, it is the first listed.

        Raises
        ------
        ValueError, TypeError
            If `position` is finished or not one of the solved game, or `roll` cannot come up.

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
        position = position_at(self._names, self._number(position))
        if self._game.outcome(position) is not None:
            raise BadValueError(f"position {shown(position)} is finished, so it has no best move")
        rolls = [one for one, weight in self._game.rolls(position) if weight]
        same = [] if isinstance(roll, np.ndarray) else [one for one in rolls if one == roll]
        if not same:
            raise BadValueError(
                f"roll must be one of {shown(rolls)} at {shown(position)}, not {shown(roll)}"
            )

        def worth(move: tuple[Any, ...]) -> float:
            child, same_player, *points = move
            return float(sum(points)) + self.value(child) * (1 if same_player else -1)

        return max(self._game.moves(position, same[0]), key=worth)[0]

    def _as_table(self) -> Table:
        rows = ((position, self.value(position)) for position in self)
        return Table(repr(self), ("position", "value"), rows, len(self))
