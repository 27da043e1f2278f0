"""Users' functions, in `Custom` and `graph.solve`, mean what they mean in Python or are refused."""

import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from pygames import graph, pig
from pygames._core.common import user_code
from pygames.errors import InputError
from tests.support import memory_of

IMPORTS = "import numba, numpy as np\nfrom numba.extending import overload, register_jitable\n"
DECORATORS = [
    "numba.njit",
    "numba.njit('i8(i8)')",
    "numba.cfunc('i8(i8)')",
    "register_jitable",
    "numba.vectorize",
    "numba.vectorize(['i8(i8)'])",
]


def defined(source):
    namespace = {"__name__": "users"}
    exec(IMPORTS + textwrap.dedent(source), namespace)
    return namespace


def policy(rule, namespace):
    return pig.Custom(eval(f"lambda r, t, s, o: {rule}", namespace))


def turns(total):
    return pig.expected_turns(pig.HoldAt(total))


def test_a_negative_power_is_refused_with_the_state_and_both_answers():
    custom = pig.Custom(lambda rolls, total, score, opponent: 2**-rolls > 0.04)
    message = r"at rolls=1, turn_total=2, .* gives False when compiled, but gives True in plain"
    for call in (
        pig.expected_turns,
        pig.simulate,
        pig.best_response,
        lambda p: p.rolls_again(1, 2),
    ):
        with pytest.raises(InputError, match=message):
            call(custom)
    mended = pig.Custom(lambda rolls, total, score, opponent: 2.0**-rolls > 0.04)
    assert pig.expected_turns(mended) == pytest.approx(12.922797469606)


@pytest.mark.parametrize("rule", ["10**t < 10**20.0", "t < 20 + (2 ** -(s == 57) < 0.4)"])
def test_a_difference_in_few_states_is_found(rule):
    with pytest.raises(InputError, match="plain Python"):
        pig.expected_turns(policy(rule, {}))


def test_only_states_that_the_call_reaches_are_compared():
    holds = np.full(30, 9)
    table = pig.Custom(lambda r, t, s, o: t < holds[s + t] * 2 ** (1 - (t > 14) * 2 - o))
    game = pig.Game(30, faces=[0, 2, 6])
    with pytest.raises(InputError, match="plain Python"):
        pig.best_response(table, game)
    alone = pig.Custom(lambda r, t, s, o: t < holds[s + t] * 2 ** -(o + (t > 14) + t % 2))
    assert pig.expected_turns(alone, game) == pig.expected_turns(pig.HoldAt(9), game)


@pytest.mark.parametrize("decorator", DECORATORS)
def test_helpers_run_as_plain_python_too(decorator):
    names = defined(f"@{decorator}\ndef share(r): return int(32 * 2**-r)")
    with pytest.raises(InputError, match="False when compiled, but gives True"):
        pig.expected_turns(policy("share(r) > 1", names))


@pytest.mark.parametrize(
    "source",
    [
        *(f"@{decorator}\ndef hold(s): return HOLDS[s]" for decorator in DECORATORS),
        "def hold(s): ...\n@overload(hold)\ndef _(s): return lambda s: HOLDS[s]",
        "@numba.vectorize\ndef each(s): return HOLDS[s]\n"
        "@numba.njit\ndef hold(s): return each(np.array([0, s])).max()",
    ],
)
def test_helpers_are_fresh_and_bounds_checked(source):
    names = defined(f"HOLDS = np.full(100, 20)\n{source}")
    custom = policy("t < hold(s)", names)
    assert pig.expected_turns(custom) == turns(20)
    names["HOLDS"] = np.full(99, 25)[:97]
    assert custom.rolls_again(5, 24)
    with pytest.raises(InputError, match=r"raised IndexError.* score=97"):
        pig.expected_turns(custom)


@pytest.mark.parametrize(
    "source",
    [
        "@numba.njit(error_model='numpy')\ndef hold(s): return min(20.0, 5000 / s)",
        "@register_jitable(error_model='numpy')\ndef hold(s): return min(20.0, 5000 / s)",
        "@numba.vectorize\ndef hold(s): return min(20.0, 5000 / s)",
        "@numba.njit(locals={'x': numba.uint8})\ndef hold(s):\n x = 276 + 256 * s\n return x",
        "@numba.njit('u1(i8)')\ndef hold(s): return 276 + 256 * s",
        "@numba.njit('i8(i8)')\ndef hold(s): return 20 + (s << 63 << 1)",
        "@numba.njit\ndef hold(s): return np.full(2, 10, numba.int8).sum()",
        "from numba.cpython.unsafe.numbers import trailing_zeros\n"
        "@numba.njit\ndef hold(s): return trailing_zeros(2 * s + 1 << 20)",
    ],
)
def test_what_a_helper_declares_holds(source):
    assert pig.expected_turns(policy("t < hold(s)", defined(source))) == turns(20)


