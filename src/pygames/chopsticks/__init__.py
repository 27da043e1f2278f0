"""Chopsticks, solved under any playground's rules."""

from pygames.chopsticks._moves import Move
from pygames.chopsticks._page import page
from pygames.chopsticks._rules import RULE_NAMES, Rules
from pygames.chopsticks._solution import Solution, solve
from pygames.graph import Value

__all__ = ["RULE_NAMES", "Move", "Rules", "Solution", "Value", "page", "solve"]
