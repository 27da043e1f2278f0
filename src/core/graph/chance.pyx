# Loops over a few rolls or moves are slower as vectors.
# distutils: extra_compile_args = -fno-tree-vectorize
"""Values the components that components.pyx lists, in order, each from those that it leads to.

cells has each position's value, and a bound on its error. While a component is loaded, the cells
of its positions hold their places: in the listing, and then in the system.
"""

cimport cython
from libc.math cimport INFINITY, NAN, fabs, isnan, nextafterf
from libc.stdint cimport int64_t, uint8_t, uint32_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.memory cimport prefetch
from pygames._core.graph.iteration cimport ROUNDING, Link, Sum, System, add, iterate
from pygames._core.graph.progress cimport STALLING, WILLING, may_go_round, rank
from pygames._core.graph.rerolls cimport Rerolls, new_rerolls, turn_value
from pygames._core.graph.rules cimport ENDS_ROLL, FLAG_BITS, PASSES_TURN, Cell, Listed
from pygames._core.graph.squeeze cimport Bounds, squeeze

import numpy as np

cdef enum:
    SWEEPS = 1000              # before a component is left to the caller
    FIRST_SWEEPS = 200         # before trying whether play need not end
    LEAST_WORK = 5_000_000     # moves, for which a small component may have more sweeps
    LISTED = -2, PLACED = -1   # in place of an error


cdef struct Best:   # of some moves
    double value
    double error    # how far from that value the true best may lie


cdef struct Span:   # where a position's moves and weights start
    size_t moves, weights


cdef inline double sum_of(const double* weights, size_t count) noexcept nogil:
    cdef Sum total = Sum(0, 0)
    cdef size_t index
    for index in range(count):
        add(&total, weights[index])
    return total.total


