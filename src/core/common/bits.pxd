# Sets of small numbers as arrays of 64-bit words.

from libc.stdint cimport uint64_t


cdef extern from *:
    int count_ones "__builtin_popcountll" (uint64_t word) nogil
    int lowest_bit "__builtin_ctzll" (uint64_t word) nogil


cdef inline bint has_bit(const uint64_t* bits, size_t index) noexcept nogil:
    return (bits[index // 64] >> (index % 64)) & 1


cdef inline Py_ssize_t next_bit(const uint64_t* bits, size_t start, size_t width) noexcept nogil:
    """The least member from `start` on, or -1."""
    cdef size_t word = start // 64
    cdef uint64_t members = bits[word] & (~0ULL << (start % 64)) if word < width else 0
    while members == 0:
        word += 1
        if word >= width:
            return -1
        members = bits[word]
    return 64 * word + lowest_bit(members)
