"""`pygames pig play`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import numpy as np
import typer

from pygames import pig
from pygames.cli._options import Seed
from pygames.cli._terminal import ask, progress_bar
from pygames.cli.pig._arguments import (
    POLICY_FORMS,
    STANDARD_FACES,
    Faces,
    Target,
    parse_game,
)
from pygames.errors import BadValueError

Decide = Callable[[int, int, int, int], bool]


def _understand(answer: str) -> bool:
    if answer.lower() not in ("r", "roll", "h", "hold"):
        raise BadValueError("Please answer r to roll, h to hold, or quit.")
    return answer.lower().startswith("r")


def _asked(
    adviser: pig.SolvedPolicy | None, rolls: int, turn_total: int, score: int, opponent: int
) -> bool:
    if adviser:
        turn = adviser.choices(score, opponent)
        roll, hold = turn.rolling[turn_total], turn.holding[turn_total]
        print(f"  Your chance to win: {roll:.2%} if you roll, {hold:.2%} if you hold.")
    return ask("  Roll or hold? (r/h)", _understand)


def _turn(game: pig.Game, rng: "np.random.PCG64", decide: Decide, score: int, other: int) -> int:
    """Play a turn aloud, and return the points that it banks."""
    # Where nothing scores 1, the bust is the 1 of an ordinary die.
    bust = "a bust" if 1 in game.faces else "1, a bust"
    rolls = turn_total = 0
    while face := game.roll(rng):
        rolls, turn_total = rolls + 1, turn_total + face
        print(f"  Rolled {face}: turn total {turn_total}.")
        if score + turn_total >= game.target:
            return turn_total
        if not decide(rolls, turn_total, score, other):
            print(f"  Held {turn_total}.")
            return turn_total
    print(f"  Rolled {bust}.")
    return 0


def play(
    against: Annotated[str, typer.Option(metavar="POLICY", help=POLICY_FORMS + ".")] = "optimal",
    hints: Annotated[
        bool, typer.Option("--hints", help="Show your chance to win if you roll and if you hold.")
    ] = False,
    first: Annotated[Literal["you", "computer"], typer.Option(help="Who starts.")] = "you",
    target: Target = 100,
    faces: Faces = STANDARD_FACES,
    seed: Seed = None,
) -> None:
    """Play two-player Pig against the computer."""
    game, rival, rng = parse_game(target, faces), pig.parse_policy(against), np.random.PCG64(seed)
    with progress_bar("Scores") as on_progress:
        if rival is None:
            rival = pig.solve_duel(game, on_progress=on_progress).policy
            adviser = rival if hints else None
        else:
            adviser = pig.best_response(rival, game, on_progress=on_progress) if hints else None

    print(f"The first to {game.target} wins. The computer plays {against}. (Seed {seed}.)")
    yours = theirs = 0
    your_turn = first == "you"
    while max(yours, theirs) < game.target:
        print(f"\nYou {yours}, computer {theirs}.", "Your turn." if your_turn else "Its turn.")
        if your_turn:
            yours += _turn(game, rng, partial(_asked, adviser), yours, theirs)
        else:
            theirs += _turn(game, rng, rival.rolls_again, theirs, yours)
        your_turn = not your_turn
    print(
        f"\nYou {yours}, computer {theirs}.", "You win." if yours > theirs else "The computer wins."
    )
