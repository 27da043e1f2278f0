# distutils: define_macros = AT_MOST_FOUR_LANES=1
"""Throws of two dice, each drawn from its own random bits.

A throw is a uniform pick among the pairs of faces, listed wins first, then losses, then ties.
A word of xoshiro256++ is cut into signed fields, one a throw. Each pair owns equally many of a
field's values, from the top down; a field below them all is thrown again, so nothing is biased.
One instruction compares every field of a vector with a bound.

A game draws from STREAMS streams in turn, which the vector lanes advance together.

Dice with more pairs than a word has values go another way, in `play_wide`.
"""

from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.common.streams cimport Stream, next_word, open_stream

cdef extern from *:
    """
    #define STREAMS 4  /* fixed, since what a seed throws must not depend on the vector path */
    _Static_assert(STREAMS % LANES == 0, "a game's streams must fill whole vectors");
    """
    enum: STREAMS

cdef enum:
    PARTS = STREAMS // LANES
    STEPS_A_FLUSH = 255   # the narrowest field can count this far
    FEW_SIDES = 100


cdef struct Streams:
    uints a, b, c, d


cdef extern from *:
    uints next_words "XOSHIRO_NEXT" (Streams* streams) nogil


cdef struct Draw:
    int bits, fields      # of a field, and in a word
    uint64_t ones         # 1 in every field
    int64_t bounds[3]     # a field above these is: a win; a win or a loss; any throw


cdef Draw new_draw(int bits, bounds):
    cdef Draw draw
    draw.bits, draw.fields, draw.bounds = bits, 64 // bits, bounds
    draw.ones = ~0ULL // (~0ULL >> (64 - bits))
    return draw


cdef inline uint64_t sum_of_fields(uints counts, int bits) noexcept nogil:
    """Adds neighbouring fields until each lane is one number."""
    cdef uint64_t total = 0
    cdef int index
    if bits <= 8:
        counts = (counts & 0x00FF00FF00FF00FFULL) + ((counts >> 8) & 0x00FF00FF00FF00FFULL)
    if bits <= 16:
        counts = (counts & 0x0000FFFF0000FFFFULL) + ((counts >> 16) & 0x0000FFFF0000FFFFULL)
    if bits <= 32:
        counts = (counts & 0xFFFFFFFFULL) + (counts >> 32)
    for index in range(LANES):
        total += uint_lane(counts, index)
    return total


cdef inline void tally(
    const Draw* draw, int bits, Streams* source, int steps, uints last_fields, int64_t* above
) noexcept nogil:
    """Count the fields above each bound. Of the last step, only `last_fields` count."""
    cdef Streams streams = source[0]
    cdef uints drawn
    cdef uints[3] counts, bounds
    cdef int bound
    for bound in range(3):
        counts[bound] = splat_uint(0)
        bounds[bound] = splat_uint((draw.bounds[bound] & (~0ULL >> (64 - bits))) * draw.ones)
    for _ in range(steps - 1):
        drawn = next_words(&streams)
        for bound in range(3):
            counts[bound] = count_greater(counts[bound], drawn, bounds[bound], bits)
    drawn = next_words(&streams)
    for bound in range(3):
        counts[bound] += last_fields & count_greater(splat_uint(0), drawn, bounds[bound], bits)
        above[bound] += sum_of_fields(counts[bound], bits)
    source[0] = streams


cdef int play_game(
    const Draw* draw, Streams* streams, int64_t throws, int64_t* above, int64_t* unchecked
) except -1 nogil:
    """Draw as many fields as there are throws left, until none is left to throw again."""
    cdef int wanted, steps, part, index, taken, a_step = STREAMS * draw.fields
    cdef uints last_fields = splat_uint(0)
    above[0] = above[1] = above[2] = 0
    while above[2] < throws:
        wanted = min(throws - above[2], STEPS_A_FLUSH * a_step)
        steps = (wanted + a_step - 1) // a_step
        for part in range(PARTS):
            for index in range(LANES):
                taken = wanted - (steps - 1) * a_step - (part * LANES + index) * draw.fields
                taken = min(max(taken, 0), draw.fields) * draw.bits
                set_uint_lane(&last_fields, index, ~0ULL >> (64 - taken) if taken else 0)
            if draw.bits == 8:  # as a constant, the usual width gets a loop of its own
                tally(draw, 8, &streams[part], steps, last_fields, above)
            else:
                tally(draw, draw.bits, &streams[part], steps, last_fields, above)
        count_work(unchecked, 4 * steps)
    return 0


cdef inline Py_ssize_t small_ints(object die, int64_t* faces) except -1:
    """How many faces it copied; 0 for any other die."""
    cdef Py_ssize_t count = 0
    cdef int overflow = 0
    if (type(die) is not list and type(die) is not tuple) or len(die) > FEW_SIDES:
        return 0
    for face in die:
        if type(face) is not int:
            return 0
        faces[count] = PyLong_AsLongLongAndOverflow(face, &overflow)
        if overflow:
            return 0
        count += 1
    return count


