# The outcomes of one turn, by a forward pass over rolls, for LANES policies at once.
#
#   chance[rolls + 1, total] = sum over rows of chance[rolls, total - points] * the row's chance,
#
# taken over the totals on which the policy rolls. Lanes share their loop bounds, but outside
# its own range a lane adds only exact zeros, so its result never depends on its neighbours.

from libc.stdint cimport int64_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate_zeros
from pygames._core.pig.rules cimport Game, push_lanes


cdef struct Turn:
    Game* game
    int needed        # a turn total that wins at once
    int rolls
    int low, high     # the totals that `chance` covers
    int top           # the highest total below `needed` that the turn reached
    int first_hold, last_hold
    reals* chance     # chance[total] of facing that decision after `rolls` rolls
    reals* spare
    reals* held       # held[total]: the chance of banking it
    reals* rolled     # rolled[total]: the chance of rolling on from it, over the total weight
    reals won         # the chance of reaching `needed`
    reals survives    # the chance of not failing
    int64_t unchecked


cdef inline Turn* new_turn(Game* game, list owner) except NULL:
    cdef size_t size = (game.target + game.most + 8) * sizeof(reals)
    cdef Turn* turn = <Turn*>allocate_zeros(owner, sizeof(Turn))
    turn.game = game
    turn.chance = <reals*>allocate_zeros(owner, size)
    turn.spare = <reals*>allocate_zeros(owner, size)
    turn.held = <reals*>allocate_zeros(owner, size)
    turn.rolled = <reals*>allocate_zeros(owner, size)
    return turn


cdef inline int begin_turn(Turn* turn, int needed) except -1 nogil:
    """Make the opening roll; returns whether any decision follows."""
    cdef int total
    for total in range(turn.top + 1):
        turn.held[total] = turn.rolled[total] = splat(0)
    turn.needed = needed
    turn.rolls = turn.low = turn.high = turn.top = 0
    turn.chance[0] = splat(1)
    turn.won = splat(0)
    return decide_and_roll(turn, splat(0), splat(0))


cdef inline int decide_and_roll(Turn* turn, reals first_hold, reals hold_end) except -1 nogil:
    """Hold on totals in [first_hold, hold_end), roll on the rest; returns whether any are left."""
    cdef Game* game = turn.game
    cdef reals* chance = turn.chance
    cdef reals* after = turn.spare
    cdef reals* held = turn.held
    cdef reals* rolled = turn.rolled
    cdef reals at = splat(turn.low), per_weight = splat(1 / game.total_weight), won = turn.won
    cdef reals share, one = splat(0), two = one, three = one, four = one
    cdef uints holds
    cdef bint five_in_a_row = game.five_in_a_row
    cdef Py_ssize_t total, low = turn.low, high = turn.high, least = game.least
    cdef Py_ssize_t last_roll = -1

    turn.top = max(turn.top, high)
    for total in range(low, high + 1):
        holds = at_least(at, first_hold) & below(at, hold_end)
        share = keep(~holds, chance[total]) * per_weight
        held[total] += keep(holds, chance[total])
        rolled[total] += share
        last_roll = total if any_positive(share) else last_roll
        at += 1
        if five_in_a_row:
            # A fast path for the usual die: the sum is a window of five shares, in registers.
            after[total + least] = share + four
            four, three, two, one = share + three, share + two, share + one, share
        else:
            chance[total] = share
    if last_roll < 0:
        return False
    if five_in_a_row:
        total = high + least
        after[total + 1], after[total + 2] = four, three
        after[total + 3], after[total + 4] = two, one
    else:
        for total in range(low + least, last_roll + game.most + 1):
            after[total] = splat(0)
        push_lanes(game, low, chance + low, last_roll + 1 - low, 1, after)
    count_work(&turn.unchecked, (high - low + 1) * game.scoring + game.most)

    low, high = low + least, last_roll + game.most
    while low < high and not any_positive(after[low]):
        low += 1
    for total in range(max(low, turn.needed), high + 1):
        won += after[total]
    turn.won, turn.chance, turn.spare = won, after, chance
    turn.low, turn.high = low, min(high, turn.needed - 1)
    turn.rolls += 1
    return turn.low <= turn.high


cdef inline void end_turn(Turn* turn) noexcept nogil:
    """Find the totals banked, and the chance of no failure, as a sum since it may be tiny."""
    cdef int total, first = 1, last = turn.top
    cdef reals survives = turn.won
    while last >= first and not any_positive(turn.held[last]):
        last -= 1
    while first <= last and not any_positive(turn.held[first]):
        first += 1
    for total in range(first, last + 1):
        survives += turn.held[total]
    turn.first_hold, turn.last_hold = first, last
    # The floor keeps divisions finite; see `whole_game`.
    turn.survives = greater(survives, splat(1e-300))
