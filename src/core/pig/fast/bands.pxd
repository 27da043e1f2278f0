# Where perceptrons hold, for LANES genomes at once.
#
# With the other features fixed, a unit's rounded dot product is monotone in the turn total, so
# it rolls on one side of an edge. A perceptron therefore holds on one band of totals,
# [first_hold, hold_end): above every falling unit's edge, and below every rising one's.
#
# The edge is where the dot product crosses zero, which is linear in the other features. Only
# when that crossing is within rounding error of a whole total is the true dot product searched.
#
# That error is bounded as follows. Let u = 2^-53 and S be the sum of the weights' sizes. No feature
# is above the target, so a dot product of five terms is off by at most 5 u S target, which moves
# its zero by that over |slope|. The crossing's own five roundings add as much again. Together they
# are 1.1e-15 S target / |slope|, and `doubt` allows nine times that. S starts at 1e-280 to cover
# underflow.
#
# Two kinds of unit would always be in doubt. One with a slope of 0 has no crossing, so its true dot
# product decides. One whose weights are whole, or short binary fractions, often crosses exactly on
# a total; but its sums are exact, so adding half their least step to its bias changes no decision.

from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate_zeros
from pygames._core.pig.rules cimport FEATURE_COUNT, OPPONENT, ROLLS, SCORE, TURN_TOTAL


cdef struct Unit:
    reals weights[FEATURE_COUNT + 1]   # in the genome's order, the bias last
    reals crossing                     # with the other features at 0
    reals drift[FEATURE_COUNT]         # of the crossing, with each feature
    uints rising, flat
    bint any_flat


cdef struct Perceptrons:
    int unit_count, feature_count
    int features[FEATURE_COUNT]
    int target
    int count                          # of the lanes that are not spare
    Unit* units
    reals doubt                        # a bound on what rounding can do to a crossing
    bint any_rising


cdef inline Perceptrons* new_perceptrons(features, int units, int target, list owner) except NULL:
    cdef Perceptrons* group = <Perceptrons*>allocate_zeros(owner, sizeof(Perceptrons))
    group.unit_count, group.feature_count, group.target = units, len(features), target
    group.units = <Unit*>allocate_zeros(owner, units * sizeof(Unit))
    for slot in range(group.feature_count):
        group.features[slot] = features[slot]
    return group


cdef inline void spread_genome(
    const Perceptrons* group, int genome, Perceptrons* one
) noexcept nogil:
    """Put one lane's weights in all the lanes of `one`, for `search_band`."""
    cdef int index, slot
    for index in range(group.unit_count):
        one.units[index].rising = splat_uint(uint_lane(group.units[index].rising, genome))
        for slot in range(group.feature_count + 1):
            one.units[index].weights[slot] = splat(lane(group.units[index].weights[slot], genome))


cdef inline void load_genomes(Perceptrons* group, const double* genomes, int count) noexcept nogil:
    """Put `count` genomes in the lanes; spare lanes repeat the last."""
    cdef int index, slot, genome, width = group.feature_count + 1
    cdef const double* source[LANES]
    cdef Unit* unit
    cdef reals size, slope, per_slope, weight = splat(0)
    cdef uints is_short
    for genome in range(LANES):
        source[genome] = genomes + min(genome, count - 1) * group.unit_count * width
    group.doubt, group.any_rising, group.count = splat(0), False, min(count, LANES)
    for index in range(group.unit_count):
        unit = &group.units[index]
        size, slope, is_short = splat(1e-280), splat(0), ~splat_uint(0)
        for slot in range(width):
            for genome in range(LANES):
                set_lane(&weight, genome, source[genome][index * width + slot])
            unit.weights[slot] = weight
            size += magnitude(weight)
            is_short &= at_least(splat(0), magnitude(nearest(weight * 64.0) - weight * 64.0))
            if slot < group.feature_count and group.features[slot] == TURN_TOTAL:
                slope = weight
        unit.flat = at_least(splat(0), magnitude(slope))
        unit.any_flat, per_slope = any_lane(unit.flat), keep(~unit.flat, splat(-1) / slope)
        weight += keep(is_short & below(size, splat(1e9)), splat(1 / 128.0))
        unit.crossing = weight * per_slope
        for slot in range(group.feature_count):
            unit.drift[group.features[slot]] = unit.weights[slot] * per_slope
        unit.rising = below(splat(0), slope)
        group.doubt = greater(group.doubt, size * magnitude(per_slope) * (group.target * 1e-14))
        group.any_rising |= any_lane(unit.rising)


