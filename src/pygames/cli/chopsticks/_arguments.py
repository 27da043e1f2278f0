"""The rule options that every Chopsticks command takes, and the words for a result."""

import inspect
import re
from collections.abc import Callable
from dataclasses import fields, replace
from functools import wraps
from typing import Annotated, Any

import typer

from pygames import chopsticks
from pygames.chopsticks import RULE_NAMES, Rules, Value
from pygames.cli._terminal import progress_bar, shown
from pygames.errors import BadValueError

Side = tuple[int, ...]
Position = tuple[Side, Side]

SWITCHES = [field.name for field in fields(Rules) if isinstance(field.default, bool)]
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
    "even_splits": "A split must leave the two hands equal.",
}
Start = Annotated[
    str | None,
    typer.Option(metavar="POSITION", help="Begin here, mover first: 1123 or 1,1/12,30."),
]


def _option(name: str, kind: Any, default: object, **option: Any) -> inspect.Parameter:
    annotation = Annotated[kind, typer.Option(**option)]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _finger_counts(fingers: str) -> range:
    span = re.fullmatch(r"(\d{1,9})(?:(?:\.\.|-)(\d{1,9}))?", fingers.strip())
    if not span:
        raise BadValueError(
            f"--fingers must be a number, or a range such as 3..10, not {shown(fingers)}"
        )
    least, most = sorted((int(span[1]), int(span[2] or span[1])))
    return range(least, most + 1)


def with_rule_options(command: Callable[..., None]) -> Callable[..., None]:
    """Fill `rules` from options, and `finger_counts` for a command that takes a range."""
    declared = inspect.signature(command).parameters
    own = [declared[name] for name in declared if name not in ("rules", "finger_counts")]
    ranged = "finger_counts" in declared

    @wraps(command)
    def wrapper(rules: str, fingers: str, **options: Any) -> None:
        named, counts = Rules.named(rules), _finger_counts(fingers)
        given = {name: options.pop(name) for name in ("hands", *SWITCHES)}
        changes = {name: value for name, value in given.items() if value is not None}
        if ranged:
            options["finger_counts"] = counts
        elif len(counts) > 1:
            raise BadValueError(f"only solve takes a range of --fingers, such as {fingers}")
        command(replace(named, fingers=counts[0], **changes), **options)

    shared = [
        _option("rules", str, "original", metavar="NAME", help=", ".join(RULE_NAMES) + "."),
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


def first_position(rules: Rules, start: str | None) -> Position:
    return rules.start if start is None else rules.position(start)


def solved(rules: Rules) -> chopsticks.Solution:
    with progress_bar("Positions decided") as on_progress:
        return chopsticks.solve(rules, on_progress=on_progress)


def verdict(value: Value, plies: int | None) -> str:
    return "draw" if plies is None else f"{value.name.lower()} in {plies}"
