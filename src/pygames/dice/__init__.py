"""Nontransitive dice: who beats whom, how to play a set, and how to design one."""

from pygames.dice._analysis import Analysis, analyse
from pygames.dice._beat import beat
from pygames.dice._cycles import Cycle, count_cycles, find_cycles
from pygames.dice._die import Die, count_wins
from pygames.dice._matrix import win_matrix
from pygames.dice._notation import parse
from pygames.dice._reading import read
from pygames.dice._sets import SET_NAMES, named_set
from pygames.dice._strategy import compute_strategy, find_the_best_dice
from pygames.dice._sums import sum_chances
from pygames.dice._throws import Odds, Simulation, bankroll, odds, simulate
from pygames.dice._together import highest, orderings

__all__ = [
    "SET_NAMES",
    "Analysis",
    "Cycle",
    "Die",
    "Odds",
    "Simulation",
    "analyse",
    "bankroll",
    "beat",
    "compute_strategy",
    "count_cycles",
    "count_wins",
    "find_cycles",
    "find_the_best_dice",
    "highest",
    "named_set",
    "odds",
    "orderings",
    "parse",
    "read",
    "simulate",
    "sum_chances",
    "win_matrix",
]
