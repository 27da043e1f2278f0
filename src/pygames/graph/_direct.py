"""A component of a game of chance that sweeps would take too long over, by policy iteration.

Each policy's equations are factored in float64, and refined in the widest floats that there are.
The error is proven as in src/core/graph/iteration.pxd.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from pygames._arrays import Floats, Ints
from pygames._threads import checkpoint
from pygames.graph._equations import Equations

Wide = NDArray[np.longdouble]
EPSILON = np.finfo(np.longdouble).eps
MAX_MOVES = 10_000_000
MAX_FILL = 10_000_000  # entries of a factor: a dense component of about 4,000 positions
MAX_POLICIES = 300
JOINT_STEPS = 20
REFINEMENTS = 5
LEAK = 1e-14  # a chance of ending that keeps a policy that never does from being singular


@dataclass(frozen=True)
class _Game:
    """Each position twice: at 2 * p for the player to move, and at 2 * p + 1 for the other."""

    roll_starts: Ints  # by state
    move_starts: Ints  # by roll
    chances: Wide  # by roll
    signs: Ints  # by roll: 1 where the choice is of the most, and -1 of the least
    states: Ints  # by move: where it leads; one past the last stands for outside
    rewards: Wide  # by move
    order: Ints  # of the states, in which a factor fills in little
    discount: float

    def of_each_move(self, by_roll: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(by_roll, np.diff(self.move_starts))

    def of_each_roll(self, by_state: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(by_state, np.diff(self.roll_starts))

    def outlooks(self, values: Wide) -> Wide:
        return np.asarray(self.rewards + self.discount * np.append(values, 0)[self.states])

    def mean(self, by_roll: Wide) -> Wide:
        return np.add.reduceat(self.chances * by_roll, self.roll_starts[:-1])

    def best_moves(self, outlooks: Wide) -> Ints:
        signed = outlooks * self.of_each_move(self.signs)
        best = np.maximum.reduceat(signed, self.move_starts[:-1])
        moves = np.flatnonzero(signed == self.of_each_move(best))
        return moves[np.searchsorted(moves, self.move_starts[:-1])]

    def evaluate(self, policy: Ints) -> Wide:
        size, order = len(self.order), self.order
        rows, targets = self.of_each_roll(np.arange(size)), self.states[policy]
        entries = self.discount * self.chances.astype(float), (rows, targets)
        onward = sparse.csr_array(entries, (size, size + 1))[order][:, order]
        system = ((1 + LEAK) * sparse.eye_array(size) - onward).tocsc()
        factors = splu(system, permc_spec="NATURAL", diag_pivot_thresh=0)
        values, rewards = np.zeros(size, np.longdouble), self.rewards[policy]
        for _ in range(REFINEMENTS):
            residuals = self.mean(rewards + self.discount * np.append(values, 0)[targets]) - values
            values[order] += factors.solve(residuals[order].astype(float))
        return values

    def solve(self, guess: Wide) -> Wide:
        """Both sides improve at once at first. That can circle, so later one waits until the other
        is its best reply (Hoffman and Karp, 1966)."""
        policy = self.best_moves(self.outlooks(guess))
        for step in range(MAX_POLICIES):
            checkpoint()
            values = self.evaluate(policy)
            best = self.best_moves(outlooks := self.outlooks(values))
            gains = (outlooks[best] - outlooks[policy]) * self.signs
            is_better = gains > 16 * EPSILON * np.abs(values).max()
            if not is_better.any():
                break
            is_ours = is_better & ((self.signs > 0) | (step < JOINT_STEPS))
            policy = np.where(is_ours if is_ours.any() else is_better, best, policy)
        return values


def _each_twice(starts: Ints) -> Ints:
    """The indices that repeat each of these runs."""
    lengths = np.repeat(np.diff(starts), 2)
    firsts = np.repeat(starts[:-1], 2) - (lengths.cumsum() - lengths)
    return np.asarray(np.arange(lengths.sum()) + np.repeat(firsts, lengths))


def _starts(lengths: Ints) -> Ints:
    return np.append(0, lengths.cumsum())


def _sparse_order(sources: Ints, targets: Ints, size: int) -> Ints | None:
    """None if a factor might have over MAX_FILL entries."""
    links = sparse.csr_array((np.ones(len(sources)), (sources, targets)), (size, size + 1))
    links = links[:, :size] + links[:, :size].T + sparse.eye_array(size)
    order = reverse_cuthill_mckee(links.tocsr(), symmetric_mode=True).astype(np.int64)
    banded = links.tocsr()[order][:, order]
    reach = np.arange(size) - np.minimum.reduceat(banded.indices, banded.indptr[:-1])
    return order if reach.sum() <= 2 * MAX_FILL else None


def solve_directly(equations: Equations) -> tuple[Floats, Floats] | None:
    """The values and their errors, which are inf if play need not end. None if it is too large."""
    roll_starts, move_starts, weights, codes, points, known, inherited, discount, _ = equations
    if len(codes) > MAX_MOVES:
        return None
    by_position, by_roll = roll_starts.astype(np.int64), move_starts.astype(np.int64)
    size, roll_counts = 2 * (len(by_position) - 1), np.repeat(np.diff(by_position), 2)
    rolls, moves = _each_twice(by_position), _each_twice(by_roll[by_position])
    sources = np.repeat(np.arange(size), np.repeat(np.diff(by_roll[by_position]), 2))
    targets, is_mirror = codes[moves].astype(np.int64), sources % 2
    is_outside = targets >= size
    states = np.where(is_outside, size, targets ^ is_mirror)
    if (order := _sparse_order(sources, states, size)) is None:
        return None
    wide = weights.astype(np.longdouble)
    chances = wide / np.repeat(np.add.reduceat(wide, by_position[:-1]), np.diff(by_position))
    rewards = np.where(is_outside, discount * known[targets // 2], points[moves])
    game = _Game(
        _starts(roll_counts),
        _starts(np.diff(by_roll)[rolls]),
        chances[rolls],
        np.repeat(1 - 2 * (np.arange(size) % 2), roll_counts),
        states,
        rewards.astype(np.longdouble) * (1 - 2 * is_mirror),
        order,
        discount,
    )
    values = game.solve(np.outer(known[: size // 2], [1, -1]).ravel().astype(np.longdouble))
    values[1::2] = -values[::2]
    errors = _errors(game, values, inherited[targets // 2])
    rounded = values[::2].astype(float)
    return rounded, (errors[::2] + np.abs(rounded - values[::2])).astype(float)


def _errors(game: _Game, values: Wide, inherited: Floats) -> Wide:
    outlooks = game.outlooks(values)
    best = outlooks[game.best_moves(outlooks)]
    rounding = (np.diff(game.roll_starts).max() + 2) * EPSILON * np.abs([*best, *values]).max()
    unit = 2 * (np.abs(game.mean(best) - values).max() + rounding) + 1e-300
    unit = max(unit, 1e-9 * inherited.max())  # or a way out would swamp the count of steps
    gaps = np.abs(outlooks - game.of_each_move(best))
    # A move that loses this much is never worth its length, and must not swamp the other rewards.
    rewards = 1 + np.maximum((inherited - gaps) / unit, -1e30)
    longest = replace(game, signs=np.ones_like(game.signs), rewards=rewards)
    steps = longest.solve(np.zeros_like(values))
    outlooks = longest.outlooks(steps)
    is_proven = (longest.mean(outlooks[longest.best_moves(outlooks)]) - steps <= 0.4).all()
    return unit * steps if is_proven else np.full_like(steps, np.inf)
