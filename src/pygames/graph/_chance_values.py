"""Values the components of a game of chance as the search hands them on, or says why it cannot."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats, Words, grown
from pygames._checks import shown
from pygames._core.graph.chance import Batch
from pygames._core.graph.numbering import Numbering
from pygames._core.graph.rules import FLAGS
from pygames._memory import check_fits
from pygames.errors import BadValueError
from pygames.graph._rerolls import Tables

if TYPE_CHECKING:
    from pygames.graph._equations import Equations

CELL = np.dtype([("value", np.float64), ("error", np.float32)])  # as in chance.pyx
MAX_MOVES_AT_ONCE = 2**30
SCRATCH = 3  # times a batch's own bytes
LEAST_GAIN = 10  # by which a round of sweeps must divide the change to earn another


class Terms(NamedTuple):
    tolerance: float
    discount: float
    endless: float | None
    rerolls: Tables | None


class _UnsettledError(Exception):
    """Its arguments are a position's number, and the reason."""


def _would_do(error: float) -> str:
    """A looser tolerance lets cycles use up to half of it."""
    return f"tolerance={10.0 ** math.ceil(math.log10(2 * error)):g} would do"


class Values:
    def __init__(self, terms: Terms) -> None:
        self._terms, self._cells, self._worst = terms, np.empty(0, CELL), 0.0
        self._ranked: list[Words] = []

    @contextmanager
    def naming(self, numbering: Numbering) -> Iterator[None]:
        """Only the searching thread may look up a position."""
        try:
            yield
        except _UnsettledError as error:
            number, reason = error.args
            raise BadValueError(f"from position {shown(numbering[number])}, {reason}") from None

    def add(self, found: int, listing: tuple[Any, ...]) -> None:
        """`listing` is from `Search.take`, when it had found so many positions."""
        sizes, _, moves, *_ = listing
        if not len(sizes):
            return
        if len(moves) > MAX_MOVES_AT_ONCE:
            raise BadValueError(
                "the game has positions that all lead to each other, with more than the limit of "
                f"{MAX_MOVES_AT_ONCE:,} moves among them"
            )
        if self._terms.endless and (moves & FLAGS[0]).any():
            raise BadValueError(f"for two players endless must be 0, not {self._terms.endless:g}")
        check_fits("this game", (1 + SCRATCH) * sum(part.nbytes for part in listing))
        if found > len(self._cells):
            room = found * 3 // 2 * CELL.itemsize
            self._cells = grown(self._cells.view(np.uint8), room).view(CELL)
        batch = Batch(self._cells.view(np.uint8), *self._terms, self._worst, *listing)
        stuck_at, before = None, np.full(2, np.inf)
        while not batch.settle():
            if batch.culprit != stuck_at:
                stuck_at, before = batch.culprit, np.full(2, np.inf)
                if self._terms.rerolls is None and _settles_directly(batch):
                    continue
            if not (batch.unsettled < before / LEAST_GAIN).any():
                raise _refusal(batch, None)
            before = np.array(batch.unsettled)
        self._worst = batch.worst
        self._ranked += [ranked] if len(ranked := batch.ranked) else []

    def finished(self, numbering: Numbering) -> tuple[NDArray[Any], Words]:
        """Each position's cell and rank."""
        cells, ranks = self._cells[: len(numbering)], np.zeros(len(numbering), np.uint32)
        if self._worst > self._terms.tolerance:
            number = np.argmax(cells["error"] / np.maximum(1, np.abs(cells["value"])))
            raise BadValueError(
                f"the game ends, but is too ill-conditioned for tolerance={self._terms.tolerance:g}"
                f": rounding may be as much as {self._worst:.1g} at position "
                f"{shown(numbering[int(number)])}, so {_would_do(self._worst)}"
            )
        for_ranks = np.concatenate([np.empty(0, np.uint32), *self._ranked])
        ranks[for_ranks] = np.arange(1, len(for_ranks) + 1)
        return cells, ranks


def _equations(batch: Batch) -> "Equations":
    from pygames.graph._equations import Equations

    return Equations(*batch.equations())


def _settles_directly(batch: Batch) -> bool:
    """False if the component is too large, or sweeps may yet settle it."""
    from pygames.graph._direct import solve_directly

    equations = _equations(batch)
    answer = solve_directly(equations if equations.endless is None else equations.without_waits())
    if answer is not None and np.isfinite(answer[1]).all():
        batch.accept(*answer)
        return True
    if answer is not None and equations.endless is None:
        raise _refusal(batch, answer[0])
    return False


def _refusal(batch: Batch, values: Floats | None) -> _UnsettledError:
    """`values` are the direct solver's, if it had any."""
    equations, slack = _equations(batch), 0.0
    if values is None:
        values, slack = equations.values[: len(equations.roll_starts) - 1], batch.unsettled[0]
    staying, _ = equations.circles(equations.nearly_best(values, slack) & (equations.discount == 1))
    if equations.points[staying].any():
        reason = (
            "points can be won or lost without end, so there is no total: "
            "make the rules end such play, or pass a discount below 1"
        )
    elif staying.any() and equations.endless is None:
        cause = "a free wait is as good as the best move"
        if len(equations.values) == len(values):
            cause = "play is stuck short of any outcome"
        reason = f"{cause}, so it can go on for ever: say what that is worth, as with endless=0"
    elif batch.error < 0.05:
        reason = f"the game is too long for its values to be proven; {_would_do(batch.error)}"
    else:
        reason = (
            "play lasts so long that the game is too ill-conditioned for any tolerance, "
            "or too large to be solved for directly"
        )
    return _UnsettledError(batch.culprit, reason)
