"""The rule options that every Chopsticks command takes, and the words for a result."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Annotated

from typer import Option

from pygames import chopsticks
from pygames.chopsticks import RULE_NAMES, Rules, Value
from pygames.cli._options import option
from pygames.cli._terminal import progress_bar, shown
from pygames.errors import BadValueError

Side = tuple[int, ...]
Position = tuple[Side, Side]
Start = Annotated[str | None, option("POSITION", "Begin here, mover first: 1123 or 1,1/12,30.")]


@dataclass(frozen=True)
class RuleOptions:
    rules: Annotated[str, option("NAME", ", ".join(RULE_NAMES) + ".")] = "original"
    fingers: Annotated[str, option("N", "The count that kills a hand. For solve, also A..B.")] = "5"
    hands: Annotated[int | None, option("N", "2 to 4.  [default: 2]")] = None
    rollover: Annotated[bool | None, Option(help="A tapped hand wraps round.")] = None
    transfers: Annotated[bool | None, Option(help="Split from two live hands.")] = None
    divisions: Annotated[bool | None, Option(help="Split from one live hand.")] = None
    suicide: Annotated[bool | None, Option(help="A split may leave a hand dead.")] = None
    wrap_splits: Annotated[bool | None, Option(help="A split's share may wrap round.")] = None
    swaps: Annotated[bool | None, Option(help="Exchanging hands is a move.")] = None
    self_taps: Annotated[bool | None, Option(help="A hand may tap its own side.")] = None
    misere: Annotated[bool | None, Option(help="The player who is out wins.")] = None
    sudden_death: Annotated[bool | None, Option(help="One finger left is out too.")] = None
    even_splits: Annotated[bool | None, Option(help="A split must leave equal hands.")] = None

    def finger_counts(self) -> range:
        span = re.fullmatch(r"(\d{1,9})(?:(?:\.\.|-)(\d{1,9}))?", self.fingers.strip())
        if not span:
            raise BadValueError(
                f"--fingers must be a number, or a range such as 3..10, not {shown(self.fingers)}"
            )
        least, most = sorted((int(span[1]), int(span[2] or span[1])))
        return range(least, most + 1)

    def parsed(self, fingers: int | None = None) -> Rules:
        if fingers is None and len(self.finger_counts()) > 1:
            raise BadValueError(f"only solve takes a range of --fingers, such as {self.fingers}")
        given = {name: value for name, value in asdict(self).items() if value is not None}
        given["fingers"] = fingers or self.finger_counts()[0]
        return replace(Rules.named(given.pop("rules")), **given)


def solved(rules: Rules) -> chopsticks.Solution:
    with progress_bar("Positions decided") as on_progress:
        return chopsticks.solve(rules, on_progress=on_progress)


def verdict(value: Value, plies: int | None) -> str:
    return "draw" if plies is None else f"{value.name.lower()} in {plies}"
