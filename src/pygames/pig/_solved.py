"""The policy of a solved game, rebuilt on demand from what each banked score is worth."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pygames._arrays import Floats
from pygames._checks import whole
from pygames._core import pig_alone
from pygames.errors import BadValueError
from pygames.pig._game import Game
from pygames.pig._policies import Policy, Rule


@dataclass(frozen=True, eq=False)
class SolvedPolicy(Policy):
    """Plays each turn as well as `game` allows, toward `aim`. It holds on a tie."""

    game: Game
    aim: str
    # [opponent, score]: the worth of ending a turn on that score; one row in solitaire.
    _worth: Floats = field(repr=False)

    def __post_init__(self) -> None:
        if self._worth.shape[1] != self.game.target + 1:
            raise BadValueError(
                f"this policy was not solved for {self.game}; solve that game instead"
            )

    def first_hold(self, score: int, opponent: int = 0) -> int:
        """The least turn total on which it holds, or else the one that wins."""
        rolls = self._plan(score, opponent)[0]
        return len(rolls) if rolls.all() else int(rolls.argmin())

    def _plan(self, score: int, opponent: int) -> tuple[NDArray[np.uint8], Floats]:
        """For each turn total short of the target: whether it rolls, and its worth."""
        score = whole("score", score, 0, self.game.target - 1)
        needed = self.game.target - score
        row = whole("opponent", opponent, 0, self.game.target - 1) if len(self._worth) > 1 else 0
        worth = self._worth[row, score:]
        rolls, outlook = np.empty(needed, np.uint8), np.empty(needed + self.game.target)
        pig_alone.plan(self.game, worth, outlook, rolls)
        return rolls, outlook[:needed] + worth[0]

    def _decide(self, rolls: int, turn_total: int, score: int, opponent: int) -> bool:
        if score + turn_total >= self.game.target:
            return False
        return bool(self._plan(score, opponent)[0][turn_total])

    def _rule(self, game: Game) -> Rule:
        if (game.target, sorted(game.faces)) != (self.game.target, sorted(self.game.faces)):
            raise BadValueError(f"this policy was solved for {self.game}, and cannot play {game}")
        return Rule(
            ("score", "opponent") if len(self._worth) > 1 else ("score",), worth=self._worth
        )


def roll_and_hold(
    policy: SolvedPolicy, turn_total: int, score: int, opponent: int
) -> tuple[float, float]:
    """A two-player policy's chances to win after rolling, and after holding."""
    outlook, worth = policy._plan(score, opponent)[1], policy._worth[opponent, score:]
    ahead = np.append(outlook, 1)  # any higher total has won
    after = [
        ahead[min(turn_total + face, len(outlook))] if face else worth[0]
        for face in policy.game.faces
    ]
    return float(np.mean(after)), float(worth[turn_total])
