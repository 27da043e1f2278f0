from decimal import Decimal
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pygames import dice
from pygames.errors import BadValueError

FACES = st.integers(-2, 6) | st.sampled_from(
    [0.5, Fraction(1, 3), 2**53, 2**53 + 1, 2.0**53, 10**30]
)
SETS = st.lists(st.lists(FACES, min_size=1, max_size=5), min_size=1, max_size=6) | st.lists(
    st.lists(st.integers(1, 9), min_size=3, max_size=3).map(
        lambda faces: [*faces, 20 - sum(faces)]
    ),
    min_size=3,
    max_size=6,
)


def wins(die, other):
    return sum(a > b for a, b in product(die, other))


def profit(die, other):
    return Fraction(wins(die, other) - wins(other, die), len(die) * len(other))


def links(cycle):
    return zip(cycle, [*cycle[1:], cycle[0]], strict=True)


def test_known_values():
    assert dice.count_wins(range(1, 7), range(1, 7)) == (15, 15)
    assert (
        dice.find_the_best_dice([[1, 1, 6, 6, 8, 8], [2, 2, 4, 4, 9, 9], [3, 3, 5, 5, 7, 7]]) == -1
    )
    assert dice.find_the_best_dice([[1, 2], [1, 2]]) == -1
    assert dice.compute_strategy(
        [[4, 4, 4, 4, 0, 0], [7, 7, 3, 3, 3, 3], [6, 6, 2, 2, 2, 2], [5, 5, 5, 1, 1, 1]]
    ) == {"choose_first": True, "first_dice": 1}
    level = dice.analyse([[1, 2, 3, 4, 5, 6], [2, 2, 2, 5, 5, 5], [1, 4, 4, 4, 4, 4]])
    assert (level.best, level.edge, level.strategy["first_dice"]) == (None, 0, 0)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("efron", [24] * 4),
        ("miwin", [17] * 3),
        ("grime3", [21, 21, 25]),
        ("grime", [21, 21, 20, 20, 20]),
    ],
)
def test_each_die_of_a_named_set_beats_the_next(name, expected):
    assert [dice.count_wins(*link)[0] for link in links(dice.named_set(name))] == expected


def test_some_oskar_die_beats_any_two():
    dices = dice.named_set("oskar")
    for pair in combinations(dices, 2):
        assert any(wins(die, pair[0]) == wins(die, pair[1]) == 20 for die in dices)


@pytest.mark.parametrize(("name", "size"), [("grime3", 3), ("grime", 5)])
def test_two_copies_reverse_grimes_cycle(name, size):
    assert tuple(range(size)) in dice.analyse(dice.named_set(name)).cycles
    assert (0, *range(size - 1, 0, -1)) in dice.analyse(dice.named_set(name), copies=2).cycles


@pytest.mark.vector
@given(SETS)
def test_counts_match_their_twin(dices):
    assert dice.win_matrix(dices).tolist() == [
        [wins(die, other) for other in dices] for die in dices
    ]
    assert dice.count_wins(dices[0], dices[-1]) == (
        wins(dices[0], dices[-1]),
        wins(dices[-1], dices[0]),
    )


@pytest.mark.vector
def test_a_large_matrix_is_right_in_every_slice_and_does_not_overflow():
    dices = np.random.default_rng(0).integers(0, 10**6, (1500, 9))
    expected = sum((dices[:, None, side, None] > dices).sum(axis=2) for side in range(9))
    assert np.array_equal(dice.win_matrix(dices, threads=3), expected)
    assert dice.win_matrix([[1] * 50_000, [0] * 50_000])[0, 1] == 50_000**2


def test_faces_compare_exactly():
    assert dice.count_wins([2**53 + 1], [float(2**53)]) == (1, 0)
    assert dice.win_matrix([np.array([2**63 + 1], np.uint64), [2**63], [-1]])[0].tolist() == [
        0,
        1,
        1,
    ]
    assert dice.count_wins([Decimal("0.1")], [Fraction(1, 10)]) == (0, 0)


@given(SETS, st.integers(1, 2))
def test_analysis_matches_its_twin(singles, copies):
    dices = [
        [sum(map(Fraction, throw)) for throw in product(die, repeat=copies)] for die in singles
    ]
    numbers = range(len(dices))
    profits = [[profit(die, other) for other in dices] for die in dices]
    worst = [min((profits[i][j] for j in numbers if j != i), default=None) for i in numbers]
    safe = [i for i in numbers if worst[i] is None or worst[i] >= 0]
    analysis = dice.analyse(singles, copies=copies)

    assert analysis.best == next((i for i in safe if worst[i] != 0), None)
    if safe:
        assert analysis.strategy == {"choose_first": True, "first_dice": safe[0]}
        assert analysis.edge == (worst[safe[0]] or 0)
    else:
        replies = {i: profits[i].index(worst[i]) for i in numbers}
        assert analysis.strategy == {"choose_first": False, **replies}
        assert analysis.edge == -max(worst)
    assert dice.compute_strategy(dices) == analysis.strategy
    assert analysis.cycles == tuple(
        cycle
        for length in range(3, len(dices) + 1)
        for cycle in permutations(numbers, length)
        if cycle[0] == min(cycle) and all(profits[i][j] > 0 for i, j in links(cycle))
    )
    assert analysis.mix.sum() == pytest.approx(1)
    assert (np.array(profits, float) @ analysis.mix).max() < 1e-9


def test_a_large_set_has_an_equilibrium_and_a_bounded_number_of_cycles():
    dices = np.random.default_rng(1).dirichlet(np.ones(6), 300)
    analysis, table = dice.analyse(dices), dice.win_matrix(dices)
    assert len(analysis.cycles) == 100
    assert ((table - table.T) @ analysis.mix).max() < 1e-7


