"""An array that grows at its end."""

import numpy as np

from pygames._arrays import grown


cdef class Column:
    def __init__(self, dtype, size_t width=0, size_t room=0):
        self.array, self.width = np.empty(0, dtype), width or np.dtype(dtype).itemsize
        self.grow(room + 1024)

    cdef int grow(self, size_t room) except -1:
        """Not by `resize`: only a new array gets huge pages."""
        self.array = grown(self.array, room * self.width // self.array.itemsize)
        cdef uint8_t[::1] view = self.array.view(np.uint8)
        self.data, self.room = &view[0], room
        return 0

    cdef used(self):
        return self.array[:self.size * self.width // self.array.itemsize]