def count_pairs(dice1, dice2):
    """(wins, losses, pairs) if both are short lists or tuples of ints, and otherwise None."""
    cdef int64_t[FEW_SIDES] ours, theirs
    cdef Py_ssize_t one, other, sides = small_ints(dice1, ours), others = small_ints(dice2, theirs)
    cdef int wins = 0, losses = 0
    for one in range(sides):
        for other in range(others):
            wins += ours[one] > theirs[other]
            losses += ours[one] < theirs[other]
    return (wins, losses, sides * others) if sides and others else None


def play(
    int bits, bounds, int64_t throws, uint64_t seed, int64_t[:, ::1] results, int64_t first_game,
    int64_t stop,
):
    """Fill these games' columns of results (4, games) with wins, losses, ties and profit."""
    cdef Draw draw = new_draw(bits, bounds)
    cdef Streams streams[PARTS]
    cdef Streams* part
    cdef Stream stream
    cdef int64_t game, unchecked = 0
    cdef int64_t[3] above
    cdef int number
    memset(streams, 0, sizeof(streams))
    with nogil:
        for game in range(first_game, stop):
            for number in range(STREAMS):
                open_stream(&stream, seed, STREAMS * game + number)
                part = &streams[number // LANES]
                set_uint_lane(&part.a, number % LANES, stream.a)
                set_uint_lane(&part.b, number % LANES, stream.b)
                set_uint_lane(&part.c, number % LANES, stream.c)
                set_uint_lane(&part.d, number % LANES, stream.d)
            play_game(&draw, streams, throws, above, &unchecked)
            results[0, game], results[1, game] = above[0], above[1] - above[0]
            results[2, game], results[3, game] = throws - above[1], 2 * above[0] - above[1]


def trace(int bits, bounds, uint64_t seed, int64_t[::1] profits):
    """Fill profits (throws,) with the running profit of game 0, one throw at a time."""
    cdef Draw draw = new_draw(bits, bounds)
    cdef Stream streams[STREAMS]
    cdef uint64_t drawn
    cdef int64_t value, wanted, profit = 0, done = 0, unchecked = 0, a_step = STREAMS * draw.fields
    cdef int number, field
    for number in range(STREAMS):
        open_stream(&streams[number], seed, number)
    with nogil:
        while done < profits.shape[0]:
            wanted = min(profits.shape[0] - done, STEPS_A_FLUSH * a_step)
            count_work(&unchecked, 4 * wanted)
            while wanted:
                for number in range(STREAMS):
                    drawn = next_word(&streams[number])
                    for field in range(min(wanted, draw.fields)):
                        value = <int64_t>(drawn << (64 - bits - field * bits)) >> (64 - bits)
                        if value > draw.bounds[2]:
                            profit += 2 * <int>(value > draw.bounds[0])
                            profit -= <int>(value > draw.bounds[1])
                            profits[done] = profit
                            done += 1
                        wanted -= 1


cdef int settled(Stream* stream, int bits, low, edges, pairs) except -1:
    """How many edges / pairs the throw is under. It lies from low / scale to (low + 1) / scale."""
    scale = <object>1 << bits
    while True:
        under = (low * pairs < edges[0] * scale) + (low * pairs < edges[1] * scale)
        top = (low + 1) * pairs
        if under == (top <= edges[0] * scale) + (top <= edges[1] * scale):
            return under
        low, scale = low << bits | <object>(next_word(stream) >> (64 - bits)), scale << bits


def play_wide(
    int bits, wins, losses, pairs, int64_t throws, uint64_t seed, int64_t[:, ::1] results,
    int64_t[::1] profits, int64_t first_game, int64_t stop,
):
    """As `play`, for any number of pairs; and as `trace`, if profits (throws,) is not None.

    A throw is a uniform real from 0 to 1: a win under wins / pairs, else a loss under
    (wins + losses) / pairs. It is drawn `bits` at a time, until no further bit could matter.
    """
    edges = (wins, wins + losses)
    cdef uint64_t win_edge = min(wins << bits, (pairs << bits) - 1) // pairs
    cdef uint64_t tie_edge = min(edges[1] << bits, (pairs << bits) - 1) // pairs
    cdef Stream stream
    cdef uint64_t drawn
    cdef int64_t game, throw, won, decided, unchecked = 0
    cdef int under
    cdef bint is_traced = profits is not None
    with nogil:
        for game in range(first_game, stop):
            open_stream(&stream, seed, game)
            won = decided = 0
            for throw in range(throws):
                drawn = next_word(&stream) >> (64 - bits)
                under = <int>(drawn < win_edge) + <int>(drawn < tie_edge)
                if drawn == win_edge or drawn == tie_edge:
                    with gil:
                        under = settled(&stream, bits, drawn, edges, pairs)
                won += under >> 1
                decided += under > 0
                if is_traced:
                    profits[throw] = 2 * won - decided
                count_work(&unchecked, 1)
            results[0, game], results[1, game] = won, decided - won
            results[2, game], results[3, game] = throws - decided, 2 * won - decided
