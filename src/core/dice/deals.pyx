"""Cycles of dice that use each value once: deal the values out in rising order.

A value that goes to a die beats all that the next die has so far, and loses to all that it gets
later. So each link's losses are known as they happen, and a deal is dropped once one has too many.
The lowest value goes to die 0, which counts each cycle once.
"""

from libc.stdint cimport int8_t, int64_t
from libc.string cimport memcpy, memset

from pygames._core.common.interrupts cimport count_work

cdef enum:
    MOST_DICE = 12
    MOST_VALUES = 64


cdef struct Deal:
    int length, sides, values
    int room[MOST_DICE]         # faces that a die still lacks
    int slack[MOST_DICE]        # pairs that it may still lose to the next
    int64_t lacking[MOST_DICE]  # of its total
    const int64_t* sums         # (values + 1,) of the lowest values; NULL if any total will do
    int8_t owners[MOST_VALUES]
    int8_t* found               # (limit, values) or NULL
    int64_t count, limit, unchecked


cdef inline bint can_finish(const Deal* deal, int value) noexcept nogil:
    cdef int die, room, pairs
    cdef double spare = 0
    for die in range(deal.length if deal.sums else 0):
        room = deal.room[die]
        if not (
            deal.sums[value + room] - deal.sums[value]
            <= deal.lacking[die]
            <= deal.sums[deal.values] - deal.sums[deal.values - room]
        ):
            return False
    # In a throw of the faces to come some link must lose, so their chances to lose sum to 1.
    for die in range(deal.length):
        pairs = deal.room[die] * deal.room[die + 1 if die + 1 < deal.length else 0]
        if deal.slack[die] >= pairs:
            return True
        spare += <double>deal.slack[die] / pairs
    return spare > 1 - 1e-9


cdef int give(Deal* deal, int value) except -1 nogil:
    cdef int die, lost
    cdef int64_t amount
    if value == deal.values:
        if deal.found:
            memcpy(deal.found + deal.count * deal.values, deal.owners, deal.values)
        deal.count += 1
        return 0
    count_work(&deal.unchecked, 10 * deal.length)
    amount = deal.sums[value + 1] - deal.sums[value] if deal.sums else 0
    for die in range(deal.length if value else 1):
        lost = deal.room[die + 1 if die + 1 < deal.length else 0]
        if deal.room[die] and lost <= deal.slack[die] and deal.count < deal.limit:
            deal.owners[value] = die
            deal.room[die] -= 1
            deal.slack[die] -= lost
            deal.lacking[die] -= amount
            if can_finish(deal, value + 1):
                give(deal, value + 1)
            deal.room[die] += 1
            deal.slack[die] += lost
            deal.lacking[die] += amount
    return 0


def search(
    int length, int sides, int least_wins, const int64_t[::1] sums, int64_t total,
    int8_t[:, ::1] found,
):
    """Fill found (limit, values) with each value's die, or if it is None count all the cycles."""
    cdef Deal deal
    cdef int die
    assert length <= MOST_DICE and length * sides <= MOST_VALUES
    memset(&deal, 0, sizeof(deal))
    deal.length, deal.sides, deal.values, deal.limit = length, sides, length * sides, 1LL << 62
    if sums is not None:
        deal.sums = &sums[0]
    if found is not None:
        deal.found, deal.limit = &found[0, 0], found.shape[0]
    for die in range(length):
        deal.room[die], deal.slack[die] = sides, sides * sides - least_wins
        deal.lacking[die] = total
    with nogil:
        give(&deal, 0)
    return deal.count
