# The rules of Pig: the roll table, what a roll does to a turn, and the sums over the table that
# every kernel is built from. No other file adds a roll's points to a total.
#
# Weights are not divided by their sum until a sum is complete. The order of each sum is part of
# the bits of a result, on which stored sweeps depend.

from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate

# What a policy may see, in the order of pygames.pig's FEATURES.
cdef enum:
    ROLLS, TURN_TOTAL, SCORE, OPPONENT, FEATURE_COUNT

cdef enum Effect:   # as in pygames.pig._game
    SCORES, BUSTS


cdef struct Roll:
    int points
    Effect effect
    double weight


cdef struct Game:
    int target
    Roll* table            # (rows,) those that score come first, by rising points
    int rows, scoring
    int least, most        # the points of the first and the last that score
    double total_weight, bust_weight
    bint equal_weights     # every row that scores has weight 1, so a sum needs no products
    bint five_in_a_row     # and they are five, with consecutive points; see turn.pxd


cdef inline int load_game(Game* game, object source, list owner) except -1:
    """From the RollTable of a pygames.pig.Game."""
    cdef int row
    game.target, game.rows = source.target, len(source.rows)
    game.table = <Roll*>allocate(owner, game.rows * sizeof(Roll))
    game.scoring, game.total_weight, game.bust_weight = 0, 0, 0
    game.equal_weights = game.five_in_a_row = True
    for row, (points, weight, effect) in enumerate(source.rows):
        game.table[row] = Roll(points, effect, weight)
        game.total_weight += game.table[row].weight
        if game.table[row].effect == SCORES:
            game.scoring += 1
            game.equal_weights &= game.table[row].weight == 1
            game.five_in_a_row &= game.table[row].points == game.table[0].points + row
        else:
            game.bust_weight += game.table[row].weight
    game.least, game.most = game.table[0].points, game.table[game.scoring - 1].points
    game.five_in_a_row &= game.equal_weights and game.scoring == 5
    return 0


cdef inline Py_ssize_t after_roll(Roll roll, Py_ssize_t total) noexcept nogil:
    """The turn total after a roll. Only a bust leaves 0, and it ends the turn."""
    return total + roll.points if roll.effect == SCORES else 0


cdef inline Py_ssize_t _after_scoring(
    const Game* game, Py_ssize_t row, Py_ssize_t total
) noexcept nogil:
    return after_roll(Roll(game.table[row].points, SCORES, 0), total)  # so no test is compiled


# Forward: hand a total's share of chance on to the totals that its roll can score.

cdef inline void push(const Game* game, int total, double share, double* chances) noexcept nogil:
    cdef int row
    for row in range(game.scoring):
        chances[_after_scoring(game, row, total)] += share * game.table[row].weight


cdef inline void push_lanes(
    const Game* game, Py_ssize_t low, Py_ssize_t high, const reals* shares, reals* chances
) noexcept nogil:
    """From each total, low to high."""
    cdef Py_ssize_t row, total
    cdef reals weight
    cdef reals* landing
    for row in range(game.scoring):
        landing, weight = chances + _after_scoring(game, row, 0), splat(game.table[row].weight)
        if game.equal_weights:
            for total in range(low, high + 1):
                landing[total] += shares[total]
        else:
            for total in range(low, high + 1):
                landing[total] += shares[total] * weight


# Backward: the weighted sum of the values of the totals that a roll can score.

cdef inline double pull(
    const Game* game, int total, const double* values, bint downward
) noexcept nogil:
    cdef int index, row
    cdef double summed = 0
    for index in range(game.scoring):
        row = game.scoring - 1 - index if downward else index
        summed += values[_after_scoring(game, row, total)] * game.table[row].weight
    return summed


cdef inline void pull_lanes(
    const Game* game, Py_ssize_t total, const reals* values, int width, reals* sums
) noexcept nogil:
    """For `width` values a total at once, downward."""
    cdef Py_ssize_t column, row = game.scoring - 1
    cdef bint equal_weights = game.equal_weights
    cdef const reals* landed = values + width * _after_scoring(game, row, total)
    for column in range(width):
        sums[column] = landed[column] if equal_weights else landed[column] * game.table[row].weight
    for row in range(game.scoring - 2, -1, -1):
        landed = values + width * _after_scoring(game, row, total)
        for column in range(width):
            sums[column] += (
                landed[column] if equal_weights else landed[column] * game.table[row].weight
            )
