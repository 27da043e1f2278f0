"""A row of the runs table, and how a damaged one is known."""

import struct
import zlib
from typing import NamedTuple

import numpy as np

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

    def checksum(self, of_cell: int) -> int:
        """It continues the cell's, so it also vouches for the settings."""
        fitness = self.fitness + 0.0  # SQLite drops the sign of a zero
        numbers = struct.pack(
            "<qdqqd", self.seed, fitness, self.evaluations, self.cache_hits, self.seconds
        )
        rest = self.weights + self.curve + self.package_version.encode()
        return zlib.crc32(numbers + rest, of_cell)

    def is_readable(self, cell: Cell) -> bool:
        genes = cell.values["units"] * (len(cell.values["features"]) + 1)
        return (
            all(map(isinstance, self, _TYPES))
            and len(self.weights) == genes * WEIGHT.itemsize
            and len(self.curve) % CURVE.itemsize == 0
            and self.curve.endswith(struct.pack("<d", self.fitness)[:-1], 0, -1)  # less a 0's sign
            and self.package_version.isprintable()  # the end of a row that was cut reads as NULs
        )


Finished = list[tuple[Cell, Run]]
