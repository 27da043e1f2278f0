# Where several moves are equally good, the first may go round for ever, as a stake of 0 does.
# So such positions are ranked: best play takes the first equal move that leads to a lower rank.

from libc.math cimport fabs
from libc.stdint cimport uint8_t, uint32_t

from pygames._core.graph.iteration cimport System, may_sweep

cdef enum:
    WILLING = 0, STALLING = 1, RANKED = 2   # a position's state; a player who is losing may stall


cdef inline bint may_go_round(const System* at, double tolerance) noexcept nogil:
    """In any such cycle, the best position has for every roll a move that keeps its value."""
    cdef size_t position, roll, move
    cdef double value, change
    for position in range(at.size):
        value = at.values[position]
        for roll in range(at.roll_starts[position], at.roll_starts[position + 1]):
            for move in range(at.move_starts[roll], at.move_starts[roll + 1]):
                change = at.values[at.moves[move] >> 1] * at.factors[at.moves[move] & 1] - value
                if at.moves[move] >> 1 < at.size and (
                    at.chances[roll] * fabs(change) <= 4 * tolerance * max(1, fabs(value))
                ):
                    break
            else:
                break
        else:
            return True
    return False


cdef inline bint _gets_on(
    const System* at, const uint8_t* states, size_t position, size_t choices, bint stalls
) noexcept nogil:
    cdef size_t roll, move, first, end, onward
    for roll in range(at.roll_starts[position], at.roll_starts[position + 1]):
        first, end, onward = at.move_starts[roll], at.move_starts[roll + 1], 0
        for move in range(first, end if stalls else min(first + choices, end)):
            onward += states[at.moves[move]] == RANKED
        if onward >= (end - first if stalls else 1):
            return True
    return False


cdef inline Py_ssize_t rank(System* at, uint8_t* states, uint32_t* ranked) except -1 nogil:
    """Here `at.moves` are only the equally good ones, each as its place, or `at.size` if outside.

    Lists the places at which the first will not do, from the lowest rank, and returns how many.
    Each round allows more of a roll's moves, so that the listed order holds as far as it can.
    """
    cdef size_t step, position, roll, count = 0, choices = 1, most = 0
    cdef bint has_grown, stalls
    for roll in range(at.roll_starts[at.size]):
        most = max(at.move_starts[roll + 1] - at.move_starts[roll], most)
    states[at.size] = RANKED
    while choices < 4 * most:
        has_grown = False
        may_sweep(at)
        for step in range(2 * at.size):
            position = at.size - 1 - step if step < at.size else step - at.size
            stalls = states[position] == STALLING and choices < 2 * most
            if states[position] != RANKED and _gets_on(at, states, position, choices, stalls):
                states[position], ranked[count], has_grown = RANKED, position, True
                count += choices > 1
        choices *= 1 if has_grown else 2
    return count
