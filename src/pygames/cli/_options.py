"""Options that several commands share, checked before any work starts."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from pygames.cli._terminal import shown
from pygames.errors import BadValueError

PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
# Lets an argument such as -1,0,1 through; the command must then refuse unknown options itself.
NEGATIVE_ARGUMENTS = {"ignore_unknown_options": True}


def require_extra(extra: str, module: str, option: str) -> None:
    if find_spec(module) is None:
        raise BadValueError(
            f"{option} needs {module}: install the '{extra}' extra, with "
            f"pip install '.[{extra}]' in the pygames source folder"
        )


def writable(path: Path | None) -> Path | None:
    if path is not None:
        if path.is_dir():
            raise BadValueError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise BadValueError(f"cannot write {path}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise BadValueError(f"cannot write {path}: permission denied")
    return path


def _plottable(path: Path | None) -> Path | None:
    if path is not None:
        require_extra("plot", "matplotlib", "--plot")
        os.environ["MPLBACKEND"] = "agg"  # so that no window system is needed
        if path.suffix.lower() not in PLOT_SUFFIXES:
            raise BadValueError(f"--plot must end in one of {', '.join(PLOT_SUFFIXES)}, not {path}")
    return writable(path)


def _drawn(seed: int | None) -> int:
    return int.from_bytes(os.urandom(4)) if seed is None else seed


def whole_numbers(option: str, text: str) -> list[int]:
    try:
        return [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise BadValueError(
            f"{option} must be whole numbers with commas between, not {shown(text)}"
        ) from None


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Plot = Annotated[
    Path | None,
    typer.Option(metavar="FILE", callback=_plottable, help="Draw a figure: PNG, SVG, PDF or JPEG."),
]
Seed = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", callback=_drawn, help="Repeat a run. Default: a fresh seed."),
]
Threads = Annotated[int | None, typer.Option(metavar="N", help="Default: every usable core.")]


def group(summary: str) -> typer.Typer:
    return typer.Typer(help=summary, no_args_is_help=True, rich_markup_mode=None)
