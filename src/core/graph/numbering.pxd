# Positions, numbered as they are found.
# slots is an open-addressed hash table of 1 + a position's number, with 0 for a free slot.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.memory cimport prefetch


cdef inline size_t home(int64_t position, size_t slots) noexcept nogil:
    cdef uint64_t mixed = <uint64_t>position * 0x9E3779B97F4A7C15ULL
    return (((mixed ^ (mixed >> 32)) * 0xBF58476D1CE4E5B9ULL) >> 32) & (slots - 1)


cdef inline size_t slot_of(
    int64_t position, const int64_t* positions, const uint32_t* slots, size_t slot_count
) noexcept nogil:
    cdef size_t slot = home(position, slot_count)
    while slots[slot] and positions[slots[slot] - 1] != position:
        slot = (slot + 1) & (slot_count - 1)
    return slot


cdef inline int enter_all(
    const int64_t* positions, size_t count, uint32_t* slots, size_t slot_count
) except -1 nogil:
    """Into an empty table. They all differ, so none need be compared."""
    cdef size_t number, slot
    cdef int64_t unchecked = 0
    for number in range(count):
        prefetch(slots + home(positions[min(number + 16, count - 1)], slot_count))
        slot = home(positions[number], slot_count)
        while slots[slot]:
            slot = (slot + 1) & (slot_count - 1)
        slots[slot] = number + 1
        count_work(&unchecked, 20)
    return 0
