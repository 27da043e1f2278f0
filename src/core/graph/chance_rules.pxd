# What the search asks of a game of chance, and how it writes the answers down.

from libc.stdint cimport int64_t, uint8_t, uint32_t

cdef enum:
    MAX_MOVES = 1_000_000   # of one position, over all its rolls
    PASSES_TURN = 1         # the flags of a move
    ENDS_ROLL = 2
    FLAG_BITS = 2           # a listed move is the next position's number, above its flags


cdef struct Listed:     # a position. Its moves and weights follow those of the one before.
    uint32_t number
    uint32_t moves      # none if the game is over
    uint32_t weights    # one a roll; or, if the game is over, its payoff


cdef class Rules:
    cdef readonly bint has_points
    # The moves of the last position expanded, roll by roll:
    cdef int64_t* children
    cdef uint8_t* flags
    cdef double* points
    cdef double* weights    # as in Listed
    cdef list memory

    cdef int64_t expand(self, int64_t position) except -1 nogil
