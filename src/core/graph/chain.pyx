"""Where chance flows in a game whose choices are all made: to each state, length and payoff.

States are known here by their place in the listing of components.pyx. Chance flows from the start,
which is in the last component, to earlier components or within one.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport free, realloc

from pygames._core.common.interrupts cimport count_work
from pygames._core.graph.rules cimport FLAG_BITS

import numpy as np

cdef double LEFT_OVER = 1e-15, NEGLIGIBLE = 1e-24   # of a component's chance; of any one

cdef enum:
    SWEEPS = 500    # in which a component must lose nine tenths, or be solved for directly


cdef struct Share:
    double total, chance


cdef struct Spread:   # by rising total
    Share* shares
    size_t size, room


cdef int reserve(Spread* spread, size_t room) except -1 nogil:
    cdef void* larger
    if room > spread.room:
        larger = realloc(spread.shares, room * sizeof(Share))
        if not larger:
            with gil:
                raise MemoryError
        spread.shares, spread.room = <Share*>larger, room
    return 0


cdef int pour(
    Spread source, double points, double chance, Spread* into, Spread* spare
) except -1 nogil:
    """Totals that differ only by rounding are one."""
    reserve(spare, source.size + into.size)
    cdef size_t place, theirs = 0, size = 0
    cdef double near
    cdef Share share
    cdef Share* merged = spare.shares
    for place in range(source.size):
        share = Share(source.shares[place].total + points, source.shares[place].chance * chance)
        if share.chance < NEGLIGIBLE:
            continue
        near = 1e-12 * (fabs(share.total) + fabs(points))
        while theirs < into.size and into.shares[theirs].total < share.total - near:
            merged[size], size, theirs = into.shares[theirs], size + 1, theirs + 1
        if theirs < into.size and into.shares[theirs].total <= share.total + near:
            share = Share(into.shares[theirs].total, into.shares[theirs].chance + share.chance)
            theirs += 1
        merged[size], size = share, size + 1
    for place in range(theirs, into.size):
        merged[size], size = into.shares[place], size + 1
    reserve(into, size)
    for place in range(size):
        into.shares[place] = merged[place]
    into.size = size
    return 0


@cython.final
cdef class Chain:
    cdef const int64_t[::1] bounds                           # of each component
    cdef readonly const int64_t[::1] starts, chance_starts   # of each state's moves, and chances
    cdef uint32_t[::1] moves
    cdef const double[::1] chances
    cdef const double[::1] points
    cdef uint8_t[::1] closed
    cdef Py_ssize_t size, start
    cdef int64_t unchecked
    cdef tuple listing

    def __init__(self, sizes, listed, moves, points, weights):
        """From `Search.take`, whose moves it renumbers."""
        self.listing = sizes, listed, moves, points, weights
        numbers, counts, weight_counts = listed.reshape(-1, 3).T
        self.bounds, self.starts, self.chance_starts = (
            np.append(0, each.cumsum(dtype=np.int64)) for each in (sizes, counts, weight_counts)
        )
        self.moves, self.chances, self.points, self.size = moves, weights, points, len(numbers)
        cdef const int64_t[::1] places = np.argsort(numbers)
        cdef Py_ssize_t component, move, first, end
        cdef bint leaves
        self.start = places[0]
        self.closed = np.zeros(self.size, np.uint8)
        for component in range(len(sizes)):
            first, end = self.bounds[component], self.bounds[component + 1]
            leaves = self.starts[first] == self.starts[end]
            for move in range(self.starts[first], self.starts[end]):
                self.moves[move] = places[self.moves[move] >> FLAG_BITS]
                leaves |= self.moves[move] < first
            self.closed[first:end] = not leaves

    def __reduce__(self):
        sizes, listed, moves, points, weights = self.listing
        return Chain, (sizes, listed, listed[::3][moves] << FLAG_BITS, points, weights)

    @property
    def stuck(self):
        """By state: whether play can never leave its component."""
        return np.array(self.closed, bool)

    def gains(self):
        """By state: the mover's expected points."""
        cdef double[::1] gains = np.zeros(self.size)
        cdef Py_ssize_t state, move
        for state in range(self.size if len(self.points) else 0):
            for move in range(self.starts[state], self.starts[state + 1]):
                gains[state] += self.chances_of(state)[move] * self.points[move]
        return np.asarray(gains)

    cdef inline const double* chances_of(self, Py_ssize_t state) noexcept nogil:
        """To be indexed by move."""
        return &self.chances[self.chance_starts[state]] - self.starts[state]

    cdef inline int push(self, Py_ssize_t state, double chance, double* into) except -1 nogil:
        cdef const double* chances = self.chances_of(state)
        cdef Py_ssize_t move, first = self.starts[state], end = self.starts[state + 1]
        for move in range(first, end):
            into[self.moves[move]] += chance * chances[move]
        return count_work(&self.unchecked, 2 * (end - first))

    def visits(self, starts, double discount, solve):
        """How often games from these states come to each, discounted; or else until it is stuck.

        `solve(rows, columns, chances, waiting)` gives them for a component that drains slowly.
        """
        cdef double[::1] waiting = np.zeros(self.size), visits = np.zeros(self.size)
        cdef Py_ssize_t component, state, first, end, sweeps
        cdef double chance, left, entered, before
        for state in starts:
            waiting[state] = 1
        with nogil:
            for component in range(self.bounds.shape[0] - 2, -1, -1):
                first, end, sweeps = self.bounds[component], self.bounds[component + 1], 0
                while not (self.closed[first] and discount == 1):
                    left = 0
                    for state in range(first, end):
                        left += waiting[state]
                    if not sweeps:
                        entered = before = left
                    if left <= LEFT_OVER * entered:
                        break
                    sweeps += 1
                    if sweeps % SWEEPS == 0:
                        if left > before / 10:
                            with gil:
                                self.drain(first, end, discount, waiting, visits, solve)
                            break
                        before = left
                    for state in range(first, end):
                        chance, waiting[state] = waiting[state], 0
                        if chance:
                            visits[state] += chance
                            self.push(state, chance * discount, &waiting[0])
        return np.asarray(visits)

    cdef drain(
        self, Py_ssize_t first, Py_ssize_t end, double discount, double[::1] waiting,
        double[::1] visits, solve,
    ):
        cdef Py_ssize_t state
        moves = np.asarray(self.moves[self.starts[first]:self.starts[end]]).astype(np.int64) - first
        chances = np.asarray(self.chances[self.chance_starts[first]:self.chance_starts[end]])
        sources = np.repeat(np.arange(end - first), np.diff(self.starts[first:end + 1]))
        inner = moves >= 0
        counts = solve(
            moves[inner], sources[inner], discount * chances[inner], np.array(waiting[first:end])
        )
        for state, count in enumerate(counts, first):
            visits[state] += count
            self.push(state, count * discount, &waiting[0])

    def outlooks(self, const double[::1] costs, double discount):
        """Roughly, the sum of the costs of the states that play comes to from each."""
        cdef double[::1] sums = np.zeros(self.size)
        cdef Py_ssize_t component, state, move, first, end
        cdef const double* chances
        cdef double total, change, largest
        with nogil:
            for component in range(self.bounds.shape[0] - 1):
                first, end = self.bounds[component], self.bounds[component + 1]
                for _ in range(SWEEPS):
                    change = largest = 0
                    for state in reversed(range(first, end)):
                        total, chances = 0, self.chances_of(state)
                        for move in range(self.starts[state], self.starts[state + 1]):
                            total += chances[move] * sums[self.moves[move]]
                        total = costs[state] + discount * total
                        change = max(fabs(total - sums[state]), change)
                        sums[state], largest = total, max(total, largest)
                        count_work(&self.unchecked, 20)
                    if change <= 1e-4 * largest:
                        break
        return np.asarray(sums)

    def steps(self, double left_over, Py_ssize_t most):
        """[n]: the chance to end after n moves, until under `left_over` is still in play.

        None if that takes over `most` moves.
        """
        cdef double[::1] now = np.zeros(self.size), after = np.zeros(self.size)
        cdef uint32_t[::1] lows = np.zeros(self.size, np.uint32), highs = lows.copy()
        cdef Py_ssize_t state, move, first, last, low = self.start, high = self.start
        cdef double chance, ended, playing = 1
        for state in range(self.size):   # so that a step of a long game scans only where play is
            lows[state] = state
            for move in range(self.starts[state], self.starts[state + 1]):
                lows[state] = min(self.moves[move], lows[state])
                highs[state] = max(self.moves[move], highs[state])
        now[self.start], steps = 1, []
        while playing >= left_over:
            if len(steps) > most:
                return None
            ended = playing = 0
            first, last, low, high = low, high, self.size, 0
            with nogil:
                for state in range(last, first - 1, -1):
                    chance, now[state] = now[state], 0
                    if chance < NEGLIGIBLE or self.closed[state]:
                        continue
                    if self.starts[state] == self.starts[state + 1]:
                        ended += chance
                    else:
                        playing += chance
                        low, high = min(lows[state], low), max(highs[state], high)
                        self.push(state, chance, &after[0])
                count_work(&self.unchecked, last - first + 1)
            steps.append(ended)
            now, after = after, now
        return np.array(steps)

    def payoffs(self, const double[::1] signs, double endless, size_t most):
        """Rows of (total, chance), with each state's points and payoff times its sign.

        None if over `most` such rows would be held at once.
        """
        cdef uint8_t[::1] memory = np.zeros((self.size + 3) * sizeof(Spread), np.uint8)
        cdef Spread* spreads = <Spread*>&memory[0]
        cdef Spread* ends = spreads + self.size   # and then two spare ones
        cdef Py_ssize_t component, state, first, end
        cdef size_t place, held = 1
        cdef double left, entered
        try:
            reserve(spreads + self.start, 1)
            spreads[self.start].shares[0], spreads[self.start].size = Share(0, 1), 1
            with nogil:
                for component in range(self.bounds.shape[0] - 2, -1, -1):
                    first, end, entered = self.bounds[component], self.bounds[component + 1], 0
                    while held <= most:
                        left = 0
                        for state in range(first, end):
                            for place in range(spreads[state].size):
                                left += spreads[state].shares[place].chance
                        entered = max(left, entered)
                        if left <= LEFT_OVER * entered:
                            break
                        for state in range(first, end):
                            self.pour_on(state, signs[state], endless, spreads, &held)
            if held > most:
                return None
            return np.array(<double[:ends.size, :2]><double*>ends.shares)
        finally:
            for state in range(self.size + 3):
                free(spreads[state].shares)

    cdef int pour_on(
        self, Py_ssize_t state, double sign, double endless, Spread* spreads, size_t* held
    ) except -1 nogil:
        cdef Spread* ends = spreads + self.size
        cdef Spread* into
        cdef Py_ssize_t move, first = self.starts[state], end = self.starts[state + 1]
        cdef const double* chances = self.chances_of(state)
        free(ends[2].shares)
        ends[2], spreads[state] = spreads[state], Spread(NULL, 0, 0)
        held[0] -= ends[2].size + ends.size
        if first == end or self.closed[state]:
            pour(ends[2], sign * chances[first] if first == end else endless, 1, ends, ends + 1)
        else:
            for move in range(first, end):
                into = spreads + self.moves[move]
                held[0] -= into.size
                pour(
                    ends[2], sign * self.points[move] if self.points.shape[0] else 0, chances[move],
                    into, ends + 1,
                )
                held[0] += into.size
                count_work(&self.unchecked, 20 + 4 * into.size)
        held[0] += ends.size
        return 0
