"""Breadth-first search for the positions of a user's game, numbered as they are found."""

from libc.stdint cimport int8_t, int64_t, uint32_t, uintptr_t

from pygames._core.common.memory cimport prefetch
from pygames._core.graph.numbering cimport enter_all, home, slot_of

# Writes the outcome and the moves, and returns how many moves, or -1 if something is wrong.
ctypedef int64_t (*Expand)(int64_t position, int64_t* moves, int8_t* outcome) noexcept nogil


def number_of(int64_t position, const int64_t[::1] positions, const uint32_t[::1] slots):
    """-1 for a position that is not there."""
    return <int64_t>slots[slot_of(position, &positions[0], &slots[0], slots.shape[0])] - 1


def index(const int64_t[::1] positions, uint32_t[::1] slots):
    """Enter the positions in an empty table."""
    with nogil:
        enter_all(&positions[0], positions.shape[0], &slots[0], slots.shape[0])


def advance(
    uintptr_t address, int64_t[::1] moves, int64_t[::1] positions, uint32_t[::1] slots,
    int64_t[::1] indptr, uint32_t[::1] indices, int8_t[::1] outcomes,
    Py_ssize_t done, Py_ssize_t found, Py_ssize_t stop,
):
    """Expand positions from `done` up to `stop`, or until the arrays may lack room for one.

    Returns (done, found, moves of the position that it stopped at: 0 if none, -1 if it failed).
    """
    cdef Expand expand = <Expand>address
    cdef Py_ssize_t move, room, count = 0
    cdef size_t slot
    with nogil:
        while done < min(found, stop):
            count = expand(positions[done], &moves[0], &outcomes[done])
            room = min(positions.shape[0] - found, indices.shape[0] - indptr[done])
            if not 0 <= count <= room:
                break
            for move in range(count):
                prefetch(&slots[home(moves[move], slots.shape[0])])
            for move in range(count):
                slot = slot_of(moves[move], &positions[0], &slots[0], slots.shape[0])
                if slots[slot] == 0:
                    positions[found] = moves[move]
                    found += 1
                    slots[slot] = found
                indices[indptr[done] + move] = slots[slot] - 1
            indptr[done + 1] = indptr[done] + count
            done += 1
            count = 0
    return done, found, count
