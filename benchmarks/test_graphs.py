import runpy

import numpy as np
import pytest

from benchmarks import baselines
from pygames import chopsticks, graph
from pygames.graph._value import LOST, MAX_POSITIONS, WON
from tests.support import ROOT, memory_of

EXAMPLES = ROOT / "examples"


def in_baseline_order(solution):
    order = np.argsort([baselines._pair(*side) for side in solution._sides.hands])
    cells = solution._cells[np.ix_(order, order)].T.ravel()
    return 2 * (cells >= WON) - 1 * (cells >= LOST), np.where(
        cells >= LOST, cells % MAX_POSITIONS, 0
    )


@pytest.mark.parametrize(("rollover", "divisions"), [(True, True), (False, False)])
def test_chopsticks(race, sized, rollover, divisions):
    switches = {"rollover": rollover, "divisions": divisions}
    rules = chopsticks.Rules(fingers=sized(60, 6), wrap_splits=False, **switches)
    baselines.chopsticks_stored_graph(3, **switches)
    job = f"Chopsticks, 60 fingers, {'few' if divisions else 'most'} positions decided"
    solution, (values, plies) = race(
        job,
        "stored graph",
        lambda: chopsticks.solve(rules),
        lambda: baselines.chopsticks_stored_graph(rules.fingers, **switches),
        rounds=1,
        repeats=7,
        warm=False,
        floor=25 if divisions else 17,
    )
    our_values, our_plies = in_baseline_order(solution)
    # The baseline leaves out position 0, in which both sides are dead.
    assert np.array_equal(our_values[1:], values[1:])
    assert np.array_equal(our_plies, plies)
    assert (np.mean(our_values != 0) > 0.5) != divisions or sized(False, True)


@pytest.mark.parametrize("divisions", [True, False])
def test_chopsticks_memory(note, sized, divisions):
    fingers = sized(100, 80)
    _, peak = memory_of(
        "from pygames.chopsticks import *",
        f"solve(Rules(fingers={fingers}, rollover=False, divisions={divisions}))",
    )
    each = peak / (fingers * (fingers + 1) // 2) ** 2
    note(
        f"Chopsticks, {fingers} fingers, no rollover{'' if divisions else ', no divisions'}",
        f"{each:.1f} bytes a position at peak, the interpreter included",
    )
    assert each <= sized(6, 10)


def test_connect_four(benchmark, note, sized):
    columns, positions = sized((5, 3_945_711), (4, 161_029))
    path = str(EXAMPLES / "connect_four.py")
    rules = runpy.run_path(path)["connect_four"](columns, 4)
    solution = benchmark.pedantic(lambda: graph.solve(*rules, compiled=True), rounds=3)
    _, peak = memory_of(
        "import runpy; from pygames import graph",
        f"graph.solve(*runpy.run_path({path!r})['connect_four']({columns}, 4), compiled=True)",
    )
    assert len(solution) == positions
    assert peak < 500e6
    if benchmark.enabled:
        speed = positions / benchmark.stats.stats.median
        note(
            "graph.solve, Connect Four 5x4",
            f"{speed / 1e6:.1f} million positions a second, {peak / 1e6:.0f} MB at peak",
        )