@pytest.mark.parametrize(
    "source",
    [
        "from numpy.random import randint as draw",
        "from random import randrange as draw",
        "@numba.njit\ndef draw(n): return np.random.randint(n)",
        "@register_jitable\ndef draw(n): return np.random.randint(n) if n == 7**20 else 1",
        "@numba.vectorize\ndef draw(n): return np.random.randint(n)",
        "rng = np.random.default_rng(0)\n@numba.njit\ndef draw(n): return rng.integers(0, n)",
    ],
)
def test_randomness_is_refused_however_rarely_it_matters(source):
    names = defined(f"{source}\ndef moves(p):\n if p and draw(p + 10**12): yield p - 1")
    with pytest.raises(ValueError, match="random numbers"):
        policy("t < 20 or draw(t + 10**12) == 0", names)
    with pytest.raises(ValueError, match="moves must not draw random numbers"):
        graph.solve(3, names["moves"])


def count_down(pile):
    if pile:
        yield pile - 1


def test_rules_that_differ_are_refused_every_time():
    def halves(pile):
        if pile:
            yield int(pile * 2 ** -(pile % 2 + 1))

    for _ in range(2):
        with pytest.raises(InputError, match=r"position=8, moves gives \[0\] .* gives \[4\] in"):
            graph.solve(8, halves)
    with pytest.raises(
        InputError, match="position=7, outcome gives 1 when compiled, but gives None"
    ):
        graph.solve(9, count_down, lambda pile: 1 if 2 ** -(pile == 7) == 0 else None)


def test_rules_that_wrap_round_are_solved_with_a_warning():
    def moves(position):
        if position:
            yield position * 2**62 * 4 + position - 1

    with pytest.warns(RuntimeWarning, match="wrap round") as caught:
        assert graph.solve(9, moves).plies(9) == 9
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "step",
    [
        "np.int64(p) * 2**62 * 4 + 1",
        "int(np.uint64(p) << np.uint64(63) << np.uint64(1)) + 1",
        "BYTES[0] << 8 >> 15",
        "np.full(2, 64, np.int8)[1] * 4 // 256",
        "np.uint8(p * 256 + 1)",
        "shifts(p) > 0",
    ],
)
@pytest.mark.filterwarnings("error")
def test_packed_positions_may_use_machine_arithmetic(step):
    names = defined(f"""
        BYTES = np.array([128], np.uint8)
        @numba.njit
        def shifts(p):  # which never ends in plain Python
            count = 0
            while p:
                p, count = p << 1, count + 1
            return count
        def moves(p):
            if p > 298: yield p - ({step})
    """)
    assert graph.solve(300, names["moves"]).plies(300) == 2


def test_a_sample_is_compared_once(monkeypatch):
    graph.solve(50, count_down)
    monkeypatch.setattr(user_code.Prepared, "_compare", lambda *_: pytest.fail("compared again"))
    assert graph.solve(50, count_down).plies(50) == 50


@pytest.fixture
def soon_variable(monkeypatch):
    monkeypatch.setattr(user_code, "MOST_FROZEN", 1)


@pytest.mark.parametrize(
    ("rule", "value", "builds"),
    [
        ("t < x", int, 2),
        ("t < x", np.float32, 2),
        ("t < (x if x - 20 else 20)", float, 2),
        ("t < x[s % 2]", lambda n: (n, n), 2),
        ("t < x[s, 1]", lambda n: np.array([[0] * 100, [n] * 100], np.uint8).T, 2),
        ("t < helper()", int, 2),
        ("t < max([x for _ in range(2)])", int, 4 if sys.version_info < (3, 12) else 2),
        ("t < (19, 20.0, 21, 22)[x]", lambda n: n - 19, 4),
    ],
)
def test_other_numbers_reuse_the_code(soon_variable, rule, value, builds):
    names, callbacks = defined("@numba.njit\ndef helper(): return x"), []
    for total in range(19, 23):
        names["x"] = value(total)
        custom = policy(rule, names)
        assert pig.expected_turns(custom) == pytest.approx(turns(total), abs=1e-12)
        callbacks.append(custom._compiled().address)
    assert len(set(callbacks)) == builds


def test_closures_in_use_at_once_keep_their_own_numbers(soon_variable):
    def hold_at(total):
        return pig.Custom(lambda r, t, s, o: t < total)

    game, pairs = pig.Game(40), [(total, total + 7) for total in range(3, 15)]
    with ThreadPoolExecutor(2) as pool:
        chances = list(pool.map(lambda pair: pig.duel(*map(hold_at, pair), game), pairs))
    assert chances == [pig.duel(*map(pig.HoldAt, pair), game) for pair in pairs]


def test_games_that_differ_in_a_number_reuse_the_code(soon_variable):
    def game(most):
        @numba.njit
        def limit(pile):
            return min(pile, most)

        def moves(pile):
            for take in range(1, limit(pile) + 1):
                yield pile - take

        return moves

    assert [graph.solve(61, game(most)).best_move(61) for most in (2, 6, 7, 8)] == [60, 56, 56, 54]


@pytest.mark.memory
def test_a_loop_over_closures_does_not_grow():
    setup = (
        "from pygames import pig\n"
        "def hold_at(i): return pig.Custom(lambda r, t, s, o: t < i)\n"
        "pig.expected_turns(hold_at(0))"
    )
    loop = "kept = [hold_at(i) for i in range(1, 301)]; list(map(pig.expected_turns, kept))"
    before, after = memory_of(setup, loop)
    assert after - before < 20e6


def test_a_subclass_of_policy_is_pointed_to_custom():
    with pytest.raises(TypeError, match=r"Mine cannot be made.*Custom\(lambda"):
        type("Mine", (pig.Policy,), {})
