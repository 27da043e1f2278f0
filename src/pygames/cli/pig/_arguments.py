"""Games and policies as they are typed."""

from typing import Annotated

import typer

from pygames import pig
from pygames.cli._options import whole_numbers

POLICY_FORMS = "hold:20, roll:5, weights:0,-1,19, keep-pace, optimal, or a saved file"
STANDARD_FACES = "0,2,3,4,5,6"

Target = Annotated[int, typer.Option(metavar="N", help="The score that wins.")]
Faces = Annotated[
    str, typer.Option(metavar="LIST", help="The points on each face; write 0 for a bust.")
]


def parse_game(target: int, faces: str) -> pig.Game:
    return pig.Game(target, whole_numbers("--faces", faces))