cdef inline Best plus(double base, Best part) noexcept nogil:
    """With what the sum really loses to rounding, by Knuth's two-sum."""
    cdef double value = base + part.value, added = value - base
    return Best(value, part.error + fabs((base - (value - added)) + (part.value - added)))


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
    cdef double* inner_points   # (moves,) the system's, if it has any
    cdef double* errors         # (size,) and of its own
    cdef uint8_t* states        # (size + 1,) for progress.pxd
    cdef double base            # what the system's values are counted from
    cdef double worst_inherited, tolerance, endless
    cdef System system
    cdef Bounds bounds
    cdef bint is_loaded
    cdef uint32_t[::1] ranked_numbers
    cdef size_t ranks
    cdef readonly uint32_t culprit   # a position of the component that did not settle
    cdef readonly double error       # the least that is proven of it, as `worst` counts
    cdef readonly double worst       # the largest error so far; above 1, as a share of the value
    cdef list memory

    def __init__(
        self, uint8_t[::1] cells, double tolerance, double discount, endless, rerolls,
        double worst, const uint32_t[::1] sizes, const uint32_t[::1] listed,
        const uint32_t[::1] moves, const double[::1] points, const double[::1] weights,
    ):
        self.memory = [cells, sizes, listed, moves, points, weights]
        self.cells, self.tolerance, self.worst = <Cell*>&cells[0], tolerance, worst
        self.system.factors[0], self.system.factors[1] = discount, -discount
        self.system.rerolls, self.system.rounding = new_rerolls(rerolls, self.memory), ROUNDING
        if rerolls is not None:  # with room for the difference of two turns, in the proof
            self.system.rounding += 8 * self.system.rerolls.rounding
        self.endless = NAN if endless is None or discount < 1 else endless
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
        self.inner_points = <double*>self.room(len(points), 8)
        at.sources, at.sums = <float*>self.room(size, 4), <float*>self.room(size + 1, 4)
        at.earlier, self.errors = <float*>self.room(2 * size, 4), <double*>self.room(size, 8)
        self.states = <uint8_t*>self.room(size + 1, 1)
        self.ranked_numbers = np.empty(len(listed) // 3 + 1, np.uint32)
        if not isnan(self.endless):
            self.bounds.most = <double*>self.room(2 * slots, 8)
            self.bounds.reach = <double*>self.room(2 * size, 8)

    cdef void* room(self, size_t count, size_t width) except NULL:
        """From NumPy, which asks for huge pages."""
        cdef uint8_t[::1] block = np.empty(count * width + 1, np.uint8)
        self.memory.append(block)
        return &block[0]

    @property
    def unsettled(self):
        """How far each method is from settling the component."""
        return self.system.change, self.bounds.gap

    @property
    def ranked(self):
        """See progress.pxd."""
        return np.array(self.ranked_numbers[:self.ranks])

    def settle(self):
        """Returns False at a component that did not settle; a further call goes on with it."""
        cdef bint settled = True
        with nogil:
            while settled and self.component < self.components:
                if not self.is_loaded and self.is_alone():
                    self.value_alone()
                else:
                    settled = self.value_together()
        return settled

    def equations(self):
        """Of the component that did not settle: the fields of `Equations`, in _equations.py."""
        cdef System* at = &self.system
        cdef size_t rolls = at.roll_starts[at.size]
        return *map(np.array, (
            <uint32_t[:at.size + 1]>at.roll_starts,
            <uint32_t[:rolls + 1]>at.move_starts,
            <double[:rolls]>self.given,
            <uint32_t[:at.move_count]>at.moves,
            <double[:at.move_count]>at.points if at.points else np.zeros(at.move_count),
            <double[:at.slot_count]>at.values,
            <double[:at.slot_count]>self.inherited,
        )), at.factors[0], None if isnan(self.endless) else self.bounds.endless

    def accept(self, const double[::1] values, const double[::1] errors):
        """Another method's answer for that component."""
        cdef size_t place
        for place in range(self.system.size):
            self.system.values[place], self.errors[place] = values[place], errors[place]
        self.store_together()

    cdef inline void go_on(self) noexcept nogil:
        self.listed += self.sizes[self.component]
        self.component, self.start, self.is_loaded = self.component + 1, self.end, False

    cdef inline uint32_t number_at(self, size_t place) noexcept nogil:
        return self.listed[self.order[place]].number

    cdef inline void store(self, uint32_t number, double value, double error) noexcept nogil:
        cdef float bound = <float>error
        self.cells[number] = Cell(value, bound if bound >= error else nextafterf(bound, INFINITY))
        self.worst = max(error / max(1, fabs(value)), self.worst)

    cdef inline void consider(self, size_t move, double base, Best* best) noexcept nogil:
        """A move to a solved position, with its value counted from `base`."""
        cdef Cell cell = self.cells[self.moves[move] >> FLAG_BITS]
        cdef double value = cell.value * self.system.factors[self.moves[move] & PASSES_TURN]
        cdef double error = cell.error * self.system.factors[0]
        if self.system.factors[0] < 1:
            error += ROUNDING / 8 * fabs(value)
        if base:
            value -= base
            error += ROUNDING / 8 * fabs(value)
        if self.points:
            value += self.points[move]
            error += ROUNDING / 8 * fabs(value) * (self.points[move] != 0)
        best.error = max(
            best.error + min(best.value - value, 0), error + min(value - best.value, 0)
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
        cdef Best again, mean = Best(self.weights[self.start.weights], 0)
        self.end = Span(self.start.moves + position.moves, self.start.weights + position.weights)
        if position.moves:
            mean = self.mean_from(0)
        # Deep in a game rounding adds up, and small differences round less than the values do.
        if mean.error > self.tolerance / 64 * max(1, fabs(mean.value)):
            again = self.mean_from(mean.value)
            if again.error < mean.error:
                mean = again
        self.store(position.number, mean.value, mean.error)
        self.go_on()
        return count_work(&self.system.unchecked, 10 * position.moves)

    cdef inline Best best_turn(self, double base) noexcept nogil:
        """With rerolls. A turn has many moves, so their errors are taken all together."""
        cdef Rerolls* rerolls = self.system.rerolls
        cdef double* worth = rerolls.worth
        cdef double value, best = -INFINITY, size = 0
        cdef float error = 0
        cdef const Cell* cells = self.cells
        cdef const uint32_t* moves = self.moves
        cdef const double* points = self.points
        cdef size_t move
        for move in range(self.start.moves, self.end.moves):
            value = cells[moves[move] >> FLAG_BITS].value
            value = value * self.system.factors[moves[move] & PASSES_TURN] - base
            error, size = max(cells[moves[move] >> FLAG_BITS].error, error), max(fabs(value), size)
            best = max(value + points[move] if points else value, best)
            if moves[move] & ENDS_ROLL:
                worth[0], size, best, worth = best, max(fabs(best), size), -INFINITY, worth + 1
        size *= ROUNDING + rerolls.rounding
        size += ROUNDING * fabs(base) * (self.system.factors[0] < 1)
        return plus(base, Best(turn_value(rerolls), error * self.system.factors[0] + size))

    cdef inline Best mean_from(self, double base) noexcept nogil:
        if self.system.rerolls:
            return self.best_turn(base)
        cdef const double* weights = self.weights + self.start.weights
        cdef double chance, error = 0, size = 0, total = sum_of(weights, self.listed[0].weights)
        cdef Sum mean = Sum(0, 0)
        cdef Best best = Best(-INFINITY, 0)
        cdef size_t move
        for move in range(self.start.moves, self.end.moves):
            self.consider(move, base, &best)
            if self.moves[move] & ENDS_ROLL:
                chance = weights[0] / total
                add(&mean, chance * best.value)
                error, size = error + chance * best.error, size + chance * fabs(best.value)
                best, weights = Best(-INFINITY, 0), weights + 1
        return plus(base, Best(mean.total, error + ROUNDING * size * (self.listed[0].weights > 1)))

    cdef int value_together(self) except -1 nogil:
        cdef System* system = &self.system
        cdef bint is_new = not self.is_loaded
        if is_new:
            self.load()
        # Errors add up along a chain of components, whose length is not yet known. Each takes a
        # falling share of half the tolerance, and the other half is left for rounding.
        cdef double room = max(self.tolerance / 2 - self.worst_inherited, 0)
        cdef double aim = room * room / (8 * self.tolerance)
        cdef int64_t sweeps = max(SWEEPS, LEAST_WORK // <int64_t>system.move_count)
        if isnan(self.endless):
            return self.by_sweeps(aim, sweeps)
        return (
            (is_new and self.by_sweeps(aim, FIRST_SWEEPS))
            or self.by_squeezing(aim, sweeps)
            or self.by_sweeps(aim, sweeps)
        )

    cdef int by_sweeps(self, double aim, int64_t sweeps) except -1 nogil:
        cdef size_t place
        if not iterate(&self.system, aim, sweeps):
            return False
        for place in range(self.system.size):
            self.errors[place] = self.worst_inherited + self.system.unit * self.system.sums[place]
        return self.store_if_close()

    cdef int by_squeezing(self, double aim, int64_t sweeps) except -1 nogil:
        cdef size_t place
        cdef double high, low
        aim = 2 * (aim + self.worst_inherited)
        if not squeeze(&self.system, &self.bounds, self.inherited, aim, sweeps):
            return False
        self.system.largest_given = self.bounds.ceiling  # the scale of any sweeps that follow
        for place in range(self.system.size):
            high, low = self.bounds.most[2 * place], -self.bounds.most[2 * place + 1]
            self.system.values[place] = (high + low) / 2
            self.errors[place] = max(
                high - self.system.values[place], self.system.values[place] - low
            )
        return self.store_if_close()

    cdef int store_if_close(self) except -1 nogil:
        """Once the tolerance is missed, all that remains is to learn by about how much."""
        cdef size_t place
        cdef double error = 0
        for place in range(self.system.size):
            error = max(
                self.errors[place] / max(1, fabs(self.base + self.system.values[place])), error
            )
        self.error = min(error, self.error)
        if not error <= (self.tolerance if self.worst <= self.tolerance else 2 * self.worst):
            return False
        self.store_together()
        return True

    cdef int store_together(self) except -1 nogil:
        cdef System* system = &self.system
        cdef size_t place
        cdef Best found
        for place in range(system.size):
            found = plus(self.base, Best(system.values[place], self.errors[place]))
            system.values[place], self.errors[place] = found.value, found.error
        if may_go_round(system, self.tolerance):
            self.rank_places()
        for place in range(system.size):
            self.store(self.number_at(place), system.values[place], self.errors[place])
        self.go_on()
        return 0

    cdef inline double outlook(self, size_t move) noexcept nogil:
        cdef Cell cell = self.cells[self.moves[move] >> FLAG_BITS]
        cdef double value = cell.value
        if cell.error == PLACED:
            value = self.system.values[<size_t>value]
        value *= self.system.factors[self.moves[move] & PASSES_TURN]
        return value + self.points[move] if self.points else value

    cdef int rank_places(self) except -1 nogil:
        """Leaves in the system only the equally good moves, in their listed order."""
        cdef System* at = &self.system
        cdef size_t place, roll, move, first, end, count = 0
        cdef double best, endless = 0 if isnan(self.endless) else self.endless
        cdef Cell cell
        for place in range(at.size):
            end = self.spans[self.order[place]].moves
            for roll in range(at.roll_starts[place], at.roll_starts[place + 1]):
                first, end, best = end, end + 1, self.outlook(end)
                while not self.moves[end - 1] & ENDS_ROLL:
                    end, best = end + 1, max(self.outlook(end), best)
                for move in range(first, end):
                    if self.outlook(move) >= best - self.tolerance * max(1, fabs(best)):
                        cell = self.cells[self.moves[move] >> FLAG_BITS]
                        at.moves[count] = <size_t>cell.value if cell.error == PLACED else at.size
                        count += 1
                at.move_starts[roll + 1] = count
            self.states[place] = STALLING if at.values[place] < endless else WILLING
        cdef uint32_t* ranked = &self.ranked_numbers[self.ranks]
        count = rank(at, self.states, ranked)
        for place in range(count):
            ranked[place] = self.number_at(ranked[place])
        self.ranks += count
        return 0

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
        system.largest_given = self.worst_inherited = self.bounds.ceiling = 0
        self.culprit, self.error = self.listed[0].number, INFINITY
        for place in range(size):
            # The listing is in another order, so each step to a position's moves would miss.
            prefetch(self.spans + self.order[min(place + 8, system.size - 1)])
            prefetch(self.listed + self.order[min(place + 8, system.size - 1)])
            ahead = self.spans[self.order[min(place + 4, system.size - 1)]]
            prefetch(self.moves + ahead.moves)
            prefetch(self.weights + ahead.weights)
            self.load_position(place)
            count_work(&system.unchecked, 100)
        system.points = self.inner_points if system.largest_given else NULL
        self.choose_base()
        self.is_loaded = True
        return 0

    cdef inline void choose_base(self) noexcept nogil:
        """Where one player's ways out are all close together, count from the first of them."""
        cdef System* at = &self.system
        cdef size_t slot, move
        cdef double base = at.values[at.size] if at.slot_count > at.size else 0
        cdef bint helps = at.factors[0] == 1
        for slot in range(at.size, at.slot_count):
            helps &= fabs(at.values[slot] - base) < fabs(base) / 2  # so subtracting is exact
        for move in range(at.move_count if helps else 0):
            helps &= not at.moves[move] & PASSES_TURN
        self.base = base if helps else 0
        self.bounds.endless = self.endless - self.base
        for slot in range(at.size, at.slot_count):
            at.values[slot] -= self.base
            at.largest_given = max(fabs(at.values[slot]) * at.factors[0], at.largest_given)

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
                self.consider(move, 0, &outside)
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
            self.inner_points[self.system.move_count] = points
            self.system.largest_given = max(fabs(points), self.system.largest_given)
        self.system.move_count += 1

    cdef inline void add_way_out(self, Best best) noexcept nogil:
        cdef size_t slot = self.system.slot_count
        cdef double discount = self.system.factors[0]  # which the sweeps apply to every slot
        cdef double error = best.error + ROUNDING / 4 * fabs(best.value) * (discount < 1)
        self.system.values[slot], self.inherited[slot] = best.value / discount, error
        self.worst_inherited = max(error, self.worst_inherited)
        self.system.slot_count += 1
        self.add_move(2 * slot, 0)
