# What all the genomes in a duel share: the rival's turns, and those of each "hold at".

from pygames._core.pig.rules cimport Game
from pygames._core.pig.turn_table cimport TurnTable


cdef class Rival:
    cdef Game game
    cdef TurnTable* turns
    cdef readonly double least_survival   # of any of those turns
    cdef double floor        # of the fitness: against optimal play, only rounding goes below 0
    cdef int window          # how many totals a "hold at" can end on, made even
    cdef double* lands       # [hold, total - hold]: the chance of ending on that total
    cdef double* reaches     # [hold]: the chance of reaching it
    cdef list memory

    cdef int tabulate_holds(self) except -1
