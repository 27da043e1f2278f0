"""Solitaire Yahtzee under the full rules, with the forced joker. Usage: python yahtzee.py [spread]

A position is the scorecard between turns. The solver does the throws and the keeps.
"""

import sys
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from pygames import graph

FULL_HOUSE, LARGE_STRAIGHT, YAHTZEE = 8, 10, 11  # boxes 0 to 5 are the upper section
JOKER_SCORES = (25, 30, 40)  # of those three boxes


class Card(NamedTuple):
    open: int  # a bit for each box
    upper: int  # the upper section's total, up to the 63 that earn its bonus
    fifty: int  # 1 once the Yahtzee box holds 50


def scores(hand):
    counts, total = sorted(map(hand.count, set(hand))), sum(hand)
    run = max(n for n in range(6) for low in range(1, 7) if {*range(low, low + n)} <= {*hand})
    of_a_kind = [total * (counts[-1] >= 3), total * (counts[-1] >= 4), 25 * (counts == [2, 3])]
    others = [30 * (run >= 4), 40 * (run == 5), 50 * (counts == [5]), total]
    return [face * hand.count(face) for face in range(1, 7)] + of_a_kind + others


HANDS = list(combinations_with_replacement(range(1, 7), 5))
SCORES, ROWS = np.array([scores(hand) for hand in HANDS]), np.zeros((7,) * 5, int)
ROWS[tuple(np.transpose(HANDS))] = range(len(HANDS))


def fill(card, box, points, is_joker):
    if is_joker and FULL_HOUSE <= box <= LARGE_STRAIGHT:
        points = JOKER_SCORES[box - FULL_HOUSE]
    upper = min(card.upper + points, 63) if box < 6 else card.upper
    bonus = 35 * (card.upper < upper == 63) + 100 * card.fifty * is_joker
    after = Card(card.open ^ 1 << box, upper, card.fifty | (box == YAHTZEE and points > 0))
    return graph.Move(after, True, points + bonus, box)


def moves(card, hand):
    row, allowed = ROWS[hand], card.open
    is_joker = hand[0] == hand[4] and not card.open >> YAHTZEE & 1
    if is_joker:  # its own upper box, or else a lower one, or else any
        allowed = card.open & 1 << hand[0] - 1 or card.open >> 6 << 6 or card.open
    for box in range(13):
        if allowed >> box & 1:
            yield fill(card, box, int(SCORES[row, box]), is_joker)


def outcome(card):
    return None if card.open else 0


START = Card(2**13 - 1, 0, 0)

if __name__ == "__main__":
    solution = graph.solve_chance(START, graph.Rerolls(), moves, outcome, compiled=True)
    print(f"Best play scores {solution.value(START):.10f} on average.")
    print("From 1 1 2 3 6 at the start, keep", *solution.keeps(START, (1, 1, 2, 3, 6), 2)[0][0])
    if sys.argv[1:]:
        totals, chances = np.array([*solution.evaluate().payoffs.items()]).T
        spread = np.sqrt(chances @ (totals - solution.value(START)) ** 2)
        median = totals[np.searchsorted(chances.cumsum(), 0.5)]
        print(f"Its standard deviation is {spread:.4f}, and its median {median:.0f}.")
