# Loops over a few rolls or moves are slower as vectors.
# distutils: extra_compile_args = -fno-tree-vectorize
"""Values the components that components.pyx lists, in order, each from those that it leads to.

cells has each position's value, and a bound on its error. While a component is loaded, the cells
of its positions hold their places: in the listing, and then in the system.
"""

cimport cython
from libc.math cimport INFINITY, fabs, nextafterf
from libc.stdint cimport int64_t, uint8_t, uint32_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.memory cimport prefetch
from pygames._core.graph.chance_rules cimport ENDS_ROLL, FLAG_BITS, PASSES_TURN, Listed
from pygames._core.graph.iteration cimport ROUNDING, Link, Sum, System, add, iterate

import numpy as np

cdef enum:
    SWEEPS = 1000              # before a component is left to the caller
    LEAST_WORK = 5_000_000     # moves, for which a small component may have more sweeps
    LISTED = -2, PLACED = -1   # in place of an error


cdef packed struct Cell:
    double value
    float error


cdef struct Best:   # of some moves
    double value
    double error    # how far above that value the true best may lie


cdef struct Span:   # where a position's moves and weights start
    size_t moves, weights


cdef inline double sum_of(const double* weights, size_t count) noexcept nogil:
    cdef Sum total = Sum(0, 0)
    cdef size_t index
    for index in range(count):
        add(&total, weights[index])
    return total.total


