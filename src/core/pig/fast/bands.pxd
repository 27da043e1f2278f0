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
# underflow, and a slope of 0 makes the doubt infinite.

from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate_zeros
from pygames._core.pig.rules cimport FEATURE_COUNT, OPPONENT, ROLLS, SCORE, TURN_TOTAL


cdef struct Unit:
    reals weights[FEATURE_COUNT + 1]   # in the genome's order, the bias last
    reals crossing                     # with the other features at 0
    reals drift[FEATURE_COUNT]         # of the crossing, with each feature
    uints rising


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
    """Put one lane's genome in all the lanes of `one`."""
    cdef const uints* source = <const uints*>group.units
    cdef size_t index
    for index in range(group.unit_count * sizeof(Unit) // sizeof(uints)):
        (<uints*>one.units)[index] = splat_uint(uint_lane(source[index], genome))
    one.doubt, one.any_rising = splat(lane(group.doubt, genome)), False
    for index in range(<size_t>group.unit_count):
        one.any_rising |= any_lane(one.units[index].rising)


cdef inline void load_genomes(Perceptrons* group, const double* genomes, int count) noexcept nogil:
    """Put `count` genomes in the lanes; spare lanes repeat the last."""
    cdef int index, slot, genome, width = group.feature_count + 1
    cdef const double* source[LANES]
    cdef Unit* unit
    cdef reals size, slope, per_slope, weight = splat(0)
    for genome in range(LANES):
        source[genome] = genomes + min(genome, count - 1) * group.unit_count * width
    group.doubt, group.any_rising, group.count = splat(0), False, min(count, LANES)
    for index in range(group.unit_count):
        unit = &group.units[index]
        size, slope = splat(1e-280), splat(0)
        for slot in range(width):
            for genome in range(LANES):
                set_lane(&weight, genome, source[genome][index * width + slot])
            unit.weights[slot] = weight
            size += magnitude(weight)
            if slot < group.feature_count and group.features[slot] == TURN_TOTAL:
                slope = weight
        per_slope = splat(-1) / slope
        unit.crossing = weight * per_slope
        for slot in range(group.feature_count):
            unit.drift[group.features[slot]] = unit.weights[slot] * per_slope
        unit.rising = below(splat(0), slope)
        group.doubt = greater(group.doubt, size * magnitude(per_slope) * (group.target * 1e-14))
        group.any_rising |= any_lane(unit.rising)


cdef inline reals _search_edge(
    const Perceptrons* group, const Unit* unit, reals* state
) noexcept nogil:
    cdef reals dot, edge = splat(0)
    cdef int slot, step = 1
    while 2 * step <= group.target:
        step *= 2
    while step:
        state[TURN_TOTAL], dot = edge + <double>(step - 1), splat(0)
        for slot in range(group.feature_count):
            dot += unit.weights[slot] * state[group.features[slot]]
        dot += unit.weights[group.feature_count]
        edge += keep(at_least(dot, splat(0)) ^ unit.rising, splat(step))
        step //= 2
    return edge


cdef inline void _search_band(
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
    reals* first_hold, reals* hold_end, bint is_moved,
) noexcept nogil:
    """Narrow [first_hold, hold_end) to the totals on which every unit holds.

    If `is_moved`, each unit's crossing is already that at these rolls and this score.
    """
    cdef reals crossing, first = splat(-1), end = splat(1e9)
    cdef uints sure = ~splat_uint(0)
    cdef const Unit* unit = group.units
    for _ in range(group.unit_count):
        crossing = unit.crossing + unit.drift[OPPONENT] * opponent
        if not is_moved:
            crossing += unit.drift[ROLLS] * rolls + unit.drift[SCORE] * score
        if group.any_rising:
            end = choose(unit.rising, lesser(end, crossing), end)
            crossing = choose(unit.rising, first, crossing)
        first = greater(first, crossing)
        unit += 1
    first = edge_above(first, group.doubt, group.target, &sure)
    if group.any_rising:
        end = edge_above(end, group.doubt, group.target, &sure)
    if any_lane(~sure):
        _search_band(group, rolls, score, opponent, first_hold, hold_end)
    else:
        first_hold[0], hold_end[0] = greater(first_hold[0], first), lesser(hold_end[0], end)
