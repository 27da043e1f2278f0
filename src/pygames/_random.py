"""From the `rng` argument to random numbers that stay the same in every version of NumPy.

NumPy keeps fixed the raw output of its bit generators, and the methods of `RandomState`. It may
change the methods of `Generator`, and which bit generator `default_rng` picks, so we use neither.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from pygames._checks import is_number, items, shown
from pygames.errors import BadTypeError, BadValueError

Seed: TypeAlias = """(
    int | Sequence[int] | np.random.SeedSequence | np.random.BitGenerator | np.random.Generator
    | np.random.RandomState | None
)"""
MAX_SEED_PARTS = 10_000


def _seed_part(part: object, rng: object) -> int:
    if not (is_number(part) and isinstance(part, int | np.integer)):
        raise BadTypeError(
            "rng must be an int, a sequence of ints, None, or NumPy's SeedSequence, BitGenerator "
            f"or Generator, not {shown(rng)}"
        )
    if part < 0:
        raise BadValueError(f"rng must be a seed of at least 0, not {shown(rng)}")
    return int(part)


def bit_generator(rng: Seed) -> np.random.BitGenerator:
    if isinstance(rng, np.random.Generator):
        return rng.bit_generator
    if isinstance(rng, np.random.BitGenerator):
        return rng
    if isinstance(rng, np.random.RandomState):
        return rng._bit_generator  # as default_rng does
    if rng is None or isinstance(rng, np.random.SeedSequence):
        return np.random.PCG64(rng)
    if isinstance(rng, list | tuple | range | np.ndarray):
        parts = items("rng", rng, MAX_SEED_PARTS)
        return np.random.PCG64([_seed_part(part, rng) for part in parts])
    return np.random.PCG64(_seed_part(rng, rng))


def stream_seed(rng: Seed) -> int:
    """The 64 bits from which a kernel opens its own streams."""
    bits = bit_generator(rng)
    if isinstance(bits, np.random.MT19937):  # whose raw output has 32 bits
        return int(bits.random_raw()) << 32 | int(bits.random_raw())
    return int(bits.random_raw())


def draw_fraction(rng: Seed) -> float:
    return np.random.RandomState(bit_generator(rng)).random_sample()


def draw_below(rng: Seed, bound: int) -> int:
    """An unbiased draw from 0 to bound - 1, by Lemire's multiply and reject."""
    source = np.random.RandomState(bit_generator(rng))
    while bound > 1:
        draw, rest = divmod(int(source.randint(2**32, dtype=np.uint32)) * bound, 2**32)
        if rest >= 2**32 % bound:
            return draw
    return 0
