"""Retrograde analysis over a stored graph: successors in CSR form, reversed here."""

from libc.stdint cimport int8_t, int64_t, uint32_t
from libc.string cimport memcpy

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.memory cimport allocate, allocate_zeros
from pygames._core.graph.retrograde cimport Parents, Propagation, Source, finish, propagate

cdef enum:
    PLAYING = 2   # an outcome other than 1, 0 and -1


cdef struct Stored:
    Py_ssize_t size
    const int64_t* indptr
    const int8_t* outcomes
    uint32_t* starts     # position p's parents are parents[starts[p]:starts[p + 1]]
    uint32_t* parents


cdef void stored_parents(void* graph, uint32_t position, Parents* parents) noexcept nogil:
    cdef const Stored* stored = <Stored*>graph
    cdef size_t count = stored.starts[position + 1] - stored.starts[position]
    cdef const uint32_t* first = stored.parents + stored.starts[position]
    memcpy(parents.single + parents.singles, first, count * sizeof(uint32_t))
    parents.singles = parents.count = parents.count + count


cdef int begin(void* graph, Propagation* work) except -1 nogil:
    cdef const Stored* stored = <Stored*>graph
    cdef Py_ssize_t position
    for position in range(stored.size):
        work.cells[position] = stored.indptr[position + 1] - stored.indptr[position]
        if stored.outcomes[position] == 1:
            finish(work, position, True)
        elif stored.outcomes[position] == -1:
            finish(work, position, False)
    return 0


def solve(
    const int64_t[::1] indptr, const uint32_t[::1] indices, const int8_t[::1] outcomes,
    uint32_t[::1] cells, on_progress,
):
    """Fill cells (n,). Every position has an outcome or a move; those with an outcome are over."""
    cdef Stored stored
    cdef Py_ssize_t position, edge, size = cells.shape[0]
    cdef size_t most_parents = 0
    cdef int64_t unchecked = 0
    memory = []
    stored.size, stored.indptr, stored.outcomes = size, &indptr[0], &outcomes[0]
    stored.starts = <uint32_t*>allocate_zeros(memory, (size + 2) * sizeof(uint32_t))
    stored.parents = <uint32_t*>allocate(memory, indices.shape[0] * sizeof(uint32_t))
    with nogil:
        for position in range(size):
            if outcomes[position] == PLAYING:
                for edge in range(indptr[position], indptr[position + 1]):
                    stored.starts[indices[edge] + 2] += 1
                count_work(&unchecked, 5 * (indptr[position + 1] - indptr[position]))
        for position in range(size):
            most_parents = max(most_parents, stored.starts[position + 2])
            stored.starts[position + 2] += stored.starts[position + 1]
        for position in range(size):
            if outcomes[position] == PLAYING:
                for edge in range(indptr[position], indptr[position + 1]):
                    stored.parents[stored.starts[indices[edge] + 1]] = position
                    stored.starts[indices[edge] + 1] += 1
                count_work(&unchecked, 10 * (indptr[position + 1] - indptr[position]))
    propagate(Source(&stored, size, most_parents, stored_parents), &cells[0], begin, on_progress)
