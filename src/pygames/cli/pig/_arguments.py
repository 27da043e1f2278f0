"""Games and policies as they are typed."""

import os
import re
from typing import Annotated

import typer

from pygames import pig
from pygames.cli._options import whole_numbers
from pygames.cli._terminal import shown
from pygames.errors import BadValueError

POLICY_FORMS = "hold:20, roll:5, weights:0,-1,19, keep-pace, optimal, or a saved file"
STANDARD_FACES = "0,2,3,4,5,6"

Target = Annotated[int, typer.Option(metavar="N", help="The score that wins.")]
Faces = Annotated[
    str, typer.Option(metavar="LIST", help="The points on each face; write 0 for a bust.")
]


def parse_game(target: int, faces: str) -> pig.Game:
    return pig.Game(target, whole_numbers("--faces", faces))


def parse_policy(text: str) -> pig.Policy | None:
    """None stands for the optimal policy, which depends on the game and the number of players."""
    kind, colon, value = text.strip().lower().partition(":")
    try:
        if kind == "optimal" and not colon:
            return None
        if kind == "keep-pace" and not colon:
            return pig.KeepPaceEndRace()
        if kind in ("hold", "roll") and colon:
            if not re.fullmatch(r"[+-]?\d{1,30}", value.strip()):
                raise BadValueError(f"it needs a whole number, as in {kind}:20")
            return pig.HoldAt(int(value)) if kind == "hold" else pig.RollTimes(int(value))
        if kind == "weights" and colon:
            return pig.Perceptron([float(word) for word in value.replace(",", " ").split()])
    except ValueError as error:
        raise BadValueError(f"policy {shown(text)}: {error!s:.200}") from None
    if not os.path.lexists(text):
        raise BadValueError(f"there is no policy or file {text!r:.200}; give {POLICY_FORMS}")
    return pig.Perceptron.load(text)
