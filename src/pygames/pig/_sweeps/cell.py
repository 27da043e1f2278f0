"""One point of a grid, and its row in a results file."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

from pygames._checks import shown, whole
from pygames.errors import BadValueError
from pygames.pig._evolution import ga_version
from pygames.pig._game import Game
from pygames.pig._objectives import checked_opponent
from pygames.pig._policies import HoldAt
from pygames.pig._settings import Settings, settled
from pygames.pig._sweeps.described import FUNCTION, Described
from pygames.pig._sweeps.formats import CELLS, Column

SETTINGS_FIELDS = tuple(field.name for field in fields(Settings))
GAME_FIELDS = tuple(field.name for field in fields(Game))
FIELDS = SETTINGS_FIELDS + GAME_FIELDS


class Cell(NamedTuple):
    """Settings with every default settled, a game, and the algorithm's version for the two.

    A function objective and an opponent are kept out of `settings`, since a file has only their
    descriptions. `to_breed` puts them back.
    """

    settings: Settings
    game: Game
    ga_version: int
    function: Described | None = None
    opponent: Described | None = None

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Cell":
        """The cell that this pygames would breed. A function or opponent comes described."""
        plain = {name: values[name] for name in SETTINGS_FIELDS if name in values}
        opponent = plain.pop("opponent", None)
        function = plain.pop("objective") if isinstance(plain.get("objective"), Described) else None
        settings = settled(Settings(**plain))
        if opponent:
            checked_opponent(HoldAt(1), settings.objective)  # any policy is refused for no duel
        game = Game(**{name: values[name] for name in GAME_FIELDS if name in values})
        return cls(settings, game, ga_version(settings, game), function, opponent)

    @classmethod
    def from_row(cls, row: Sequence[object]) -> "Cell":
        values = {
            column.name: _decoded(column, value) for column, value in zip(CELLS, row, strict=True)
        }
        version = whole("ga_version", values["ga_version"], 1, 2**31)
        if str(values["objective"]).startswith(FUNCTION):
            values["objective"] = Described.stored("objective", values["objective"])
        if values["opponent"] is not None:
            values["opponent"] = Described.stored("opponent", values["opponent"])
        return cls.of(values)._replace(ga_version=version)

    def to_breed(self) -> Settings:
        if self.function:
            return replace(self.settings, objective=self.function.thing)
        if self.opponent:
            return replace(self.settings, opponent=self.opponent.thing)
        return self.settings

    def as_stored(self) -> "Cell":
        """An equal cell that holds none of the user's objects."""
        return self._replace(
            function=self.function and Described(self.function.text),
            opponent=self.opponent and Described(self.opponent.text),
        )

    @property
    def objective(self) -> str:
        return self.function.text if self.function else str(self.settings.objective)

    @property
    def contest(self) -> tuple[Any, ...]:
        """Fitness can be compared where this is equal: the objective, opponent and odds."""
        return self.objective, self.opponent.text if self.opponent else "", self.game._table

    def rounded(self) -> "Cell":
        """With 0.3 for 0.30000000000000004. A number that is near no short decimal stays."""
        changed: dict[str, Any] = {}
        for name in SETTINGS_FIELDS:
            if isinstance(value := getattr(self.settings, name), float):
                decimal = float(f"{value:.9g}")
                if decimal != value and math.isclose(decimal, value, rel_tol=1e-13):
                    changed[name] = decimal
        return self._replace(settings=replace(self.settings, **changed)) if changed else self

    def values(self) -> dict[str, Any]:
        return {
            **{name: getattr(self.settings, name) for name in SETTINGS_FIELDS},
            **{name: getattr(self.game, name) for name in GAME_FIELDS},
            "objective": self.objective,
            "opponent": self.opponent and self.opponent.text,
            "ga_version": self.ga_version,
        }

    def row(self) -> list[object]:
        values = self.values()
        return [_encoded(column, values[column.name]) for column in CELLS]


def _encoded(column: Column, value: object) -> object:
    return json.dumps(value) if column.is_json and value is not None else value


def _decoded(column: Column, value: object) -> object:
    if not (column.is_json and isinstance(value, str)):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise BadValueError(f"{column.name} must be JSON, not {shown(value)}") from None
