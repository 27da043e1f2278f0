"""Finds the sound runs in the bytes of a damaged results file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from pygames.errors import InputError
from pygames.pig._sweeps import formats
from pygames.pig._sweeps.cell import Cell
from pygames.pig._sweeps.pages import records_by_page
from pygames.pig._sweeps.runs import Finished, Run, cell_checksum

RUN_WIDTH_1 = 1 + len(Run._fields)
RELEASED_IN_1 = (1, *(column.implied for column in formats.FIELDS_ADDED_IN_2))

Key = tuple[int, int]  # a cell's id, and a seed


class Salvage(NamedTuple):
    sound: Finished
    unsound: list[Key]  # those that left a trace


def salvage(image: bytes, version: int) -> Salvage:
    cells = _cells(image, version)
    sound: dict[Key, tuple[Cell, Run]] = {}
    seen: set[Key] = set()
    disputed: set[Key] = set()
    for rows in _runs_by_page(image):
        keys = [(row[0], row[1]) for row in rows]
        seen.update(keys)
        if version == 1:  # with no checksum, only the order shows that a key has changed
            disputed.update(key for pair in pairwise(keys) if pair[0] >= pair[1] for key in pair)
        for key, row in zip(keys, rows, strict=True):
            run = Run._make(row[1:RUN_WIDTH_1])
            run = run._replace(fitness=_real(run.fitness), seconds=_real(run.seconds))
            for of_cell, cell in cells[key[0]].items():
                if len(row) > RUN_WIDTH_1:
                    is_sound = run.has_checksum(row[-1], of_cell)
                else:  # where a cell's two copies differ, nothing says which is right
                    is_sound = (
                        version == 1 and len(cells[key[0]]) == 1 and run.is_possible(cell.settings)
                    )
                if is_sound and sound.setdefault(key, (cell, run))[1] != run and version == 1:
                    disputed.add(key)
    kept = sound.keys() - disputed
    return Salvage([sound[key] for key in sorted(kept)], sorted(seen - kept))


def _real(value: Any) -> Any:
    """SQLite stores a whole REAL as an integer."""
    return float(value) if isinstance(value, int) else value


def _runs_by_page(image: bytes) -> Iterator[list[Sequence[Any]]]:
    for records in records_by_page(image):
        yield [
            values
            for rowid, values in records
            if rowid is None
            and len(values) in (RUN_WIDTH_1, RUN_WIDTH_1 + 1)
            and all(isinstance(part, int) for part in values[:2])
        ]


def _cells(image: bytes, version: int) -> dict[int, dict[int, Cell]]:
    """For each id, by checksum, what it may stand for: the table has a copy, and its index too."""
    cells: dict[int, dict[int, Cell]] = defaultdict(dict)
    width = len(formats.CELLS_1 if version == 1 else formats.CELLS)
    for records in records_by_page(image):
        for rowid, values in records:
            if len(values) != width + 1:
                continue
            cell_id, own = (values[-1], values[:-1]) if rowid is None else (rowid, values[1:])
            whole = (*own, *RELEASED_IN_1) if version == 1 else own
            row = [
                None if value == b"" else _real(value) if column.type == "REAL" else value
                for column, value in zip(formats.CELLS, whole, strict=True)
            ]
            with suppress(InputError):
                cells[cell_id][cell_checksum(row)] = Cell.from_row(row)
    return cells
