# A turn in which the mover may keep any dice and throw the rest.
#
# A keep is a multiset of faces. They are numbered from the full hands down to the empty one. Dice
# are thrown one at a time, so that a keep's worth is a mean over the keeps with one die more:
#
#   worth[keep] = sum over faces of chance[face] * worth[keep + face]
#
# and before each earlier throw, a hand is worth as much as the best keep within it.

from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from pygames._core.common.memory cimport allocate, allocate_zeros


cdef struct Rerolls:
    Py_ssize_t hands, keeps, faces, throws
    const int32_t* added    # (keeps - hands, faces) each keep that is no hand, with a die more
    const double* chances   # (faces,)
    double rounding         # of a turn's value, as a share of the largest worth
    double* worth           # (keeps,) the caller fills in the final hands'
    int32_t* best           # (throws, keeps) the best keep within each, by the throws that are left
    double* stages          # (throws, keeps) the worth of each keep, likewise


cdef inline Rerolls* new_rerolls(object source, list owner) except? NULL:
    """From the tables of a pygames.graph.Rerolls, or NULL for None."""
    if source is None:
        return NULL
    cdef Rerolls* turn = <Rerolls*>allocate_zeros(owner, sizeof(Rerolls))
    cdef const int32_t[:, ::1] added = source.added
    cdef const double[::1] chances = source.chances
    owner.append(source)
    turn.added, turn.chances, turn.faces = &added[0, 0], &chances[0], len(chances)
    turn.keeps, turn.hands = len(source.keeps), len(source.keeps) - len(added)
    turn.throws = source.throws
    turn.rounding = 2.0**-53 * (turn.faces + 2) * len(source.keeps[0]) * turn.throws
    turn.worth = <double*>allocate(owner, turn.keeps * sizeof(double))
    turn.best = <int32_t*>allocate(owner, turn.throws * turn.keeps * sizeof(int32_t))
    turn.stages = <double*>allocate_zeros(owner, turn.throws * turn.keeps * sizeof(double))
    return turn


cdef inline double _value(Rerolls turn, Py_ssize_t faces, bint recording) noexcept nogil:
    cdef Py_ssize_t left, keep, face, more
    cdef const int32_t* added = turn.added - turn.hands * faces
    cdef int32_t* best
    cdef double mean
    for left in range(1, turn.throws + 1):
        for keep in range(turn.hands, turn.keeps):
            mean = 0
            for face in range(faces):
                mean += turn.chances[face] * turn.worth[added[keep * faces + face]]
            turn.worth[keep] = mean
        if left == turn.throws:
            break
        best = turn.best + left * turn.keeps
        if recording:
            memcpy(turn.stages + left * turn.keeps, turn.worth, turn.keeps * sizeof(double))
            for keep in range(turn.keeps):
                best[keep] = keep
        for keep in range(turn.keeps - 1, turn.hands - 1, -1):
            mean = turn.worth[keep]
            for face in range(faces):
                more = added[keep * faces + face]
                if recording and mean > turn.worth[more]:
                    best[more] = best[keep]
                turn.worth[more] = max(mean, turn.worth[more])
    return turn.worth[turn.keeps - 1]


cdef inline double turn_value(const Rerolls* turn) noexcept nogil:
    if turn.faces == 6:  # as a constant, it is unrolled
        return _value(turn[0], 6, False)
    return _value(turn[0], turn.faces, False)


cdef inline void hand_chances(const Rerolls* turn, double* chances) noexcept nogil:
    """How often the best keeps end on each hand. It also fills in `stages`."""
    cdef Py_ssize_t left, keep, face, kept
    cdef double* flow = turn.worth
    cdef const int32_t* added = turn.added - turn.hands * turn.faces
    memcpy(turn.stages, turn.worth, turn.hands * sizeof(double))
    _value(turn[0], turn.faces, True)
    memset(flow, 0, turn.keeps * sizeof(double))
    flow[turn.keeps - 1] = 1
    for left in range(turn.throws - 1, -1, -1):
        for keep in range(turn.keeps - 1, turn.hands - 1, -1):
            for face in range(turn.faces):
                flow[added[keep * turn.faces + face]] += flow[keep] * turn.chances[face]
            flow[keep] = 0
        for keep in range(turn.hands if left else 0):
            kept = turn.best[left * turn.keeps + keep]
            if kept != keep:
                flow[kept], flow[keep] = flow[kept] + flow[keep], 0
    memcpy(chances, flow, turn.hands * sizeof(double))
