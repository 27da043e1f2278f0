"""A move in a game of chance, and a policy that chooses among them."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple


class Move(NamedTuple):
    """What `moves` yields in a game of chance. A plain tuple of 2 to 4 items is one too.

    Parameters
    ----------
    position : hashable
        Where it leads, seen from the side of whoever moves there.
    same_player : bool
        Whether the mover moves again. Always True in a game for one.
    points : float, default 0
        What the mover scores by it.
    label : object, optional
        What to call it, such as "hold". Compiled, an int.

    Raises
    ------
    TypeError
        If `position` or `same_player` is left out. The solver checks the values.

    Examples
    --------
    >>> Move((0, 20), False, label="hold")
    Move(position=(0, 20), same_player=False, points=0, label='hold')
    """

    position: Hashable
    same_player: bool
    points: float = 0
    label: Any = None


class Option(NamedTuple):
    """A move that is on offer, with its value.

    Attributes
    ----------
    position, same_player, points, label
        As in `Move`.
    value : float
        The mover's expected payoff if he takes it, its points included, with best play after.
    """

    position: Hashable
    same_player: bool
    points: float
    label: Any
    value: float


Policy = Callable[[Any, Any, list[Move]], Any]
