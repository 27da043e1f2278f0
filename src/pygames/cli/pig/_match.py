"""`pygames pig match`."""

from dataclasses import asdict
from typing import Annotated

import typer

from pygames import pig
from pygames.cli._options import Json, whole_numbers
from pygames.cli._terminal import print_json, print_table, progress_bar
from pygames.cli.pig._arguments import Faces, Frequencies, GameName, Policies, Target, parse_game
from pygames.errors import BadValueError


def match(
    policies: Policies,
    scores: Annotated[
        str | None, typer.Option(metavar="LIST", help="Each seat's score at the start.")
    ] = None,
    target: Target = 100,
    name: GameName = None,
    faces: Faces = None,
    frequencies: Frequencies = None,
    json: Json = False,
) -> None:
    """Each seat's exact chance to win, for two to four players who move in order."""
    game = parse_game(target, name, faces, frequencies)
    parsed = [pig.parse_policy(text) for text in policies]
    start = [0] * len(parsed) if scores is None else whole_numbers("--scores", scores)
    if len(parsed) > 2 and None in parsed:
        raise BadValueError(
            "no policy is optimal for three or more players, since what is best depends on whom "
            "the others favour: give a rule, such as keep-pace"
        )
    with progress_bar("Scores") as on_progress:
        players = [policy or pig.solve_duel(game).policy for policy in parsed]
        chances = pig.match(players, game, scores=start, on_progress=on_progress)
    if json:
        print_json(game=asdict(game), policies=policies, scores=start, chances=chances)
        return
    print_table(
        ["seat", "policy", "score", "chance to win"],
        (
            [str(seat + 1), policies[seat], str(start[seat]), f"{chance:.9%}"]
            for seat, chance in enumerate(chances)
        ),
        labels=2,
    )
