"""The array types that cross into kernels, and read-only arrays for frozen results."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Words = NDArray[np.uint32]
Counts = NDArray[np.signedinteger[Any]]

ArrayT = TypeVar("ArrayT", bound=NDArray[Any])


def frozen(array: ArrayT) -> ArrayT:
    array.setflags(write=False)
    return array


def grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    """A longer copy. The zeros at its end take no memory until they are written."""
    longer = np.zeros(size, array.dtype)
    longer[: len(array)] = array
    return longer
