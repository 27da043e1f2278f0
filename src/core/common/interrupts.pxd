# Lets Ctrl-C through to a kernel that runs without the GIL.

from libc.stdint cimport int64_t

cdef enum:
    STEPS_BETWEEN_CHECKPOINTS = 20_000_000   # about 20 ms


cdef inline int _checkpoint() except -1 with gil:
    from pygames._threads import checkpoint
    checkpoint()
    return 0


cdef inline int count_work(int64_t* unchecked, int64_t steps) except -1 nogil:
    """Add to the steps, of about a nanosecond each, made since the last look for an interrupt."""
    unchecked[0] += steps
    if unchecked[0] >= STEPS_BETWEEN_CHECKPOINTS:
        unchecked[0] = 0
        _checkpoint()
    return 0
