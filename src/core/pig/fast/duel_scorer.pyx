"""A rival's win rate less each perceptron's: genomes (n, units * weights) -> fitness (n,).

This is the recurrence of ../duel.pyx with a genome in each lane; it has no wipe-outs.

A genome that ignores `rolls` has one band of holds a turn, so its key has one word for each pair
of scores, and its outcomes come from a table by first hold. Any other plays its turns out.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate
from pygames._core.pig.fast.bands cimport Perceptrons, hold_band
from pygames._core.pig.fast.batch cimport key_of, new_batch
from pygames._core.pig.fast.keyed cimport KeyedScorer
from pygames._core.pig.fast.keys cimport (
    BAND_BITS, BAND_MASK, KeyWriter, band_word, longest_key, read_turn, skip_to_next_turn,
)
from pygames._core.pig.fast.rival cimport Rival
from pygames._core.pig.outcomes cimport Outcomes
from pygames._core.pig.rules cimport OPPONENT, ROLLS
from pygames._core.pig.turn cimport Turn
from pygames._core.pig.turn_table cimport TurnTable, turn_at


cdef struct Duels:
    int target, window
    double floor
    int stride               # of `waiting`, whose rows run on past the target with wins
    TurnTable replies
    const double* lands
    const double* reaches
    reals* moving            # [the rival's score]
    double* waiting          # [the rival's score, lane, our score]; lanes last with `rolls`


@cython.final
cdef class DuelScorer(KeyedScorer):
    cdef bint sees_rolls
    cdef Duels duels

    def __init__(self, game, features, int units, table, uint64_t context, Rival rival):
        super().__init__(game, features, units)
        cdef int target = self.game.target, stride = target + rival.window
        cdef size_t index, size = target * stride * LANES
        self.memory.append(rival)
        self.sees_rolls = ROLLS in features
        self.writer.scores, self.writer.opponents = target, target if OPPONENT in features else 1
        longest = longest_key(&self.writer) if self.sees_rolls else target * self.writer.opponents
        self.writer.batch = new_batch(table, context, longest, self.memory)
        self.duels = Duels(
            target, rival.window, rival.floor, stride, rival.turns[0], rival.lands, rival.reaches,
            <reals*>allocate(self.memory, target * sizeof(reals)),
            <double*>allocate(self.memory, size * sizeof(double)),
        )
        for index in range(size):
            self.duels.waiting[index] = 1

    cdef int write_keys(self, int first_genome) except -1 nogil:
        if self.sees_rolls:
            return KeyedScorer.write_keys(self, first_genome)
        return write_bands(&self.writer, first_genome)

    cdef int evaluate_keys(self, const uint32_t** keys, reals* fitness) except -1 nogil:
        if self.sees_rolls:
            return evaluate_turns(self.duels, self.turn, self.writer.opponents > 1, keys, fitness)
        return evaluate_bands(self.duels, &self.writer, keys, fitness)


cdef int write_bands(KeyWriter* writer, int first_genome) except -1 nogil:
    """A word a turn: the first hold, and the end of the band only if a roll can jump over it."""
    cdef Perceptrons group = writer.group[0]  # a local copy, which stores to keys cannot alias
    cdef reals needed, first_hold, hold_end
    cdef reals least = splat(writer.game.least), most = splat(writer.game.most)
    cdef uints word, holds, narrow
    cdef uint32_t* keys[LANES]
    cdef Py_ssize_t score, opponent, genome, length = 0
    for genome in range(LANES):
        keys[genome] = key_of(writer.batch, first_genome + genome)
    for score in range(writer.scores - 1, -1, -1):
        needed = splat(writer.game.target - score)
        for opponent in range(writer.opponents - 1, -1, -1):
            first_hold, hold_end = least, needed
            hold_band(&group, splat(0), splat(score), splat(opponent), &first_hold, &hold_end)
            holds = below(first_hold, hold_end)
            narrow = holds & below(hold_end, lesser(first_hold + most, needed))
            word = band_word(choose(holds, first_hold, needed), keep(narrow, hold_end))
            for genome in range(LANES):
                keys[genome][length] = uint_lane(word, genome)
            length += 1
        count_work(&writer.unchecked, 10 * writer.opponents * group.unit_count)
    for genome in range(LANES):
        writer.batch.lengths[first_genome + genome] = length
    return 0


cdef int evaluate_bands(
    Duels duels, KeyWriter* writer, const uint32_t** keys, reals* fitness
) except -1 nogil:
    cdef const double* lands[LANES]
    cdef const double* worth[LANES]
    cdef double* row
    cdef reals gain, waiting = splat(0), survives = splat(0)
    cdef Py_ssize_t score, other, genome, hold, turn = 0, step = writer.opponents > 1
    cdef uint32_t word, all_words
    for score in range(duels.target - 1, -1, -1):
        for other in range(duels.target - 1, -1, -1):
            row, all_words = duels.waiting + other * LANES * duels.stride + score, 0
            for genome in range(LANES):
                all_words |= keys[genome][turn]
                hold = keys[genome][turn] & BAND_MASK
                lands[genome] = duels.lands + hold * duels.window
                worth[genome] = row + genome * duels.stride + hold
                set_lane(&survives, genome, duels.reaches[hold])
            gain = dots(lands, worth, duels.window // 2)
            if all_words >> BAND_BITS:
                for genome in range(LANES):
                    word = keys[genome][turn]
                    if word >> BAND_BITS:
                        jump_band(&duels, word, score, worth[genome], genome, &gain, &survives)
            waiting = settle(&duels, score, other, gain, survives)
            for genome in range(LANES):
                row[genome * duels.stride] = lane(waiting, genome)
            turn += step
        turn += 1 - step
        count_work(&writer.unchecked, duels.target * 3 * duels.window)
    fitness[0] = disadvantage(&duels, waiting)
    return 0


cdef inline void jump_band(
    const Duels* duels, uint32_t word, int score, const double* worth,
    int genome, reals* gain, reals* survives,
) noexcept nogil:
    """Redo a lane whose band is narrow: a roll that lands beyond it rolls on to the target."""
    cdef int hold = word & BAND_MASK, hold_end = word >> BAND_BITS, needed = duels.target - score
    cdef double chance, gained = 0, survived = 0
    cdef int total
    for total in range(hold, hold + duels.window):
        chance = duels.lands[hold * duels.window + total - hold]
        if hold_end <= total < needed:
            chance *= duels.reaches[needed - total]
            gained += chance
        else:
            gained += chance * worth[total - hold]
        survived += chance
    set_lane(gain, genome, gained)
    set_lane(survives, genome, survived)


cdef int evaluate_turns(
    Duels duels, Turn* turn, bint sees_opponent, const uint32_t** keys, reals* fitness
) except -1 nogil:
    cdef reals* waiting = <reals*>duels.waiting
    cdef reals gain
    cdef Py_ssize_t score, other, total
    for score in range(duels.target - 1, -1, -1):
        for other in range(duels.target - 1, -1, -1):
            if sees_opponent or other == duels.target - 1:
                read_turn(turn, duels.target - score, keys)
                skip_to_next_turn(keys)
            waiting, gain = <reals*>duels.waiting + other * duels.stride + score, turn.won
            for total in range(turn.first_hold, turn.last_hold + 1):
                gain += turn.held[total] * waiting[total]
            waiting[0] = settle(&duels, score, other, gain, turn.survives)
        count_work(&turn.unchecked, duels.target * (turn.last_hold + 3 * duels.window))
    fitness[0] = disadvantage(&duels, waiting[0])
    return 0


cdef inline reals settle(
    const Duels* duels, Py_ssize_t score, Py_ssize_t other, reals gain, reals survives
) noexcept nogil:
    """Solve one pair of scores: fill in `moving`, and return `waiting`."""
    cdef const Outcomes* reply = turn_at(&duels.replies, other, score)
    cdef const reals* after = duels.moving + other + reply.first
    cdef reals their_gain = splat(0), busts = 1 - survives
    cdef Py_ssize_t index
    for index in range(reply.count):
        their_gain += splat(reply.held[index]) * after[index]
    duels.moving[other] = (gain + busts * their_gain) / (survives + busts * reply.survives)
    return their_gain + duels.moving[other] * (1 - reply.survives)


cdef inline reals disadvantage(const Duels* duels, reals following) noexcept nogil:
    return greater(1 - (duels.moving[0] + following), splat(duels.floor))
