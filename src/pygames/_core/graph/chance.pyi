from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats, Words

@final
class Batch:
    culprit: int
    error: float
    worst: float
    unsettled: tuple[float, float]
    ranked: Words
    def __init__(
        self,
        cells: NDArray[np.uint8],
        tolerance: float,
        discount: float,
        endless: float | None,
        rerolls: Any,
        worst: float,
        sizes: Words,
        listed: Words,
        moves: Words,
        points: Floats,
        weights: Floats,
    ) -> None: ...
    def settle(self) -> bool: ...
    def equations(self) -> tuple[Any, ...]: ...
    def accept(self, values: Floats, errors: Floats) -> None: ...
