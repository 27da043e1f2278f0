"""Games whose best play need not end: their values, and moves that get on with them."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pygames import graph
from pygames.errors import InputError
from pygames.graph import _direct
from tests.graph import twins
from tests.graph.twins import solve_table


@st.composite
def games(draw, players):
    """Only moves to the end have points, or for one player any move may cost one."""
    size, game = draw(st.integers(1, 4)), {}
    for position in range(size):
        game[position] = []
        for _ in range(draw(st.integers(1, 2))):
            moves = []
            for child in draw(
                st.lists(st.integers(0, size + 1), min_size=1, max_size=2, unique=True)
            ):
                points = draw(st.integers(-2, 2)) if child >= size else 0
                moves.append((child, players == 1 or draw(st.booleans()), points))
            game[position].append((draw(st.integers(1, 3)), moves))
    assume(len(twins.plans(game)) <= (16 if players == 2 else 256))
    return game | {size: draw(st.integers(-3, 3)), size + 1: draw(st.integers(-3, 3))}


def assert_solves(game, solution, replies, endless):
    """The values are the best that any plan can secure, and `best_move` secures them."""

    def secured(plan):
        return np.min([twins.payoffs(game, plan, reply, endless) for reply in replies], axis=0)

    values = np.max([secured(plan) for plan in twins.plans(game)], axis=0)
    assert [solution.value(at) for at in game] == pytest.approx(values, abs=1e-8)
    ours = {
        (at, roll): next(
            move for move in game[at][roll][1] if move[0] == solution.best_move(at, roll)
        )
        for at, roll in replies[0]
    }
    return secured(ours) == pytest.approx(values, abs=1e-8)


@settings(max_examples=300)
@given(games(1), st.sampled_from([0, 0, 1.5, -2]))
def test_one_player_against_every_plan(game, endless):
    options, replies = {"endless": endless, "starts": list(game)}, twins.plans(game)[:1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_direct, "solve_directly", pytest.fail)
        assert assert_solves(game, solve_table(game, **options), replies, endless)
    with twins.without_sweeps():
        assert_solves(game, solve_table(game, **options), replies, endless)


@settings(max_examples=300)
@given(games(2))
def test_two_players_against_every_pair_of_plans(game):
    solution = solve_table(game, endless=0, starts=list(game))
    assert assert_solves(game, solution, twins.plans(game), 0)
    try:
        unasked = solve_table(game, starts=list(game))
    except InputError as error:
        assert "endless=0" in str(error)  # noqa: PT017
    else:
        assert list(map(unasked.value, game)) == pytest.approx(list(map(solution.value, game)))


def test_a_free_wait_before_a_coin():
    game = {0: [(1, [(0, True, 0), (1, True, 0)])], 1: [(1, [(2, True, 0)]), (1, [(3, True, 0)])]}
    solution = solve_table(game | {2: 1, 3: 0}, endless=0)
    assert (solution.value(0), solution.best_move(0, 0)) == (pytest.approx(0.5, abs=1e-10), 1)


def frozen_lake(rows):
    ways = [(0, -1), (1, 0), (0, 1), (-1, 0)]

    def moves(position, slip):
        row, column, aim = position
        if aim is None:
            return [((row, column, aim), True) for aim in range(4)]
        down, right = ways[(aim + slip) % 4]
        row, column = np.clip([row + down, column + right], 0, len(rows) - 1).tolist()
        return [((row, column, None), True)]

    def rolls(position):
        return {0: 1} if position[2] is None else {-1: 1, 0: 1, 1: 1}

    return (0, 0, None), rolls, moves, lambda at: {"H": 0, "G": 1}.get(rows[at[0]][at[1]])


def test_frozen_lake():
    game = frozen_lake(["SFFF", "FHFH", "FFFH", "HFFG"])
    assert graph.solve_chance(*game, endless=0).value(game[0]) == pytest.approx(14 / 17, abs=1e-10)
    with pytest.raises(InputError, match=r"free wait.*endless=0"):
        graph.solve_chance(*game)


def gambler(goal, heads, stakes, **options):
    def moves(position, way):
        purse, stake = position
        if stake is None:
            return [((purse, stake), True) for stake in stakes if stake <= min(purse, goal - purse)]
        return [((purse + way * stake, None), True)]

    return graph.solve_chance(
        (goal // 2, None),
        lambda at: {0: 1} if at[1] is None else {1: heads, -1: 1 - heads},
        moves,
        lambda at: {0: 0, goal: 1}.get(at[0]),
        **options,
    )


@pytest.mark.parametrize(("least", "endless"), [(0, 0), (1, None)])
def test_the_gambler_takes_the_first_of_equal_stakes_that_gets_on(least, endless):
    solution = gambler(100, 0.4, range(least, 51), endless=endless)
    assert solution.value((50, None)) == pytest.approx(0.4, abs=1e-10)
    assert solution.best_move((64, None), 0) == (64, 11)
    for purse in range(1, 100):
        stakes = range(1, min(purse, 100 - purse) + 1)
        worths = [solution.value((purse, stake)) for stake in stakes]
        equal = [stake for stake in stakes if worths[stake - 1] > max(worths) - 1e-9]
        assert solution.best_move((purse, None), 0) == (purse, equal[0])


def test_a_long_ruin_with_a_free_wait():
    solution = gambler(1000, 0.5, (0, 1), endless=0)
    assert solution.value((123, None)) == pytest.approx(0.123, abs=1e-10)
    assert solution.best_move((123, None), 0) == (123, 1)


def test_a_race_with_an_optional_pass():
    def solved(may_pass, **options):
        def moves(position, face):
            me, you = position
            return [((you, me), False)] * may_pass + [((you, me + face), False)]

        die = dict.fromkeys(range(1, 7), 1)
        return graph.solve_chance(
            (0, 0), die, moves, lambda at: -1 if at[1] >= 60 else None, **options
        )

    free, forced = solved(True, endless=0), solved(False)
    assert all(free.value(at) == pytest.approx(forced.value(at), abs=1e-10) for at in forced)
    assert free.best_move((59, 0), 1) == (0, 60)


def test_a_cheap_wait_is_not_taken_for_ever():
    solution = solve_table({0: [(1, [(0, True, -1e-7), (1, True, 0)])], 1: -5}, tolerance=1e-4)
    assert (solution.value(0), solution.best_move(0, 0)) == (pytest.approx(-5, abs=1e-3), 1)


def test_points_on_the_way_to_a_free_wait():
    """Each try pays 1, and ends the game one time in a hundred."""
    game = {0: [(1, [(0, True, 0), (1, True, 0)])], 2: 0}
    game[1] = [(99, [(0, True, 1)]), (1, [(2, True, 1)])]
    assert solve_table(game, endless=0).value(0) == pytest.approx(100, rel=1e-10)


def test_a_discount_needs_no_end():
    assert solve_table({0: [(1, [(0, True, 1)])]}, discount=0.999).value(0) == pytest.approx(1000)
    assert solve_table({0: [(1, [(0, True, 0)])]}, discount=0.5).value(0) == 0


@pytest.mark.parametrize(
    ("moves", "options", "message"),
    [
        ([(0, True, 1)], {}, "points can be won or lost without end"),
        ([(0, True, -1)], {"endless": 0}, "points can be won or lost without end"),
        ([(0, True, 1), (1, True, 0)], {"endless": 0}, "points can be won or lost without end"),
        ([(0, False, 1), (1, True, -9)], {"endless": 0}, "points can be won or lost without end"),
        ([(0, True, 0), (1, True, 0)], {}, "free wait.*endless=0"),
        ([(0, False, 0), (1, False, 0)], {}, "free wait.*endless=0"),
        ([(2, True, 0), (1, True, 0)], {}, "from position 2, play is stuck.*endless=0"),
        ([(1, False, 0)], {"endless": 1}, "for two players endless must be 0"),
    ],
)
def test_each_refusal_has_its_own_cause(moves, options, message):
    with pytest.raises(InputError, match=message):
        solve_table({0: [(1, moves)], 1: 5, 2: [(1, [(2, True, 0)])]}, **options)
