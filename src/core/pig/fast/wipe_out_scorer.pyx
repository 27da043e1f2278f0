# Or the short loops of turn.pxd become calls of memset and memcpy.
# distutils: extra_compile_args = -fno-builtin
"""The fitness of duel_scorer.pyx, in a game with wipe-outs.

The lanes play their keys' turns together. Then each genome is a Markov chain of its own.
"""

cimport cython
from libc.stdint cimport uint32_t

from pygames._core.common.lanes cimport *
from pygames._core.pig.chain cimport ENTRIES, Chain, new_chain, solve_chain
from pygames._core.pig.fast.keyed cimport KeyedScorer
from pygames._core.pig.fast.keys cimport read_turn, skip_to_next_turn
from pygames._core.pig.turn_table cimport TurnTable, enter_lane, new_turn_table

from pygames.errors import BadValueError


@cython.final
cdef class WipeOutScorer(KeyedScorer):
    cdef Chain* chain
    cdef TurnTable* turns[LANES]

    cdef size_t prepare(self, features, int units) except 0:
        cdef int index, target = self.game.target
        self.chain = new_chain(&self.game, self.memory)
        for index in range(LANES):
            self.turns[index] = new_turn_table(target, self.writer.opponents, self.memory)
        return KeyedScorer.prepare(self, features, units)

    cdef int evaluate_keys(self, const uint32_t** keys, reals* fitness) except -1 nogil:
        cdef int index, score, opponent, target = self.game.target
        cdef const double* starts = self.chain.chances + ENTRIES
        cdef bint is_spare[LANES]   # a lane that only repeats the one before
        cdef double behind = 0
        for index in range(LANES):
            self.turns[index].used = 0
            is_spare[index] = index and keys[index] == keys[index - 1]
        for score in range(target - 1, -1, -1):
            for opponent in range(self.writer.opponents - 1, -1, -1):
                read_turn(self.turn, target - score, keys)
                skip_to_next_turn(keys)
                for index in range(LANES):
                    enter_lane(self.turns[index], score, opponent, self.turn, index)
        for index in range(LANES):
            if not is_spare[index]:
                if not solve_chain(self.chain, self.turns[index], self.rival.turns):
                    with gil:
                        raise BadValueError("a duel in this game all but never ends")
                behind = max(1 - (starts[target] + starts[0]), self.rival.floor)
            set_lane(fitness, index, behind)
        return 0
