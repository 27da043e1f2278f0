from typing import final

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats, Words

@final
class Batch:
    culprit: int
    change: float
    def __init__(
        self,
        cells: NDArray[np.uint8],
        tolerance: float,
        sizes: Words,
        listed: Words,
        moves: Words,
        points: Floats,
        weights: Floats,
    ) -> None: ...
    def settle(self) -> bool: ...
    def equations(self) -> tuple[Words, Words, Floats, Words, Floats, Floats, Floats]: ...
    def accept(self, values: Floats, errors: Floats) -> bool: ...
