from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Words
from pygames._checks import Progress

@final
class Board:
    def __init__(
        self,
        rules: object,
        sides: NDArray[np.int32],
        choices: NDArray[np.int32],
        numbers: NDArray[np.int32],
    ) -> None: ...
    def number(self, hands: Sequence[int]) -> int: ...
    def moves(
        self, mover: int, opponent: int
    ) -> list[tuple[int, int, int, int, int, int, int]]: ...
    def solve(self, cells: Words, on_progress: Progress) -> None: ...
    def count_reachable(
        self, mover: int, opponent: int, cells: Words, on_progress: Progress
    ) -> tuple[int, int, int]: ...
