# Or the short loops of turn.pxd become calls of memset and memcpy.
# distutils: extra_compile_args = -fno-builtin
# distutils: define_macros = ALWAYS_INLINE=1
"""Exact expected turns of many perceptrons: genomes (n, units * weights) -> fitness (n,).

A genome that ignores its score plays one turn from every score, so that turn is its whole key.
"""

cimport cython
from libc.stdint cimport uint32_t

from pygames._core.common.bits cimport lowest_bit
from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.pig.fast.bands cimport Unit, edge_above
from pygames._core.pig.fast.batch cimport key_of
from pygames._core.pig.fast.keyed cimport KeyedScorer
from pygames._core.pig.fast.keys cimport (
    BAND_BITS, BAND_MASK, LAST_BIT, KeyWriter, read_turn, skip_to_next_turn,
)
from pygames._core.pig.rules cimport ROLLS, SCORE
from pygames._core.pig.turns_left cimport (
    TurnsLeft, new_turns_left, solve_all, solve_one, whole_game,
)


@cython.final
cdef class TurnsScorer(KeyedScorer):
    cdef bint holds_above_a_line
    cdef TurnsLeft left

    cdef size_t prepare(self, features, int units) except 0:
        self.holds_above_a_line = units == 1 and SCORE not in features
        self.left = new_turns_left(self.game.target, self.memory)
        return KeyedScorer.prepare(self, features, units)

    cdef int write_keys(self, int first_genome) except -1 nogil:
        if self.holds_above_a_line and write_lines(&self.writer, first_genome):
            return 0
        return KeyedScorer.write_keys(self, first_genome)

    cdef int evaluate_keys(self, const uint32_t** keys, reals* fitness) except -1 nogil:
        cdef int needed, target = self.game.target
        if self.writer.scores == 1:
            read_turn(self.turn, target, keys)
            solve_all(self.turn, self.left)
        else:
            for needed in range(1, target + 1):
                read_turn(self.turn, needed, keys)
                solve_one(self.turn, self.left)
                skip_to_next_turn(keys)
        fitness[0] = whole_game(&self.game, self.left)
        return 0


cdef int write_lines(KeyWriter* writer, int first_genome) except -1 nogil:
    """The keys of `write_turns`, sooner, for the usual genome: one unit that holds above a line.

    Unless the line climbs as fast as the best rolls, no roll's word depends on an earlier one,
    so here the lanes take the rolls of one genome. Returns whether that held for all of them.
    """
    cdef const Unit* unit = writer.group.units
    cdef int genome, rolls, ends, target = writer.game.target
    cdef reals least = splat(writer.game.least), most = splat(writer.game.most)
    cdef reals needed = splat(target), start, drift, doubt, roll, low, end, first_hold
    cdef uints word, sure = ~splat_uint(0)
    cdef uint32_t* key
    if any_lane(unit.rising | unit.flat | at_least(unit.drift[ROLLS], most - 1.5)):
        return False
    for genome in range(LANES):
        start, drift = splat(lane(unit.crossing, genome)), splat(lane(unit.drift[ROLLS], genome))
        doubt = splat(lane(writer.group.doubt, genome))
        key, roll, rolls, ends = key_of(writer.batch, first_genome + genome), counting(), 0, 0
        while not ends:
            low, end = roll * least, lesser(roll * most + 1, needed)
            first_hold = greater(edge_above(start + drift * roll, doubt, target, &sure), low)
            word = below(first_hold, end) & (to_uints(first_hold) | (BAND_MASK << BAND_BITS))
            store_halves(key + rolls, word)
            ends = lane_bits(at_least(low, lesser(first_hold, needed - least)))
            roll += <double>LANES
            rolls += LANES
        rolls += lowest_bit(ends) + 1 - LANES
        key[rolls - 1] |= 1U << LAST_BIT
        writer.batch.lengths[first_genome + genome] = rolls
    count_work(&writer.unchecked, 10 * rolls)
    return not any_lane(~sure)
