"""Values the components of a game of chance as the search hands them on, or says why it cannot."""

from typing import Any

import numpy as np

from pygames._arrays import grown
from pygames._core.graph.chance import Batch
from pygames._memory import check_fits
from pygames.errors import BadValueError

CELL = np.dtype([("value", np.float64), ("error", np.float32)])  # as in chance.pyx
MAX_MOVES_AT_ONCE = 2**30
SCRATCH = 3  # times a batch's own bytes
LEAST_GAIN = 10  # by which a round of sweeps must divide the change to earn another


class UnsettledError(Exception):
    """Its arguments are a position's number, and the reason."""


class Values:
    def __init__(self, tolerance: float) -> None:
        self.tolerance, self.cells = tolerance, np.empty(0, CELL)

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
        check_fits("this game", (1 + SCRATCH) * sum(part.nbytes for part in listing))
        if found > len(self.cells):
            self.cells = grown(self.cells.view(np.uint8), found * 3 // 2 * CELL.itemsize).view(CELL)
        batch = Batch(self.cells.view(np.uint8), self.tolerance, *listing)
        stuck_at, change = None, np.inf
        while not batch.settle():
            if batch.culprit != stuck_at:
                stuck_at, change = batch.culprit, np.inf
                if self._settles_directly(batch):
                    continue
            if not batch.change < change / LEAST_GAIN:
                raise UnsettledError(
                    batch.culprit,
                    "play from there can go on for ever, or for too long, among more positions "
                    "than can be solved for directly",
                )
            change = batch.change

    def _settles_directly(self, batch: Batch) -> bool:
        from pygames.graph._direct import solve_directly

        if (answer := solve_directly(*batch.equations())) is None:
            return False
        if batch.accept(*answer):
            return True
        if np.isinf(error := answer[1].max()):
            raise UnsettledError(
                batch.culprit,
                "play from there that is as good as the best can go on for ever, or all but. "
                "Make the rules end such play, or charge points for it",
            )
        raise UnsettledError(
            batch.culprit,
            f"rounding may be as much as {error:.1g} there, so tolerance={self.tolerance:g} "
            "cannot be proven",
        )
