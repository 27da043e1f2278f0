"""`pygames chopsticks`."""

import typer

from pygames.cli._options import group, with_groups
from pygames.cli.chopsticks import _play, _solve


def register(root: typer.Typer) -> None:
    app = group("Chopsticks: solve any playground's rules, and play a perfect bot.")
    for command in (_solve.solve, _solve.explain, _play.play, _play.page):
        app.command()(with_groups(command))
    root.add_typer(app, name="chopsticks")
