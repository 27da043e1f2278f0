"""The rule options that every Chopsticks command takes, and the words for a result."""

import inspect
import re
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Annotated, Any

import typer

from pygames import chopsticks
from pygames._checks import shown
from pygames.chopsticks import Rules, Value
from pygames.chopsticks._rules import NAMED_RULES, SWITCHES, check_size
from pygames.cli._terminal import progress_bar
from pygames.errors import BadValueError

SWITCH_HELP = {
    "rollover": "A tapped hand wraps round instead of dying.",
    "transfers": "Split from two live hands.",
    "divisions": "Split from one live hand.",
    "suicide": "A split may leave a hand dead.",
    "wrap_splits": "A split's share may wrap round.",
    "swaps": "Exchanging hands is a move.",
    "self_taps": "A hand may tap its own side.",
    "misere": "The player who is out wins.",
    "sudden_death": "One finger left is out too.",
}


def _option(name: str, kind: Any, default: object, **option: Any) -> inspect.Parameter:
    annotation = Annotated[kind, typer.Option(**option)]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _variants(name: str, fingers: str, changes: dict[str, Any]) -> list[Rules]:
    rules = replace(
        Rules.named(name), **{key: value for key, value in changes.items() if value is not None}
    )
    span = re.fullmatch(r"(\d{1,9})(?:(?:\.\.|-)(\d{1,9}))?", fingers.strip())
    if not span:
        raise BadValueError(
            f"--fingers must be a number, or a range such as 3..10, not {shown(fingers)}"
        )
    least, most = sorted((int(span[1]), int(span[2] or span[1])))
    check_size(replace(rules, fingers=most))
    return [replace(rules, fingers=count) for count in range(least, most + 1)]


def with_rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Fill the first parameter from options: `rules`, or `variants` for a range of fingers."""
    first, *own = inspect.signature(command).parameters.values()
    ranged = first.name == "variants"

    @wraps(command)
    def wrapper(rules: str, fingers: str, **options: Any) -> None:
        variants = _variants(
            rules, fingers, {name: options.pop(name) for name in ("hands", *SWITCHES)}
        )
        if len(variants) > 1 and not ranged:
            raise BadValueError(f"only solve takes a range of --fingers, such as {fingers}")
        command(variants if ranged else variants[0], **options)

    shared = [
        _option("rules", str, "original", metavar="NAME", help=", ".join(NAMED_RULES) + "."),
        _option(
            "fingers",
            str,
            "5",
            metavar="N|A..B" if ranged else "N",
            help="The count that kills a hand.",
        ),
        _option("hands", int | None, None, metavar="N", help="2 to 4.  [default: 2]"),
        *(_option(name, bool | None, None, help=SWITCH_HELP[name]) for name in SWITCHES),
    ]
    parameters = [*own, *shared]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def solved(rules: Rules) -> chopsticks.Solution:
    with progress_bar("Positions decided") as on_progress:
        return chopsticks.solve(rules, on_progress=on_progress)


def verdict(value: Value, plies: int | None) -> str:
    return "draw" if plies is None else f"{value.name.lower()} in {plies}"
