"""The fitness of duel_scorer.pyx, for genomes that ignore `rolls`.

Such a genome has one band of holds a turn. So its key has a word for each pair of scores, and its
outcomes come from a table by first hold. Here the lanes take the rival's scores, for one genome:
neighbours mostly hold alike, so they read the same rows.

About half of the pairs can never come up, since neither player banks a few points. They are left
out: what stands in their place is only ever multiplied by 0. A key is the number of our scores that
can come up, then those scores, and then a row of words for each.
"""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memset

from pygames._core.common.bits cimport lowest_bit
from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate, allocate_zeros
from pygames._core.pig.fast.bands cimport (
    Perceptrons, Unit, edge_above, new_perceptrons, search_band, spread_genome
)
from pygames._core.pig.fast.batch cimport key_of
from pygames._core.pig.fast.keyed cimport KeyedScorer
from pygames._core.pig.fast.keys cimport BAND_BITS, BAND_MASK, band_word
from pygames._core.pig.fast.rival cimport Block, Rival
from pygames._core.pig.rules cimport FEATURE_COUNT, OPPONENT, SCORE


cdef struct Duel:
    Py_ssize_t target, window
    Py_ssize_t columns       # vectors of the rival's scores
    Py_ssize_t live_count    # of those that can come up
    const int* live
    Py_ssize_t key_columns   # as many, or 1 if genomes ignore the rival's score
    const double* lands
    const double* reaches
    const Block* blocks
    double* landings         # [total, hold]: `lands`, for the holds near each total
    reals* moving            # (columns,) at the present score, and then zeros
    reals* waiting           # (target + window + 1, columns): past the target, wins


cdef struct Line:   # one unit's crossing, or for a flat unit its dot product
    reals at_score   # against an opponent's score of 0
    reals per_opponent, bias
    double start, per_score


cdef struct Lines:   # a genome's units: the falling, then the rising, then the flat
    Line* falling
    Line* rising
    Line* flat
    Line* end
    double doubt


cdef struct Outcome:
    reals gain, survives


