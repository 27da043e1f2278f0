import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Ints, Words

def number_of(position: int, positions: Ints, slots: Words) -> int: ...
def index(positions: Ints, slots: Words) -> None: ...
def advance(
    address: int,
    moves: Ints,
    positions: Ints,
    slots: Words,
    indptr: Ints,
    indices: Words,
    outcomes: NDArray[np.int8],
    done: int,
    found: int,
    stop: int,
) -> tuple[int, int, int]: ...
