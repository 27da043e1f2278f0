import pickle
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pygames import chopsticks
from pygames.chopsticks import Rules, Value
from pygames.chopsticks._rules import NAMED_RULES, SWITCHES
from pygames.errors import InputError
from tests.graph import twins
from tests.support import memory_of

STANDARD = Rules.named("standard")


def children_of(position, rules):
    """The rules, read word for word."""
    mover, opponent = position

    def changed(side, new):
        return tuple(sorted(new.get(hand, fingers) for hand, fingers in enumerate(side)))

    def struck(total):
        return total % rules.fingers if rules.rollover or total < rules.fingers else 0

    for attacker, (hand, target) in product(mover, enumerate(opponent)):
        if attacker and target:
            yield changed(opponent, {hand: struck(attacker + target)}), mover
    for (_, attacker), (hand, target) in permutations(enumerate(mover), 2):
        if attacker and target and rules.self_taps:
            yield opponent, changed(mover, {hand: struck(attacker + target)})
    for (one, a), (two, b) in combinations(enumerate(mover), 2):
        if a and b and a != b and rules.swaps:
            yield opponent, mover
        for shares in ((share, a + b - share) for share in range(a + b + 1)):
            pair = sorted(share % rules.fingers for share in shares)
            if (
                pair != [a, b]
                and (rules.transfers if a and b else rules.divisions)
                and (rules.suicide or all(pair))
                and (pair[0] == pair[1] or not rules.even_splits)
                and (rules.wrap_splits or max(shares) < rules.fingers)
            ):
                yield opponent, changed(mover, {one: pair[0], two: pair[1]})


def outcome_of(position, rules):
    for side, value in zip(position, (-1, 1), strict=True):
        if sum(side) <= rules.sudden_death:
            return -value if rules.misere else value
    return None


@st.composite
def any_rules(draw):
    hands = draw(st.integers(2, 4))
    fingers = draw(st.integers(2, {2: 7, 3: 5, 4: 3}[hands]))
    return Rules(hands=hands, fingers=fingers, **{name: draw(st.booleans()) for name in SWITCHES})


@settings(max_examples=120)
@given(any_rules(), st.integers(0, 10**6))
def test_random_rules_match_the_plain_solver(rules, pick):
    positions = list(
        product(combinations_with_replacement(range(rules.fingers), rules.hands), repeat=2)
    )
    outcomes = {position: value for position in positions if (value := outcome_of(position, rules))}
    children = {
        position: [] if position in outcomes else sorted(set(children_of(position, rules)))
        for position in positions
    }
    expected, solution = twins.solve(children, outcomes), chopsticks.solve(rules)
    for position in positions:
        assert (solution.value(position), solution.plies(position)) == expected[position]
        assert sorted(move.position for move in solution.moves(position)) == children[position]
        ranked = solution.moves(position, best_first=True)
        assert sorted(move.position for move in ranked) == children[position]
        worth = [(move.value, -move.value * (move.plies or 0)) for move in ranked]
        assert worth == sorted(worth, reverse=True)
    assert len(solution) == len(positions)
    assert expected[solution.longest_win()] == max(pair for pair in expected.values() if pair[0])

    reached, new = set(), {start := positions[pick % len(positions)]}
    while new:
        reached |= new
        new = {child for position in new for child in children[position]} - reached
    values = [expected[position][0] for position in reached]
    assert solution.counts(start) == tuple(map(values.count, (1, -1, 0)))


@pytest.mark.parametrize(
    ("rules", "counts", "value", "plies"),
    [
        (Rules(), (87, 35, 100), 0, None),
        (STANDARD, (25, 17, 162), 0, None),
        (Rules.named("cutoff"), (42, 18, 111), 0, None),
        (Rules(rollover=False, wrap_splits=False), (120, 61, 10), -1, 26),
        (replace(STANDARD, rollover=False, self_taps=True), (134, 65, 0), 1, 23),
        (replace(STANDARD, rollover=False, sudden_death=True), (94, 56, 7), -1, 14),
        (replace(STANDARD, fingers=4), (45, 28, 11), 1, 11),
        (replace(STANDARD, even_splits=True), (49, 28, 127), 0, None),
        (
            replace(STANDARD, rollover=False, even_splits=True, transfers=False),
            (58, 26, 69),
            0,
            None,
        ),
        (Rules(hands=3), (528, 240, 454), 0, None),
    ],
)
def test_known_values(rules, counts, value, plies):
    solution, start = chopsticks.solve(rules), "11" * rules.hands
    assert (solution.counts(), solution.value(start), solution.plies(start)) == (
        counts,
        value,
        plies,
    )


