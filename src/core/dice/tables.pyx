"""How often each die beats each other one.

Faces are given as ranks among all the values: die i has ranks[starts[i]:starts[i + 1]].
With below[rank, j] the number of die j's faces under that rank,

    wins[i, j] = sum over the faces of die i of below[rank, j],

which adds whole rows, and so vectorises.
"""

from libc.stdint cimport int32_t, int64_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.memory cimport allocate_zeros

ctypedef fused count:
    int32_t
    int64_t


def fill_wins(
    const int64_t[::1] ranks, const int64_t[::1] starts, Py_ssize_t values,
    count[:, ::1] wins, Py_ssize_t first, Py_ssize_t stop,
):
    """Fill wins[:, first:stop]."""
    cdef Py_ssize_t die, face, column, rank, width = stop - first
    memory = []
    cdef int32_t* below = <int32_t*>allocate_zeros(memory, (values + 1) * width * sizeof(int32_t))
    cdef const int32_t* one
    cdef const int32_t* two
    cdef count* row
    cdef int64_t unchecked = 0
    with nogil:
        for column in range(width):
            for face in range(starts[first + column], starts[first + column + 1]):
                below[(ranks[face] + 1) * width + column] += 1
        for rank in range(values):
            for column in range(width):
                below[(rank + 1) * width + column] += below[rank * width + column]

        for die in range(wins.shape[0]):
            row = &wins[die, first]
            # Faces go two at a time; with an odd number, the first goes alone. Row 0 is zeros.
            face = starts[die] + (starts[die + 1] - starts[die]) % 2
            one = below + (ranks[face - 1] * width if face > starts[die] else 0)
            for column in range(width):
                row[column] = one[column]
            while face < starts[die + 1]:
                one, two = below + ranks[face] * width, below + ranks[face + 1] * width
                for column in range(width):
                    row[column] += one[column] + two[column]
                face += 2
            count_work(&unchecked, (starts[die + 1] - starts[die]) * (width // 8 + 2))
