# From a turn's outcomes to the expected turns of a game, over the points still needed.
#
#   turns[needed] = (1 + sum over total < needed of held[total] * turns[needed - total])
#                   / the chance of no bust, since a bust repeats the same turn
#
# Every sum runs from the highest total down, so its bits do not depend on the loop's bounds.

from libc.math cimport INFINITY

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate_zeros
from pygames._core.pig.turn cimport Turn

cdef enum:
    BLOCK = 4


cdef inline reals* new_turns(int target, list owner) except NULL:
    """turns[0] and those before it stay 0: the game is over."""
    return <reals*>allocate_zeros(owner, (target + 2 * BLOCK) * sizeof(reals)) + BLOCK


cdef inline reals _capped(reals turns) noexcept nogil:
    return lesser(turns, splat(1e300))  # a lane's zero times infinity would be NaN


cdef inline reals finite_or_endless(reals turns) noexcept nogil:
    return choose(below(turns, splat(1e280)), turns, splat(INFINITY))


cdef inline void solve_one(const Turn* turn, reals* turns) noexcept nogil:
    """Fill in turns[turn.needed], given those below it."""
    cdef reals expected = splat(1)
    cdef int total
    for total in range(turn.last_hold, turn.first_hold - 1, -1):
        expected += turn.held[total] * turns[turn.needed - total]
    turns[turn.needed] = _capped(expected / turn.survives)


cdef inline int solve_all(Turn* turn, reals* turns) except -1 nogil:
    """Fill in turns[turn.needed] for a policy that plays this turn from every score."""
    cdef const reals* held = turn.held
    cdef reals* attempts = turn.rolled  # reused: 1 / the chance of no bust, by points needed
    cdef reals survives = turn.survives
    cdef reals expected[BLOCK]
    cdef Py_ssize_t first = turn.first_hold, last = turn.last_hold, top = turn.top
    cdef Py_ssize_t needed, total, row

    attempts[top + 1] = splat(1) / survives
    for needed in range(top, 0, -1):
        # A turn that would bust from this total has by then already won.
        survives += turn.rolled[needed] * turn.game.bust_weight
        attempts[needed] = splat(1) / survives

    # Totals of BLOCK or more reach outside a block, so its rows can share each load.
    for needed in range(1, turn.needed - first + 1 if first <= last else 0, 4):
        for row in range(BLOCK):
            expected[row] = splat(1)
        for total in range(min(last, needed + BLOCK - 2), max(first, BLOCK) - 1, -1):
            for row in range(BLOCK):
                expected[row] += held[total] * turns[needed + row - total]
        for row in range(BLOCK):
            if first < BLOCK:
                for total in range(BLOCK - 1, 0, -1):
                    expected[row] += held[total] * turns[needed + row - total]
            turns[needed + row] = _capped(expected[row] * attempts[min(needed + row, top + 1)])
    solve_one(turn, turns)
    attempts[top + 1] = splat(0)
    return count_work(&turn.unchecked, turn.needed * max(last - first, 1))
