"""From grids as people write them to the checked cells of a sweep."""

import itertools
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from pygames._checks import is_number, items, one_of, shown, whole
from pygames.errors import BadTypeError, BadValueError
from pygames.pig._game import Game
from pygames.pig._notation import parse_policy
from pygames.pig._policies import Policy, checked_policy, for_kernels
from pygames.pig._settings import Settings
from pygames.pig._sweeps.cell import FIELDS
from pygames.pig._sweeps.plan import Described, Plan

MAX_CELLS = 100_000
MAX_LISTED_SEEDS = 10**7
MAX_RUNS = 10**8
MAX_SEED = 2**63 - 1

_DECLARED = (*fields(Settings), *fields(Game))
TUPLE_FIELDS = {field.name for field in _DECLARED if str(field.type).startswith("tuple")}
OPTIONAL_FIELDS = {field.name for field in _DECLARED if field.default is None}
_POLICY_WORDS = re.compile(r"\s*((hold|roll|weights):.*|optimal|keep-pace)\s*", re.I | re.S)

Grids = Mapping[str, Any] | Sequence[Mapping[str, Any]]
Axes = dict[str, list[Any]]


def _is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _is_none(name: str, value: object) -> bool:
    """TOML has no None."""
    is_word = isinstance(value, str) and value.strip().lower() == "none"
    return name in OPTIONAL_FIELDS and (value is None or is_word)


def _opponent(value: object, folder: Path) -> Described | None:
    if isinstance(value, str) and (not value or _POLICY_WORDS.fullmatch(value)):
        policy = parse_policy(value)
        return None if policy is None else Described.of(policy)
    if isinstance(value, str | os.PathLike):
        path = folder.absolute() / value
        return Described.of(parse_policy(str(path)), path.name)
    return Described.of(checked_policy(value, "opponent"))


def _choice(name: str, value: object, folder: Path) -> object:
    if _is_none(name, value):
        return None
    if name == "opponent":
        return _opponent(value, folder)
    if isinstance(value, float):  # numpy.arange gives 0.30000000000000004 for 0.3
        decimal = float(f"{value:.9g}")
        return decimal if math.isclose(decimal, value, rel_tol=1e-13) else value
    return Described.of(value) if callable(value) or isinstance(value, Policy) else value


def _choices(name: str, value: object, folder: Path) -> list[Any]:
    listed: list[Any] = (
        items(f"the grid's {name}", value, MAX_CELLS) if _is_list(value) else [value]
    )
    if name in TUPLE_FIELDS and not any(_is_list(one) or _is_none(name, one) for one in listed):
        return [listed]
    shares = name == "parents" and any(is_number(one) and 0 < one < 1 for one in listed)
    if shares and any(isinstance(one, float | np.floating) and one == 1 for one in listed):
        raise BadValueError(
            "parents 1.0 among shares could be one parent or all: write 1 for one, or a share "
            "below 1, such as 0.99999, for all"
        )
    return [_choice(name, one, folder) for one in listed]


def _axes(grid: object, folder: Path) -> Axes:
    if not isinstance(grid, Mapping):
        raise BadTypeError(f"grid must be a dict of lists, or a list of those, not {shown(grid)}")
    return {
        one_of("a key of the grid", name, FIELDS): _choices(name, grid[name], folder)
        for name in grid
    }


def _points(axes: Axes) -> Iterator[dict[str, Any]]:
    """Where a duel is one of several objectives, the opponents are the duel's alone."""

    def is_duel(objective: object) -> bool:
        return isinstance(objective, str) and objective == "duel"

    has_duel = any(map(is_duel, axes.get("objective", ())))
    for values in itertools.product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        if has_duel and not is_duel(point["objective"]):
            point["opponent"] = None
        yield point


def checked_runs(
    grid: Grids, seeds: int | Iterable[int], folder: Path
) -> tuple[list[Plan], Sequence[int]]:
    """The cells, and the seeds in ascending order, each once. Saved opponents are in `folder`."""
    numbers: Sequence[int]
    if _is_list(seeds):
        listed = items("seeds", seeds, MAX_LISTED_SEEDS)
        numbers = sorted({whole("each of seeds", seed, 0, MAX_SEED) for seed in listed})
    else:
        numbers = range(whole("seeds", seeds, 1, MAX_RUNS))
    grids = items("grid", grid, MAX_CELLS) if isinstance(grid, list | tuple) and grid else [grid]
    every = [_axes(one, folder) for one in grids]
    if (size := sum(math.prod(map(len, axes.values())) for axes in every)) > MAX_CELLS:
        raise BadValueError(f"the grid has {size:,} cells, past the limit of {MAX_CELLS:,}")
    points = (point for axes in every for point in _points(axes))
    plans = list({plan.cell: plan for plan in map(Plan.of, points)}.values())
    for opponent, game in dict.fromkeys((plan.own.get("opponent"), plan.game) for plan in plans):
        if opponent:
            for_kernels(opponent.thing, game, "opponent")  # a solved one plays only its own game
    if (runs := len(plans) * len(numbers)) > MAX_RUNS:
        raise BadValueError(f"the sweep has {runs:,} runs, past the limit of {MAX_RUNS:,}")
    return plans, numbers