def test_known_positions_and_splits():
    solution = pickle.loads(pickle.dumps(chopsticks.solve()))
    for position in ("0103", "1,0/3,0", "01 03", "0 1 0 3", ([1, 0], (0, 3))):
        assert (solution.value(position), solution.plies(position)) == (Value.LOSS, 2)
    both_ways = ["0211", "0312", "0413", "0422", "1322", "1423", "2433"]
    one_way = ["1400", "2300", "2401", "3301", "3402", "3411", "4403", "4412"]
    splits = {
        "{}{}{}{}".format(*side, *move.position[1])
        for side in combinations_with_replacement(range(5), 2)
        for move in solution.moves((side, (1, 1)))
        if move.description.startswith("split")
    }
    assert splits == {*both_ways, *(split[2:] + split[:2] for split in both_ways), *one_way}


@pytest.mark.parametrize(
    "rules",
    [
        *map(Rules.named, NAMED_RULES),
        Rules(fingers=4, hands=3),
        Rules(rollover=False, wrap_splits=False),
    ],
)
@pytest.mark.parametrize("bot_starts", [True, False])
def test_no_line_of_play_beats_the_bot_from_a_position_that_it_could_hold(rules, bot_starts):
    solution, start = chopsticks.solve(rules), ((1,) * rules.hands,) * 2
    queue, seen = [(start, bot_starts, False)], set()
    for state in queue:
        if state in seen:
            continue
        seen.add(state)
        position, bots_turn, was_safe = state
        safe = was_safe or solution.value(position) != (Value.LOSS if bots_turn else Value.WIN)
        if outcome := outcome_of(position, rules):
            assert not (safe and outcome == (-1 if bots_turn else 1))
        elif bots_turn:
            queue += [
                (solution._move(action).position, False, safe)
                for action in solution._best(*solution._numbers(position))
            ]
        else:
            queue += [(child, True, safe) for child in children_of(position, rules)]
    assert len(seen) > 50


def test_the_bot_hurries_stalls_and_sets_traps():
    def traps(move):
        return sum(reply.value == Value.LOSS for reply in solution.moves(move.position))

    solution = chopsticks.solve()
    for position in product(list(combinations_with_replacement(range(5), 2))[1:], repeat=2):
        best = solution.best_move(position, rng=0)
        assert (best.value, best.plies) == (solution.value(position), solution.plies(position))
        if best.value == Value.DRAW:
            assert traps(best) == max(
                traps(move) for move in solution.moves(position) if move.value == 0
            )


@pytest.mark.memory
@pytest.mark.parametrize("switches", ["", "rollover=False, divisions=False"])
def test_a_large_table_takes_at_most_five_bytes_a_position(switches):
    before, after = memory_of(
        "from pygames.chopsticks import *", f"solve(Rules(fingers=80, {switches}))"
    )
    assert after - before <= 5 * 3240**2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: chopsticks.solve().value("1151"), "from 0 to 4, not 5"),
        (lambda: chopsticks.solve().value("111"), "2 hands a side"),
        (lambda: chopsticks.solve().value("1,-1/1,1"), "2 hands a side"),
        (lambda: chopsticks.solve().value(((1, 1, 1), (1, 1))), "side of a position"),
        (lambda: chopsticks.solve().best_move("0011"), "finished"),
        (lambda: chopsticks.solve(Rules(fingers=256)), "limit of 1,073,741,824"),
        (lambda: Rules.named("cutof"), "did you mean 'cutoff'"),
        (lambda: Rules(hands=5), "hands"),
        (lambda: Rules(swaps="no"), "True or False"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_table_too_large_for_the_machine_is_refused(monkeypatch):
    monkeypatch.setattr("pygames._memory._capacity", lambda: 1e9)
    with pytest.raises(InputError, match=r"limit of 1\.0 GB"):
        chopsticks.solve(Rules(fingers=250))


def test_a_table_cannot_be_given_other_rules():
    with pytest.raises(InputError, match="not solved for"):
        replace(chopsticks.solve(), rules=Rules(fingers=100))
