"""From a game's positions to their numbers and back, and what both searches ask of them."""

import math
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

from pygames._arrays import Ints, Words
from pygames._checks import flag, is_number, shown, whole
from pygames._core.graph import search
from pygames.errors import BadTypeError, BadValueError

MAX_POSITION = 2**63 - 1
SLICE_SECONDS = 0.03

# The positions by number, and a hash table of the numbers; None if they are their numbers.
Names = tuple[Ints, Words] | tuple[list[Hashable], dict[Hashable, int]] | None


def _is_whole(value: Any) -> bool:
    return is_number(value) and value not in (math.inf, -math.inf) and value % 1 == 0


def find(names: Names, size: int, position: Any) -> int | None:
    if names is not None and isinstance(names[1], dict):
        try:
            return names[1].get(position)
        except TypeError:  # it cannot be hashed
            return None
    if not (_is_whole(position) and 0 <= (packed := int(position)) <= MAX_POSITION):
        return None
    number = packed if names is None else search.number_of(packed, *names)
    return number if 0 <= number < size else None


def number_of(names: Names, size: int, position: Any) -> int:
    if (number := find(names, size, position)) is not None:
        return number
    if names is None or not isinstance(names[1], dict):
        whole("position", position, 0, size - 1 if names is None else MAX_POSITION)
    raise BadValueError(f"position {shown(position)} cannot be reached from the start")


def position_at(names: Names, number: int) -> Any:
    if names is None:
        return number
    return names[0][number] if isinstance(names[0], list) else int(names[0][number])


class SolvedPositions:
    """What both kinds of solution are: a cell for each position, by its number."""

    _cells: NDArray[Any]
    _names: Names

    def __len__(self) -> int:
        return len(self._cells)

    def __contains__(self, position: object) -> bool:
        return find(self._names, len(self), position) is not None

    def __iter__(self) -> Iterator[Any]:
        return (position_at(self._names, number) for number in range(len(self)))

    def _number(self, position: Hashable) -> int:
        return number_of(self._names, len(self), position)


def checked_start(start: Any, compiled: bool | None) -> tuple[Any, bool]:
    """The first position, and whether the rules are to be compiled."""
    if _is_whole(start) if compiled is None else flag("compiled", compiled):
        with suggesting_plain_python():
            return whole("start", start, 0, MAX_POSITION), True
    try:
        hash(start)
    except TypeError:
        raise BadTypeError(
            f"start must be hashable, such as a tuple or a string, not {shown(start)}"
        ) from None
    return start, False


def check_callable(**functions: object) -> None:
    for name, function in functions.items():
        if not callable(function):
            raise BadTypeError(f"{name} must be a function, not {shown(function)}")


@contextmanager
def suggesting_plain_python() -> Iterator[None]:
    try:
        yield
    except (BadTypeError, BadValueError) as error:
        if "random" in str(error):  # which is no less wrong in plain Python
            raise
        raise type(error)(f"{error}; or pass compiled=False") from None


def check_count(found: int, max_positions: int) -> None:
    if found > max_positions:
        raise BadValueError(
            f"the game has more than max_positions={max_positions:,} positions: "
            "raise that limit, or check that the game is finite"
        )


def strides() -> Iterator[int]:
    """How many positions to expand between reports, however slow the user's rules are."""
    stride = 16
    while True:
        started = time.perf_counter()
        yield stride
        is_slow = time.perf_counter() - started > SLICE_SECONDS
        stride = max(1, stride // 2) if is_slow else min(2 * stride, 2**20)
