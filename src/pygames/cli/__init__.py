"""The `pygames` command. Each game's module parses arguments, calls the library and renders."""

import gc
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from pygames import __version__, vector_path
from pygames.cli._interrupts import ending_at_ctrl_c
from pygames.cli._terminal import escaping_output, print_note
from pygames.errors import InputError

GAMES = ("pig", "dice", "chopsticks", "sicherman", "nim")
BAD_INPUT = 2


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pygames {__version__} ({vector_path()} kernels)")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Exact, very fast solvers for small games."""


def application(games: tuple[str, ...] = GAMES) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    for game in games:
        import_module(f"pygames.cli.{game}").register(app)
    return app


def _loaded(first_argument: str) -> Callable[..., int | None]:
    """Start-up is mostly imports. So load only the game asked for, and never search what they
    make for garbage."""
    gc.disable()
    try:
        games = (first_argument,) if first_argument in GAMES else GAMES
        return typer.main.get_command(application(games))
    finally:
        gc.freeze()
        gc.enable()


def _fail(message: str) -> NoReturn:
    if message.startswith("Usage:"):  # a group without a command answers with its help
        print(message, file=sys.stderr)
    else:
        print_note(message, "Error")
    sys.exit(BAD_INPUT)


def main() -> None:
    """Bad input, or the machine's refusal, is one line. Any other error is a bug: let it show."""
    arguments = sys.argv[1:] or ["--help"]
    # No command multiplies matrices, and OpenBLAS's idle threads would spin on the kernels' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        with ending_at_ctrl_c(), escaping_output():
            status = _loaded(arguments[0])(arguments, prog_name="pygames", standalone_mode=False)
    except typer.TyperException as error:
        _fail(
            re.sub(
                r"Input should be a valid integer.*",
                "it must be a whole number",
                error.format_message(),
            )
        )
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (InputError, MemoryError) as error:
        _fail(str(error) or type(error).__name__)
    sys.exit(status or 0)
