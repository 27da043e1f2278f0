"""From a grid, as a dict or a TOML file, to the checked cells and seeds of a sweep."""

import itertools
import math
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pygames._checks import items, one_of, shown, whole
from pygames._files import read_text
from pygames.errors import BadTypeError, BadValueError
from pygames.pig._game import Game
from pygames.pig._objectives import check_size
from pygames.pig._settings import Settings, settled

MAX_CELLS = 100_000
MAX_LISTED_SEEDS = 10**7
MAX_RUNS = 10**8
MAX_SEED = 2**63 - 1

SETTINGS_FIELDS = tuple(field.name for field in fields(Settings))
GAME_FIELDS = tuple(field.name for field in fields(Game))
FIELDS = SETTINGS_FIELDS + GAME_FIELDS
TUPLE_FIELDS = ("features", "faces")


class Cell(NamedTuple):
    """One point of a grid, with every default settled."""

    settings: Settings
    game: Game

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "Cell":
        settings = Settings(**{name: values[name] for name in SETTINGS_FIELDS if name in values})
        game = Game(**{name: values[name] for name in GAME_FIELDS if name in values})
        return cls(settled(settings), game)

    def values(self) -> dict[str, Any]:
        return {**vars(self.settings), **vars(self.game)}


class Plan(NamedTuple):
    cells: list[Cell]
    seeds: Sequence[int]  # ascending

    @property
    def runs(self) -> int:
        return len(self.cells) * len(self.seeds)


def _is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _choices(name: str, value: object) -> list[Any]:
    if not _is_list(value):
        return [(value,) if name in TUPLE_FIELDS else value]
    choices = items(f"the grid's {name}", value, MAX_CELLS)
    return [choices] if name in TUPLE_FIELDS and not any(map(_is_list, choices)) else choices


def plan(grid: Mapping[str, Any], seeds: int | Iterable[int]) -> Plan:
    """Check every cell and seed. Repeats count once."""
    if not isinstance(grid, Mapping):
        raise BadTypeError(f"grid must be a dict of lists, not {shown(grid)}")
    axes = {one_of("a key of the grid", name, FIELDS): _choices(name, grid[name]) for name in grid}
    if (size := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise BadValueError(f"the grid has {size:,} cells, past the limit of {MAX_CELLS:,}")

    numbers: Sequence[int]
    if _is_list(seeds):
        listed = items("seeds", seeds, MAX_LISTED_SEEDS)
        numbers = sorted({whole("each of seeds", seed, 0, MAX_SEED) for seed in listed})
    else:
        numbers = range(whole("seeds", seeds, 1, MAX_RUNS))
    if size * len(numbers) > MAX_RUNS:
        raise BadValueError(
            f"the sweep has {size * len(numbers):,} runs, past the limit of {MAX_RUNS:,}"
        )

    points = (dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values()))
    cells = list(dict.fromkeys(map(Cell.of, points)))
    for settings, game in cells:
        check_size(settings.objective, game, settings.features)
    return Plan(cells, numbers)


def read_plan(path: Path) -> Plan:
    text = read_text(path)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        last_line = f"line {len(text.rstrip().splitlines())}, the end"
        reason = str(error).replace("end of document", last_line)
        raise BadValueError(f"{path} is not valid TOML: {reason}") from None
    try:
        for key in document:
            if key in FIELDS:
                raise BadValueError(f"{key} belongs below the [grid] line")
            one_of("a top-level key", key, ("seeds", "grid"))
        grid = document.get("grid", {})
        if "seeds" not in document or (isinstance(grid, dict) and "seeds" in grid):
            raise BadValueError("a line such as seeds = 100 belongs above the [grid] line")
        return plan(grid, document["seeds"])
    except (ValueError, TypeError) as error:
        raise BadValueError(f"{path}: {error}") from None
