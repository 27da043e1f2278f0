# One turn played as well as possible, given what each way of ending it is worth.
#
#   outlook[total] = max(worth[total] - worth[0], the mean of outlook[total after a roll])

from libc.stdint cimport uint8_t

from pygames._core.common.memory cimport allocate
from pygames._core.pig.rules cimport Game, pull


cdef struct BestTurn:
    uint8_t* rolls     # (target,) whether it rolls on each total
    double* outlook    # (target + most,) each total's worth above that of a bust
    double* survives   # (target + most,) scratch for `survival`


cdef inline BestTurn new_best_turn(const Game* game, list owner) except *:
    cdef size_t size = (game.target + game.most) * sizeof(double)
    return BestTurn(
        <uint8_t*>allocate(owner, game.target),
        <double*>allocate(owner, size),
        <double*>allocate(owner, size),
    )


cdef inline void find_best_turn(
    const Game* game, const double* worth, int needed, BestTurn best
) noexcept nogil:
    """worth[total] is that of banking the total: worth[0] is a bust, worth[needed] a win."""
    cdef int total
    cdef double rolling, holding
    for total in range(needed, needed + game.most):
        best.outlook[total] = worth[needed] - worth[0]
    for total in range(needed - 1, -1, -1):
        rolling = pull(game, total, best.outlook, True) / game.total_weight
        holding = worth[total] - worth[0]
        best.rolls[total] = rolling > holding or total == 0
        best.outlook[total] = rolling if best.rolls[total] else holding


cdef inline double survival(const Game* game, int needed, BestTurn best) noexcept nogil:
    """The chance that the turn does not bust."""
    cdef int total
    cdef double chance
    for total in range(needed + game.most - 1, -1, -1):
        chance = 1
        if total < needed and best.rolls[total]:
            chance = pull(game, total, best.survives, False) / game.total_weight
        best.survives[total] = chance
    return best.survives[0]