@given(st.lists(st.integers(-1, 7), min_size=1, max_size=5))
def test_beat_matches_a_search_of_every_rival(die):
    rivals = combinations_with_replacement(range(1, sum(die) - len(die) + 2), len(die))
    best = max((profit(rival, die) for rival in rivals if sum(rival) == sum(die)), default=0)
    found = dice.beat(die)
    if best <= 0:
        assert found is None
    else:
        assert (profit(found, die), sum(found), len(found)) == (best, sum(die), len(die))
        assert min(found) >= 1


def test_beat_on_known_and_huge_dice():
    assert profit(dice.beat(range(2, 8)), range(2, 8)) > 0
    assert dice.beat([10**30] * 3).faces == (1, 10**30 + 1, 2 * 10**30 - 2)


@pytest.mark.vector
@pytest.mark.parametrize(
    ("sides", "most", "majority", "count"),
    [(6, 7, True, 9780), (6, 7, False, 423063), (4, 4, False, 1), (1, 1, False, 0)],
)
def test_known_cycle_counts(sides, most, majority, count):
    assert dice.count_cycles(sides, range(1, most + 1), majority=majority) == count


@pytest.mark.vector
@given(
    st.sampled_from([(3, 5), (3, 6), (4, 4), (4, 5), (5, 4), (2, 4)]),
    st.integers(3, 4),
    st.booleans(),
    st.integers(1, 300),
)
def test_cycles_match_their_twin(size, length, majority, limit):
    sides, values = size[0], [Fraction(value, 2) for value in range(size[1])]
    dices = list(combinations_with_replacement(values, sides))
    table = dice.win_matrix(dices)
    beats = 2 * table > sides**2 if majority else table > table.T
    paths = [(die,) for die in range(len(dices))]
    for _ in range(length - 1):
        paths = [
            (*path, die)
            for path in paths
            for die in np.flatnonzero(beats[path[-1]])
            if die > path[0] and die not in path
        ]
    strengths = {
        tuple(dices[die] for die in path): Fraction(
            int(min(table[link] for link in links(path))), sides**2
        )
        for path in paths
        if beats[path[-1], path[0]]
    }
    found = dice.find_cycles(sides, values, length=length, majority=majority, limit=limit)
    assert [cycle.probability for cycle in found] == sorted(strengths.values(), reverse=True)[
        :limit
    ]
    assert all(
        strengths[tuple(die.faces for die in cycle.dice)] == cycle.probability for cycle in found
    )
    assert len(set(found)) == len(found)
    if length == 3:
        assert dice.count_cycles(sides, values, majority=majority) == len(strengths)


def test_a_long_cycle_never_repeats_a_die():
    found = dice.find_cycles(3, range(6), length=6, limit=2000)
    assert found
    for cycle in found:
        assert len(set(cycle.dice)) == 6
        assert all(profit(*link) > 0 for link in links(cycle.dice))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dice.count_wins([], [1]), "dice1.*empty"),
        (lambda: dice.count_wins([1], [np.nan]), "dice2 must be finite"),
        (lambda: dice.win_matrix([[1], [2, "six"]]), r"dices\[1\] must be a number, not 'six'"),
        (lambda: dice.win_matrix([[1], [True]]), "must be a number"),
        (lambda: dice.win_matrix([[1], []]), "empty"),
        (lambda: dice.compute_strategy([]), "empty"),
        (lambda: dice.analyse([1, 2, 3]), "sequence"),
        (lambda: dice.analyse(["d6"]), "dice.parse"),
        (lambda: dice.analyse([[1]], copies=0), "copies"),
        (lambda: dice.count_cycles(6, range(100)), "limit of 60,000"),
        (lambda: dice.find_cycles(3, range(5), length=2), "length"),
        (lambda: dice.beat([0.5, 1]), "whole total"),
        (lambda: dice.named_set("efrom"), "did you mean 'efron'"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("copies", [1, 2])
def test_an_analysis_answers_for_any_two_dice(copies):
    dices = [*dice.named_set("grime3"), [1, 5], [4, 6, 9]]
    analysis = dice.analyse(dices, copies=copies)
    sums = [list(map(sum, product(die, repeat=copies))) for die in dices]
    for index, theirs in enumerate(sums):
        games = [dice.odds(ours, theirs, 7) for ours in sums]
        assert [analysis.odds(die, index, 7) for die in range(5)] == games
        assert [analysis.chance(die, index) for die in range(5)] == [game.win for game in games]
        profits = [game.win - game.loss for game in games]
        assert analysis.reply(index) == (profits.index(max(profits)) if max(profits) else None)
    assert analysis.reply(4) is None
    with pytest.raises(BadValueError, match="other must be from 0 to 4, not -1"):
        analysis.chance(0, -1)


def test_an_analysis_says_when_its_cycles_are_cut_short(monkeypatch):
    oskar = dice.analyse(dice.named_set("oskar"))
    assert (len(oskar.cycles), oskar.cycles_cut_short) == (100, True)
    assert not dice.analyse(dice.named_set("efron")).cycles_cut_short
    monkeypatch.setattr("pygames.dice._analysis.MAX_CYCLE_STEPS", 3)
    assert dice.analyse(dice.named_set("efron")).cycles_cut_short


def test_the_chances_of_sums_are_exact_and_in_order():
    dices = [[9, 0.5, 0.5], [Fraction(1, 2), -3], [1, 2, 2, 7]]
    totals = sorted(sum(map(Fraction, faces)) for faces in product(*dices))
    expected = {total: Fraction(totals.count(total), 24) for total in totals}
    assert list(dice.sum_chances(dices).items()) == list(expected.items())
