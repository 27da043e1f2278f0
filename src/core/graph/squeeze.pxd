# The values of a component in which best play need not end, squeezed between two bounds.
#
# most[2 * p] is the most that the player to move at p can expect, and most[2 * p + 1] the most that
# the other can. Sweeps alone cannot lower a bound that a cycle keeps feeding. So each is also cut
# to the best way out that its player can reach without scoring, while the other keeps to his most
# hopeful moves; or to the worth of endless play. These are the widest paths of Phalakarn, Takisaka,
# Haas and Hasuo (2020).

from libc.math cimport INFINITY, fabs
from libc.stdint cimport int64_t

from pygames._core.graph.iteration cimport ROUNDING, Sum, System, add, may_sweep
from pygames._core.graph.rerolls cimport turn_value

cdef enum:
    SWEEPS_A_CUT = 8


cdef struct Bounds:
    double* most        # (2 * slots,) so that a move is its own index, or else that ^ 1
    double* reach       # (2 * size,) the widest paths
    double endless      # for the player to move
    double ceiling      # where they started; 0 before that
    double gap          # the widest between a position's two bounds


cdef inline double _most(
    const System* at, const double* most, size_t move, int side
) noexcept nogil:
    """That a move can be worth to the mover, or with side 1 to the other."""
    cdef double points = at.points[move] if at.points else 0
    return most[at.moves[move] ^ side] + (-points if side else points)


cdef inline double _mean(
    const System* at, const double* most, size_t position, int side
) noexcept nogil:
    """The mover chooses, so for the other side this is the least, as the most of its negation."""
    cdef size_t roll, move, first = at.roll_starts[position]
    cdef double best, size = 0, sign = 1 - 2 * side
    cdef Sum mean = Sum(0, 0)
    for roll in range(first, at.roll_starts[position + 1]):
        best = -INFINITY
        for move in range(at.move_starts[roll], at.move_starts[roll + 1]):
            best = max(sign * _most(at, most, move, side), best)
        add(&mean, at.chances[roll] * best)
        size = max(fabs(best), size) if at.rerolls else size + at.chances[roll] * fabs(best)
        if at.rerolls:
            at.rerolls.worth[roll - first] = best
    return sign * (turn_value(at.rerolls) if at.rerolls else mean.total) + at.rounding * size


cdef inline bint _sweep(const System* at, Bounds* bounds) noexcept nogil:
    cdef size_t state
    cdef bint has_fallen = False
    for state in reversed(range(2 * at.size)):
        has_fallen |= _lower(bounds.most + state, _mean(at, bounds.most, state >> 1, state & 1))
    return has_fallen


cdef inline bint _lower(double* bound, double value) noexcept nogil:
    cdef bint falls = value < bound[0]
    bound[0] = min(value, bound[0])
    return falls


cdef inline double _width(
    const System* at, const Bounds* bounds, size_t move, int side
) noexcept nogil:
    cdef double points = at.points[move] if at.points else 0
    cdef double width = _most(at, bounds.most, move, side)
    width += ROUNDING * fabs(width) * (points != 0)
    if at.moves[move] >> 1 < at.size and (-points if side else points) <= 0:
        return min(bounds.reach[at.moves[move] ^ side], width)
    return width


cdef inline bint _widen(const System* at, Bounds* bounds, size_t position) noexcept nogil:
    cdef size_t roll, move, hoped
    cdef double* reach = bounds.reach + 2 * position
    cdef double mine = reach[0], theirs = reach[1]
    for roll in range(at.roll_starts[position], at.roll_starts[position + 1]):
        hoped = at.move_starts[roll]
        for move in range(at.move_starts[roll], at.move_starts[roll + 1]):
            mine = max(_width(at, bounds, move, 0), mine)
            if _most(at, bounds.most, move, 0) > _most(at, bounds.most, hoped, 0):
                hoped = move
        theirs = max(_width(at, bounds, hoped, 1), theirs)
    _lower(&mine, bounds.most[2 * position])
    _lower(&theirs, bounds.most[2 * position + 1])
    cdef bint has_risen = mine > reach[0] or theirs > reach[1]
    reach[0], reach[1] = mine, theirs
    return has_risen


cdef inline int _cut(System* at, Bounds* bounds) except -1 nogil:
    cdef size_t position, state
    cdef bint has_risen = True, has_fallen = False
    for position in range(at.size):
        bounds.reach[2 * position], bounds.reach[2 * position + 1] = bounds.endless, -bounds.endless
    while has_risen:
        may_sweep(at)
        has_risen = False
        for position in reversed(range(at.size)):
            has_risen |= _widen(at, bounds, position)
        for position in range(at.size):
            has_risen |= _widen(at, bounds, position)
    for state in range(2 * at.size):
        has_fallen |= _lower(bounds.most + state, bounds.reach[state])
    return has_fallen


cdef inline void _begin(
    const System* at, Bounds* bounds, const double* errors, double aim
) noexcept nogil:
    """The ceiling is a guess: the bounds hold once all are below it."""
    cdef size_t slot
    bounds.ceiling = max(16 * bounds.ceiling, 2 * (at.largest_given + fabs(bounds.endless) + aim))
    for slot in range(at.slot_count):
        if slot < at.size:
            bounds.most[2 * slot] = bounds.most[2 * slot + 1] = bounds.ceiling
        else:
            bounds.most[2 * slot] = errors[slot] + at.values[slot]
            bounds.most[2 * slot + 1] = errors[slot] - at.values[slot]


cdef inline int squeeze(
    System* at, Bounds* bounds, const double* errors, double aim, int64_t sweeps
) except -1 nogil:
    """Until the gap is down to `aim`, or no longer shrinks. False if the sweeps run out.

    `errors` are those of the values outside. A further call goes on where this one stopped.
    """
    cdef size_t position
    cdef bint has_fallen
    cdef double highest
    cdef const double* most = bounds.most
    at.sweeps = sweeps
    if not bounds.ceiling:
        _begin(at, bounds, errors, aim)
    while at.sweeps > 0 and bounds.ceiling < 1e300:
        has_fallen = _cut(at, bounds)
        for _ in range(SWEEPS_A_CUT):
            may_sweep(at)
            has_fallen |= _sweep(at, bounds)
        bounds.gap = highest = 0
        for position in range(at.size):
            bounds.gap = max(most[2 * position] + most[2 * position + 1], bounds.gap)
            highest = max(most[2 * position], most[2 * position + 1], highest)
        if bounds.gap <= aim or not has_fallen:
            if highest < bounds.ceiling:
                return True
            _begin(at, bounds, errors, aim)
    return False
