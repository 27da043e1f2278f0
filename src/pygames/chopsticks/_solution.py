"""The solved game, and the bot that plays from it."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple, Self

import numpy as np

from pygames._arrays import Words, frozen
from pygames._checks import Progress, instance, progress
from pygames._core.chopsticks_solve import Board
from pygames._memory import check_fits
from pygames._random import Seed, generator
from pygames.chopsticks._rules import (
    ORIGINAL_RULES,
    Position,
    PositionLike,
    Rules,
    Side,
    check_size,
    checked_position,
    position_count,
    position_text,
    start_of,
)
from pygames.errors import BadValueError
from pygames.graph._value import Value, appeal, plies_in, value_in

BYTES_A_POSITION = 5


class Kind(IntEnum):
    """As in chopsticks_rules.pxd."""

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
    """A move to `position` (next mover first), its `value` for the player who makes it, and the
    `plies` to the end, itself included (None for a draw)."""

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


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """Every position under `rules`, reachable or not.

    A position is (mover's hands, opponent's hands), or text such as "1123" or "1,1/12,30".
    """

    rules: Rules
    _cells: Words  # [opponent's side, mover's side]

    def __post_init__(self) -> None:
        if self._cells.size != position_count(self.rules):
            raise BadValueError("this table was not solved for these rules; call solve with them")

    def __repr__(self) -> str:
        start = self.value(start_of(self.rules)).name.lower()
        return f"Solution({self._cells.size:,} positions; the start is a {start})"

    def __reduce__(self) -> tuple[type[Self], tuple[Rules, Words]]:
        return type(self), (self.rules, self._cells)

    def value(self, position: PositionLike) -> Value:
        """The result of perfect play, for the player to move."""
        return value_in(self._cell(*self._numbers(position)))

    def plies(self, position: PositionLike) -> int | None:
        """Half-moves to the end when the winner hurries and the loser stalls; None for a draw."""
        return plies_in(self._cell(*self._numbers(position)))

    def moves(self, position: PositionLike) -> list[Move]:
        """One move for each position that can follow; none if the game is over."""
        return list(map(self._move, self._distinct(*self._numbers(position))))

    def best_move(self, position: PositionLike, *, rng: Seed = None) -> Move:
        """The quickest win; or else the draw that leaves the opponent most losing moves; or else
        the slowest loss. Ties are broken at random."""
        best = self._best(*self._numbers(position))
        if not best:
            text = position_text(checked_position(position, self.rules))
            raise BadValueError(f"position {text} is finished, so it has no best move")
        return self._move(best[generator(rng).integers(len(best))])

    def counts(self, *, on_progress: Progress | None = None) -> tuple[int, int, int]:
        """(wins, losses, draws) among the positions reachable from the start, finished ones too."""
        start, _ = self._numbers(start_of(self.rules))
        return self._sides.board.count_reachable(start, self._cells, progress(on_progress))

    @cached_property
    def _sides(self) -> Sides:
        return Sides(self.rules)

    def _numbers(self, position: PositionLike) -> tuple[int, int]:
        mover, opponent = map(self._sides.board.number, checked_position(position, self.rules))
        return mover, opponent

    def _position(self, mover: int, opponent: int) -> Position:
        return self._sides.hands[mover], self._sides.hands[opponent]

    def _cell(self, mover: int, opponent: int) -> int:
        return self._cells.item(opponent, mover)

    def _longest_win(self) -> Position:
        opponent, mover = divmod(int(self._cells.argmax()), len(self._cells))
        return self._position(mover, opponent)

    def _actions(self, mover: int, opponent: int) -> list[Action]:
        return list(map(Action._make, self._sides.board.moves(mover, opponent)))

    def _distinct(self, mover: int, opponent: int) -> list[Action]:
        distinct: dict[tuple[int, int], Action] = {}
        for action in self._actions(mover, opponent):
            distinct.setdefault((action.mover, action.opponent), action)
        return list(distinct.values())

    def _move(self, action: Action) -> Move:
        cell = self._cell(action.mover, action.opponent)
        plies = plies_in(cell)
        position = self._position(action.mover, action.opponent)
        return Move(
            position,
            Value(-value_in(cell)),
            None if plies is None else plies + 1,
            action.description(),
        )

    def _merit(self, mover: int, opponent: int) -> tuple[int, int]:
        """How good it is to move to this position."""
        cell = self._cell(mover, opponent)
        if value_in(cell) != Value.DRAW:
            return appeal(cell)
        replies = self._distinct(mover, opponent)
        return 0, sum(
            value_in(self._cell(reply.mover, reply.opponent)) == Value.WIN for reply in replies
        )

    def _best(self, mover: int, opponent: int) -> list[Action]:
        merits = {
            action: self._merit(action.mover, action.opponent)
            for action in self._distinct(mover, opponent)
        }
        most = max(merits.values(), default=None)
        return [action for action, merit in merits.items() if merit == most]


def solve(rules: Rules = ORIGINAL_RULES, *, on_progress: Progress | None = None) -> Solution:
    """Solve every position, by working back from the finished ones.

    >>> solve(Rules.named("standard")).counts()
    (25, 17, 162)
    """
    check_size(instance("rules", rules, Rules))
    check_fits(
        f"a table of {position_count(rules):,} positions", BYTES_A_POSITION * position_count(rules)
    )
    size = math.isqrt(position_count(rules))
    solution = Solution(rules, np.empty((size, size), np.uint32))
    solution._sides.board.solve(solution._cells, progress(on_progress))
    frozen(solution._cells)
    return solution
