from typing import final

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Ints
from pygames._core.ga.scorer import Scorer

@final
class HoldScorer(Scorer):
    def __init__(
        self,
        scores: Ints,
        opponents: Ints,
        costs: NDArray[np.float32],
        jumps: NDArray[np.float32],
        features: tuple[int, ...],
        units: int,
    ) -> None: ...
