"""The names of rules, and what is said of rules and moves, agree with the game."""

from dataclasses import replace

import pytest

from pygames import chopsticks
from pygames.chopsticks import Rules


@pytest.mark.parametrize("switch", ["misere", "suicide", "swaps", "sudden_death"])
def test_a_variant_is_the_standard_game_with_its_switch_on(switch):
    assert Rules.named(switch) == replace(Rules.named("standard"), **{switch: True})


def test_a_tap_names_the_hand_that_is_hit_first():
    said = {move.description for move in chopsticks.solve().moves("0123")}
    assert said == {"tap 2 with 1, making 3", "tap 3 with 1, making 4"}


@pytest.mark.parametrize(("rules", "fate"), [("standard", "loses"), ("misere", "wins")])
def test_the_player_is_told_how_the_game_ends(run, rules, fate):
    said = run("chopsticks", "play", "--rules", rules).out
    assert f"no fingers left {fate}." in " ".join(said.split())
