"""Depth-first search of a game of chance, for its strongly connected components (Tarjan, 1972).

A component is complete once all that it leads to is, and its positions are then the top of the
stack. They move, with their moves, to a list that `take` hands on to be solved. So the rules are
called once for each position, and only the moves of unfinished components are ever stored.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from pygames._core.common.memory cimport prefetch
from pygames._core.graph.chance_rules cimport ENDS_ROLL, FLAG_BITS, Listed, Rules
from pygames._core.graph.numbering cimport enter_all, home, slot_of

import numpy as np

from pygames._arrays import grown

cdef uint32_t UNSEEN = 0, FINISHED = 0xFFFFFFFF   # any other mark is 1 + a place on the stack


@cython.final
cdef class Column:
    """An array that grows at its end."""

    cdef object array
    cdef uint8_t* data
    cdef size_t size, room, width

    def __init__(self, dtype, size_t width=0):
        self.array, self.width = np.empty(0, dtype), width or np.dtype(dtype).itemsize
        self.grow(1024)

    cdef int grow(self, size_t room) except -1:
        """Not by `resize`: only a new array gets huge pages."""
        cdef size_t items = room * self.width // self.array.itemsize
        self.array = grown(self.array, items)
        cdef uint8_t[::1] view = self.array.view(np.uint8)
        self.data, self.room = &view[0], room
        return 0

    cdef inline uint8_t* extend(self, size_t count) except NULL nogil:
        """Returns the new part."""
        self.size += count
        if self.size > self.room:
            with gil:
                self.grow(self.size + self.size // 2)
        return self.data + (self.size - count) * self.width

    cdef inline int move_top(self, size_t start, Column other) except -1 nogil:
        cdef size_t count = self.size - start
        memcpy(other.extend(count), self.data + start * self.width, count * self.width)
        self.size = start
        return 0

    cdef used(self):
        return self.array[:self.size * self.width // self.array.itemsize]


@cython.final
cdef class Listing:
    """Positions with their moves, as chance_rules.pxd describes."""

    cdef Column listed, moves, points, weights, sizes

    def __init__(self):
        self.listed, self.moves = Column(np.uint32, sizeof(Listed)), Column(np.uint32)
        self.points, self.weights = Column(np.float64), Column(np.float64)
        self.sizes = Column(np.uint32)  # of each component

    cdef size_t bytes(self):
        return sizeof(Listed) * self.listed.size + 4 * self.moves.size + 8 * (
            self.points.size + self.weights.size
        )


cdef struct Step:          # of the path from the start
    uint32_t mark
    uint32_t lowest        # of the marks that can be reached from it
    size_t first_move, next_move, end, first_weight


@cython.final
cdef class Search:
    cdef Rules rules
    cdef Column positions, marks, path
    cdef Listing stack, finished
    cdef uint32_t[::1] slots
    cdef readonly size_t expanded

    def __init__(self, Rules rules, int64_t start):
        self.rules, self.stack, self.finished = rules, Listing(), Listing()
        self.positions, self.marks = Column(np.int64), Column(np.uint32)
        self.path = Column(np.uint8, sizeof(Step))
        (<int64_t*>self.positions.extend(1))[0] = start
        self.marks.extend(1)
        self.make_slots(1)
        self.visit(0)

    @property
    def found(self):
        return self.positions.size

    @property
    def stored_bytes(self):
        return self.stack.bytes() + self.finished.bytes() + self.path.size * sizeof(Step)

    def numbering(self):
        """The positions, and the slots of numbering.pxd."""
        return self.positions.used(), np.asarray(self.slots)

    def take(self):
        """The components finished since the last call: (sizes, listed, moves, points, weights)."""
        cdef Listing taken = self.finished
        self.finished = Listing()
        return (
            taken.sizes.used(), taken.listed.used(), taken.moves.used(), taken.points.used(),
            taken.weights.used(),
        )

    def advance(self, size_t count, size_t most):
        """Expand `count` positions, or stop on finding over `most`. Returns whether all is done."""
        cdef size_t stop = self.expanded + count
        cdef const uint32_t* moves
        cdef const uint32_t* marks
        cdef uint32_t mark, lowest
        cdef size_t move
        cdef Step* step
        with nogil:
            while self.path.size and self.expanded < stop and self.positions.size <= most:
                step = <Step*>self.path.data + self.path.size - 1
                moves, marks = <uint32_t*>self.stack.moves.data, <uint32_t*>self.marks.data
                move, lowest = step.next_move, step.lowest
                while move < step.end:
                    mark = marks[moves[move] >> FLAG_BITS]
                    if mark == UNSEEN:
                        break
                    move, lowest = move + 1, min(lowest, mark)
                step.next_move, step.lowest = move + 1, lowest
                if move < step.end:
                    self.visit(moves[move] >> FLAG_BITS)
                else:
                    self.leave(step)
        return not self.path.size

    cdef int make_slots(self, size_t count) except -1:
        self.slots = None  # so that both are never held at once
        self.slots = np.zeros(1 << int(2 * count + 1000).bit_length(), np.uint32)
        cdef const int64_t* positions = <int64_t*>self.positions.data
        with nogil:
            enter_all(positions, self.positions.size, &self.slots[0], self.slots.shape[0])
        return 0

    cdef int visit(self, uint32_t number) except -1 nogil:
        cdef size_t move, rolls = 0, first = self.stack.moves.size
        cdef size_t count = self.rules.expand((<int64_t*>self.positions.data)[number])
        self.number_children(count, <uint32_t*>self.stack.moves.extend(count))
        if self.rules.has_points:
            memcpy(self.stack.points.extend(count), self.rules.points, count * sizeof(double))
        for move in range(count):
            rolls += self.rules.flags[move] & ENDS_ROLL != 0
        rolls += not count  # for the payoff
        memcpy(self.stack.weights.extend(rolls), self.rules.weights, rolls * sizeof(double))
        (<Listed*>self.stack.listed.extend(1))[0] = Listed(number, count, rolls)
        cdef uint32_t mark = self.stack.listed.size
        (<uint32_t*>self.marks.data)[number] = mark
        (<Step*>self.path.extend(1))[0] = Step(
            mark, mark, first, first, first + count, self.stack.weights.size - rolls
        )
        self.expanded += 1
        return 0

    cdef inline int number_children(self, size_t count, uint32_t* moves) except -1 nogil:
        """In three loops, so that the cache misses of each overlap."""
        cdef size_t move, slot, found = self.positions.size
        if 2 * (found + count) > <size_t>self.slots.shape[0]:
            with gil:
                self.make_slots(found + count)
        self.positions.extend(count)
        self.marks.extend(count)
        cdef const int64_t* children = self.rules.children
        cdef int64_t* positions = <int64_t*>self.positions.data
        cdef uint32_t* slots = &self.slots[0]
        cdef size_t slot_count = self.slots.shape[0]
        for move in range(count):
            moves[move] = slots[home(children[move], slot_count)]
        for move in range(count):
            prefetch(positions + moves[move] - 1)
            prefetch(<uint32_t*>self.marks.data + moves[move] - 1)
        for move in range(count):
            slot = slot_of(children[move], positions, slots, slot_count)
            if not slots[slot]:
                positions[found] = children[move]
                found += 1
                slots[slot] = found
            moves[move] = (slots[slot] - 1) << FLAG_BITS | self.rules.flags[move]
        self.positions.size = self.marks.size = found
        return 0

    cdef int leave(self, Step* step) except -1 nogil:
        cdef Listed* listed = <Listed*>self.stack.listed.data
        cdef size_t place, root = step.mark - 1, size = self.stack.listed.size - root
        cdef Step* before = step - 1
        self.path.size -= 1
        if step.lowest < step.mark:
            before.lowest = min(before.lowest, step.lowest)
            return 0
        for place in range(size):
            (<uint32_t*>self.marks.data)[listed[root + place].number] = FINISHED
        (<uint32_t*>self.finished.sizes.extend(1))[0] = size
        self.stack.listed.move_top(root, self.finished.listed)
        self.stack.moves.move_top(step.first_move, self.finished.moves)
        self.stack.weights.move_top(step.first_weight, self.finished.weights)
        if self.rules.has_points:
            self.stack.points.move_top(step.first_move, self.finished.points)
        return 0
