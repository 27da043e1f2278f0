import pickle
from functools import partial
from types import ModuleType

import numba
import numpy as np
import pytest

from pygames import pig
from tests.support import python

LIMIT = 20
TOTALS = [2, 3]
HOLDS = np.array([20, 20])


def hold_at_limit(rolls, turn_total, score, opponent):
    return turn_total < LIMIT


def test_it_goes_wherever_a_policy_does():
    custom, hold = pig.Custom(hold_at_limit), pig.HoldAt(20)
    assert [custom.rolls_again(3, total) for total in (19, 20)] == [True, False]
    assert pig.expected_turns(custom) == pig.expected_turns(hold)
    assert pig.disadvantage(custom) == pig.disadvantage(hold)
    assert pig.duel(pig.best_response(custom), custom) == pytest.approx(0.587368, abs=1e-6)
    ours, theirs = (
        pig.simulate(policy, games=50_000, rng=1, threads=2) for policy in (custom, hold)
    )
    assert np.array_equal(ours.turns, theirs.turns)


def test_it_sees_every_argument_in_order():
    def rolls_again(a, b, c, d):
        def pace():  # an inner function uses them just as much
            return c - 2 * d

        return 3 * a + 8 * b + pace() <= 60

    custom, game = pig.Custom(rolls_again), pig.Game(30)
    same = pig.Perceptron([-3, -8, -1, 2, 60], ["rolls", "turn_total", "score", "opponent"])
    assert pig.duel(custom, pig.HoldAt(9), game) == pig.duel(same, pig.HoldAt(9), game)
    assert pig.expected_turns(custom, game) == pig.expected_turns(same, game)


def test_pythons_round_gives_the_known_variant_of_keep_pace():
    def keep_pace(rolls, turn_total, score, opponent):
        return max(score, opponent) >= 71 or turn_total < 21 + round((opponent - score) / 8)

    assert pig.disadvantage(pig.Custom(keep_pace)) == pytest.approx(0.009312, abs=1e-6)


def test_each_call_sees_the_globals_as_they_are(monkeypatch):
    custom = pig.Custom(hold_at_limit)
    monkeypatch.setitem(globals(), "LIMIT", 25)
    assert pig.expected_turns(custom) == pytest.approx(12.685158208893)


@pytest.mark.parametrize("compiled", [None, True])
def test_helpers_in_a_module_are_checked_and_fresh_too(compiled):
    module = ModuleType("helpers")
    exec("def limit(index): return LIMITS[index]", vars(module))
    rule = eval("lambda r, t, s, o: t < helpers.limit(s)", {"helpers": module})
    module.LIMITS = np.full(200_000, 20)
    custom = pig.Custom(rule, compiled=compiled)
    assert pig.expected_turns(custom) == pytest.approx(12.636769490454)
    module.LIMITS[:] = 25
    assert pig.expected_turns(custom) == pytest.approx(12.685158208893)
    module.LIMITS = module.LIMITS[:50]
    with pytest.raises(ValueError, match="IndexError"):
        pig.expected_turns(custom)


@pytest.mark.parametrize(
    "make", [pig.Custom, partial(pig.Custom, compiled=True), lambda f: pig.Custom(numba.njit(f))]
)
def test_a_random_function_is_refused(make):
    with pytest.raises(ValueError, match="random"):
        pig.expected_turns(make(lambda r, t, s, o: t < 20 + s * 0 or np.random.random() < 0.1))


def test_it_means_what_python_says():
    def level(rolls, total, score, opponent):
        return total < 20 + 60 * (2 ** -(score == opponent == 21) == 0.5)

    def same(rolls, total, score, opponent):
        return total < (80 if score == opponent == 21 else 20)

    assert pig.disadvantage(pig.Custom(level)) == pig.disadvantage(pig.Custom(numba.njit(same)))
    assert pig.disadvantage(pig.Custom(level)) > pig.disadvantage(pig.HoldAt(20)) + 1e-6
    halving = pig.Custom(lambda rolls, total, score, opponent: 2**-rolls > 0.04)
    assert pig.expected_turns(halving) == pytest.approx(12.922797469606)
    with pytest.raises(ValueError, match=r"rolls=1, gives False when compiled, but gives True"):
        pig.expected_turns(pig.Custom(halving.function, compiled=True))


@pytest.mark.parametrize(
    "function",
    [
        lambda *state: state[0] < 5,
        partial(lambda most, r, t, s, o: r < most, 5),
        lambda r, t, s, o: locals()["r"] < 5,
        lambda r, t, s, o, most=5: {1: r}[1] < most,
    ],
)
def test_any_callable_will_do(function):
    assert pig.expected_turns(pig.Custom(function)) == pytest.approx(12.922797469606)


def test_plain_python_does_not_load_numba():
    code = "pig.disadvantage(pig.Custom(lambda r, t, s, o: t < 9)); graph.solve(0, lambda at: [])"
    imports = "import sys; from pygames import graph, pig"
    assert python(f"{imports}; {code}; print('numba' in sys.modules)") == "False"


def test_a_subclass_of_policy_is_pointed_to_custom():
    with pytest.raises(TypeError, match=r"Mine cannot be made.*Custom\(lambda"):
        type("Mine", (pig.Policy,), {})


def test_even_a_closure_pickles_into_another_process():
    count = 5
    data = pickle.dumps(pig.Custom(lambda rolls, total, score, opponent: rolls < count))
    code = f"import pickle, pygames; print(pygames.pig.expected_turns(pickle.loads({data})))"
    assert float(python(code)) == pytest.approx(12.922797469606)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (20, "must be a function"),
        (lambda total: True, r"function of \(rolls, turn_total, score, opponent\)"),
        (lambda r, t, s, o: t in TOTALS, "a list from outside"),
        (lambda r, t, s, o: "roll", "True or False"),
    ],
)
def test_a_function_that_does_not_compile(function, message):
    with pytest.raises(TypeError, match=message):
        pig.Custom(function, compiled=True)


@pytest.mark.parametrize("compiled", [None, True])
def test_a_path_that_returns_nothing_is_refused(compiled):
    with pytest.raises(TypeError, match="True or False, not None at turn_total=2"):
        pig.expected_turns(
            pig.Custom(lambda r, t, s, o: True if t < 20 else None, compiled=compiled)
        )


@pytest.mark.parametrize("compiled", [None, True])
def test_a_function_that_raises(compiled):
    custom = pig.Custom(lambda r, total, score, o: total < HOLDS[score // 40], compiled=compiled)
    for call in (pig.expected_turns, pig.simulate, pig.disadvantage, pig.best_response):
        with pytest.raises(ValueError, match=r"raised IndexError.* at turn_total=\d, score=[89]\d"):
            call(custom)
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        pig.Custom(lambda rolls, total, score, opponent: total / score < 1).rolls_again(1, 2)
