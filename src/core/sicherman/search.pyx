"""Which shares of a polynomial's factors could be a die, with the rest being the other dice.

The factors are in two halves. A half is an array (shares, 2, terms): for each way to share it,
the first terms of the die's part and of the rest's. A die is a product of one part from each
half, and is dropped at its first impossible coefficient, which mostly comes within a few.

Arithmetic wraps modulo 2^32. A real die's coefficients are small, so they come out right and it
is never dropped; anything that passes by wrapping is caught by the caller's exact check.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t


cdef inline uint32_t coefficient(
    const uint32_t* one, const uint32_t* two, Py_ssize_t term
) noexcept nogil:
    cdef uint32_t total = 0
    cdef Py_ssize_t index
    for index in range(term + 1):
        total += one[index] * two[term - index]
    return total


def survivors(
    const uint32_t[:, :, ::1] first, const uint32_t[:, :, ::1] second,
    uint64_t sides, uint64_t other_sides, int64_t[:, ::1] pairs,
):
    """Write the rows of `first` and `second` whose coefficients fit the sides; returns how many."""
    cdef Py_ssize_t row, column, term, terms = first.shape[2], found = 0
    cdef const uint32_t* one
    cdef const uint32_t* two
    cdef uint64_t faces, other_faces
    with nogil:
        for row in range(first.shape[0]):
            one = &first[row, 0, 0]
            for column in range(second.shape[0]):
                two = &second[column, 0, 0]
                faces = other_faces = 0
                for term in range(terms):
                    # A negative coefficient wraps to a huge one, so one test serves for both.
                    faces += coefficient(one, two, term)
                    other_faces += coefficient(one + terms, two + terms, term)
                    if faces > sides or other_faces > other_sides:
                        break
                else:
                    pairs[found, 0], pairs[found, 1] = row, column
                    found += 1
    return found
