"""Solve your own game of perfect information, cycles and all, with or without dice."""

from pygames.graph._chance import solve_chance
from pygames.graph._chance_solution import ChanceSolution
from pygames.graph._move import Move
from pygames.graph._search import solve
from pygames.graph._solution import Solution, solve_arrays
from pygames.graph._value import Value

__all__ = ["ChanceSolution", "Move", "Solution", "Value", "solve", "solve_arrays", "solve_chance"]
