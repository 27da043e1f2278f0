"""`pygames nim`."""

import typer

from pygames.cli._options import group
from pygames.cli.nim._commands import play, reset, show, solve, train


def register(root: typer.Typer) -> None:
    app = group("Nim: play a computer that learns, or solve any position.")
    for command in (play, train, show, reset, solve):
        app.command()(command)
    root.add_typer(app, name="nim")
