"""Counts some of the sets of dice, in bounded time, to prove that there are too many to list.

Write a pool as p(1), a sum of one monomial for each die's share, and p(i) for the same with every
share taken i times. By Newton's identity, the unordered picks of n dice are

    h(n) = (p(1) h(n - 1) + p(2) h(n - 2) + ... + p(n) h(0)) / n.

No term is negative, so dropping any leaves a lower bound. Each h keeps only the monomials that
are nearest to an even share of the whole, since those are completed in the most ways.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats, Ints

# Each attempt's products of monomials, and the part of each pool that it uses. Few dice waste less
# on dropped terms, and many make more sets. The last takes about a quarter of a second.
ATTEMPTS = ((1_000_000, 1), (4_000_000, 0.4), (24_000_000, 1))
SORTED_ONE_IN = 12
TABLE_BITS = 18

Keys = NDArray[np.uint64]


class Kind(NamedTuple):
    """The dice with one number of sides."""

    shares: Ints  # the most central first
    dice: int  # how many a set has
    centre: Floats  # an even share, for one of them


class Terms(NamedTuple):
    keys: Keys  # a linear hash of the share, so that keys add as shares do
    offsets: NDArray[np.float32]  # from an even share, in units of the dice's spread
    ways: Floats


def _distances(picked: Terms, pool: Terms, times: int) -> NDArray[np.float32]:
    offsets = np.float32(times) * pool.offsets
    squares: NDArray[np.float32] = picked.offsets @ (2 * offsets.T)
    squares += (picked.offsets**2).sum(axis=1)[:, None]
    squares += (offsets**2).sum(axis=1)
    return squares


def _near_the_centre(levels: list[Terms], pool: Terms, most: int) -> list[NDArray[np.bool_]]:
    distances = [_distances(picked, pool, times) for times, picked in enumerate(levels[::-1], 1)]
    if (total := sum(part.size for part in distances)) <= most:
        return [np.ones(part.shape, bool) for part in distances]
    some = np.concatenate([part.ravel()[::7] for part in distances])
    radius = np.quantile(some, most / total)
    return [part <= radius for part in distances]


def _among(levels: list[Terms], pool: Terms, wanted: Keys) -> list[NDArray[np.bool_]]:
    shift, table = np.uint64(64 - TABLE_BITS), np.zeros(2**TABLE_BITS, bool)
    table[wanted >> shift] = True
    return [
        table[(np.add.outer(picked.keys, np.uint64(times) * pool.keys) >> shift).view(np.int64)]
        for times, picked in enumerate(levels[::-1], 1)
    ]


def _next_level(levels: list[Terms], pool: Terms, kept: list[NDArray[np.bool_]]) -> Terms:
    """h(n) from those before it, of the products that are kept; the most central first."""
    keys, ways, sources = [], [], []
    for times, (picked, mask) in enumerate(zip(levels[::-1], kept, strict=True), 1):
        sources.append(products := np.flatnonzero(mask))
        rows, dice = np.divmod(products, len(pool.keys))
        keys.append(picked.keys[rows] + np.uint64(times) * pool.keys[dice])
        ways.append(picked.ways[rows])
    distinct, numbers = np.unique(np.concatenate(keys), return_inverse=True)
    example = np.empty(len(distinct), np.int64)
    example[numbers] = np.arange(len(numbers))
    offsets = np.empty((len(distinct), pool.offsets.shape[1]), np.float32)
    start = 0
    for times, (picked, products) in enumerate(zip(levels[::-1], sources, strict=True), 1):
        own = np.flatnonzero((start <= example) & (example < start + len(products)))
        rows, dice = np.divmod(products[example[own] - start], len(pool.keys))
        offsets[own] = picked.offsets[rows] + times * pool.offsets[dice]
        start += len(products)
    summed = np.bincount(numbers, np.concatenate(ways), len(distinct)) / len(levels)
    order = np.argsort((offsets**2).sum(axis=1), kind="stable")
    return Terms(distinct[order], offsets[order], summed[order])


def _count(pools: list[Terms], whole: Keys, effort: int) -> float:
    """The picks of one die from each of `pools`, among which equal ones are neighbours."""
    dice, last = len(pools), pools[-1]
    levels = [Terms(np.zeros(1, np.uint64), np.zeros_like(last.offsets[:1]), np.ones(1))]
    width = 2 * effort // (dice * (dice - 1) * max(len(pool.keys) for pool in pools)) + 1
    for place, pool in enumerate(pools[:-1]):
        narrow = [Terms(keys[:width], at[:width], ways[:width]) for keys, at, ways in levels]
        if place == dice - 2:
            kept = _among(narrow, pool, whole - last.keys)
        else:
            kept = _near_the_centre(narrow, pool, effort // SORTED_ONE_IN // (dice - 2))
        level = _next_level(narrow, pool, kept)
        levels = [*levels, level] if pools[place + 1] is pool else [level]
    return sum(
        float(picked.ways[np.isin(picked.keys, whole - np.uint64(times) * last.keys)].sum())
        for times, picked in enumerate(levels[::-1], 1)
    ) / len(levels)


def sets_at_least(kinds: list[Kind], whole: Ints, enough: int) -> float:
    """A lower bound on the sets whose shares add up to `whole`. It stops once past `enough`."""
    if not all(len(kind.shares) for kind in kinds):
        return 0
    salt = np.random.default_rng(0).integers(2**64, size=len(whole), dtype=np.uint64)
    offsets = [kind.shares - kind.centre for kind in kinds]
    together = np.concatenate(offsets)
    variances, axes = np.linalg.eigh(together.T @ together / len(together))
    units = axes / np.sqrt(variances.clip(0) + 0.01)
    found = 0.0
    for effort, part in ATTEMPTS:
        pools = []
        for kind, offset in zip(kinds, offsets, strict=True):
            used = math.ceil(part * len(offset))
            keys = kind.shares[:used].astype(np.uint64) @ salt
            pools += [
                Terms(keys, (offset[:used] @ units).astype(np.float32), np.ones(used))
            ] * kind.dice
        found = max(found, _count(pools, whole[None].astype(np.uint64) @ salt, effort))
        if found > enough:
            break
    return found * (1 - 1e-9)  # the divisions round
