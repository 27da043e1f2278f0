"""No digest sees all that a function depends on, so its stored runs are also scored again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, islice

import numpy as np

from pygames.errors import InputError
from pygames.pig._sweeps.cell import Cell
from pygames.pig._sweeps.described import Described
from pygames.pig._sweeps.notices import warn
from pygames.pig._sweeps.plan import Plan, built_in_fitness
from pygames.pig._sweeps.ranking import TIE
from pygames.pig._sweeps.runs import WEIGHT, Run
from pygames.pig._sweeps.store import Store
from pygames.pig._told import fitness_by


def reproduces(own: Described, cell: Cell, runs: Iterable[Run]) -> bool:
    """Whether this objective or opponent gives each run's best genome its stored fitness."""
    population, units, rest = cell.values["population"], cell.values["units"], iter(runs)
    while some := list(islice(rest, population)):
        genomes = np.array([np.frombuffer(run.weights, WEIGHT).reshape(units, -1) for run in some])
        try:
            if cell.function:  # which may count on a whole population
                filled = np.resize(genomes, (population, *genomes.shape[1:]))
                today = fitness_by(own.thing, filled, 0)[: len(some)]
            else:
                today = built_in_fitness(cell, genomes, own.thing)
        except InputError:
            return False
        stored = [run.fitness for run in some]
        if not np.allclose(today, stored, rtol=TIE, atol=0 if cell.function else TIE):
            return False
    return True


def told_apart(plans: Sequence[Plan], store: Store) -> list[Plan]:
    """Describe users' objects as they are now, by texts under which no other's runs are stored."""
    stored: dict[str, list[Cell]] = defaultdict(list)
    for cell in store.cells:
        stored[cell.values["opponent"] or cell.values["objective"]].append(cell)

    def vouched_for(own: Described) -> Described:
        texts = (own.text + f" ({number})" * (number > 1) for number in count(1))
        text = next(
            text
            for text in texts
            if all(reproduces(own, cell, store.runs(cell)) for cell in stored[text])
        )
        if text != own.text:
            warn(
                f"{own.text} no longer gives the fitness that its stored runs have. They are kept, "
                f"and its runs of today are those of {text}"
            )
        return replace(own, text=text)

    # All digests come first, since scoring calls functions, which may change their globals.
    every = dict.fromkeys(own for plan in plans for own in plan.own.values())
    now = {own: Described.of(own.thing, own.file_name) for own in every}
    anew = {old: vouched_for(own) if own.digest else own for old, own in now.items()}
    return [plan.described(anew) for plan in plans]
