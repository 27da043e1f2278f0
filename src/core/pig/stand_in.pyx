"""A stand-in for a duel's fitness: what a rule's turn gives away, at some pairs of scores.

A rule that does not count rolls holds on one band of totals, from `low` to below `high`. Its cost
is that of holding at `low`; except that a roll may jump the band, and it then never holds.
"""

cimport cython
from libc.stdint cimport int64_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.common.memory cimport allocate
from pygames._core.ga.scorer cimport Scorer
from pygames._core.pig.rules cimport FEATURE_COUNT, OPPONENT, SCORE, TURN_TOTAL

import numpy as np


@cython.final
cdef class HoldScorer(Scorer):
    cdef const double[::1] scores, opponents   # (pairs,) padded to whole vectors
    cdef const float[:, ::1] costs             # (pairs, target + 1) by the total held at
    cdef const float[:, ::1] jumps             # (target + 1, target + 1) by low and high
    cdef int[FEATURE_COUNT] codes
    cdef int units, features
    cdef reals* lows
    cdef reals* highs
    cdef int64_t unchecked
    cdef list memory

    def __init__(self, scores, opponents, costs, jumps, features, int units):
        pairs = np.array([scores, opponents], float)
        self.scores, self.opponents = np.pad(pairs, [(0, 0), (0, LANES)])
        self.costs, self.jumps, self.units, self.features = costs, jumps, units, len(features)
        for slot, code in enumerate(features):
            self.codes[slot] = code
        self.memory = []
        self.lows = <reals*>allocate(self.memory, len(self.scores) * sizeof(double))
        self.highs = <reals*>allocate(self.memory, len(self.scores) * sizeof(double))

    cdef int evaluate(
        self, const double* genomes, Py_ssize_t count, double* fitness
    ) except -1 nogil:
        cdef Py_ssize_t genome, vector, target = self.jumps.shape[0] - 1
        cdef Py_ssize_t vectors = (self.costs.shape[0] + LANES - 1) // LANES
        for genome in range(count):
            for vector in range(vectors):
                self.lows[vector], self.highs[vector] = splat(0), splat(0)
            for _ in range(self.units):
                self.narrow(genomes, vectors, target)
                genomes += self.features + 1
            fitness[genome] = self.cost(target)
            count_work(&self.unchecked, self.costs.shape[0] * (2 + self.units))
        return 0

    cdef inline void narrow(self, const double* unit, size_t vectors, int target) noexcept nogil:
        """lows is the last total that rolls, and highs how far below the target rolling resumes."""
        cdef double[FEATURE_COUNT] weights = [0, 0, 0, 0]
        cdef Py_ssize_t slot
        cdef size_t vector
        for slot in range(self.features):
            weights[self.codes[slot]] = unit[slot]
        cdef bint resumes = weights[<int>TURN_TOTAL] > 0
        cdef double slope = max(abs(weights[<int>TURN_TOTAL]), 1e-12 * (
            abs(weights[<int>SCORE]) + abs(weights[<int>OPPONENT]) + abs(unit[self.features])
        ), 1e-300)
        # The nudge keeps a whole rule's ties on the side of rolling, whatever the division lost.
        cdef reals base = splat(unit[self.features] / slope + 1e-9 + target * resumes)
        if not weights[<int>TURN_TOTAL]:
            base += splat(2 * target)
        cdef reals per_score = splat(weights[<int>SCORE] / slope)
        cdef reals per_opponent = splat(weights[<int>OPPONENT] / slope)
        cdef reals* edges = self.highs if resumes else self.lows
        cdef const double* scores = &self.scores[0]
        cdef const double* opponents = &self.opponents[0]
        for vector in range(vectors):
            edges[vector] = greater(edges[vector], lesser(splat(target - 1), (
                base + per_score * load(scores + vector * LANES)
                + per_opponent * load(opponents + vector * LANES)
            )))

    cdef inline double cost(self, Py_ssize_t target) noexcept nogil:
        cdef const float* costs = &self.costs[0, 0]
        cdef const float* jumps = &self.jumps[0, 0]
        cdef const double* lows = <double*>self.lows
        cdef const double* highs = <double*>self.highs
        cdef Py_ssize_t pair, low, high
        cdef double total = 0
        for pair in range(self.costs.shape[0]):
            low, high = <Py_ssize_t>lows[pair] + 1, target - <Py_ssize_t>highs[pair]
            total += costs[low] + jumps[low * (target + 1) + high] * (costs[target] - costs[low])
            costs += target + 1
        return total
