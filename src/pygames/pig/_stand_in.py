"""The tables from which src/core/pig/stand_in.pyx screens a duel's genomes."""

from functools import partial

import numpy as np

from pygames._arrays import Floats
from pygames._breeding.screening import sampled
from pygames._checks import progress
from pygames._core.pig.match import Match
from pygames._core.pig.stand_in import HoldScorer
from pygames.pig._duel import best_response, solve_duel
from pygames.pig._fitness import fitness
from pygames.pig._game import Game, feature_codes
from pygames.pig._match import play_out
from pygames.pig._policies import Perceptron, Policy, for_kernels
from pygames.pig._roll_table import SCORES, WIPES_OUT

PAIRS = 4000  # of scores: the commonest, and a sample of the others
UNVISITED = 1e-3  # the share of the weight that is spread evenly
UNDECIDED = 0.01  # frequencies need not be exact


class DuelStandIn:
    """A turn costs what it gives away against the best play from then on."""

    rounds = 8

    def __init__(
        self, game: Game, features: tuple[str, ...], opponent: Policy | None, threads: int
    ) -> None:
        self.exact = partial(
            fitness,
            game=game,
            features=features,
            objective="duel",
            opponent=opponent,
            threads=threads,
        )
        best = solve_duel(game).policy if opponent is None else best_response(opponent, game)
        self._game, self._features, self._rival = (
            game,
            features,
            for_kernels(opponent or best, game),
        )
        target, rows = game.target, game._table.rows
        total = sum(row.weight for row in rows)
        faces = [(min(row.points, target), row.weight / total) for row in game._table.scoring]
        fails = sum(row.weight for row in rows if row.effect != SCORES) / total
        wipes = sum(row.weight for row in rows if row.effect == WIPES_OUT) / total

        # By the opponent's score: what one more roll gains over banking each score; what a failure
        # leaves. The gain leaves out the latter, which depends on where the turn began.
        worth = np.pad(best._worth, [(0, 0), (0, target)], "edge")
        self._gains = (
            sum(p * worth[:, points : points + target] for points, p in faces) - worth[:, :target]
        )
        self._failures = (fails - wipes) * worth[:, :target] + wipes * worth[:, :1]
        self._reach, tail = np.zeros(2 * target + 1), np.zeros(target + 2)
        self._reach[0] = 1
        for points, chance in faces:
            tail[: points + 1] += chance
        points, chances = map(np.array, zip(*faces, strict=True))
        for below in range(target):
            np.add.at(self._reach, below + points, self._reach[below] * chances)
        # [low, high]: the chance that the roll which passes `low` reaches `high`.
        steps = np.clip(np.arange(target + 1) - np.arange(target)[:, None], 0, None)
        passing = np.vstack(
            [tail[1:] * 0, (self._reach[:target, None] * tail[steps]).cumsum(axis=0)]
        )
        jumps = np.minimum(passing / np.maximum(passing.diagonal()[:, None], 1e-300), 1)
        self._jumps = np.where(np.arange(target + 1) < target, jumps, 0).astype(np.float32)
        self._begun, self._mixed = self._frequencies(best), 1

    def _frequencies(self, policy: Policy) -> Floats:
        game, begun = self._game, np.zeros((self._game.target,) * 2)
        flow = Match(game._table, [for_kernels(policy, game), self._rival], [0, 0], [0, 1], begun)
        play_out(flow, game, 2, UNDECIDED, progress(None))
        return begun

    def renew(self, genome: Floats) -> float:
        self._mixed += 1
        self._begun = (self._begun + self._frequencies(Perceptron(genome, self._features))) / 2
        return float(self.exact(genome[None])[0])

    def scorer(self, units: int) -> HoldScorer:
        target = self._game.target
        begun = self._begun.ravel() + UNVISITED * self._begun.mean()
        pairs, weights = sampled(begun, PAIRS, self._mixed)
        scores, opponents = np.divmod(pairs, target)
        banked = scores[:, None] + np.arange(target)
        gains = self._gains[opponents[:, None], np.minimum(banked, target - 1)]
        gains += self._failures[opponents, scores][:, None]
        values = np.pad(
            (gains * self._reach[:target] * (banked < target)).cumsum(axis=1), [(0, 0), (1, 0)]
        )
        costs = (values[:, 1:].max(axis=1, keepdims=True) - values) * weights[:, None]
        codes = feature_codes(self._features)
        return HoldScorer(scores, opponents, costs.astype(np.float32), self._jumps, codes, units)
