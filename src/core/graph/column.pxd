# An array that grows at its end.

from libc.stdint cimport uint8_t


cdef class Column:
    cdef object array
    cdef uint8_t* data
    cdef size_t size, room, width

    cdef int grow(self, size_t room) except -1
    cdef used(self)


cdef inline uint8_t* extend(Column column, size_t count) except NULL nogil:
    """Returns the new part, which is zeros unless it has been used before."""
    column.size += count
    if column.size > column.room:
        with gil:
            column.grow(column.size + column.size // 2)
    return column.data + (column.size - count) * column.width