@cython.final
cdef class BandScorer(KeyedScorer):
    cdef Duel duel
    cdef Perceptrons* one
    cdef Line* lines
    cdef char* is_reached   # by our score

    cdef size_t prepare(self, features, int units) except 0:
        cdef Rival rival = self.rival
        cdef Py_ssize_t index, target = self.game.target, columns = (target + LANES - 1) // LANES
        cdef Py_ssize_t hold, size = (target + rival.window + 1) * columns
        self.one = new_perceptrons(features, units, target, self.memory)
        cdef Duel* duel = &self.duel
        duel.target, duel.window, duel.columns = target, rival.window, columns
        duel.live, duel.live_count = rival.live, rival.live_count
        duel.key_columns = rival.live_count if OPPONENT in features else 1
        self.lines = <Line*>allocate(self.memory, units * sizeof(Line))
        self.is_reached = <char*>allocate(self.memory, 2 * target + rival.window)
        duel.lands, duel.reaches, duel.blocks = rival.lands, rival.reaches, rival.blocks
        duel.moving = <reals*>allocate_zeros(self.memory, (columns + 2) * sizeof(reals))
        duel.waiting = <reals*>allocate_zeros(self.memory, size * sizeof(reals))
        for index in range(target * columns, size):
            duel.waiting[index] = splat(1)
        size = (target + duel.window + 2) * (duel.window + 2 * LANES + 1) * sizeof(double)
        duel.landings = <double*>allocate_zeros(self.memory, size)
        for index in range((target + 1) * duel.window):
            hold = index // duel.window
            landing(duel, duel.window, hold + index % duel.window, hold)[0] = duel.lands[index]
        return 1 + target * (1 + duel.key_columns * LANES)

    cdef int write_keys(self, int first_genome) except -1 nogil:
        cdef int genome, length
        cdef uint32_t* key
        for genome in range(self.writer.group.count):
            spread_genome(self.writer.group, genome, self.one)
            key = key_of(self.writer.batch, first_genome + genome)
            length = self.write_key(self.lines_of(genome), key)
            self.writer.batch.lengths[first_genome + genome] = length
            count_work(&self.writer.unchecked, 2 * length * self.one.unit_count)
        return 0

    cdef inline Lines lines_of(self, int genome) noexcept nogil:
        cdef const Perceptrons* group = self.writer.group
        cdef const Unit* unit
        cdef Line* starts[3]
        cdef Line* line = self.lines
        cdef double[FEATURE_COUNT] weights = [0, 0, 0, 0]
        cdef int kind, index, slot
        cdef bint is_flat
        for kind in range(3):
            starts[kind] = line
            for index in range(group.unit_count):
                unit = group.units + index
                is_flat = uint_lane(unit.flat, genome) != 0
                if kind != (1 if uint_lane(unit.rising, genome) else 2 if is_flat else 0):
                    continue
                line.start, line.bias = 0, splat(lane(unit.weights[group.feature_count], genome))
                for slot in range(group.feature_count):
                    weights[group.features[slot]] = lane(unit.weights[slot], genome)
                line.per_score = weights[<int>SCORE]
                line.per_opponent = splat(weights[<int>OPPONENT])
                if kind < 2:
                    line.start = lane(unit.crossing, genome)
                    line.per_score = lane(unit.drift[SCORE], genome)
                    line.per_opponent = splat(lane(unit.drift[OPPONENT], genome))
                line += 1
        return Lines(starts[0], starts[1], starts[2], line, lane(group.doubt, genome))

    cdef int write_key(self, Lines lines, uint32_t* key) noexcept nogil:
        """Returns its length."""
        cdef Py_ssize_t score, target = self.duel.target, width = self.duel.key_columns * LANES
        cdef uint32_t* words = key + 1 + target
        cdef Py_ssize_t least, most
        memset(key, 0, (1 + target) * sizeof(uint32_t))
        memset(self.is_reached + 1, False, target)
        self.is_reached[0] = True
        for score in range(target):
            if self.is_reached[score]:
                least, most = self.write_row(lines, score, words)
                if least <= most:
                    memset(self.is_reached + score + least, True, most - least + self.duel.window)
                key[0] += 1
                key[key[0]], words = score, words + width
        return words - key

    cdef inline (Py_ssize_t, Py_ssize_t) write_row(
        self, Lines lines, Py_ssize_t score, uint32_t* words
    ) noexcept nogil:
        """A word: the first hold, and the end of the band only if a roll can jump over it.

        Returns the least and the most of the first holds.
        """
        cdef const int* live = self.duel.live
        cdef int index, target = self.duel.target
        cdef Py_ssize_t column
        cdef reals needed = splat(target - score), last = splat(target - 1)
        cdef reals least = splat(self.game.least), most = splat(self.game.most)
        cdef reals doubt = splat(lines.doubt), lowest = needed, highest = splat(0)
        cdef reals others, first, end
        cdef reals band[2]
        cdef uints sure, holds, narrow
        cdef Line* line = lines.falling
        while line < lines.end:
            line.at_score, line = splat(line.start + line.per_score * score), line + 1
        for column in range(self.duel.key_columns):
            others = lesser(counting() + <double>(live[column] * LANES - 1), last)
            first, end, sure, line = splat(-1), splat(1e9), ~splat_uint(0), lines.falling
            while line < lines.rising:
                first, line = greater(first, line.at_score + line.per_opponent * others), line + 1
            while line < lines.flat:
                end, line = lesser(end, line.at_score + line.per_opponent * others), line + 1
            while line < lines.end:
                holds = below(line.at_score + line.per_opponent * others + line.bias, splat(0))
                first, line = choose(holds, first, splat(1e9)), line + 1
            first = greater(edge_above(first, doubt, target, &sure), least)
            if lines.rising < lines.flat:
                end = edge_above(end, doubt, target, &sure)
            end = lesser(end, needed)
            if any_lane(~sure):
                band[0], band[1] = least, needed
                search_band(self.one, splat(0), splat(score), others, band, band + 1)
                first, end = band[0], band[1]
            holds = below(first, end)
            narrow = holds & below(end, lesser(first + most, needed))
            highest, first = greater(highest, keep(holds, first)), choose(holds, first, needed)
            lowest = lesser(lowest, first)
            store_halves(words + column * LANES, band_word(first, keep(narrow, end)))
        cdef double low = target, high = 0
        for index in range(LANES):
            low, high = min(lane(lowest, index), low), max(lane(highest, index), high)
        return <Py_ssize_t>low, <Py_ssize_t>high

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
    cdef Py_ssize_t row, place, score, column, cell, step = LANES if duel.key_columns > 1 else 0
    cdef const uint32_t* words
    cdef Outcome ours
    for row in range(<Py_ssize_t>key[0] - 1, -1, -1):
        score, words = key[1 + row], key + 1 + duel.target + row * duel.key_columns * LANES
        for place in range(duel.live_count - 1, -1, -1):
            column = duel.live[place]
            cell = score * duel.columns + column
            ours = play(&duel, window, words + place * step, score, duel.waiting + cell)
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
