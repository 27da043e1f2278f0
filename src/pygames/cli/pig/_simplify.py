"""`pygames pig simplify`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pygames import pig
from pygames.cli._options import Json, Threads, writable
from pygames.cli._terminal import print_json, print_table, progress_bar
from pygames.cli.pig._arguments import Faces, Frequencies, GameName, Target, parse_game
from pygames.cli.pig._words import in_words
from pygames.errors import BadValueError


def simplify(
    policy: Annotated[
        str, typer.Argument(metavar="POLICY", help="A saved file, weights:0,-1,19 or keep-pace.")
    ],
    largest: Annotated[
        int, typer.Option(metavar="N", help="The largest weight on a feature.")
    ] = 10,
    objective: Annotated[
        str | None,
        typer.Option(metavar="turns|duel", help="Default: duel if it sees the opponent."),
    ] = None,
    target: Target = 100,
    name: GameName = None,
    faces: Faces = None,
    frequencies: Frequencies = None,
    threads: Threads = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=writable, help="Save the new rule.")
    ] = None,
    json: Json = False,
) -> None:
    """Find a rule in small whole numbers that plays nearly as a given one does."""
    game, given = parse_game(target, name, faces, frequencies), pig.parse_policy(policy)
    if given is None:
        raise BadValueError("optimal play has no weights to simplify: evolve a rule, with --save")
    with progress_bar("Units") as on_progress:
        rule = pig.simplify(
            given,
            game,
            objective=objective,
            largest=largest,
            threads=threads,
            on_progress=on_progress,
        )
    if save:
        rule.save(save)
    is_duel = objective == "duel" if objective else "opponent" in rule.features
    grade = pig.disadvantage if is_duel else pig.expected_turns
    before, after = grade(given, game), grade(rule, game)
    if json:
        print_json(
            rule=in_words(rule, game),
            weights=rule.weights.astype(int),
            features=rule.features,
            objective="duel" if is_duel else "turns",
            fitness=after,
            given_fitness=before,
            game=asdict(game),
        )
        return
    print("\n".join(in_words(rule, game)), end="\n\n")
    heading, style = ("disadvantage", ".4%") if is_duel else ("expected turns", "#.9g")
    print_table(
        ["policy", heading], [[policy, f"{before:{style}}"], ["the rule above", f"{after:{style}}"]]
    )
