"""From the `rng` argument to a generator, or to the seed of a kernel's random streams."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from pygames._checks import is_number, shown
from pygames.errors import BadTypeError, BadValueError

Seed: TypeAlias = "int | np.random.Generator | None"


def generator(rng: Seed) -> np.random.Generator:
    if isinstance(rng, np.random.Generator):
        return rng
    if rng is not None:
        if not (is_number(rng) and isinstance(rng, int | np.integer)):
            raise BadTypeError(f"rng must be an int, a NumPy Generator or None, not {shown(rng)}")
        if rng < 0:
            raise BadValueError(f"rng must be a seed of at least 0, not {shown(rng)}")
    return np.random.default_rng(rng)


def stream_seed(rng: Seed) -> int:
    return int(generator(rng).integers(2**64, dtype=np.uint64))
