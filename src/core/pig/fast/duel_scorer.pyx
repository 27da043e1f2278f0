# Or the short loops of turn.pxd become calls of memset and memcpy.
# distutils: extra_compile_args = -fno-builtin
"""A rival's win rate less each perceptron's: genomes (n, units * weights) -> fitness (n,).

This is the recurrence of ../duel.pyx with a genome in each lane; it has no wipe-outs.
A faster one, for genomes that ignore `rolls`, is band_scorer.pyx.
"""

cimport cython
from libc.stdint cimport uint32_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate
from pygames._core.pig.fast.keyed cimport KeyedScorer
from pygames._core.pig.fast.keys cimport read_turn, skip_to_next_turn
from pygames._core.pig.outcomes cimport Outcomes
from pygames._core.pig.turn cimport Turn
from pygames._core.pig.turn_table cimport turn_at


@cython.final
cdef class DuelScorer(KeyedScorer):
    cdef reals* moving    # [the rival's score], at our present one
    cdef reals* waiting   # [the rival's score, ours]

    cdef size_t prepare(self, features, int units) except 0:
        cdef size_t target = self.game.target
        self.moving = <reals*>allocate(self.memory, target * sizeof(reals))
        self.waiting = <reals*>allocate(self.memory, target * target * sizeof(reals))
        return KeyedScorer.prepare(self, features, units)

    cdef int evaluate_keys(self, const uint32_t** keys, reals* fitness) except -1 nogil:
        cdef Turn* turn = self.turn
        cdef reals* waiting
        cdef reals gain
        cdef const Outcomes* reply
        cdef Py_ssize_t score, other, total, target = self.game.target
        for score in range(target - 1, -1, -1):
            for other in range(target - 1, -1, -1):
                if self.writer.opponents > 1 or other == target - 1:
                    read_turn(turn, target - score, keys)
                    skip_to_next_turn(keys)
                waiting, gain = self.waiting + other * target + score, turn.won
                for total in range(turn.first_hold, turn.last_hold + 1):
                    gain += turn.held[total] * waiting[total]
                reply = turn_at(self.rival.turns, other, score)
                waiting[0] = settle(reply, gain, turn.survives, self.moving + other)
            count_work(&turn.unchecked, target * (turn.last_hold + 3 * self.game.most))
        fitness[0] = greater(1 - (self.moving[0] + self.waiting[0]), splat(self.rival.floor))
        return 0


cdef inline reals settle(
    const Outcomes* reply, reals gain, reals survives, reals* moving
) noexcept nogil:
    """Solve one pair of scores: fill in `moving`, and return `waiting`."""
    cdef reals their_gain = splat(0), busts = 1 - survives
    cdef Py_ssize_t index
    for index in range(reply.count):
        their_gain += splat(reply.held[index]) * moving[reply.first + index]
    moving[0] = (gain + busts * their_gain) / (survives + busts * reply.survives)
    return their_gain + moving[0] * (1 - reply.survives)
