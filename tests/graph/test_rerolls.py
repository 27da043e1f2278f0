"""Turns with rerolls, against the same games with every throw and keep written out."""

import random
import runpy
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pygames import graph
from pygames.errors import InputError
from tests.support import ROOT

VALUE = 67.15811761979413  # by a program written for Yahtzee alone


def written_out(turn, moves, outcome, **options):
    """A position is (position, dice kept, throws left)."""

    def rolls(at):
        return [(throw, 1) for throw in product(turn.faces, repeat=turn.dice - len(at[1]))]

    def each_move(at, throw):
        position, hand, left = at[0], tuple(sorted(at[1] + throw)), at[2] - 1
        if not left:
            return [((move[0], (), turn.throws), *move[1:]) for move in moves(position, hand)]
        keeps = {keep for size in range(turn.dice + 1) for keep in combinations(hand, size)}
        return [((position, keep, left), True) for keep in keeps]

    start = 0, (), turn.throws
    return graph.solve_chance(start, rolls, each_move, lambda at: outcome(at[0]), **options)


turns = st.builds(
    graph.Rerolls,
    st.integers(1, 3),
    st.sampled_from([(0,), (1, 2), (1, 1, 3), ("c", "a", "b"), range(6)]),
    st.integers(1, 3),
)


@settings(max_examples=60)
@given(turns, st.integers(0, 999), st.booleans(), st.booleans(), st.booleans())
def test_rerolls_match_the_game_written_out(turn, seed, has_cycles, for_two, waits):
    def moves(position, hand):
        draw = random.Random(repr((seed, position, hand)))
        for _ in range(draw.randint(1, 2)):
            child = draw.randint(0 if has_cycles else position + 1, 4)
            points = draw.randint(-3, 3) if child == 4 or not has_cycles else 0
            yield child, not for_two or draw.random() < 0.3, points
        yield from [(position, True)] * waits

    rules = moves, {4: 1}.get
    ours, twin = (
        graph.solve_chance(0, turn, *rules, endless=0),
        written_out(turn, *rules, endless=0),
    )
    assert all(abs(ours.value(at) - twin.value((at, (), turn.throws))) < 1e-9 for at in ours)
    hand = random.Random(seed).choices(turn.faces, k=turn.dice)
    for left in range(1, turn.throws):
        keeps = ours.keeps(0, hand, left)
        assert dict(keeps) == pytest.approx(
            {keep: twin.value((0, keep, left)) for keep, _ in keeps}
        )
        assert keeps[0][1] == pytest.approx(max(dict(keeps).values()))
        assert set(dict(keeps)) == {c for n in range(4) for c in combinations(sorted(hand), n)}
    assert ours.keeps(0, hand, 0) == (
        (tuple(sorted(hand)), pytest.approx(ours.options(0, hand)[0].value)),
    )
    if not has_cycles and not waits:
        found = ours.evaluate(lambda at, hand, moves: 0)
        mean = sum(total * chance for total, chance in found.payoffs.items())
        assert found.value == pytest.approx(mean, abs=1e-9)


def test_eight_dice_with_a_discount():
    """Each die is its own game: keep a 5 or a 6, then a 4 too."""
    solution = graph.solve_chance(
        0, graph.Rerolls(8), lambda at, hand: [(0, True, sum(hand))], None, discount=0.5
    )
    assert solution.value(0) == pytest.approx(2 * 8 * 14 / 3, rel=1e-10)
    assert solution.keeps(0, [6, 5, 4, 4, 3, 2, 1, 1], 1)[0][0] == (4, 4, 5, 6)
    assert sum(solution.rolls(0).values()) == pytest.approx(1)


def test_the_end_of_a_game_of_yahtzee():
    example = runpy.run_path(str(ROOT / "examples" / "yahtzee.py"))
    card, rules = example["Card"], (graph.Rerolls(), example["moves"], example["outcome"])
    start = card(0b1_1000_0010_0000, 50, 0)  # sixes, Yahtzee and chance
    plain, compiled = (graph.solve_chance(start, *rules, compiled=way) for way in (False, True))
    assert plain.value(start) == compiled.value(start) == pytest.approx(VALUE, abs=1e-10)
    payoffs = compiled.evaluate().payoffs
    assert sum(total * chance for total, chance in payoffs.items()) == pytest.approx(VALUE)
    assert [len(step.roll) for step in compiled.sample(rng=1)] == [5, 5, 5]


def test_what_is_refused():
    solution = graph.solve_chance(0, graph.Rerolls(2), lambda at, hand: [(1, True)], {1: 0}.get)
    for ask, message in [
        (lambda: graph.Rerolls(20), "past the limit of 200,000"),
        (lambda: graph.Rerolls(faces=[1, "a"]), "one kind that sorts"),
        (lambda: solution.keeps(0, (1, 7), 1), "hand must be one of"),
        (lambda: solution.keeps(0, (1, 2), 3), "throws_left must be from 0 to 2"),
        (lambda: solution.keeps(1, (1, 2), 1), "finished"),
    ]:
        with pytest.raises(InputError, match=message):
            ask()
