"""A game that was played, move by move."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from pygames._tables import ShownAsTable, Table
from pygames.graph._move import Move


class Step(NamedTuple):
    """One move of a sample game.

    Attributes
    ----------
    seat : int
        0 for the player who moved first, and 1 for the other.
    position : hashable
        Where he stood.
    roll : object
        What came up; with `Rerolls`, the final hand.
    move : Move
        What he did.
    """

    seat: int
    position: Hashable
    roll: Any
    move: Move

    def __str__(self) -> str:
        rolled = "" if self.roll is None else f" rolls {self.roll!r}"
        label = "" if self.move.label is None else f" {self.move.label!r},"
        points = f" scores {float(self.move.points):g}," if self.move.points else ""
        return (
            f"seat {self.seat} at {self.position!r}{rolled}:{label}{points} on to {self.move[0]!r}"
        )


class Record(list[Step], ShownAsTable):
    def __repr__(self) -> str:
        return "\n".join(map(str, self)) or "[]"

    def _as_table(self) -> Table:
        rows = [(*step[:3], step.move.label, step.move.points, step.move.position) for step in self]
        headings = "seat", "position", "roll", "move", "points", "on to"
        return Table(f"A game of {len(self):,} moves", headings, rows)
