"""Cases that random dice seldom reach."""

import math
from fractions import Fraction

import pytest

from pygames import dice

# Grime's three: each die beats the next, by 1/6, 1/6 and 7/18 a throw.
UNEVEN_CYCLE = [[3, 3, 3, 3, 3, 6], [2, 2, 2, 5, 5, 5], [1, 4, 4, 4, 4, 4]]


def test_the_edge_is_that_of_the_weakest_link():
    assert dice.analyse(UNEVEN_CYCLE).edge == Fraction(1, 6)


def test_repeating_the_faces_of_one_die_leaves_the_equilibrium():
    first, *others = UNEVEN_CYCLE
    assert dice.analyse([first * 5, *others]).mix == pytest.approx([3 / 13, 7 / 13, 3 / 13])


def test_the_odds_of_a_long_game_keep_their_digits():
    # Two coins are level after n throws with chance C(2n, n) / 4**n, which has this expansion.
    throws = 1_000_001
    level = (1 - 1 / (8 * throws)) / math.sqrt(math.pi * throws)
    assert dice.odds([0, 1], [0, 1], throws).level == pytest.approx(level, rel=1e-11, abs=0)


def test_a_face_just_below_zero_is_printed_with_its_sign(run):
    assert "-0.5 1" in run("dice", "analyse", "A: -0.5,1", "B: 0,1").out


@pytest.mark.parametrize(
    ("face", "typed"), [(-0.5, "-0.5"), (Fraction(1, 3), "1/3"), (0.1, "about 0.1000000000000000")]
)
def test_beat_shows_a_total_as_it_is_typed(face, typed):
    with pytest.raises(ValueError, match=f"not {typed}"):
        dice.beat([face, 0])


def test_many_copies_of_a_run_match_the_same_dice_spread_out():
    runs = [[*range(-3, 9), 0, 0], list(range(-4, 10))]
    spread = [[2 * face for face in die] for die in runs]
    quick, plain = (dice.analyse(dices, copies=45) for dices in (runs, spread))
    assert (quick.chance(0, 1), quick.chance(1, 0)) == (plain.chance(0, 1), plain.chance(1, 0))
