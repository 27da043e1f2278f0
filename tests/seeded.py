"""Results that must have the same bits everywhere. `python -m tests.seeded` prints their record."""

import hashlib
import io
import json
import runpy
import sys
from contextlib import redirect_stdout, suppress
from unittest import mock

import numpy as np

from pygames import chopsticks, dice, graph, pig
from pygames.cli import main
from tests.support import ROOT

COMMANDS = [
    "pig evolve --seed 1",
    "pig evolve --named solitaire --budget 1000 --seed 1",
    "pig evolve --objective duel --target 70 --units 2 --budget 500 --seed 1",
    "pig evolve --objective duel --game two-dice --target 60 --budget 200 --seed 1",
    "pig solve",
    "pig solve --players 2 --target 50",
    "pig solve --players 2 --game two-dice --target 30",
    "pig match hold:10 hold:15 hold:20 --target 25",
    "dice analyse --set grime --copies 2",
    "dice simulate 1,2,5,6,7,9 1,3,4,5,8,9 --games 1000 --seed 1",
    "dice search --sides 4 --values 1..6 --limit 5",
    "chopsticks solve --fingers 3..9",
    "sicherman 12",
    "nim solve 3 4 5 --takes 1,3,4",
]
# The odds come from SciPy's binomial distribution, whose last digits depend on the platform.
MAY_DIFFER = ["seconds", "vector_path", "cache_hits", "odds", "worst_odds"]


def printed(command):
    arguments, out = ["pygames", *command.split(), "--json"], io.StringIO()
    with mock.patch.object(sys, "argv", arguments), redirect_stdout(out), suppress(SystemExit):
        main()
    return json.loads(out.getvalue()) | dict.fromkeys(MAY_DIFFER)


def genomes(*shape):
    return np.random.default_rng(1).integers(-(2**40), 2**40, shape) / 2**36


def ur():
    game = runpy.run_path(str(ROOT / "examples" / "ur.py"))
    solution = graph.solve_chance(game["start"](1), game["COINS"], game["moves"], game["outcome"])
    return [solution.value(position) for position in solution]


JOBS = {
    **{command: lambda command=command: printed(command) for command in COMMANDS},
    "fitness": lambda: pig.fitness(genomes(2000, 2, 3)).tolist(),
    "history": lambda: pig.evolve(rng=2**63 + 5).history.mean.tolist(),
    "bankroll": lambda: dice.bankroll([2, 4, 9], [1, 6, 8], 5000, rng=2**40).tolist(),
    "wide throws": lambda: dice.bankroll({0: 2**70, 2: 3**44}, [1], 5000, rng=3).tolist(),
    "hands": lambda: chopsticks.solve(chopsticks.Rules(fingers=20)).counts(),
    "ur": ur,
}


def digest(name):
    """A float's repr keeps all of its bits."""
    return hashlib.sha256(repr(JOBS[name]()).encode()).hexdigest()


if __name__ == "__main__":
    print(json.dumps({name: digest(name) for name in JOBS}, indent=1))
