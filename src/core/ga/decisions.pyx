"""A stand-in for any rule's fitness: the sum of the costs of the decisions at which it says go.

The costs are ints, so that their sum has the same bits for any number of lanes.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.lanes cimport *
from pygames._core.ga.scorer cimport Scorer

import numpy as np

cdef enum:
    VECTORS = 4     # that are worked on together


cdef extern from *:
    """
    #define load_uints(place) ((uints)load((const double*)(place)))
    """
    uints load_uints(const int64_t* place) nogil


@cython.final
cdef class DecisionScorer(Scorer):
    cdef const double[:, :, ::1] features   # (blocks, features, a block's decisions)
    cdef const int64_t[:, ::1] costs        # (blocks, a block's decisions)
    cdef int units
    cdef double unit, least
    cdef int64_t unchecked

    def __init__(self, features, costs, int units):
        """`features` is (decisions, features). A rule that is right everywhere scores 0."""
        block = VECTORS * LANES
        padding = block - len(costs) % block
        self.unit, self.units = np.abs(costs).sum() / 2.0**52 + 1e-300, units
        whole = np.pad(np.rint(costs / self.unit).astype(np.int64), (0, padding))
        self.costs, self.least = whole.reshape(-1, block), whole[whole < 0].sum()
        padded = np.pad(features, [(0, padding), (0, 0)])
        self.features = padded.reshape(-1, block, features.shape[1]).swapaxes(1, 2).copy()

    cdef int evaluate(
        self, const double* genomes, Py_ssize_t count, double* fitness
    ) except -1 nogil:
        cdef Py_ssize_t genome, width = self.features.shape[1] + 1
        for genome in range(count):
            fitness[genome] = (
                self.cost_of(genomes + genome * self.units * width) - self.least
            ) * self.unit
            count_work(&self.unchecked, self.costs.shape[0] * 4 * self.units * width)
        return 0

    cdef inline int64_t cost_of(self, const double* genome) noexcept nogil:
        cdef Py_ssize_t block, part, feature, features = self.features.shape[1]
        cdef reals dots[VECTORS]
        cdef uints goes[VECTORS]
        cdef uints sums = splat_uint(0)
        cdef const double* weights
        cdef const double* values
        cdef uint64_t total = 0
        for block in range(self.costs.shape[0]):
            weights = genome
            for part in range(VECTORS):
                goes[part] = splat_uint(0)
            for _ in range(self.units):
                values = &self.features[block, 0, 0]
                for part in range(VECTORS):
                    dots[part] = splat(0)
                for feature in range(features):
                    for part in range(VECTORS):
                        dots[part] += splat(weights[feature]) * load(values)
                        values += LANES
                for part in range(VECTORS):
                    goes[part] |= at_least(dots[part], splat(-weights[features]))
                weights += features + 1
            for part in range(VECTORS):
                sums += goes[part] & load_uints(&self.costs[block, part * LANES])
        for part in range(LANES):
            total += uint_lane(sums, part)
        return <int64_t>total
