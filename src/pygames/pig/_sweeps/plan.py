"""A cell that is to be bred: with the user's own objects, which a file only describes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pygames._arrays import Floats
from pygames._checks import shown
from pygames.errors import BadValueError, InputError
from pygames.pig._evolution import GA_VERSION
from pygames.pig._fitness import fitness
from pygames.pig._game import Game
from pygames.pig._objectives import check_size
from pygames.pig._settings import Settings, settled
from pygames.pig._sweeps.cell import GAME_FIELDS, Cell, values_of
from pygames.pig._sweeps.described import Described


class Plan(NamedTuple):
    cell: Cell
    settings: Settings  # settled
    game: Game
    own: dict[str, Described]  # by field
    given: tuple[str, ...]  # the fields that the grid names

    @classmethod
    def of(cls, point: Mapping[str, Any]) -> "Plan":
        own = {name: value for name, value in point.items() if isinstance(value, Described)}
        given = {**point, **{name: one.thing for name, one in own.items()}}
        game = Game(**{name: given.pop(name) for name in GAME_FIELDS if name in given})
        settings = settled(Settings(**given))
        check_size(settings.objective, game, settings.features)
        values = values_of(settings, game) | {name: one.text for name, one in own.items()}
        return cls(Cell.of(values | {"ga_version": GA_VERSION}), settings, game, own, tuple(point))

    def described(self, anew: Mapping[Described, Described]) -> "Plan":
        own = {name: anew[one] for name, one in self.own.items()}
        texts = {name: one.text for name, one in own.items()}
        return self._replace(cell=Cell.of(self.cell.values | texts), own=own) if own else self

    def refusal(self, error: InputError) -> BadValueError:
        named = ", ".join(f"{name} {shown(self.cell.values[name])}" for name in self.given)
        return BadValueError(f"the setting with {named or 'every default'} cannot run: {error}")

    def try_out(self) -> None:
        """Score one genome, which solves the game, or finds that it cannot be solved."""
        if not self.cell.function:
            genome = np.ones((1, 1, len(self.settings.features) + 1))
            try:
                built_in_fitness(self.cell, genome, self.settings.opponent)
            except InputError as error:
                raise self.refusal(error) from error


def built_in_fitness(cell: Cell, genomes: Floats, opponent: Any) -> Floats:
    names = {name: cell.values[name] for name in ("features", "objective")}
    return fitness(genomes, cell.game, opponent=opponent, threads=1, **names)
