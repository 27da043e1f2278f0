"""The genetic algorithm: it is asked for genomes, and told their fitness.

A gene is a weight on a centred and scaled feature, so that one step means about as much in
every gene. A unit's decisions do not depend on its length, so a parent's is set to 1.
genes and genomes have shape (population, units * weights).
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove

from pygames._core.common.interrupts cimport count_work
from pygames._core.common.memory cimport allocate
from pygames._core.common.streams cimport Stream, next_word, open_stream
from pygames._core.ga.scorer cimport Scorer

import numpy as np

cdef enum:
    STEP_SIZES = 8   # a child's mutations are scaled by 1, 1/2, ... or 1/128


cdef struct Parent:
    double fitness
    double* genes
    Py_ssize_t child   # the child that has just taken this place, or -1


@cython.final
cdef class Population:
    cdef Stream stream
    cdef Py_ssize_t size, units, weights, width, parent_limit, parent_count
    cdef readonly Py_ssize_t generation   # how many have been told
    cdef double mutation_rate, mutation_scale
    cdef const double[::1] centres, scales
    cdef double[:, ::1] genomes
    cdef double[::1] fitness
    cdef readonly double[::1] fittest, best, mean
    cdef bint asked        # whether `genomes` awaits its fitness
    cdef double* genes
    cdef Parent* parents   # fittest first, all of distinct fitness
    cdef int64_t unchecked
    cdef list memory

    def __init__(self, settings, centres, scales, uint64_t seed):
        self.size, self.units, self.weights = settings.population, settings.units, len(scales) + 1
        self.width = self.units * self.weights
        self.parent_limit = settings.parents
        self.mutation_rate, self.mutation_scale = settings.mutation_rate, settings.mutation_scale
        self.centres, self.scales = centres, scales
        self.genomes, self.fitness = np.empty((self.size, self.width)), np.empty(self.size)
        self.fittest = np.empty(self.width)
        self.best, self.mean = np.empty((2, settings.generations))
        self.memory = []
        rows = self.size + self.parent_limit
        self.genes = <double*>allocate(self.memory, rows * self.width * sizeof(double))
        self.parents = <Parent*>allocate(self.memory, self.parent_limit * sizeof(Parent))
        cdef Py_ssize_t index
        for index in range(self.parent_limit):
            self.parents[index].genes = self.genes + (self.size + index) * self.width
        open_stream(&self.stream, seed, 0)

    def ask(self):
        with nogil:
            self.propose()
        return np.asarray(self.genomes)

    def tell(self, const double[::1] fitness):
        self.fitness[:] = fitness
        with nogil:
            self.select()

    def run(self, Scorer scorer, Py_ssize_t generations):
        """Ask, evaluate and tell that many times, without the GIL."""
        with nogil:
            for _ in range(generations):
                self.propose()
                scorer.evaluate(&self.genomes[0, 0], self.size, &self.fitness[0])
                self.select()

    cdef int propose(self) except -1 nogil:
        cdef Py_ssize_t index
        if self.asked:
            return 0
        if self.generation:
            self.breed()
        else:
            for index in range(self.size * self.width):
                self.genes[index] = bell(next_word(&self.stream))
                if index % 1024 == 0:
                    count_work(&self.unchecked, 20 * 1024)
        self.express()
        self.asked = True
        return 0

    cdef int select(self) except -1 nogil:
        """Keep the fittest of the parents and their children, one for each value of fitness."""
        cdef Parent* parents = self.parents
        cdef Parent dropped
        cdef Py_ssize_t child, rank, count = self.parent_count
        cdef double fitness, total = 0
        for child in range(self.size):
            fitness = self.fitness[child]
            total += fitness
            if count == self.parent_limit and fitness > parents[count - 1].fitness:
                continue
            rank = rank_among(parents, count, fitness)
            if rank == count or parents[rank].fitness != fitness:
                count = min(count + 1, self.parent_limit)
                dropped = parents[count - 1]
                memmove(parents + rank + 1, parents + rank, (count - 1 - rank) * sizeof(Parent))
                parents[rank] = Parent(fitness, dropped.genes, child)
                count_work(&self.unchecked, count - rank)
            # A child also replaces its equal, so that the search drifts across plateaus.
            parents[rank].child = child
        if parents[0].child >= 0:
            fittest = &self.genomes[parents[0].child, 0]
            memcpy(&self.fittest[0], fittest, self.width * sizeof(double))
        for rank in range(count):
            if parents[rank].child >= 0:
                self.adopt(&parents[rank])
        self.parent_count = count
        self.best[self.generation] = parents[0].fitness
        self.mean[self.generation] = total / self.size
        self.generation += 1
        self.asked = False
        return 0

    cdef int breed(self) except -1 nogil:
        """Each child lies on the line through two random parents, and is then mutated."""
        cdef Stream stream = self.stream
        cdef uint64_t pair, shape, noise
        cdef uint64_t mutate_below = <uint64_t>(self.mutation_rate * (1 << 16))
        cdef const double* mother
        cdef const double* father
        cdef double* child = self.genes
        cdef double blend, step
        cdef Py_ssize_t gene
        for _ in range(self.size):
            pair, shape = next_word(&stream), next_word(&stream)
            mother = self.parents[(<uint32_t>pair * <uint64_t>self.parent_count) >> 32].genes
            father = self.parents[((pair >> 32) * self.parent_count) >> 32].genes
            blend = <int64_t>(shape >> 32) * (2.0 / 4294967296.0) - 0.5
            step = self.mutation_scale / (1 << (shape % STEP_SIZES))
            for gene in range(self.width):
                noise = next_word(&stream)
                child[gene] = mother[gene] + blend * (father[gene] - mother[gene])
                child[gene] += <int>((noise >> 48) < mutate_below) * step * bell(noise)
            child += self.width
        self.stream = stream
        return count_work(&self.unchecked, 5 * self.size * self.width)

    cdef void adopt(self, Parent* parent) noexcept nogil:
        """Give a new parent its child's genes, each unit scaled to length 1."""
        cdef const double* unit = self.genes + parent.child * self.width
        cdef Py_ssize_t index, gene
        cdef double length
        for index in range(self.units):
            length = 1e-300
            for gene in range(self.weights):
                length += unit[gene] * unit[gene]
            length = 1 / sqrt(length)
            for gene in range(self.weights):
                parent.genes[index * self.weights + gene] = unit[gene] * length
            unit += self.weights
        parent.child = -1

    cdef void express(self) noexcept nogil:
        """Turn genes into weights on the raw features."""
        cdef Py_ssize_t feature, features = self.weights - 1
        cdef const double* scales = &self.scales[0]
        cdef const double* centres = &self.centres[0]
        cdef double* genes = self.genes
        cdef double* genome = &self.genomes[0, 0]
        cdef double bias, weight
        for _ in range(self.size * self.units):
            bias = genes[features]
            for feature in range(features):
                genome[feature] = weight = genes[feature] * scales[feature]
                bias -= weight * centres[feature]
            genome[features] = bias
            genes += features + 1
            genome += features + 1


cdef inline Py_ssize_t rank_among(
    const Parent* parents, Py_ssize_t count, double fitness
) noexcept nogil:
    """How many parents are fitter: a binary search with no branch to mispredict."""
    cdef Py_ssize_t half, rank = 0
    if count == 0:
        return 0
    while count > 1:
        half = count // 2
        rank += half * (parents[rank + half - 1].fitness < fitness)
        count -= half
    return rank + (parents[rank].fitness < fitness)


cdef inline double bell(uint64_t word) noexcept nogil:
    """Mean 0, variance 1, from the low 48 bits: a sum of three uniforms, needing no libm."""
    cdef int64_t total = (word & 0xFFFF) + ((word >> 16) & 0xFFFF) + ((word >> 32) & 0xFFFF)
    return (total - 98302.5) * (1.0 / 32768)
