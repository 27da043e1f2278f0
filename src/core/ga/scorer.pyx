"""The base of every scorer; scorer.pxd gives its contract."""


cdef class Scorer:
    cdef int evaluate(
        self, const double* genomes, Py_ssize_t count, double* fitness
    ) except -1 nogil:
        with gil:
            raise TypeError(f"{type(self).__name__} does not define evaluate")

    def fill(self, const double[:, ::1] genomes, double[::1] fitness):
        with nogil:
            self.evaluate(&genomes[0, 0], genomes.shape[0], &fitness[0])
