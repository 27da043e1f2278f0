"""`pygames dice`."""

import typer

from pygames.cli._options import NEGATIVE_ARGUMENTS, group, with_groups
from pygames.cli.dice import _analyse, _games, _search, _throw


def register(root: typer.Typer) -> None:
    app = group("Nontransitive dice: find the winning strategy, play it, and design sets.")
    for command in (_analyse.analyse, _throw.throw, _games.simulate, _games.play):
        app.command(context_settings=NEGATIVE_ARGUMENTS)(with_groups(command))
    app.command()(_search.search)
    root.add_typer(app, name="dice")
