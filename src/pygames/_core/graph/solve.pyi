import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Ints, Words
from pygames._checks import Progress

def solve(
    indptr: Ints, indices: Words, outcomes: NDArray[np.int8], cells: Words, on_progress: Progress
) -> None: ...
