"""A row of the runs table, and how a damaged one is known."""

import json
import math
import struct
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pygames.pig._settings import Settings
from pygames.pig._sweeps.cell import Cell

CURVE = np.dtype([("generation", "<u4"), ("best", "<f8")])
WEIGHT = np.dtype("<f8")
_TYPES = (int, float, bytes, int, int, float, bytes, str)


class Run(NamedTuple):
    """A row of the runs table, less its cell and its checksum."""

    seed: int
    fitness: float
    weights: bytes
    evaluations: int
    cache_hits: int
    seconds: float
    curve: bytes
    package_version: str

    def checksum(self, of_cell: int) -> int | None:
        """It continues the cell's, so it also vouches for the settings. None for wrong types."""
        if not all(map(isinstance, self, _TYPES)):
            return None
        fitness = self.fitness + 0.0  # SQLite drops the sign of a zero
        numbers = struct.pack(
            "<qdqqd", self.seed, fitness, self.evaluations, self.cache_hits, self.seconds
        )
        rest = self.weights + self.curve + self.package_version.encode()
        return zlib.crc32(numbers + rest, of_cell)

    def has_checksum(self, stored: object, of_cell: int) -> bool:
        return stored is not None and stored == self.checksum(of_cell)

    def is_possible(self, settings: Settings) -> bool:
        """All that can be asked of a run of format 1, which has no checksum."""
        genes = settings.units * (len(settings.features) + 1)
        if not (
            all(map(isinstance, self, _TYPES))
            and len(self.weights) == genes * WEIGHT.itemsize
            and self.curve
            and len(self.curve) % CURVE.itemsize == 0
        ):
            return False
        generations, best = zip(*struct.iter_unpack("<Id", self.curve), strict=True)
        return (
            generations[0] == 0
            and all(early < late for early, late in pairwise((*generations, settings.generations)))
            and all(early >= late for early, late in pairwise(best))
            and best[-1] == self.fitness >= 0
            and all(map(math.isfinite, struct.unpack(f"<{genes}d", self.weights)))
            and self.evaluations == settings.population * settings.generations
            and min(self.seed, self.seconds, self.cache_hits) >= 0
            and self.package_version.isprintable()  # the end of a row that was cut reads as NULs
        )


Finished = list[tuple[Cell, Run]]


def cell_checksum(row: Sequence[object]) -> int:
    """Of a cell's columns as SQLite returns them. Only damage puts a blob among them."""
    return zlib.crc32(json.dumps(list(row), default=repr).encode())
