"""`pygames pig`."""

import typer

from pygames.cli._options import group
from pygames.cli.pig import _evolve, _exact, _play, _simplify, _sweeps


def register(root: typer.Typer) -> None:
    app = group("Pig: evolve strategies, grade them exactly, solve the game, and play it.")
    for command in (
        _evolve.evolve,
        _exact.evaluate,
        _simplify.simplify,
        _exact.solve,
        _play.play,
        _sweeps.sweep,
        _sweeps.report,
    ):
        app.command()(command)
    root.add_typer(app, name="pig")
