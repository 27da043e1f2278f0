"""Sicherman dice: every way to relabel dice so that their sums keep their chances."""

from pygames.sicherman._problem import standard_dice
from pygames.sicherman._solve import obstacle, relabel, smtlib, solve, verify

__all__ = ["obstacle", "relabel", "smtlib", "solve", "standard_dice", "verify"]