cdef inline uints _rolls(const Perceptrons* group, const Unit* unit, reals* state) noexcept nogil:
    cdef reals dot = splat(0)
    cdef int slot
    for slot in range(group.feature_count):
        dot += unit.weights[slot] * state[group.features[slot]]
    return at_least(dot + unit.weights[group.feature_count], splat(0))


cdef inline reals _search_edge(
    const Perceptrons* group, const Unit* unit, reals* state
) noexcept nogil:
    cdef reals edge = splat(0)
    cdef int step = 1
    while 2 * step <= group.target:
        step *= 2
    while step:
        state[TURN_TOTAL] = edge + <double>(step - 1)
        edge += keep(_rolls(group, unit, state) ^ unit.rising, splat(step))
        step //= 2
    return edge


cdef inline void search_band(
    const Perceptrons* group, reals rolls, reals score, reals opponent,
    reals* first_hold, reals* hold_end,
) noexcept nogil:
    cdef reals state[FEATURE_COUNT]
    cdef const Unit* unit = group.units
    cdef reals edge
    state[ROLLS], state[SCORE], state[OPPONENT] = rolls, score, opponent
    for _ in range(group.unit_count):
        edge = _search_edge(group, unit, state)
        first_hold[0] = greater(first_hold[0], keep(~unit.rising, edge))
        hold_end[0] = choose(unit.rising, lesser(hold_end[0], edge), hold_end[0])
        unit += 1


cdef inline reals edge_above(reals crossing, reals doubt, int target, uints* sure) noexcept nogil:
    """The least total above a crossing; clears `sure` where rounding could have changed it."""
    crossing = lesser(greater(crossing, splat(-0.25)), splat(target + 0.25))
    cdef reals edge = nearest(crossing)
    sure[0] &= below(doubt, magnitude(crossing - edge))
    return edge + keep(below(edge, crossing), splat(1))


cdef inline void hold_band(
    const Perceptrons* group, reals rolls, reals score, reals opponent,
    reals* first_hold, reals* hold_end,
) noexcept nogil:
    """Narrow [first_hold, hold_end) to the totals on which every unit holds."""
    cdef reals crossing, first = splat(-1), end = splat(1e9)
    cdef reals state[FEATURE_COUNT]
    cdef uints sure = ~splat_uint(0)
    cdef const Unit* unit = group.units
    for _ in range(group.unit_count):
        crossing = unit.crossing + unit.drift[OPPONENT] * opponent
        crossing += unit.drift[ROLLS] * rolls + unit.drift[SCORE] * score
        if unit.any_flat:
            state[ROLLS], state[SCORE], state[OPPONENT] = rolls, score, opponent
            state[TURN_TOTAL] = splat(0)
            crossing = choose(unit.flat, keep(_rolls(group, unit, state), splat(1e9)) - 1, crossing)
        if group.any_rising:
            end = choose(unit.rising, lesser(end, crossing), end)
            crossing = choose(unit.rising, first, crossing)
        first = greater(first, crossing)
        unit += 1
    first = edge_above(first, group.doubt, group.target, &sure)
    if group.any_rising:
        end = edge_above(end, group.doubt, group.target, &sure)
    if any_lane(~sure):
        search_band(group, rolls, score, opponent, first_hold, hold_end)
    else:
        first_hold[0], hold_end[0] = greater(first_hold[0], first), lesser(hold_end[0], end)
