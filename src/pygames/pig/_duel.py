"""Two-player Pig, exactly: optimal play, and how any policy fares."""

from dataclasses import dataclass

import numpy as np

from pygames._arrays import Floats, frozen
from pygames._checks import Progress, instance, progress, whole
from pygames._core import pig_duel, pig_duel_solve
from pygames.errors import BadValueError
from pygames.pig._game import MAX_POINTS, STANDARD_GAME, Game
from pygames.pig._policies import Policy, rule_of
from pygames.pig._solved import SolvedPolicy

MAX_DUEL_TARGET = 2_000
MAX_DUEL_STEPS = 2 * 10**11


@dataclass(frozen=True)
class DuelSolution:
    """The optimal `policy`, and the chance that the first player wins when both follow it."""

    first_player_wins: float
    policy: SolvedPolicy

    def win_probability(self, score: int, opponent: int, turn_total: int = 0) -> float:
        """The chance that the player to move wins, if both play optimally from here."""
        outlook = self.policy._plan(score, opponent)[1]
        if whole("turn_total", turn_total, 0, MAX_POINTS) >= len(outlook):
            return 1.0
        if turn_total == 0:
            return 1 - float(self.policy._worth[int(score), int(opponent)])
        return min(float(outlook[int(turn_total)]), 1.0)


def largest_duel_target(game: Game) -> int:
    scoring_faces = sum(map(bool, game.faces))
    return min(MAX_DUEL_TARGET, int((MAX_DUEL_STEPS / scoring_faces) ** (1 / 3)))


def _new_table(game: Game) -> Floats:
    if instance("game", game, Game).target > (limit := largest_duel_target(game)):
        raise BadValueError(
            f"target must be at most {limit:,} for two players with this die, not {game.target:,}"
        )
    return np.empty((game.target, game.target + 1))


def solve_duel(game: Game = STANDARD_GAME, *, on_progress: Progress | None = None) -> DuelSolution:
    """Optimal play for two, to rounding error.

    Scores never fall, so each pair of them is two equations given the higher pairs, and a few
    Newton steps solve it. Only the values at the start of a turn are stored.

    >>> round(solve_duel().first_player_wins, 11)  # Neller and Presser (2004) give 0.5306
    0.53059272527
    """
    worth = _new_table(game)
    pig_duel_solve.solve(game, worth, progress(on_progress))
    return DuelSolution(
        1 - float(worth[0, 0]), SolvedPolicy(game, "optimal for two", frozen(worth))
    )


def duel(
    first: Policy,
    second: Policy,
    game: Game = STANDARD_GAME,
    *,
    on_progress: Progress | None = None,
) -> float:
    """The exact chance that `first`, who starts, beats `second`.

    >>> round(duel(HoldAt(20), HoldAt(20)), 4)
    0.5347
    """
    table = _new_table(game)
    rules = rule_of(first, game, "first"), rule_of(second, game, "second")
    return min(pig_duel.chances(game, *rules, table, progress(on_progress))[0], 1.0)


def disadvantage(
    policy: Policy, game: Game = STANDARD_GAME, *, on_progress: Progress | None = None
) -> float:
    """The optimal policy's win rate against `policy`, less that of `policy`; 0.01 is 1%.

    Each starts half of the games.

    >>> round(disadvantage(KeepPaceEndRace()), 5)
    0.00922
    """
    table, rule, report = _new_table(game), rule_of(policy, game), progress(on_progress)
    steps = game.target  # of each half: solving, and then the duel
    optimal = solve_duel(game, on_progress=lambda done, _: report(done // 2, 2 * steps)).policy
    starting, following = pig_duel.chances(
        game, rule, rule_of(optimal, game), table, lambda done, _: report(steps + done, 2 * steps)
    )
    return max(1 - (starting + following), 0.0)


def best_response(
    policy: Policy, game: Game = STANDARD_GAME, *, on_progress: Progress | None = None
) -> SolvedPolicy:
    """The policy that wins most often against `policy`, from either seat.

    >>> round(duel(best_response(HoldAt(20)), HoldAt(20)), 4)
    0.5874
    """
    worth = _new_table(game)
    pig_duel.respond(game, rule_of(policy, game), worth, progress(on_progress))
    return SolvedPolicy(game, "best response", frozen(worth))
