"""Tabulates a duel's rival; rival.pxd explains the fields."""

from libc.string cimport memcpy

from pygames._core.common.memory cimport allocate_zeros
from pygames._core.pig.rules cimport load_game, push
from pygames._core.pig.turn_table cimport tabulate


cdef class Rival:
    def __init__(self, game, policy, bint is_optimal):
        cdef Py_ssize_t index
        self.memory, self.floor, self.least_survival = [], 0 if is_optimal else -1, 1
        load_game(&self.game, game, self.memory)
        self.turns = tabulate(policy, &self.game, False, self.memory)
        for index in range(self.game.target * self.turns.opponents):
            self.least_survival = min(self.least_survival, self.turns.turns[index].survives)
        self.tabulate_holds()

    cdef int tabulate_holds(self) except -1:
        cdef const Game* game = &self.game
        cdef int hold, place, window = game.most + game.most % 2
        cdef double* lands = <double*>allocate_zeros(
            self.memory, (game.target + 1) * window * sizeof(double)
        )
        self.window, self.lands = window, lands
        self.reaches = <double*>allocate_zeros(self.memory, (game.target + 1) * sizeof(double))
        lands[0] = 1
        for hold in range(1, game.target + 1):
            # Holding one point later means rolling on from the total `hold - 1`.
            memcpy(lands + window, lands + 1, (window - 1) * sizeof(double))
            push(game, 0, lands[0] / game.total_weight, lands + window - 1)
            lands += window
            for place in range(window):
                self.reaches[hold] += lands[place]
        return 0
