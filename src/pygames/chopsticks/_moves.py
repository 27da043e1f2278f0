"""Moves, and the kernel's tables of them."""

import math
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from pygames._core.chopsticks.solve import Board
from pygames.chopsticks._rules import Position, Rules, Side
from pygames.graph._value import Value


class Kind(IntEnum):
    """As in src/core/chopsticks/rules.pxd."""

    TAP = 0
    SELF_TAP = 1
    SPLIT = 2
    SWAP = 3


class Action(NamedTuple):
    """What two hands do, and the numbers of the sides afterwards, next mover first."""

    kind: int
    first: int
    second: int
    new_first: int
    new_second: int
    mover: int
    opponent: int

    def description(self) -> str:
        if self.kind == Kind.SPLIT:
            return f"split {self.first},{self.second} into {self.new_first},{self.new_second}"
        if self.kind == Kind.SWAP:
            return f"swap {self.first} and {self.second}"
        target = "own " * (self.kind == Kind.SELF_TAP) + str(self.second)
        return f"tap {target} with {self.first}, " + (
            f"making {self.new_second}" if self.new_second else "killing it"
        )


@dataclass(frozen=True)
class Move:
    """A legal move, and where it leads under perfect play.

    Attributes
    ----------
    position : tuple of two tuples of int
        The position that it leaves, next mover first.
    value : Value
        The result for the player who makes the move.
    plies : int or None
        Half-moves to the end, this one included; None for a draw.
    description : str
        The move in words, such as "split 1,3 into 2,2".

    Examples
    --------
    >>> solve().best_move("1104").description
    'tap 4 with 1, killing it'
    """

    position: Position
    value: Value
    plies: int | None
    description: str


class Sides:
    """Every side by rising total, and the kernel's tables of moves over them."""

    def __init__(self, rules: Rules) -> None:
        fingers, hands = range(rules.fingers), range(rules.hands)
        self.hands: list[Side] = sorted(
            combinations_with_replacement(fingers, rules.hands), key=sum
        )
        sides = np.array(self.hands, np.int32)
        choices = np.array(
            [[math.comb(up + hand, hand + 1) for up in fingers] for hand in hands], np.int32
        )
        numbers = np.empty(len(sides), np.int32)
        numbers[choices[hands, sides].sum(axis=1)] = np.arange(len(sides))
        self.board = Board(rules, sides, choices, numbers)