@cython.final
cdef class Batch:
    """What one `Search.take` gave. cells has 12 bytes for every position that it mentions."""

    cdef Cell* cells
    cdef const uint32_t* sizes
    cdef const Listed* listed   # from the present component on
    cdef const uint32_t* moves
    cdef const double* points
    cdef const double* weights
    cdef size_t components, component
    cdef Span start, end        # of the present component
    cdef Span* spans            # (size,) of its positions
    cdef uint32_t* order        # (size,) each place in the system's place in the listing
    cdef double* given          # (rolls,) its weights, as they were given
    cdef double* inherited      # (slots,) the errors of the values outside it
    cdef double worst_inherited, tolerance
    cdef System system
    cdef bint is_loaded
    cdef readonly uint32_t culprit   # a position of the component that did not settle
    cdef list memory

    def __init__(
        self, uint8_t[::1] cells, double tolerance, const uint32_t[::1] sizes,
        const uint32_t[::1] listed, const uint32_t[::1] moves, const double[::1] points,
        const double[::1] weights,
    ):
        self.memory = [cells, sizes, listed, moves, points, weights]
        self.cells, self.tolerance = <Cell*>&cells[0], tolerance
        self.sizes, self.components, self.listed = &sizes[0], len(sizes), <const Listed*>&listed[0]
        self.moves, self.weights = &moves[0] if len(moves) else NULL, &weights[0]
        self.points = &points[0] if len(points) else NULL
        # Room for the whole batch as one component. Pages cost nothing until they are used.
        cdef size_t size = np.max(sizes), rolls = len(weights), slots = size + rolls
        cdef System* at = &self.system
        self.spans, self.order = <Span*>self.room(size, sizeof(Span)), <uint32_t*>self.room(size, 4)
        self.given, self.inherited = <double*>self.room(rolls, 8), <double*>self.room(slots, 8)
        at.roll_starts = <uint32_t*>self.room(size + 1, 4)
        at.move_starts = <uint32_t*>self.room(rolls + 1, 4)
        at.chances, at.links = <double*>self.room(rolls, 8), <Link*>self.room(rolls, sizeof(Link))
        at.moves, at.values = <uint32_t*>self.room(len(moves), 4), <double*>self.room(slots, 8)
        at.points = <double*>self.room(len(moves), 8) if self.points else NULL
        at.sources, at.sums = <float*>self.room(size, 4), <float*>self.room(size + 1, 4)
        at.earlier = <float*>self.room(2 * size, 4)

    cdef void* room(self, size_t count, size_t width) except NULL:
        """From NumPy, which asks for huge pages."""
        cdef uint8_t[::1] block = np.empty(count * width + 1, np.uint8)
        self.memory.append(block)
        return &block[0]

    @property
    def change(self):
        return self.system.change

    def settle(self):
        """Returns False at a component that did not settle; a further call goes on with it."""
        cdef bint settled = True
        with nogil:
            while settled and self.component < self.components:
                self.culprit = self.listed[0].number
                if not self.is_loaded and self.is_alone():
                    settled = self.value_alone()
                else:
                    settled = self.value_together()
                if settled:
                    self.go_on()
        return settled

    def equations(self):
        """Of the component that did not settle, as in iteration.pxd; see graph/_direct.py."""
        cdef System* at = &self.system
        if not self.is_loaded:
            self.load()
        cdef size_t rolls = at.roll_starts[at.size]
        return tuple(map(np.array, (
            <uint32_t[:at.size + 1]>at.roll_starts,
            <uint32_t[:rolls + 1]>at.move_starts,
            <double[:rolls]>self.given,
            <uint32_t[:at.move_count]>at.moves,
            <double[:at.move_count]>at.points if at.points else np.zeros(at.move_count),
            <double[:at.slot_count]>at.values,
            <double[:at.slot_count]>self.inherited,
        )))

    def accept(self, const double[::1] values, const double[::1] errors):
        """Another method's answer for that component. Returns whether it is within tolerance."""
        cdef size_t place
        for place in range(self.system.size):
            if not self.store(self.number_at(place), values[place], errors[place]):
                return False
        self.go_on()
        return True

    cdef inline void go_on(self) noexcept nogil:
        self.listed += self.sizes[self.component]
        self.component, self.start, self.is_loaded = self.component + 1, self.end, False

    cdef inline uint32_t number_at(self, size_t place) noexcept nogil:
        return self.listed[self.order[place]].number

    cdef inline bint store(self, uint32_t number, double value, double error) noexcept nogil:
        cdef float bound = <float>error
        self.cells[number] = Cell(value, bound if bound >= error else nextafterf(bound, INFINITY))
        if not error <= self.tolerance * max(1, fabs(value)):
            self.culprit = number
            return False
        return True

    cdef inline void consider(self, size_t move, Best* best) noexcept nogil:
        """A move to a solved position."""
        cdef Cell cell = self.cells[self.moves[move] >> FLAG_BITS]
        cdef double points = self.points[move] if self.points else 0
        cdef double value = points + cell.value * (1 - 2.0 * (self.moves[move] & PASSES_TURN))
        best.error = max(
            best.error + min(best.value - value, 0), cell.error + min(value - best.value, 0)
        )
        best.value = max(value, best.value)

    cdef inline bint is_alone(self) noexcept nogil:
        cdef size_t move
        if self.sizes[self.component] > 1:
            return False
        for move in range(self.start.moves, self.start.moves + self.listed[0].moves):
            if self.moves[move] >> FLAG_BITS == self.listed[0].number:
                return False
        return True

    cdef int value_alone(self) except -1 nogil:
        cdef Listed position = self.listed[0]
        cdef const double* weights = self.weights + self.start.weights
        self.end = Span(self.start.moves + position.moves, self.start.weights + position.weights)
        if not position.moves:
            return self.store(position.number, weights[0], 0)
        cdef double chance, error = 0, size = 0, total = sum_of(weights, position.weights)
        cdef Sum mean = Sum(0, 0)
        cdef Best best = Best(-INFINITY, 0)
        cdef size_t move
        for move in range(self.start.moves, self.end.moves):
            self.consider(move, &best)
            if self.moves[move] & ENDS_ROLL:
                chance = weights[0] / total
                add(&mean, chance * best.value)
                error, size = error + chance * best.error, size + chance * fabs(best.value)
                best, weights = Best(-INFINITY, 0), weights + 1
        count_work(&self.system.unchecked, 10 * position.moves)
        if position.weights > 1:
            error += ROUNDING * size
        elif self.points:
            error += ROUNDING / 8 * size
        return self.store(position.number, mean.total, error)

    cdef int value_together(self) except -1 nogil:
        cdef System* system = &self.system
        cdef size_t place
        if not self.is_loaded:
            self.load()
        if system.slot_count == system.size and not system.largest_given:
            for place in range(system.size):  # no way out, and nothing to gain: a draw
                self.store(self.number_at(place), 0, 0)
            return True
        # Errors add up along a chain of components, whose length is not yet known. Each takes a
        # falling share of half the tolerance, and the other half is left for rounding.
        cdef double error, room = max(self.tolerance / 2 - self.worst_inherited, 0)
        cdef double aim = room * room / (8 * self.tolerance)
        if not iterate(system, aim, max(SWEEPS, LEAST_WORK // <int64_t>system.move_count)):
            return False
        for place in range(system.size):
            error = self.worst_inherited + system.unit * system.sums[place]
            if not self.store(self.number_at(place), system.values[place], error):
                return False
        return True

    cdef int load(self) except -1 nogil:
        """Breadth first from its first position. Sweeps run backwards, so meet fresh values."""
        cdef System* system = &self.system
        cdef size_t place, size = self.sizes[self.component]
        cdef Span ahead
        self.end = self.start
        for place in range(size):
            self.spans[place] = self.end
            self.end.moves += self.listed[place].moves
            self.end.weights += self.listed[place].weights
            self.cells[self.listed[place].number] = Cell(place, LISTED)
            system.values[place] = self.inherited[place] = 0
        system.size, system.slot_count, system.move_count = 0, size, 0
        self.place(self.cells + self.listed[0].number)
        system.roll_starts[0] = system.move_starts[0] = 0
        system.largest_given = self.worst_inherited = 0
        for place in range(size):
            # The listing is in another order, so each step to a position's moves would miss.
            prefetch(self.spans + self.order[min(place + 8, system.size - 1)])
            prefetch(self.listed + self.order[min(place + 8, system.size - 1)])
            ahead = self.spans[self.order[min(place + 4, system.size - 1)]]
            prefetch(self.moves + ahead.moves)
            prefetch(self.weights + ahead.weights)
            self.load_position(place)
            count_work(&system.unchecked, 100)
        self.is_loaded = True
        return 0

    cdef inline void place(self, Cell* cell) noexcept nogil:
        self.order[self.system.size] = <uint32_t>cell.value
        cell[0] = Cell(self.system.size, PLACED)
        self.system.size += 1

    cdef inline void load_position(self, size_t place) noexcept nogil:
        cdef System* system = &self.system
        cdef size_t move, listed = self.order[place], roll = system.roll_starts[place]
        cdef size_t first = self.spans[listed].moves, end = first + self.listed[listed].moves
        cdef const double* weights = self.weights + self.spans[listed].weights
        cdef double points, total = sum_of(weights, self.listed[listed].weights)
        cdef Best outside = Best(-INFINITY, 0)
        cdef Cell* cell
        for move in range(first, end):
            prefetch(self.cells + (self.moves[move] >> FLAG_BITS))
        for move in range(first, end):
            cell = self.cells + (self.moves[move] >> FLAG_BITS)
            if cell.error == LISTED:
                self.place(cell)
            if cell.error == PLACED:
                points = self.points[move] if self.points else 0
                self.add_move(2 * <size_t>cell.value + (self.moves[move] & PASSES_TURN), points)
            else:
                self.consider(move, &outside)
            if self.moves[move] & ENDS_ROLL:
                if outside.value > -INFINITY:
                    self.add_way_out(outside)
                    outside = Best(-INFINITY, 0)
                self.given[roll], system.chances[roll] = weights[0], weights[0] / total
                roll, weights = roll + 1, weights + 1
                system.move_starts[roll] = system.move_count
        system.roll_starts[place + 1] = roll

    cdef inline void add_move(self, size_t move, double points) noexcept nogil:
        self.system.moves[self.system.move_count] = move
        if self.points:
            self.system.points[self.system.move_count] = points
            self.system.largest_given = max(fabs(points), self.system.largest_given)
        self.system.move_count += 1

    cdef inline void add_way_out(self, Best best) noexcept nogil:
        cdef size_t slot = self.system.slot_count
        cdef double error = best.error + (ROUNDING / 8 * fabs(best.value) if self.points else 0)
        self.system.values[slot], self.inherited[slot] = best.value, error
        self.system.largest_given = max(fabs(best.value), self.system.largest_given)
        self.worst_inherited = max(error, self.worst_inherited)
        self.system.slot_count += 1
        self.add_move(2 * slot, 0)
