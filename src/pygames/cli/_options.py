"""Options that several commands share, checked before any work starts."""

import inspect
import os
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from pygames.cli._terminal import shown
from pygames.errors import BadValueError

PLOT_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
# Lets an argument such as -1,0,1 through; the command must then refuse unknown options itself.
NEGATIVE_ARGUMENTS = {"ignore_unknown_options": True}


def option(metavar: str, help: str, **others: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, **others)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter that is a dataclass of options stands for them. They follow the command's own."""
    own = inspect.signature(command).parameters
    kinds = {name: one.annotation for name, one in own.items()}
    groups: dict[str, Any] = {name: kind for name, kind in kinds.items() if is_dataclass(kind)}
    members = {name: inspect.signature(kind).parameters for name, kind in groups.items()}

    @wraps(command)
    def spread(**given: Any) -> None:
        for name, kind in groups.items():
            given[name] = kind(**{member: given.pop(member) for member in members[name]})
        command(**given)

    listed = [own[name] for name in own if name not in groups]
    listed += (member for group in members.values() for member in group.values())
    vars(spread)["__signature__"] = inspect.Signature(listed)
    spread.__annotations__ = {one.name: one.annotation for one in listed}
    return spread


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
    Path | None, option("FILE", "Draw a figure: PNG, SVG, PDF or JPEG.", callback=_plottable)
]
Seed = Annotated[
    int | None, option("N", "Repeat a run. Default: a fresh seed.", min=0, callback=_drawn)
]
Threads = Annotated[int | None, option("N", "Default: every usable core.")]


def group(summary: str) -> typer.Typer:
    return typer.Typer(help=summary, no_args_is_help=True, rich_markup_mode=None)
