"""Grundy values of a subtraction game.

    values[pile] = the least number that is not values[pile - take] for any legal take
"""

from libc.stdint cimport int64_t

from pygames._core.common.memory cimport allocate_zeros


def fill(
    const int64_t[::1] takes, int64_t stuck, int64_t[::1] values, Py_ssize_t first, Py_ssize_t stop
):
    """Fill values[first:stop], given those before. takes ascend; with no move it is `stuck`."""
    memory = []
    # seen[value] is the last pile that could reach that value, so it never needs clearing.
    cdef int64_t* seen = <int64_t*>allocate_zeros(memory, (takes.shape[0] + 2) * sizeof(int64_t))
    cdef Py_ssize_t pile, index, value, legal = 0
    with nogil:
        for pile in range(first, stop):
            while legal < takes.shape[0] and takes[legal] <= pile:
                legal += 1
            for index in range(legal):
                seen[values[pile - takes[index]]] = pile
            value = 0
            while legal and seen[value] == pile:
                value += 1
            values[pile] = value if legal else stuck
