"""The fitness of duel_scorer.pyx, for genomes that ignore `rolls`.

Such a genome has one band of holds a turn. So its key has a word for each pair of scores, and its
outcomes come from a table by first hold. Here the lanes take the rival's scores, for one genome:
neighbours mostly hold alike, so they read the same rows.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from pygames._core.common.bits cimport lowest_bit
from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate, allocate_zeros
from pygames._core.pig.fast.bands cimport (
    Perceptrons, Unit, hold_band, new_perceptrons, spread_genome
)
from pygames._core.pig.fast.batch cimport key_of, new_batch
from pygames._core.pig.fast.keyed cimport KeyedScorer
from pygames._core.pig.fast.keys cimport BAND_BITS, BAND_MASK, band_word
from pygames._core.pig.fast.rival cimport Block, Rival
from pygames._core.pig.rules cimport OPPONENT, SCORE


cdef struct Duel:
    Py_ssize_t target, window
    Py_ssize_t columns       # vectors of the rival's scores
    Py_ssize_t key_columns   # the same, or 1 if genomes ignore those
    const double* lands
    const double* reaches
    const Block* blocks
    double* landings         # [total, hold]: `lands`, for the holds near each total
    reals* moving            # (columns,) at the present score, and then zeros
    reals* waiting           # (target + window + 1, columns): past the target, wins


cdef struct Outcome:
    reals gain, survives


@cython.final
cdef class BandScorer(KeyedScorer):
    cdef Rival rival
    cdef Duel duel
    cdef Perceptrons* one

    def __init__(self, game, features, int units, table, uint64_t context, Rival rival):
        super().__init__(game, features, units)
        cdef Py_ssize_t index, target = self.game.target, columns = (target + LANES - 1) // LANES
        cdef Py_ssize_t hold, size = (target + rival.window + 1) * columns
        self.rival, self.one = rival, new_perceptrons(features, units, target, self.memory)
        cdef Duel* duel = &self.duel
        duel.target, duel.window, duel.columns = target, rival.window, columns
        duel.key_columns = columns if OPPONENT in features else 1
        duel.lands, duel.reaches, duel.blocks = rival.lands, rival.reaches, rival.blocks
        duel.moving = <reals*>allocate_zeros(self.memory, (columns + 2) * sizeof(reals))
        duel.waiting = <reals*>allocate(self.memory, size * sizeof(reals))
        for index in range(target * columns, size):
            duel.waiting[index] = splat(1)
        size = (target + duel.window + 2) * (duel.window + 2 * LANES + 1) * sizeof(double)
        duel.landings = <double*>allocate_zeros(self.memory, size)
        for index in range((target + 1) * duel.window):
            hold = index // duel.window
            landing(duel, duel.window, hold + index % duel.window, hold)[0] = duel.lands[index]
        self.writer.batch = new_batch(
            table, context, target * self.duel.key_columns * LANES, self.memory
        )

    cdef int write_keys(self, int first_genome) except -1 nogil:
        cdef int genome, length = self.duel.target * self.duel.key_columns * LANES
        for genome in range(self.writer.group.count):
            spread_genome(self.writer.group, genome, self.one)
            self.write_key(genome, key_of(self.writer.batch, first_genome + genome))
            self.writer.batch.lengths[first_genome + genome] = length
            count_work(&self.writer.unchecked, 2 * length * self.one.unit_count)
        return 0

    cdef void write_key(self, int index, uint32_t* key) noexcept nogil:
        """A word: the first hold, and the end of the band only if a roll can jump over it."""
        cdef Perceptrons genome = self.one[0]  # a local copy, which stores to keys cannot alias
        cdef const Unit* units = self.writer.group.units
        cdef Py_ssize_t score, unit, target = self.duel.target, columns = self.duel.key_columns
        cdef reals needed, others, first_hold, hold_end, last = splat(target - 1)
        cdef reals least = splat(self.game.least), most = splat(self.game.most)
        cdef uints holds, narrow
        for score in range(target):
            needed, others = splat(target - score), counting() - 1
            for unit in range(genome.unit_count):
                genome.units[unit].crossing = splat(lane(units[unit].crossing, index))
                genome.units[unit].crossing += genome.units[unit].drift[SCORE] * splat(score)
            for _ in range(columns):
                first_hold, hold_end = least, needed
                hold_band(
                    &genome, splat(0), splat(score), lesser(others, last),
                    &first_hold, &hold_end, True,
                )
                holds = below(first_hold, hold_end)
                narrow = holds & below(hold_end, lesser(first_hold + most, needed))
                store_halves(
                    key, band_word(choose(holds, first_hold, needed), keep(narrow, hold_end))
                )
                key, others = key + <int>LANES, others + <double>LANES

    cdef int evaluate_keys(self, const uint32_t** keys, reals* fitness) except -1 nogil:
        cdef const Duel* duel = &self.duel
        cdef int genome
        cdef double behind = 0
        for genome in range(LANES):
            if not genome or keys[genome] != keys[genome - 1]:  # or it is a spare lane
                if duel.window == 6:  # as a constant, a d6's gets a loop of its own
                    solve(duel, 6, keys[genome])
                else:
                    solve(duel, duel.window, keys[genome])
                behind = 1 - (lane(duel.moving[0], 0) + lane(duel.waiting[0], 0))
                count_work(&self.writer.unchecked, duel.target * duel.target * duel.window)
            set_lane(fitness, genome, max(behind, self.rival.floor))
        return 0


cdef inline double* landing(
    const Duel* duel, Py_ssize_t window, Py_ssize_t total, Py_ssize_t hold
) noexcept nogil:
    return duel.landings + total * (window + 2 * LANES) + hold + window + LANES


cdef inline void solve(const Duel* source, Py_ssize_t window, const uint32_t* key) noexcept nogil:
    cdef Duel duel = source[0]  # a local copy, which stores to the arrays cannot alias
    cdef Py_ssize_t score, column, cell, step = LANES if duel.key_columns > 1 else 0
    cdef const uint32_t* words
    cdef Outcome ours
    for score in range(duel.target - 1, -1, -1):
        words = key + score * duel.key_columns * LANES
        for column in range(duel.columns - 1, -1, -1):
            cell = score * duel.columns + column
            ours = play(&duel, window, words + column * step, score, duel.waiting + cell)
            duel.waiting[cell] = settle(duel.blocks + cell, ours, duel.moving + column)


cdef inline Outcome play_near_holds(
    const Duel* duel, Py_ssize_t window, Py_ssize_t least, Py_ssize_t most, uints offsets,
    const reals* waiting,
) noexcept nogil:
    """Each lane picks its own chance of a total, which outside its window is an exact zero."""
    cdef const double* chances = landing(duel, window, least, least)
    cdef const reals* worth = waiting + least * duel.columns
    cdef Py_ssize_t row = window + 2 * LANES
    cdef reals even = splat(0), odd = even
    for _ in range((most - least + window + 1) // 2):
        even += worth[0] * pick(chances, offsets)
        odd += worth[duel.columns] * pick(chances + row, offsets)
        chances, worth = chances + 2 * row, worth + 2 * duel.columns
    return Outcome(even + odd, pick(duel.reaches + least, offsets))


cdef inline Outcome play(
    const Duel* duel, Py_ssize_t window, const uint32_t* words, Py_ssize_t score,
    const reals* waiting,
) noexcept nogil:
    cdef uints alike, all_words = load_halves(words)
    cdef Outcome some, ours = Outcome(splat(0), splat(0))
    cdef int left = (1 << LANES) - 1
    cdef uint32_t word, least = min(words[0], words[LANES - 1])
    cdef uint32_t most = max(words[0], words[LANES - 1])
    cdef uints offsets = all_words - splat_uint(least)
    if most - least < LANES and most <= BAND_MASK and not any_lane(
        offsets | (splat_uint(most) - all_words)  # whose signs show a word outside those two
    ):
        return play_near_holds(duel, window, least, most, offsets, waiting)
    while left:  # once for each different word
        word = words[lowest_bit(left)]
        if word >> BAND_BITS:
            some = jump_band(duel, word, duel.target - score, waiting)
        else:
            some = hold_at(duel, window, word, waiting)
        alike = equal(all_words, splat_uint(word))
        ours.gain = choose(alike, some.gain, ours.gain)
        ours.survives = choose(alike, some.survives, ours.survives)
        left ^= lane_bits(alike)
    return ours


cdef inline Outcome hold_at(
    const Duel* duel, Py_ssize_t window, Py_ssize_t hold, const reals* waiting
) noexcept nogil:
    cdef const double* lands = duel.lands + hold * window
    cdef const reals* worth = waiting + hold * duel.columns
    cdef reals even = worth[0] * lands[0], odd = worth[duel.columns] * lands[1]
    cdef Py_ssize_t pair
    for pair in range(1, window // 2):
        even += worth[2 * pair * duel.columns] * lands[2 * pair]
        odd += worth[(2 * pair + 1) * duel.columns] * lands[2 * pair + 1]
    return Outcome(even + odd, splat(duel.reaches[hold]))


cdef inline Outcome jump_band(
    const Duel* duel, uint32_t word, Py_ssize_t needed, const reals* waiting
) noexcept nogil:
    """A narrow band: a roll that lands beyond it rolls on to the target."""
    cdef Py_ssize_t total, hold = word & BAND_MASK, hold_end = word >> BAND_BITS
    cdef reals gain = splat(0)
    cdef double chance, survives = 0
    for total in range(hold, hold + duel.window):
        chance = duel.lands[hold * duel.window + total - hold]
        if hold_end <= total < needed:
            chance *= duel.reaches[needed - total]
            gain += splat(chance)
        else:
            gain += waiting[total * duel.columns] * chance
        survives += chance
    return Outcome(gain, splat(survives))


cdef inline reals settle(const Block* reply, Outcome ours, reals* moving) noexcept nogil:
    """Solve a vector of pairs of scores: fill in `moving`, and return `waiting`.

    A rival who banks fewer points than there are lanes lands in this same vector. Each further pass
    then makes that many more lanes right.
    """
    cdef const reals* chances = <const reals*>reply.chances
    cdef const double* after = <double*>moving + reply.first
    cdef Py_ssize_t index, right = 0, count = reply.count
    cdef reals their_gain = splat(0), value = their_gain
    cdef reals busts = 1 - ours.survives, they_survive = chances[count]
    while right < LANES:
        their_gain = splat(0)
        for index in range(count):
            their_gain += chances[index] * load(after + index)
        value = (ours.gain + busts * their_gain) / (ours.survives + busts * they_survive)
        moving[0], right = value, right + (reply.first if count else LANES)
    return their_gain + value * (1 - they_survive)
