# Scratch memory that frees itself.

from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.stdint cimport uintptr_t
from libc.stdlib cimport calloc, free, malloc

cdef extern from *:
    void prefetch "__builtin_prefetch" (const void* address) nogil

cdef enum:
    CACHE_LINE = 64


cdef inline void _release(object capsule) noexcept:
    free(PyCapsule_GetPointer(capsule, NULL))


cdef inline void* _adopt(list owner, void* block, size_t size) except NULL:
    if block == NULL:
        raise MemoryError(f"cannot allocate {size:,} bytes")
    owner.append(PyCapsule_New(block, NULL, _release))
    return <void*>((<uintptr_t>block + CACHE_LINE - 1) & ~<uintptr_t>(CACHE_LINE - 1))


cdef inline void* allocate(list owner, size_t size) except NULL:
    """Aligned memory that lives as long as `owner`."""
    return _adopt(owner, malloc(size + CACHE_LINE), size)


cdef inline void* allocate_zeros(list owner, size_t size) except NULL:
    return _adopt(owner, calloc(size + CACHE_LINE, 1), size)
