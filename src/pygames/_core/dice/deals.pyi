import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Ints

def search(
    length: int,
    sides: int,
    least_wins: int,
    sums: Ints | None,
    total: int,
    found: NDArray[np.int8] | None,
) -> int: ...
